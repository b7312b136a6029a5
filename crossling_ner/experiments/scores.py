"""The scores that a run's result keeps, by name."""

from collections.abc import Callable, Sequence
from pathlib import Path

from crossling_ner.corpus import Sentence, Span
from crossling_ner.fitting.scoring import Answers, answers_of
from crossling_ner.scoring.calibration import calibration_error
from crossling_ner.scoring.spans import SpanScores

RATES = ("precision", "recall", "f1")

# The two kinds of place that section 6 of the paper says sharing helps with.
_PLACES: dict[str, Callable[[Sequence[str], Span], bool]] = {
    "after_bracket": lambda tokens, span: span.start > 0 and tokens[span.start - 1] == "(",
    "ending_ia": lambda tokens, span: tokens[span.end - 1].lower().endswith("ia"),
}


def scores_on_test(model: Path, gold: Sequence[Sentence], language: str) -> dict[str, float]:
    """
    Every score of `model` on the `gold` sentences of `language`, with names such as `test_f1`,
    `test_recall_LOC` and `test_recall_ending_ia`.
    """
    answers = answers_of(model, gold, language)
    scores = rates("test", answers)
    scores["test_calibration_error"] = calibration_error(*answers.confidences_and_verdicts())
    for name, counts in SpanScores.of(answers.gold, answers.predicted).by_type().items():
        scores |= {f"test_{rate}_{name}": value for rate, value in counts.rates().items()}
    if any(sentence.raw for sentence in gold):
        return scores
    # F1 over the types of single tokens, for the paper does not say which F1 it gives.
    by_token = SpanScores.of(
        map(_single_tokens, answers.gold), map(_single_tokens, answers.predicted)
    )
    scores["test_token_f1"] = by_token.overall().f1
    return scores | place_recalls(gold, answers.predicted)


def rates(split: str, answers: Answers) -> dict[str, float]:
    """The precision, recall and F1 of `answers`, named for `split`."""
    overall = SpanScores.of(answers.gold, answers.predicted).overall()
    return {f"{split}_{name}": value for name, value in overall.rates().items()}


def place_recalls(
    gold: Sequence[Sentence], predicted: Sequence[Sequence[Span]]
) -> dict[str, float]:
    """The share of section 6's places in `gold` that is in `predicted`, for kinds that occur."""
    recalls = {}
    for name, is_of_kind in _PLACES.items():
        is_found = [
            span in found
            for sentence, found in zip(gold, predicted, strict=True)
            for span in sentence.spans
            if span.type == "LOC" and is_of_kind(sentence.tokens, span)
        ]
        if is_found:
            recalls[f"test_recall_{name}"] = sum(is_found) / len(is_found)
    return recalls


def _single_tokens(spans: Sequence[Span]) -> Sequence[Span]:
    return [Span(n, n + 1, name) for start, end, name in spans for n in range(start, end)]
