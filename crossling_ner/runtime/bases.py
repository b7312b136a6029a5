"""
Base models. A base is a model file for any language that holds no words and lacks its subword
table. A few rows of that table stand in its manifest, so that the right table can be recognised.
"""

import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crossling_ner.errors import UserError
from crossling_ner.locations import BUNDLED, BUNDLED_SUBWORDS, MANIFEST, TABLES
from crossling_ner.runtime.stored import StoredModel, blaming, table_files
from crossling_ner.vectors.store import table_folder
from crossling_ner.vectors.table import VectorTable, as_entry, read_entries

BASE_FORMAT = 2
DEFAULT_BASE = "open"
BUNDLED_BASES = (DEFAULT_BASE, "africa")

_ENTRY = "base"
_SUBWORD_WEIGHT = "embedders.parts.subwords.copies.0.linear.weight"
_SAMPLE_ROWS = 8
# A table agrees with its quantised copy to 0.96, and with another table to about 0.
_LEAST_COSINE = 0.9


def bundled_base(name: str | os.PathLike[str]) -> Path | None:
    """The file of the base that comes with the package under this `name`, if there is one."""
    name = os.fspath(name)
    return BUNDLED / "bases" / f"{name}.xner" if name in BUNDLED_BASES else None


def is_base(model: StoredModel) -> bool:
    return _ENTRY in model.json(MANIFEST)


def ready_to_tag(model: StoredModel) -> StoredModel:
    """`model` itself, or if it is a base, the base with its subword table."""
    return BaseModel(model).whole(prefer_own_table=True) if is_base(model) else model


class BaseModel:
    """What `fit` and `load` need to know of the base in `stored`."""

    def __init__(self, stored: StoredModel) -> None:
        if not is_base(stored):
            raise UserError(
                "is no base model; make one with `crossling-ner base`, or go on from this "
                "model with --from",
                stored.path,
            )
        self.stored = stored
        with blaming(stored.path):
            facts = stored.json(MANIFEST)[_ENTRY]
            self._format: int = facts["format"]
            if self._format > BASE_FORMAT:
                raise UserError("this base is from a newer release; upgrade crossling_ner")
            self.name = f"{facts['name']} {facts['version']}"
            self._subwords: dict[str, Any] | None = facts["subwords"]

    @property
    def has_subwords(self) -> bool:
        return self._subwords is not None

    def whole(self, *, prefer_own_table: bool = False) -> StoredModel:
        """
        The base as a model that can tag, with the package's subword table.

        Args:
            prefer_own_table: A base of format 1 was trained with a table that was built on its
                user's machine. Take that one if it is here, and not only if no other will do.
        """
        manifest = {k: v for k, v in self.stored.json(MANIFEST).items() if k != _ENTRY}
        files = {**self.stored.files, MANIFEST: as_entry(manifest)}
        if self._subwords is None:
            return self.stored.changed(files=files)
        folders = [BUNDLED_SUBWORDS]
        if self._format == 1 and (own := table_folder(BUNDLED_SUBWORDS.name)).exists():
            folders.insert(0 if prefer_own_table else 1, own)
        name = self.stored.config["embedders"]["subwords"]["table"]
        for folder in folders:
            model = self.stored.changed(files=files | table_files(name, read_entries(folder)))
            with blaming(self.stored.path):
                weight = self._weight_for(model.table(name), self._subwords["sample"])
            if weight is not None:
                return model.changed(weights={**model.weights, _SUBWORD_WEIGHT: weight})
        raise UserError(
            "was trained with a subword table that is not here; build that again with "
            "`crossling-ner vectors subwords`, as it was built then, or build the base again",
            self.stored.path,
        )

    def _weight_for(self, table: VectorTable, sample: Any) -> NDArray[np.float32] | None:
        """The weight that reads `table`, or `None` if the base's `sample` is of another table."""
        weight, expected, found = (
            self.stored.weights[_SUBWORD_WEIGHT],
            np.array(sample),
            _sample(table),
        )
        if found.shape != expected.shape:
            return None
        if self._format == 1:
            # Its table had the same axes, but in their own order and with any signs.
            axes = table.facts.get("axes", slice(None))
            signs = np.where((found * expected[:, axes]).sum(axis=0) < 0, -1, 1).astype(np.float32)
            weight, expected = weight[:, axes] * signs, expected[:, axes] * signs
        cosine = (found * expected).sum() / (np.linalg.norm(found) * np.linalg.norm(expected))
        return weight if cosine >= _LEAST_COSINE else None


def as_base(trained: StoredModel, name: str, version: str, card: dict[str, Any]) -> StoredModel:
    """
    A `trained` model for any language, without its tables.

    Args:
        trained: Its one language is `ANY_LANGUAGE`.
        name: With `version`, what the cards of models that start from it will call it.
        card: Its `ModelCard`, as JSON.
    """
    subwords = None
    if embedder := trained.config["embedders"].get("subwords"):
        table = trained.table(embedder["table"])
        subwords = {key: table.facts.get(key) for key in ("model", "revision")}
        subwords["sample"] = _sample(table).astype(np.float64).round(2).tolist()
    facts = {"format": BASE_FORMAT, "name": name, "version": version, "subwords": subwords}
    files = {k: file for k, file in trained.files.items() if not k.startswith(f"{TABLES}/")}
    return trained.changed(files=files, splitting={}, card=card, base=facts)


def _sample(table: VectorTable) -> NDArray[np.float32]:
    """Evenly spaced rows of the table. shape: (rows, width)"""
    places = np.linspace(0, len(table.rows), _SAMPLE_ROWS + 2)[1:-1].astype(np.int64)
    return table.decode(table.rows[places])
