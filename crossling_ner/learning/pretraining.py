"""Training a base on the sentences of many languages."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from crossling_ner.learning.batches import by_language, single_language_batches
from crossling_ner.learning.examples import Example
from crossling_ner.learning.network import LearningNetwork
from crossling_ner.learning.optimiser import Adam, Rates
from crossling_ner.runtime.packing import Floats
from crossling_ner.runtime.stored import StoredModel
from crossling_ner.vectors.usage import count_usage, number_text

BATCH_TOKENS = 1000
_MOST_BATCHES = 480  # in an epoch
_RATES = Rates(dense=0.003, rows=0.002, max_norm=1)
_MOST_MODEL_LABELLED = 0.25  # of the batches
_LAST_SHARE_ON_PEOPLES_LABELS = 0.15  # of the epochs


class Pretraining:
    """
    The rate falls evenly to nothing, so the last epoch is the best and no dev set is needed.

    Args:
        start: A model that has the examples' languages and types.
        examples: Their languages are drawn by the square roots of their sizes.
        model_labelled: The languages whose labels are a model's, and so count for less.
        epochs: How many there will be.
        seed: Of all that is drawn.
    """

    def __init__(
        self,
        start: StoredModel,
        examples: Sequence[Example],
        model_labelled: Collection[str],
        epochs: int,
        seed: int,
    ) -> None:
        self._groups = by_language(examples)
        self._sizes = {k: sum(len(e.tokens) for e in own) for k, own in self._groups.items()}
        self._model_labelled = model_labelled
        self._epochs, self._seed = epochs, seed
        self.batches = min(_MOST_BATCHES, 1 + sum(self._sizes.values()) // BATCH_TOKENS)
        """In an epoch."""
        weights = {key: weight.astype(np.float32) for key, weight in start.weights.items()}
        self.model = start.changed(weights=weights)
        """Its weights change in place."""
        words = {k: (w for e in own for w in e.tokens) for k, own in self._groups.items()}
        usage = {
            language: count_usage(number_text(example.tokens for example in own))
            for language, own in self._groups.items()
        }
        self._network = LearningNetwork(self.model, words, usage)
        self._optimiser = Adam(weights, _RATES)

    def run_epoch(self, number: int, on_batch: Callable[[int], object]) -> float:
        """Do the epoch of this `number`, from 0, and return its loss. `on_batch` gets a count."""
        random = np.random.default_rng([self._seed, number])
        batches = single_language_batches(self._groups, self._chances(number), BATCH_TOKENS, random)
        total, warm_up, losses = self.batches * self._epochs, 1 + self.batches // 6, []
        with threadpool_limits(1, user_api="blas"):
            for done in range(number * self.batches, (number + 1) * self.batches):
                loss, gradients = self._network.loss(next(batches), random)
                self._optimiser.step(gradients, min((done + 1) / warm_up, 1 - done / total))
                losses.append(loss)
                on_batch(done + 1)
        return float(np.mean(losses))

    def checkpoint(self) -> dict[str, Floats]:
        """All that `resume` needs to go on from the end of an epoch."""
        return {
            **{f"weights/{key}": weight for key, weight in self.model.weights.items()},
            **{f"moments/{key}": each for key, each in self._optimiser.moments.items()},
            **{f"steps/{key}": np.array([n]) for key, n in self._optimiser.steps.items()},
        }

    def resume(self, checkpoint: Mapping[str, Any]) -> None:
        for key, weight in self.model.weights.items():
            weight[...] = checkpoint[f"weights/{key}"]
            self._optimiser.moments[key][...] = checkpoint[f"moments/{key}"]
            self._optimiser.steps[key] = int(checkpoint.get(f"steps/{key}", [0])[0])

    def _chances(self, epoch: int) -> dict[str, float]:
        roots = {language: math.sqrt(size) for language, size in self._sizes.items()}
        weak = sum(root for language, root in roots.items() if language in self._model_labelled)
        strong = sum(roots.values()) - weak
        if not (weak and strong):
            return roots
        is_late = self._epochs - epoch <= _LAST_SHARE_ON_PEOPLES_LABELS * self._epochs
        most = 0 if is_late else strong * _MOST_MODEL_LABELLED / (1 - _MOST_MODEL_LABELLED)
        factor = min(1, most / weak)
        return {k: root * (factor if k in self._model_labelled else 1) for k, root in roots.items()}
