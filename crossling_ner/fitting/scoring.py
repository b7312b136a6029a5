"""Scoring a trained model as `evaluate` does, and saying how that was done."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from crossling_ner.corpus import Sentence, Span
from crossling_ner.runtime.opening import open_model
from crossling_ner.runtime.stored import StoredModel
from crossling_ner.tagging.evaluation import evaluate
from crossling_ner.tagging.tagger import Tagger


@dataclass
class Answers:
    """The right and the found entities of each sentence, or of each raw text by character."""

    gold: list[Sequence[Span]] = field(default_factory=list)
    predicted: list[Sequence[Span]] = field(default_factory=list)
    confidences: list[Sequence[float]] = field(default_factory=list)
    """Of the `predicted`."""

    def add(
        self,
        gold: Sequence[Sequence],
        predicted: Sequence[Sequence],
        confidences: Sequence[Sequence[float]],
    ) -> None:
        """Spans may be the plain lists that JSON makes of them."""
        self.confidences += confidences
        self.gold += [[Span(*span) for span in spans] for spans in gold]
        self.predicted += [[Span(*span) for span in spans] for spans in predicted]

    def confidences_and_verdicts(self) -> tuple[list[float], list[bool]]:
        """Each found entity's confidence, and whether it is right."""
        pairs = zip(self.gold, self.predicted, strict=True)
        right = [span in gold for gold, predicted in pairs for span in predicted]
        return [confidence for own in self.confidences for confidence in own], right


def answers_of(
    model: StoredModel | Path, sentences: Sequence[Sentence], language: str, device: str = "cpu"
) -> Answers:
    """What `model`, on the `device` if it needs PyTorch's, finds in the `sentences`."""
    stored = model if isinstance(model, StoredModel) else open_model(model)
    tagger, answers = Tagger(stored, device="cpu" if stored.recipe.from_base else device), Answers()
    # Among sentences of tokens, raw text would be scored on tokens that its marks have shaped.
    for is_raw in (True, False):
        if own := [sentence for sentence in sentences if bool(sentence.raw) == is_raw]:
            evaluation = evaluate(tagger, own, language)
            answers.add(evaluation.gold, evaluation.predicted, evaluation.confidences)
    return answers


def how_scored(sentences: Sequence[Sentence]) -> str:
    """Whether tokens or raw text were scored, in words."""
    kinds = {bool(sentence.raw) for sentence in sentences}
    if kinds == {True}:
        return "from their raw text, by character offsets"
    if kinds == {False}:
        return "on their own tokens"
    return "from raw text by character offsets where they have it, else on their own tokens"
