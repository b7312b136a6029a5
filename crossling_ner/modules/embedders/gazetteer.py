"""Whether a token lies in a listed name, and where in it (Chiu and Nichols 2016)."""

from collections.abc import Sequence
from typing import Any, Optional

import torch
from allennlp.data import Vocabulary

from crossling_ner.corpus import Sentence
from crossling_ner.corpus.schemes import Tag
from crossling_ner.data import namespaces
from crossling_ner.modules.embedders.base import ContextEmbedder, Embedder
from crossling_ner.modules.name_lists import NameLists

_NO_MATCH, _SINGLE, _FIRST, _INNER, _LAST = range(5)
_PARTIAL = 4


@Embedder.register("gazetteer")
class GazetteerEmbedder(ContextEmbedder):
    """
    For each type, an embedding of the token's IOBES place in an exact or a partial match; the
    types' embeddings are summed. See `NameLists` for the other arguments.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        lists: Optional[dict[str, Any]] = None,
        training_names: bool = False,
        size: int = 20,
        serialization_dir: Optional[str] = None,
    ) -> None:
        super().__init__()
        self._names = NameLists(lists or {}, training_names, serialization_dir)
        tagged = {Tag.parse(label).type for label in namespaces.entries(vocab, namespaces.LABELS)}
        self._types = sorted({*self._names.listed, *(tagged if training_names else ())} - {""})
        self._size = size
        # Keyed by type, so that a continued model can gain one; a module's name holds no dot.
        self.marks = torch.nn.ModuleDict(
            {
                "of_" + name.encode().hex(): torch.nn.Embedding(1 + 2 * _PARTIAL, size, _NO_MATCH)
                for name in self._types
            }
        )

    def get_output_dim(self) -> int:
        return self._size

    def study(self, sentences: Sequence[Sentence]) -> None:
        self._names.study(sentences)

    def forward(self, sentences: Sequence[Sentence], language: str) -> torch.Tensor:
        total = sum(len(sentence.tokens) for sentence in sentences)
        marks = {name: [_NO_MATCH] * total for name in self._types}
        offset = 0
        for sentence in sentences:
            for (start, end, name), exact in self._names.matches(sentence, self.training):
                inner = [_INNER] * (end - start - 2)
                places = [_SINGLE] if end - start == 1 else [_FIRST, *inner, _LAST]
                shift = 0 if exact else _PARTIAL
                marks[name][offset + start : offset + end] = [place + shift for place in places]
            offset += len(sentence.tokens)
        output = torch.zeros(total, self._size, device=self.device)
        for embedding, ids in zip(self.marks.values(), marks.values(), strict=True):
            output = output + embedding(self.ids(ids))
        return output
