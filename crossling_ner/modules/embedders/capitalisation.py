"""A word's use of capitals, which a lower-cased lookup loses."""

from collections.abc import Sequence

import torch

from crossling_ner.modules.embedders.base import Embedder, WordEmbedder
from crossling_ner.text.word_shapes import CASES, case_of


@Embedder.register("capitalisation")
class Capitalisation(WordEmbedder):
    def __init__(self, size: int = 5) -> None:
        super().__init__()
        self.embedding = torch.nn.Embedding(len(CASES), size)

    def get_output_dim(self) -> int:
        return self.embedding.embedding_dim

    def forward(self, words: Sequence[str], language: str) -> torch.Tensor:
        return self.embedding(self.ids([CASES.index(case_of(word)) for word in words]))
