"""A word as a bag of its letter n-grams, as in fastText."""

import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import torch
import torch.nn.functional as F
from allennlp.common.util import is_distributed

from crossling_ner.modules.embedders.base import Embedder, WordEmbedder
from crossling_ner.text.word_shapes import romanised

_CACHED_WORDS = 100_000
_MAX_CHARACTERS = 40
_LENGTHS = (3, 4, 5)


@Embedder.register("ngrams")
class Ngrams(WordEmbedder):
    """
    Learned vectors for the whole word and its runs of 3 to 5 letters, hashed into `buckets` rows.
    Words are read in plain lower-case Latin letters, so a name is one name in every language and
    with or without its accents. `word_dropout` hides all of a word's rows.
    """

    def __init__(self, size: int = 64, buckets: int = 100_000, word_dropout: float = 0.0) -> None:
        super().__init__()
        self._word_dropout = word_dropout
        self._rows = lru_cache(_CACHED_WORDS)(self._hash)
        # The name marks a word table for the optimizer.
        self.corrections = torch.nn.Embedding(buckets, size, sparse=not is_distributed())
        torch.nn.init.zeros_(self.corrections.weight)

    def get_output_dim(self) -> int:
        return self.corrections.embedding_dim

    def forward(self, words: Sequence[str], language: str) -> torch.Tensor:
        bags = [self._rows(word) for word in words]
        counts = self.ids([len(bag) for bag in bags])
        rows = torch.from_numpy(np.concatenate(bags)).to(self.device)
        table = self.corrections
        sums = F.embedding_bag(
            rows, table.weight, counts.cumsum(0) - counts, mode="sum", sparse=table.sparse
        )
        scales = F.dropout(counts.rsqrt(), self._word_dropout, self.training)
        return sums * scales.unsqueeze(1)

    def _hash(self, word: str) -> np.ndarray:
        text = f"<{romanised(word[:_MAX_CHARACTERS]).lower()}>".encode()
        runs = [text[start : start + n] for n in _LENGTHS for start in range(len(text) - n + 1)]
        hashes = np.fromiter(map(zlib.crc32, dict.fromkeys([text, *runs])), np.int64)
        return hashes % self.corrections.num_embeddings
