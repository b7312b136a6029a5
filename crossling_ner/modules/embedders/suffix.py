"""A word's last letters."""

from collections import Counter
from collections.abc import Sequence

import torch
from allennlp.data import Vocabulary

from crossling_ner.data import namespaces
from crossling_ner.modules.embedders.base import Embedder, WordEmbedder


@Embedder.register("suffix")
class Suffix(WordEmbedder):
    """Endings that only one training word has share a row, which new endings then use too."""

    def __init__(
        self, vocab: Vocabulary, languages: list[str], length: int = 3, size: int = 20
    ) -> None:
        super().__init__()
        self._length = length
        words = (
            w for name in languages for w in namespaces.entries(vocab, namespaces.words_of(name))
        )
        counts = Counter(map(self._ending, words))
        common = (ending for ending, count in counts.items() if count > 1)
        self._rows = {ending: row for row, ending in enumerate(common, 1)}
        self.embedding = torch.nn.Embedding(len(self._rows) + 1, size)
        torch.nn.init.normal_(self.embedding.weight, std=0.1)

    def get_output_dim(self) -> int:
        return self.embedding.embedding_dim

    def forward(self, words: Sequence[str], language: str) -> torch.Tensor:
        return self.embedding(self.ids([self._rows.get(self._ending(word), 0) for word in words]))

    def _ending(self, word: str) -> str:
        return word[-self._length :].lower()
