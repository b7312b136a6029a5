"""`crossling_ner.json`: what a model knows besides its config and weights."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from crossling_ner.errors import UserError
from crossling_ner.locations import MANIFEST
from crossling_ner.runtime.card import ModelCard
from crossling_ner.runtime.recipe import Recipe
from crossling_ner.text.rules import SplittingRules

ARCHIVE_FORMAT = 3

_NEAREST_TO_CERTAINTY = 1e-7


class Calibration(NamedTuple):
    """A straight line from the logit of an entity's probability to that of its being right."""

    slope: float
    intercept: float

    def __call__(self, confidences: list[float]) -> list[float]:
        chances = np.clip(confidences, _NEAREST_TO_CERTAINTY, 1 - _NEAREST_TO_CERTAINTY)
        logits = self.slope * np.log(chances / (1 - chances)) + self.intercept
        return ((np.tanh(logits / 2) + 1) / 2).tolist()


@dataclass
class Manifest:
    format: int = ARCHIVE_FORMAT
    splitting: dict[str, SplittingRules] = field(default_factory=dict)
    """By language."""
    card: ModelCard | None = None
    calibration: Calibration | None = None
    mentions_agree: bool = False
    """Whether a name's earlier mentions in its document inform it."""
    recipe: Recipe | None = None
    """Of a model that `fit` trained, from format 3."""

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Manifest":
        if stored["format"] > ARCHIVE_FORMAT:
            raise UserError(
                f"archive format {stored['format']} is newer than this release's "
                f"{ARCHIVE_FORMAT}; upgrade crossling_ner"
            )
        card, calibration = stored.get("card"), stored.get("calibration")
        return cls(
            stored["format"],
            {name: SplittingRules.from_json(rules) for name, rules in stored["splitting"].items()},
            ModelCard.from_json(card) if card else None,
            Calibration(**calibration) if calibration else None,
            stored.get("mentions_agree", False),
            Recipe(**stored["recipe"]) if stored.get("recipe") else None,
        )


def update_manifest(folder: Path, **entries: Any) -> None:
    """
    Set entries of the manifest of a model that is not yet archived.

    Args:
        folder: AllenNLP's serialization directory.
        entries: JSON values: the fields of `Manifest`.
    """
    path = folder / MANIFEST
    stored = json.loads(path.read_bytes())
    path.write_text(json.dumps(stored | entries), encoding="utf-8")
