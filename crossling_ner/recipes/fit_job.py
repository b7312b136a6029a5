"""What `fit` is asked to do, and what it reports."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from crossling_ner.corpus.source import Source, TextFile
from crossling_ner.scoring.spans import SpanScores
from crossling_ner.vectors.subwords import DEFAULT_MODEL

SCORES_FORMAT = 1


@dataclass(frozen=True)
class Teacher:
    """A model that labels up to `sentences` of the `texts`, to be trained on with the target."""

    model: Path
    texts: Sequence[TextFile]
    sentences: int = 10_000


@dataclass(frozen=True, kw_only=True)
class FitJob:
    language: str
    target: Sequence[Source]
    """Empty, with `ANY_LANGUAGE`, for a model of the sources alone that tags new languages."""
    dev: Source | None = None
    sources: Sequence[tuple[str, Source]] = ()
    vectors: Mapping[str, str] = field(default_factory=dict)
    """By language: a table's name or folder, or anything that `vectors import` reads."""
    subwords: str | None = DEFAULT_MODEL
    """A transformer's hub name or folder."""
    encoder: str | None = None
    """A transformer to fine-tune, which takes the place of `subwords`."""
    offline: bool = False
    teacher: Teacher | None = None
    gazetteers: Sequence[tuple[str, str]] = ()
    """Each a type and a file of its names."""
    start_from: Path | None = None
    folds: int | None = None
    epochs: int | None = None
    seed: int = 1
    device: str = "cpu"
    changes: str | None = None
    """A Jsonnet object to add to the recipe, as for an ablation."""


@dataclass(frozen=True)
class FitResult:
    model: Path
    scores: SpanScores
    interval: tuple[float, float]
    method: str

    def to_json(self) -> dict[str, Any]:
        about = {"format": SCORES_FORMAT, "method": self.method, "interval": self.interval}
        return about | self.scores.to_json()

    def __str__(self) -> str:
        low, high = (100 * bound for bound in self.interval)
        return (
            f"Scores {self.method}:\n\n{self.scores.table()}\n\n"
            f"F1 {100 * self.scores.overall().f1:.1f} (95% interval {low:.1f} to {high:.1f})\n"
            f"Model: {self.model}"
        )
