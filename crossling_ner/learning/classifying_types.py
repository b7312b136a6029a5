"""Fitting a `TypeClassifier` by ridge regression, and judging whether it helps."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from crossling_ner.corpus.sentence import NO_NAME
from crossling_ner.learning.examples import Example
from crossling_ner.learning.weighing import batches_to_tag
from crossling_ner.runtime.cascade import Halves
from crossling_ner.runtime.packing import Floats
from crossling_ner.runtime.transformer.states import WordStates
from crossling_ner.runtime.type_classifier import TypeClassifier, views_of_names

_PENALTY = 0.7
_BALANCE = 0.8  # at 1, a rare type's names would together weigh as much as a common type's
_LEAST_SPREAD = 0.001
_MOST_NAMES = 4000  # the time grows with the cube of this


def fit_type_classifier(
    examples: Sequence[Example], states: WordStates, earlier: TypeClassifier | None = None
) -> TypeClassifier | None:
    """
    Args:
        examples: Of one language. If they have no name, the result is `earlier`.
        states: Reads them.
        earlier: One of the same language, which is changed as little as the `examples` allow.
    """
    views: list[Floats] = []
    labels: list[str] = []
    for example in examples[:: 1 + sum(len(e.spans) for e in examples) // _MOST_NAMES]:
        if names := [span for span in example.spans if span.type != NO_NAME]:
            views += views_of_names(states([example.tokens]), names)
            labels += [name.type for name in names]
    if not views:
        return earlier
    types = list(dict.fromkeys([*(earlier.types if earlier else ()), *labels]))
    wanted = np.equal.outer(labels, types).astype(np.float32)
    importance = (wanted @ wanted.sum(axis=0)) ** -_BALANCE
    importance /= importance.mean()

    if earlier:
        new = len(types) - len(earlier.types)
        weight, bias = np.pad(earlier.weight, [(0, 0), (0, new)]), np.pad(earlier.bias, (0, new))
        start = earlier._replace(types=types, weight=weight, bias=bias)
    else:
        stacked = np.stack(views)
        start = TypeClassifier(
            language=examples[0].language,
            types=types,
            centre=stacked.mean(axis=0),
            spread=stacked.std(axis=(0, 1)) + _LEAST_SPREAD,
            weight=np.zeros((stacked[0].size, len(types)), np.float32),
            bias=importance @ wanted / len(views),
        )
    # Names are usually fewer than features, so the weights are found as a sum of the names' rows.
    features = start.features(views)
    likenesses = features @ features.T + np.diag(_PENALTY / importance)
    amounts = np.linalg.solve(likenesses, wanted - (features @ start.weight + start.bias))
    return start._replace(weight=start.weight + features.T @ amounts)


def mended_and_spoiled(
    halves: Halves, seen: Sequence[Example], held_out: Sequence[Example], share: float
) -> tuple[int, int]:
    """
    How many names a classifier puts right, and how many wrong.

    Args:
        halves: Find the names.
        seen: What they have learned from, as the classifier will.
        held_out: Other sentences, whose names are counted.
        share: The careful half's say.
    """
    classifier = fit_type_classifier(seen, halves.states)
    mended = spoiled = 0
    for batch, sentences in batches_to_tag(held_out):
        language = batch[0].language
        without, with_it = (halves.find(sentences, language, share, c) for c in (None, classifier))
        for example, before, after in zip(batch, without, with_it, strict=True):
            was_right, is_right = (set(each.spans) & set(example.spans) for each in (before, after))
            mended += len(is_right - was_right)
            spoiled += len(was_right - is_right)
    return mended, spoiled


def helps(counts: Iterable[tuple[int, int]], share_tried: float) -> bool:
    """
    Whether a gain is over chance by a standard deviation, as in McNemar's test. It must be more if
    the folds were only a part of the sentences, since a tagger that has them all needs less help.

    Args:
        counts: Each fold's `mended_and_spoiled`.
        share_tried: Of the sentences, in the folds.
    """
    mended, spoiled = map(sum, zip(*counts, strict=True))
    return mended - spoiled > math.sqrt((mended + spoiled) / share_tried)
