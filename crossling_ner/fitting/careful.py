"""Training a careful model: each half as a base is trained, and then their mixture."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from crossling_ner.corpus.datasets import Dataset, tokens_by_language
from crossling_ner.corpus.source import shuffled_positions
from crossling_ner.fitting.from_base import examples_of, train_from_base
from crossling_ner.fitting.holding_out import fold_positions
from crossling_ner.fitting.plan import plan
from crossling_ner.fitting.progress import Progress, ProgressCallback
from crossling_ner.fitting.request import FitJob
from crossling_ner.fitting.resources import Resources
from crossling_ner.fitting.trained import Inputs, Trained
from crossling_ner.fitting.untagged import FromText
from crossling_ner.learning.classifying_types import fit_type_classifier, helps, mended_and_spoiled
from crossling_ner.learning.weighing import best_share, losses_by_share
from crossling_ner.runtime.cascade import Halves
from crossling_ner.runtime.embedders.frozen_transformer import states_read_by
from crossling_ner.runtime.mixture import (
    UNWEIGHED,
    Mixture,
    careful_half,
    is_careful,
    joined,
    mixture_of,
)
from crossling_ner.runtime.recipe import Recipe
from crossling_ner.runtime.type_classifier import TypeClassifier

logger = logging.getLogger(__name__)

# The transformer takes about a minute for each 20,000 words, so it reads only a sample of these.
_MOST_SOURCE_TOKENS = 30_000
_MOST_SOURCE_PASSES = 3
_PACE, _DROPOUT = 0.5, 0.5
_MOST_EXTRA_TOKENS = 12_000  # in an epoch, which for few sentences is twice as long as usual
_FOLDS = 2
_FEWEST_ENTITIES_TO_WEIGH = 30
_MOST_SENTENCES_TO_WEIGH = 600
_EPOCHS_OF_A_FOLD = 2
_DOUBT_OF_A_STUDENT = 0.04  # whoever distils wants speed, and on dev this costs about a point


class _Weighing(NamedTuple):
    mixture: Mixture
    classifies_types: bool = False
    """Whether the model should have a `TypeClassifier`."""


def train_carefully(
    job: FitJob,
    resources: Resources,
    inputs: Inputs,
    recipe: Recipe,
    stage: str,
    progress: ProgressCallback,
) -> Trained:
    """`train_from_base` with a careful half. If that would get no say, the model is a quick one."""
    assert resources.careful_start
    training = _HalfTraining(job, resources, stage, progress)
    # Swapped names and labelled text would be new sentences, for the transformer to read.
    tagged = inputs._replace(
        train=_with_sampled_sources(inputs.train, job.language),
        model_labelled=None,
        dev=None,
        text=FromText(inputs.text.usage),
    )
    examples, states = list(examples_of(tagged.train)), states_read_by(resources.careful_start)
    states.keep(
        (example.tokens for example in examples),
        lambda done, total: progress(Progress(f"{stage}: reading", done, total)),
    )
    mixture, classifies_types = training.weighed(tagged)
    if inputs.model_labelled:
        mixture = _with_doubt(mixture, _DOUBT_OF_A_STUDENT)
    quick = train_from_base(job, resources, inputs, recipe, stage, progress)
    if not mixture.careful_share:
        logger.info("%s: the transformer did not help, so this is a quick model", stage)
        return quick
    logger.info("%s: the transformer gets %.0f%% of the say", stage, 100 * mixture.careful_share)
    careful = training.careful_half(tagged)
    history = {**quick.history, "careful_half": careful.history}
    half = careful.model
    own = [example for example in examples if example.language == job.language]
    if classifies_types and (
        classifier := fit_type_classifier(own, states, TypeClassifier.within(half))
    ):
        half = classifier.added_to(half)
    return Trained(joined(quick.model, half, mixture), history)


def _with_doubt(mixture: Mixture, most: float) -> Mixture:
    """The further the quick half is behind, the more it costs to believe it when it is sure."""
    trust = min(1, 2 * (1 - mixture.careful_share))
    return mixture._replace(least_doubt=round(trust * most, 5))


@dataclass(frozen=True)
class _HalfTraining:
    job: FitJob
    resources: Resources
    stage: str
    progress: ProgressCallback

    def careful_half(self, inputs: Inputs) -> Trained:
        assert self.resources.careful_start
        recipe, target = _as_careful(self._plan(inputs)), self.job.language
        most = _MOST_SOURCE_PASSES / recipe.epochs
        repeats = {language: min(most, times) for language, times in recipe.repeats.items()}
        if tokens := tokens_by_language(inputs.train).get(target):
            usual = recipe.repeats[target]
            repeats[target] = round(usual + min(usual, _MOST_EXTRA_TOKENS / tokens), 2)
        resources = replace(self.resources, start=self.resources.careful_start)
        stage, recipe = f"{self.stage}: careful half", replace(recipe, repeats=repeats)
        return train_from_base(self.job, resources, inputs, recipe, stage, self.progress)

    def weighed(self, inputs: Inputs) -> _Weighing:
        """Both halves learn briefly from some of the target's sentences, and meet the others."""
        earlier = self.resources.earlier
        if earlier and is_careful(earlier.stored):  # which may have learned from these sentences
            classifier = TypeClassifier.within(careful_half(earlier.stored))
            is_of_the_target = bool(classifier and classifier.language == self.job.language)
            return _Weighing(mixture_of(earlier.stored), is_of_the_target)
        own = [dataset for dataset in inputs.train if dataset.language == self.job.language]
        sentences = [sentence for dataset in own for sentence in dataset.sentences]
        if (
            len(sentences) < _FOLDS
            or sum(len(s.spans) for s in sentences) < _FEWEST_ENTITIES_TO_WEIGH
        ):
            return _Weighing(UNWEIGHED)
        folds = [
            fold[: _MOST_SENTENCES_TO_WEIGH // _FOLDS]
            for fold in fold_positions(sentences, _FOLDS, self.job.seed)
        ]
        parts = [_at(own, fold) for fold in folds]
        seen = [list(examples_of(part)) for part in parts]
        held_out = seen[::-1]
        halves = [self._briefly_trained(inputs._replace(train=p), n) for n, p in enumerate(parts)]
        share = best_share(map(losses_by_share, halves, held_out))
        changes = map(partial(mended_and_spoiled, share=share), halves, seen, held_out)
        return _Weighing(
            _with_doubt(Mixture(share), UNWEIGHED.least_doubt),
            helps(changes, share_tried=sum(map(len, folds)) / len(sentences)),
        )

    def _briefly_trained(self, inputs: Inputs, fold: int) -> Halves:
        usual = self._plan(inputs)
        epochs = min(usual.epochs, _EPOCHS_OF_A_FOLD)
        brief = replace(usual, epochs=epochs, keep_from_epoch=epochs)
        starts = self.resources.start, self.resources.careful_start
        models = []
        for number, recipe in enumerate([brief, _as_careful(brief)]):
            resources = replace(self.resources, start=starts[number])
            progress = self._as_part(2 * fold + number, 2 * _FOLDS)
            models.append(train_from_base(self.job, resources, inputs, recipe, "", progress).model)
        return Halves(*models)

    def _plan(self, inputs: Inputs) -> Recipe:
        amounts = replace(self.resources.amounts, tokens=tokens_by_language(inputs.train))
        return plan(self.job, amounts)

    def _as_part(self, number: int, parts: int) -> ProgressCallback:
        """What reports one of several trainings as its part of one stage."""
        return lambda own: self.progress(
            Progress(f"{self.stage}: weighing", round(100 * (number + own.share)), 100 * parts)
        )


def _as_careful(recipe: Recipe) -> Recipe:
    """So many inputs are soon learned by heart, unless the steps are small and noisy."""
    return replace(recipe, pace=min(recipe.pace, _PACE), dropout=_DROPOUT)


def _at(datasets: Sequence[Dataset], positions: Sequence[int]) -> list[Dataset]:
    """The `datasets` with only the sentences at these `positions` among all of theirs."""
    wanted, kept, start = set(positions), [], 0
    for dataset in datasets:
        own = [s for n, s in enumerate(dataset.sentences, start) if n in wanted]
        kept.append(replace(dataset, sentences=own))
        start += len(dataset.sentences)
    return kept


def _with_sampled_sources(datasets: Sequence[Dataset], target: str) -> list[Dataset]:
    tokens = tokens_by_language(dataset for dataset in datasets if dataset.language != target)
    sampled = []
    for dataset in datasets:
        if dataset.language in tokens:
            share = _MOST_SOURCE_TOKENS / len(tokens) / tokens[dataset.language]
            order = shuffled_positions(dataset.sentences, seed=1)
            dataset = _at([dataset], order[: 1 + int(share * len(order))])[0]
        sampled.append(dataset)
    return sampled
