"""
A second opinion on the types of names that a tagger has found. A tagger soon learns where names
are, but from few examples it tells a band from an orchestra worse than a linear model does.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from crossling_ner.corpus import Span
from crossling_ner.runtime.lattice import Weights
from crossling_ner.runtime.packing import Floats
from crossling_ner.runtime.stored import StoredModel, table_files, table_prefix
from crossling_ner.vectors.table import as_entry

_TABLE, _FACTS = "type-classifier", "facts.json"
_ARRAYS = ("centre", "spread", "weight", "bias")
_SHARES_OF_VIEWS = np.array([0.5, 0.25, 0.25], np.float32)
_SAY = 20  # what its scores, which run from 0 to 1, are worth in the tagger's log probabilities
_TINY = 1e-30


def views_of_names(states: Floats, spans: Sequence[Span]) -> list[Floats]:
    """
    For each of the `spans` of a sentence with these `states`: the mean state of its words, that of
    its last word, and the whole sentence's, which gives the subject. shape of each: (3, width)
    """
    subject = states.mean(axis=0)
    return [np.stack([states[a:b].mean(axis=0), states[b - 1], subject]) for a, b, _ in spans]


class TypeClassifier(NamedTuple):
    """It is stored among the files of a careful half."""

    language: str
    types: list[str]
    """Those that it has seen examples of."""
    centre: Floats
    """shape: (views, width)"""
    spread: Floats
    """shape: (width,)"""
    weight: Floats
    """shape: (views * width, types)"""
    bias: Floats
    """shape: (types,)"""

    @classmethod
    def within(cls, half: StoredModel) -> "TypeClassifier | None":
        """That of a careful `half`, if it has one."""
        folder = table_prefix(_TABLE)
        if folder + _FACTS not in half.files:
            return None
        arrays = {name: half.files[f"{folder}{name}.npy"] for name in _ARRAYS}
        return cls(**half.json(folder + _FACTS) | arrays)

    def added_to(self, half: StoredModel) -> StoredModel:
        """The careful `half` with this classifier in place of any other."""
        entries = {f"{name}.npy": getattr(self, name) for name in _ARRAYS}
        entries[_FACTS] = as_entry({"language": self.language, "types": self.types})
        return half.changed(files={**half.files, **table_files(_TABLE, entries)})

    def features(self, views: Sequence[Floats]) -> Floats:
        """A row of length 1 for each name of `views_of_names`."""
        scaled = (np.stack(views) - self.centre) / self.spread
        lengths = np.linalg.norm(scaled, axis=2, keepdims=True) + _TINY
        return (scaled / lengths * np.sqrt(_SHARES_OF_VIEWS)[:, None]).reshape(len(views), -1)

    def scores(self, views: Sequence[Floats]) -> Floats:
        """Near 1 for each name's type and near 0 for the others. shape: (names, types)"""
        return self.features(views) @ self.weight + self.bias

    def reweighed(self, chances: Weights, views: Sequence[Floats]) -> Weights:
        """
        A tagger's `chances` of each name's being of each of the `types`, shared out again. A name's
        total stays, since only the tagger can say if it is a name. shape: (names, types)
        """
        scores = _SAY * self.scores(views)
        shares = (chances + _TINY) * np.exp(scores - scores.max(axis=1, keepdims=True))
        return shares * (chances.sum(axis=1) / shares.sum(axis=1))[:, None]
