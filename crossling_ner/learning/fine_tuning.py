"""Training a network that began as a base on a user's sentences."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from crossling_ner.learning.batches import by_language, drawn_epoch, shuffled_batches
from crossling_ner.learning.examples import Example
from crossling_ner.learning.network import LearningNetwork
from crossling_ner.learning.optimiser import Adam, MovingAverage, Rates
from crossling_ner.learning.self_training import SelfTraining
from crossling_ner.runtime.opening import network_of
from crossling_ner.runtime.recipe import Recipe
from crossling_ner.runtime.stored import StoredModel
from crossling_ner.vectors.usage import UsageCounts

_RATES = Rates(dense=0.004, rows=0.01, max_norm=5)
_BATCH_SENTENCES = 24
_FEWEST_BATCHES = 4  # in an epoch, so that a few corrected sentences are learned too
_EPOCHS_BEFORE_LABELLING = 2


class Lesson(NamedTuple):
    """All that fine-tuning learns from."""

    examples: Sequence[Example]
    usage: Mapping[str, UsageCounts]
    """By language."""
    text: Sequence[Sequence[str]] = ()
    """The normalised tokens of untagged sentences in the target's language."""


class Epoch(NamedTuple):
    model: StoredModel
    """With the moving average of the weights so far."""
    loss: float


def fine_tune(
    start: StoredModel,
    lesson: Lesson,
    recipe: Recipe,
    seed: int,
    on_batch: Callable[[int, int], object] = lambda done, total: None,
) -> Iterator[Epoch]:
    """
    Yield the model after each epoch.

    Args:
        start: A model that has the lesson's languages and types. It is left as it is.
        lesson: What to learn.
        recipe: For how long, and in what mixture.
        seed: Of all that is drawn.
        on_batch: Is told how many batches are done, and of how many.
    """
    random = np.random.default_rng(seed)
    target, groups = start.languages[0], by_language(lesson.examples)
    words = {language: [w for e in own for w in e.tokens] for language, own in groups.items()}
    own_labels = None
    if recipe.self_labelled_share:
        own_labels = SelfTraining(groups[target], lesson.text, recipe.self_labelled_share, random)
        words[target] += chain.from_iterable(lesson.text)
    weights = {key: weight.astype(np.float32) for key, weight in start.weights.items()}
    network = LearningNetwork(start.changed(weights=weights), words, lesson.usage)
    optimiser, average = Adam(weights, _RATES), MovingAverage(weights)

    model, done = start, 0
    for finished in range(recipe.epochs):
        epoch = drawn_epoch(groups, recipe.repeats, random)
        if own_labels:
            if finished >= _EPOCHS_BEFORE_LABELLING:
                own_labels.label(network_of(model))
            epoch = list(map(own_labels.varied, epoch))
        count = max(_FEWEST_BATCHES, math.ceil(len(epoch) / _BATCH_SENTENCES))
        batches = shuffled_batches(epoch, count, random)
        losses = []
        # These products are too small to gain from threads, which would only fight other processes.
        with threadpool_limits(1, user_api="blas"):
            for batch in batches:
                loss, gradients = network.loss(batch, random)
                optimiser.step(gradients, recipe.pace)
                average.update(gradients)
                losses.append(loss)
                done += 1
                on_batch(done, len(batches) * recipe.epochs)
        model = start.changed(weights=average.weights())
        yield Epoch(model, float(np.mean(losses)))
