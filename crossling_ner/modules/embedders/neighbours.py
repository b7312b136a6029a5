"""Vectors from the words that stand beside each word in untagged text."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F

from crossling_ner.modules.embedders.base import Embedder, WordEmbedder
from crossling_ner.vectors.usage import word_key


@Embedder.register("neighbours")
class Neighbours(WordEmbedder):
    """
    The frozen vectors of `table`, which some stored models made from text in `language`.
    Other languages' words, and those that the text lacks, have zeros.
    `word_dropout` hides a word's whole vector.
    """

    def __init__(
        self,
        table: str,
        language: str,
        word_dropout: float = 0.0,
    ) -> None:
        super().__init__()
        self._table = self.attach_table(table)
        self._language = language
        self._word_dropout = word_dropout
        # With no weights, this is what follows the model to its device.
        self.register_buffer("placement", torch.empty(0), persistent=False)

    def get_output_dim(self) -> int:
        return self._table.width

    def forward(self, words: Sequence[str], language: str) -> torch.Tensor:
        if language != self._language:
            return torch.zeros(len(words), self._table.width, device=self.device)
        vectors = torch.from_numpy(self._table.lookup([word_key(word) for word in words]))
        scales = F.dropout(torch.ones(len(words), 1), self._word_dropout, self.training)
        return (vectors * scales).to(self.device)
