"""Adam, and a moving average of the weights."""

import math
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from crossling_ner.learning.arrays import Gradients, RowGradient
from crossling_ner.runtime.packing import Floats

_MEAN_DECAY, _SQUARE_DECAY = 0.9, 0.999
_EPSILON = 1e-8
_AVERAGE_DECAY = 0.995
_STEPS_BETWEEN_FLUSHES = 100


class Rates(NamedTuple):
    dense: float
    rows: float
    """Of the n-grams' table, which would otherwise learn the training names by heart."""
    max_norm: float
    """Longer gradients are scaled down to this."""


class Adam:
    """
    Changes `weights` in place, as the plugin's `lazy_adam` does: a weight or a table's row that a
    batch did not use stays still.
    """

    def __init__(self, weights: Mapping[str, Floats], rates: Rates) -> None:
        self._weights = weights
        self._rates = rates
        self.steps: Counter[str] = Counter()
        self.moments = {key: np.zeros((2, *w.shape), np.float32) for key, w in weights.items()}
        """Decaying sums of each weight's gradients and of their squares."""

    def step(self, gradients: Gradients, pace: float = 1.0) -> None:
        """Go down the `gradients`, which are overwritten, at `pace` times the rates."""
        values = [g.values if isinstance(g, RowGradient) else g for g in gradients.values()]
        norm = math.sqrt(sum(float(np.vdot(each, each)) for each in values))
        if norm > self._rates.max_norm:
            for each in values:
                each *= self._rates.max_norm / norm
        for key, gradient in gradients.items():
            self.steps[key] += 1
            weight, moments, steps = self._weights[key], self.moments[key], self.steps[key]
            if isinstance(gradient, RowGradient):
                used = moments.take(gradient.rows, axis=1)
                weight[gradient.rows] -= _change(
                    used, gradient.values, steps, pace * self._rates.rows
                )
                moments[:, gradient.rows] = used
                continue
            weight -= _change(moments, gradient, steps, pace * self._rates.dense)
            if steps % _STEPS_BETWEEN_FLUSHES == 0:
                moments[abs(moments) < 1e-30] = 0  # some processors crawl on subnormal numbers


def _change(moments: Floats, gradient: Floats, steps: int, rate: float) -> Floats:
    """Update the `moments`, and turn the `gradient` into what to take from its weight."""
    # Sums in place of Adam's means spare two passes. These are the sums of their decays.
    mean_count = (1 - _MEAN_DECAY**steps) / (1 - _MEAN_DECAY)
    root_count = math.sqrt((1 - _SQUARE_DECAY**steps) / (1 - _SQUARE_DECAY))
    sums, squares = moments
    sums *= _MEAN_DECAY
    sums += gradient
    squares *= _SQUARE_DECAY
    squares += np.square(gradient, out=gradient)
    change = np.sqrt(squares, out=gradient)
    change += _EPSILON * root_count
    np.divide(sums, change, out=change)
    change *= rate * root_count / mean_count
    return change


class MovingAverage:
    """Of `weights` that change in place. Large tables are left out, as too slow to average."""

    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self._weights = weights
        self._averages: dict[str, Floats] = {}
        self._updates = 0

    def update(self, gradients: Gradients) -> None:
        """Take in the weights after a step down these `gradients`."""
        self._updates += 1
        # A short memory at first, so that the starting point is soon forgotten.
        decay = min(_AVERAGE_DECAY, self._updates / (9 + self._updates))
        for key, gradient in gradients.items():
            if not isinstance(gradient, RowGradient):
                weight = self._weights[key]
                if key not in self._averages:
                    self._averages[key] = weight.copy()
                average = self._averages[key]
                average -= weight
                average *= decay
                average += weight

    def weights(self) -> dict[str, Floats]:
        """A copy of all the weights, with their averages where they have them."""
        return {key: weight.copy() for key, weight in {**self._weights, **self._averages}.items()}
