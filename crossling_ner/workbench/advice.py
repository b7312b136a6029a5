"""Saying in plain words whether more marking still pays."""

from collections.abc import Sequence
from typing import NamedTuple

from crossling_ner.corpus.checking import ENOUGH_EXAMPLES
from crossling_ner.workbench.estimating import Comparison, Score
from crossling_ner.workbench.schedule import FEWEST_NAMES, FEWEST_SENTENCES

ENOUGH_HELD_OUT_NAMES = 30
"""A score from fewer names is too rough to act on."""
WORTHWHILE_GAIN = 0.03
"""Of F1, for marking as many sentences again."""
POOR_BELOW, USEFUL_FROM = 0.6, 0.7
"""Of F1. At 0.7, about three names in ten are wrong or missed."""

# The forecast is rough, so stopping is advised only well below a worthwhile gain. It is taken back
# only on clear evidence, or the advice would flip with each round.
_NEXT_GAIN_TO_STOP = 0.8 * WORTHWHILE_GAIN
_SCORE_MARGIN = 0.05
_LARGEST_CHANCE_FALL = 0.05
_LEVELLED = ("enough", "types", "stuck")


class Evidence(NamedTuple):
    """What the advice rests on."""

    score: Score | None = None
    """Of the latest trained model."""
    sentences: int = 0
    """How many were confirmed when it was trained."""
    comparison: Comparison | None = None
    sentences_before: int = 0
    """How many were confirmed for the model of the `comparison`."""
    too_few: Sequence[str] = ()
    """The types with under `ENOUGH_EXAMPLES` marks."""
    is_fair_sample: bool = True
    """Whether the held-out sentences stand for the documents as they are now."""
    is_of_tagged_files: bool = False
    """Whether most of them came from tagged files, and not from the documents."""
    last_verdict: str = ""
    """That of the round before."""


class Advice(NamedTuple):
    verdict: str
    """early, poor, fell, unchecked, pays, stuck, types or enough."""
    headline: str
    detail: str


def advise(evidence: Evidence) -> Advice:
    score = evidence.score
    if score is None:
        return Advice(
            "early",
            "Too early to tell",
            f"The model starts to learn once it has {FEWEST_SENTENCES} of your sentences, with "
            f"{FEWEST_NAMES} names among them. Every fifth sentence is used to test it, and "
            "its score will appear here. Expect to mark a few hundred in all.",
        )
    if score.names < ENOUGH_HELD_OUT_NAMES:
        return Advice(
            "early",
            "Too early to tell",
            f"The score so far, {100 * score.f1:.0f}, cannot be trusted yet. It comes from every "
            f"fifth sentence, and those need {ENOUGH_HELD_OUT_NAMES} names among them; they have "
            f"{score.names}. Keep marking.",
        )
    verdict = _judge(score, evidence)
    headline, meaning = _WORDS[verdict]
    if verdict == "types":
        headline = headline.format(_listed(evidence.too_few))
    sentences = [_figures(score, evidence), meaning]
    if evidence.is_of_tagged_files:
        sentences.append(
            "The score is mostly of your tagged files, and on your documents it may be lower."
        )
    if evidence.too_few:
        verb = "has" if len(evidence.too_few) == 1 else "have"
        sentences.append(
            f"{_listed(evidence.too_few)} {verb} too few examples to be found well: "
            f"search for more, and aim for {ENOUGH_EXAMPLES}."
        )
    return Advice(verdict, headline, " ".join(sentences))


def _judge(score: Score, evidence: Evidence) -> str:
    comparison, last = evidence.comparison, evidence.last_verdict
    if comparison and comparison.high < 0 and score.f1 < comparison.before - _LARGEST_CHANCE_FALL:
        return "fell"
    if score.f1 < POOR_BELOW + (_SCORE_MARGIN if last == "poor" else 0):
        return "poor"
    if not evidence.is_fair_sample:
        return "unchecked"
    if not (comparison and _has_levelled_off(score, comparison, had=last in _LEVELLED)):
        return "pays"
    if score.f1 < USEFUL_FROM + (_SCORE_MARGIN if last == "stuck" else 0):
        return "stuck"
    return "types" if evidence.too_few else "enough"


def _has_levelled_off(score: Score, comparison: Comparison, *, had: bool) -> bool:
    return (
        comparison.next_gain < (WORTHWHILE_GAIN if had else _NEXT_GAIN_TO_STOP)
        and comparison.low < WORTHWHILE_GAIN
        and score.f1 > comparison.before - _LARGEST_CHANCE_FALL
    )


def _figures(score: Score, evidence: Evidence) -> str:
    band = f"probably between {100 * score.low:.0f} and {100 * score.high:.0f}"
    now = f"At {evidence.sentences:,} sentences the score is {100 * score.f1:.0f} out of 100"
    if evidence.comparison is None:
        return f"{now}, {band}."
    before = f"at {evidence.sentences_before:,} it was {100 * evidence.comparison.before:.0f}"
    return f"{now}, {band}; {before}."


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


_WORDS = {
    "fell": (
        "The score has fallen",
        "That is more than chance would give. Have you changed your mind about what counts as a "
        "name, or accepted suggestions unread? Look at the marks that disagree, below, and at your "
        "latest answers under Search.",
    ),
    "poor": (
        "The model is still poor",
        "It misses or mistakes too many names for its table to be trusted. More sentences usually "
        "help most. So do settling the marks that disagree, below, adding a list of names that you "
        "know, and merging types that are hard to tell apart.",
    ),
    "unchecked": (
        "Mark some more, to test the model on all your files",
        "But files have been added or removed, and the sentences that test the model are not yet "
        "a fair sample of those that you have now. The score on them may be lower.",
    ),
    "pays": (
        "More marking probably still pays",
        "Nothing shows yet that the model has levelled off, and until it does, twice as many "
        "sentences usually add a few points.",
    ),
    "stuck": (
        "The model has levelled off, but makes many mistakes",
        "More of the same is unlikely to help much. Settle the marks that disagree, below, add a "
        "list of names that you know, and check the table name by name under Results.",
    ),
    "types": (
        "The model has levelled off, apart from {}",
        "More sentences of any kind are unlikely to help much.",
    ),
    "enough": (
        "You can stop here",
        "The model now changes few of its answers as it learns, so twice as many sentences would "
        f"probably add under {100 * WORTHWHILE_GAIN:.0f} points. Your time is better spent "
        "checking the table, under Results.",
    ),
}
