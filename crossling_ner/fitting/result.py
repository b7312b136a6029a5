"""What `fit` reports."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import crossling_ner
from crossling_ner.scoring.spans import SpanScores

if TYPE_CHECKING:
    from crossling_ner.tagging.tagger import Tagger

SCORES_FORMAT = 1


@dataclass(frozen=True)
class FitResult:
    model: Path
    """The model.xner, or with no base the model.tar.gz, beside which lies a model.xner too."""
    scores: SpanScores | None
    """`None` if every sentence was trained on."""
    interval: tuple[float, float] | None
    """The 95% interval of F1."""
    method: str
    """What was scored and how, in words."""

    @cached_property
    def tagger(self) -> "Tagger":
        return crossling_ner.load(self.model.parent)

    def to_json(self) -> dict[str, Any]:
        about = {"format": SCORES_FORMAT, "method": self.method, "interval": self.interval}
        return about | (self.scores.to_json() if self.scores else {})

    def __str__(self) -> str:
        if self.scores is None or self.interval is None:
            return f"No scores, since {self.method}.\nModel: {self.model.parent}"
        low, high = (100 * bound for bound in self.interval)
        return (
            f"Scores {self.method}:\n\n{self.scores.table()}\n\n"
            f"F1 {100 * self.scores.overall().f1:.1f} (95% interval {low:.1f} to {high:.1f})\n"
            f"Model: {self.model.parent}"
        )
