"""The embedders that see whole sentences, with their gradients."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from crossling_ner.corpus import Sentence
from crossling_ner.learning.arrays import Backward, Gradients, Noise, kept_scales, scattered
from crossling_ner.learning.embedders import linear_gradients
from crossling_ner.locations import STORED_NAMES
from crossling_ner.runtime.embedders.frozen_transformer import FrozenTransformer
from crossling_ner.runtime.embedders.gazetteer import (
    MARKS,
    NO_MATCH,
    match_marks,
    stored_gazetteer,
    weights_name,
)
from crossling_ner.runtime.packing import Floats
from crossling_ner.runtime.parts import Part

ContextEmbedder = Callable[[Sequence[Sentence], Noise], tuple[Floats, Backward]]


class GazetteerEmbedder:
    def __init__(self, part: Part, size: int = 20, **lists: Any) -> None:
        self._part = part
        self._size = size
        self._gazetteer = stored_gazetteer(part.model.json(STORED_NAMES))

    def __call__(self, sentences: Sequence[Sentence], noise: Noise) -> tuple[Floats, Backward]:
        found = match_marks(sentences, lambda sentence: self._gazetteer.matches(sentence.tokens))
        marks = {f"marks.{weights_name(name)}.weight": np.array(found[name]) for name in found}
        vectors = np.zeros((sum(len(s.tokens) for s in sentences), self._size), np.float32)
        for key, own in marks.items():
            vectors += self._part.weight(key)[own]

        def backward(slope: Floats) -> Gradients:
            return {
                self._part.prefix + key: scattered(slope * (own != NO_MATCH)[:, None], own, MARKS)
                for key, own in marks.items()
            }

        return vectors, backward


class FrozenTransformerEmbedder:
    """Only the layer over the transformer's states learns."""

    def __init__(self, part: Part, dropout: float = 0.0, **settings: Any) -> None:
        self._part = part
        self._dropout = dropout
        self._frozen = FrozenTransformer(part, **settings)

    def __call__(self, sentences: Sequence[Sentence], noise: Noise) -> tuple[Floats, Backward]:
        states = self._frozen.standardised(sentences)
        states *= kept_scales(states.shape, self._dropout, noise)
        vectors = np.maximum(self._part.linear("linear")(states), 0)

        def backward(slope: Floats) -> Gradients:
            return linear_gradients(self._part.child("linear"), states, slope * (vectors > 0))

        return vectors, backward


LEARNING_CONTEXT_EMBEDDERS: dict[str, Callable[..., ContextEmbedder]] = {
    "frozen_transformer": FrozenTransformerEmbedder,
    "gazetteer": GazetteerEmbedder,
}
