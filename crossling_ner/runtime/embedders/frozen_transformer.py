"""What a frozen transformer makes of each word in its sentence."""

from collections.abc import Sequence

import numpy as np

from crossling_ner.corpus import Sentence
from crossling_ner.runtime.embedders.base import ContextEmbedder
from crossling_ner.runtime.packing import Floats
from crossling_ner.runtime.parts import Part
from crossling_ner.runtime.stored import StoredModel
from crossling_ner.runtime.transformer.states import WordStates, word_states

XLM_R = "8acd18b749c6305c"
"""The checksum of XLM-R base's first eight layers."""
LAYERS = (4, 6, 8)
"""Whose states are averaged."""


class FrozenTransformer(ContextEmbedder):
    def __init__(
        self,
        part: Part,
        checksum: str = XLM_R,
        layers: Sequence[int] = LAYERS,
        size: int = 256,
        dropout: float = 0.0,
    ) -> None:
        self._part = part
        self.states = word_states(checksum, layers)

    def __call__(self, sentences: Sequence[Sentence]) -> Floats:
        return np.maximum(self._part.linear("linear")(self.standardised(sentences)), 0)

    def standardised(self, sentences: Sequence[Sentence]) -> Floats:
        """The states of all the `sentences`' tokens. shape: (tokens, the transformer's width)"""
        states = self.states([sentence.tokens for sentence in sentences])
        states -= self._part.weight("centre")
        states /= self._part.weight("spread")
        return states


def settings_in(model: StoredModel) -> tuple[str, Sequence[int]]:
    """The `checksum` and the `layers` of the frozen transformer that `model` reads."""
    embedders = model.config["embedders"].values()
    own = next(settings for settings in embedders if settings["type"] == "frozen_transformer")
    return own.get("checksum", XLM_R), own.get("layers", LAYERS)


def states_read_by(model: StoredModel) -> WordStates:
    return word_states(*settings_in(model))
