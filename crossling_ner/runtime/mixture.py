"""
How a careful model is stored. It has two networks for the same tags. The quick half is the model
that every reader of the file sees. The careful half reads a frozen transformer's states, and lies
among the quick one's files.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from crossling_ner.locations import MANIFEST, TABLES
from crossling_ner.runtime.stored import StoredModel
from crossling_ner.text.normalising import script_has_no_case
from crossling_ner.vectors.table import as_entry

_ENTRY = "mixture"
_HALF = f"{TABLES}/careful-half/"
_FILES, _WEIGHTS = f"{_HALF}files/", f"{_HALF}weights/"


class Mixture(NamedTuple):
    """How the halves work together."""

    careful_share: float
    """Of the scores: over 0, and up to 1."""
    least_doubt: float = 0.001
    """
    The careful half reads only the sentences in which the quick one expects at least this share of
    wrong tags. A share, because a long sentence costs more to read.
    """
    caseless_share: float | None = None
    """Takes the place of `careful_share` for a sentence in a script without capitals."""

    def share_for(self, words: Sequence[str]) -> float:
        """The careful half's, in the sentence of these `words`."""
        if self.caseless_share and script_has_no_case(words):
            return self.caseless_share
        return self.careful_share


UNWEIGHED = Mixture(0.6, caseless_share=0.9)
"""For a model with too few sentences to weigh its halves by. The quick one leans on capitals."""


def is_careful(model: StoredModel) -> bool:
    """Whether `model` has a careful half."""
    return model.json(MANIFEST).get(_ENTRY) is not None


def mixture_of(model: StoredModel) -> Mixture:
    """That of a careful `model`."""
    mixture = Mixture(**model.json(MANIFEST)[_ENTRY])
    shares = mixture.careful_share, mixture.caseless_share or 1
    if not (all(0 < share <= 1 for share in shares) and mixture.least_doubt >= 0):
        raise ValueError(f"no such {mixture}")
    return mixture


def joined(quick: StoredModel, careful: StoredModel, mixture: Mixture) -> StoredModel:
    """The careful model of these halves. A file that both have is kept once."""
    files: dict[str, Any] = dict(quick.files)
    for name, content in careful.files.items():
        if name not in quick.files or not np.array_equal(content, quick.files[name]):
            files[_FILES + name] = content
    files |= {f"{_WEIGHTS}{key}.npy": weight for key, weight in careful.weights.items()}
    return quick.changed(files=files, **{_ENTRY: mixture._asdict()})


def quick_half(model: StoredModel) -> StoredModel:
    """What tags without the transformer: any other `model` itself."""
    if not is_careful(model):
        return model
    manifest = {key: value for key, value in model.json(MANIFEST).items() if key != _ENTRY}
    files = {name: file for name, file in model.files.items() if not name.startswith(_HALF)}
    return model.changed(files=files | {MANIFEST: as_entry(manifest)})


def careful_half(model: StoredModel) -> StoredModel:
    """The network of a careful `model` that reads the transformer, as a model of its own."""

    def under(prefix: str) -> dict[str, Any]:
        return {n.removeprefix(prefix): f for n, f in model.files.items() if n.startswith(prefix)}

    quick = quick_half(model)
    weights = {name.removesuffix(".npy"): weight for name, weight in under(_WEIGHTS).items()}
    return quick.changed(files={**quick.files, **under(_FILES)}, weights=weights)
