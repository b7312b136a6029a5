"""How good a model is, and what more sentences would add, from a small held-out sample."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from crossling_ner.corpus import Span
from crossling_ner.scoring.bootstrap import difference_interval
from crossling_ner.scoring.spans import SpanScores
from crossling_ner.workbench.answers import Confirmed
from crossling_ner.workbench.modelling import Prediction

# These were chosen with benchmarks/advice_simulation.py, on dev sets.
_SPREAD_BETWEEN_TEXTS = 0.3
"""How far a model's log-odds of F1 differ between texts of one kind, as a standard deviation."""
_GAIN_PER_CHANGE = 0.25
"""F1 from the next doubling, for each share of the names that the last one changed."""
_SURE = 0.8
"""The confidence from which a name in a sentence with no marks may have been overlooked."""
_RELIABLE, _BLANK_BY_MISTAKE = 0.7, 0.1
"""A model with that share of its sure names right is seldom sure in sentences that have none."""

Trial = Mapping[int, Prediction]
"""By sentence, what a model finds in sentences that it has not seen."""


class Score(NamedTuple):
    """Exact F1 on held-out sentences with `names` marks. `low` and `high` bound it, at 95%."""

    f1: float
    low: float
    high: float
    names: int


class Comparison(NamedTuple):
    """A model against one that had about half as many sentences."""

    before: float
    """The earlier model's F1, on the same sentences as the later one's."""
    low: float
    high: float
    """These bound the gain in F1, at 95%."""
    next_gain: float
    """What as many sentences again would probably add."""


def score(held_out: Sequence[Confirmed], trial: Trial, types: Collection[str]) -> Score | None:
    """
    None if no name of the `types` is marked. A sentence counts for the types that its answer was
    given for, and only if it is in the `trial`.

    Held-out sentences come with no suggestions, so one that is accepted unread has no marks. If
    there are clearly such, those that look overlooked are left out of the F1.
    """
    tried = [s for s in held_out if s.id in trial and not set(s.types).isdisjoint(types)]
    gold, found = _marked(tried, types), _found(tried, trial, types)
    if not any(gold):
        return None
    low, high = _band(gold, found)
    # The band holds whether or not the user really read the sentences that look overlooked.
    read = [s for s in tried if not looks_overlooked(s, trial[s.id])]
    gold_read, found_read = _marked(read, types), _found(read, trial, types)
    high = max(high, _band(gold_read, found_read)[1])
    if _were_some_unread(tried, trial):
        gold, found = gold_read, found_read
    counts = SpanScores.of(gold, found).overall()
    return Score(counts.f1, max(0.0, low), min(1.0, high), counts.gold)


def looks_overlooked(sentence: Confirmed, found: Prediction) -> bool:
    """Whether it was confirmed with no marks, though the model is sure of a name in it."""
    return not sentence.marks and bool(_sure_names(sentence, found))


def _were_some_unread(held_out: Sequence[Confirmed], trial: Trial) -> bool:
    """Whether too many look overlooked, for a model whose sure names are right in the others."""
    sure = [(s, names) for s in held_out if (names := _sure_names(s, trial[s.id]))]
    are_right = [name in s.marks for s, names in sure if s.marks for name in names]
    blank = sum(not sentence.marks for sentence, _ in sure)
    is_reliable = sum(are_right) > _RELIABLE * len(are_right)
    return is_reliable and blank > max(1, _BLANK_BY_MISTAKE * len(sure))


def _sure_names(sentence: Confirmed, found: Prediction) -> list[Span]:
    return _only([mark for mark in found if mark[3] >= _SURE], sentence.types)


def compare(
    held_out: Sequence[Confirmed], earlier: Trial, later: Trial, types: Collection[str]
) -> Comparison:
    """
    Both trials must have all the `held_out` sentences, of which there is at least one.

    So few sentences cannot measure a gain of a few points. But a model that has levelled off
    changes few of its answers, and changes can be counted in sentences that nobody has marked.
    """
    gold = _marked(held_out, types)
    before, after = (_found(held_out, trial, types) for trial in (earlier, later))
    shared = [key for key in later if key in earlier]
    first, second = ([_only(trial[key], types) for key in shared] for trial in (earlier, later))
    changed = 1 - SpanScores.of(first, second).overall().f1
    return Comparison(
        SpanScores.of(gold, before).overall().f1,
        *difference_interval(gold, before, after),
        _GAIN_PER_CHANGE * changed,
    )


def _band(gold: Sequence[Sequence[Span]], found: Sequence[Sequence[Span]]) -> tuple[float, float]:
    """
    Wilson's interval, for as many independent names as would give F1 the variance that it has.

    F1 is a ratio of sums over sentences, whose variance the delta method gives. A few sentences
    often agree by chance, so one right and one wrong sentence are added for that estimate.
    """
    pairs = list(zip(gold, found, strict=True))
    right = np.array([2.0 * len(set(g) & set(f)) for g, f in pairs])
    names = np.array([float(len(g) + len(f)) for g, f in pairs])
    f1, usual = right.sum() / names.sum(), max(2.0, names[names > 0].mean())
    right, names = np.append(right, [usual, 0.0]), np.append(names, [usual, usual])
    smoothed = right.sum() / names.sum()
    of_one_name = smoothed * (1 - smoothed)
    variance = ((right - smoothed * names) ** 2).sum() / names.sum() ** 2
    variance += (_SPREAD_BETWEEN_TEXTS * of_one_name) ** 2
    doubt = 1.96**2 * variance / of_one_name  # z squared over the number of independent names
    middle, reach = f1 + doubt / 2, math.sqrt(doubt * f1 * (1 - f1) + doubt**2 / 4)
    return float((middle - reach) / (1 + doubt)), float((middle + reach) / (1 + doubt))


def _marked(sentences: Sequence[Confirmed], types: Collection[str]) -> list[list[Span]]:
    return [_only(s.marks, set(s.types).intersection(types)) for s in sentences]


def _found(
    sentences: Sequence[Confirmed], trial: Trial, types: Collection[str]
) -> list[list[Span]]:
    return [_only(trial[s.id], set(s.types).intersection(types)) for s in sentences]


def _only(marks: Sequence[Span] | Prediction, types: Collection[str]) -> list[Span]:
    return [Span(*mark[:3]) for mark in marks if mark[2] in types]
