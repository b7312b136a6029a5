"""A vector for any word from a frozen table of subword pieces. No transformer runs."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Optional

import numpy as np
import torch
import torch.nn.functional as F
from allennlp.common.checks import ConfigurationError
from tokenizers import Tokenizer

from crossling_ner.errors import UserError
from crossling_ner.modules.embedders.base import Embedder, WordEmbedder
from crossling_ner.vectors.pretrained import TOKENIZER_FILE
from crossling_ner.vectors.store import attach_table

_CACHED_WORDS = 100_000
_MAX_CHARACTERS = 100


@Embedder.register("subwords")
class Subwords(WordEmbedder):
    """
    With `pooling` "sum", a word is the sum of its pieces over the square root of their number,
    then a linear layer to `size`. With "max", each piece goes through that layer and a word keeps
    the highest values, so affixes do not dilute a name. `crossling-ner vectors subwords` makes
    the table.
    """

    def __init__(
        self,
        table: str = "multi.subwords",
        size: int = 150,
        serialization_dir: Optional[str] = None,
        pooling: str = "sum",
    ) -> None:
        super().__init__()
        if pooling not in ("sum", "max"):
            raise ConfigurationError(f'expected `pooling` "sum" or "max", got {pooling!r}')
        self._pooling = pooling
        self._table = attach_table(table, serialization_dir)
        rules = self._table.folder / TOKENIZER_FILE
        if not rules.exists():
            raise UserError(
                "not a subword table; make one with `crossling-ner vectors subwords`", table
            )
        self._tokenizer = Tokenizer.from_file(str(rules))
        self._tokenizer.no_padding()
        self._pieces = lru_cache(_CACHED_WORDS)(self._split)
        self.linear = torch.nn.Linear(self._table.width, size)

    def get_output_dim(self) -> int:
        return self.linear.out_features

    def forward(self, words: Sequence[str], language: str) -> torch.Tensor:
        if self._pooling == "sum":
            return self.linear(self.pooled(words))
        pieces = [self._pieces(word) for word in words]
        counts = self.ids([len(ids) for ids in pieces])
        rows, places = np.unique([n for ids in pieces for n in ids], return_inverse=True)
        vectors = torch.from_numpy(self._table.decode(rows.astype(np.int64))).to(self.device)
        scores = self.linear(vectors / 2)
        return F.embedding_bag(self.ids(places), scores, counts.cumsum(0) - counts, mode="max")

    def pooled(self, words: Sequence[str]) -> torch.Tensor:
        pieces = [self._pieces(word) for word in words]
        counts = torch.tensor([len(ids) for ids in pieces])
        rows = np.array([piece for ids in pieces for piece in ids], dtype=np.int64)
        sums = torch.zeros(len(words), self._table.width)
        sums.index_add_(
            0, torch.repeat_interleave(counts), torch.from_numpy(self._table.decode(rows))
        )
        # Halved, to about the scale of the other embedders' outputs.
        return (sums / (2 * counts.clamp(min=1).sqrt().unsqueeze(1))).to(self.device)

    def _split(self, word: str) -> list[int]:
        # The space makes byte-level tokenizers take the word as a word's beginning.
        return self._tokenizer.encode(" " + word[:_MAX_CHARACTERS], add_special_tokens=False).ids
