"""Which language a word is in, so that shared layers can treat languages differently."""

from collections.abc import Sequence

import torch

from crossling_ner.modules.embedders.base import Embedder, WordEmbedder
from crossling_ner.modules.sharing import PerLanguage


@Embedder.register("language")
class LanguageMarker(WordEmbedder):
    def __init__(self, languages: list[str], size: int = 8) -> None:
        super().__init__()
        self._size = size
        self.markers = PerLanguage(
            [[language] for language in languages], lambda _: torch.nn.Embedding(1, size)
        )

    def get_output_dim(self) -> int:
        return self._size

    def forward(self, words: Sequence[str], language: str) -> torch.Tensor:
        return self.markers[language].weight.expand(len(words), -1)
