"""How far a score would move on another sample of sentences."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from crossling_ner.corpus import Span

_RESAMPLES = 2000

Spans = Iterable[Sequence[Span]]


def f1_interval(gold: Spans, predicted: Spans) -> tuple[float, float]:
    """A 95% interval for span F1."""
    low, high = np.percentile(_resampled_f1(gold, predicted), [2.5, 97.5])
    return float(low), float(high)


def difference_interval(
    gold: Sequence[Sequence[Span]], first: Spans, second: Spans
) -> tuple[float, float]:
    """A paired 95% interval for the second's span F1 minus the first's."""
    low, high = np.percentile(_resampled_f1(gold, second) - _resampled_f1(gold, first), [2.5, 97.5])
    return float(low), float(high)


def _resampled_f1(gold: Spans, predicted: Spans) -> NDArray[np.float64]:
    """The seed is fixed, so two systems on the same sentences get the same resamples."""
    pairs = zip(gold, predicted, strict=True)
    counts = np.array([(2 * len(set(g) & set(p)), len(g) + len(p)) for g, p in pairs])
    generator = np.random.default_rng(0)
    size = len(counts)
    totals = np.array(
        [counts[generator.integers(size, size=size)].sum(0) for _ in range(_RESAMPLES)]
    )
    return totals[:, 0] / np.maximum(totals[:, 1], 1)
