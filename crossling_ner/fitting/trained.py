"""What goes into one training, and what comes out, whichever trainer runs it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from crossling_ner.corpus.datasets import Dataset
from crossling_ner.fitting.untagged import FromText
from crossling_ner.locations import MODEL_FILE
from crossling_ner.runtime.model_file import write_model_file
from crossling_ner.runtime.recipe import Recipe
from crossling_ner.runtime.stored import StoredModel
from crossling_ner.text.rules import SplittingRules


class Inputs(NamedTuple):
    """The sentences of one training, split into tokens as tagging will split them."""

    train: Sequence[Dataset]
    model_labelled: Dataset | None
    dev: Dataset | None
    rules: Mapping[str, SplittingRules]
    """By language."""
    text: FromText

    def of_an_epoch(self, recipe: Recipe, target: str) -> list[Dataset]:
        """The training sentences, with the `target`'s as often as they count beside a teacher's."""
        gold = [dataset for dataset in self.train if dataset.language == target]
        labelled = [self.model_labelled] if self.model_labelled else []
        return [*self.train, *gold * (recipe.gold_copies - 1), *labelled]


@dataclass(frozen=True)
class Trained:
    model: StoredModel
    history: Mapping[str, Any]
    """Each epoch's `loss` and `dev_f1`, and the `kept_epoch`, which counts from 1."""

    def write(self, folder: Path, **manifest: Any) -> None:
        """Put the model in `folder`, with these entries of its `manifest`."""
        write_model_file(self.model.changed(**manifest), folder / MODEL_FILE)

    def discard(self) -> None:
        """Remove whatever the training left on the disk."""
