"""The two kinds of run, each of which leaves a `model.tar.gz` in its folder and scores it."""

import dataclasses
import json
from collections.abc import Sequence
from pathlib import Path

from allennlp.common import Params
from allennlp.data import DatasetReader

import crossling_ner
from crossling_ner.corpus import Sentence, Span
from crossling_ner.corpus.source import Source
from crossling_ner.errors import UserError
from crossling_ner.experiments.suite import Job
from crossling_ner.recipes.fit import fit
from crossling_ner.recipes.fit_job import FitJob
from crossling_ner.recipes.quiet_training import train_quietly
from crossling_ner.scoring.spans import SpanScores

_RATES = ("precision", "recall", "f1")


class ConfigKind:
    """An AllenNLP config."""

    def __init__(self, job: Job) -> None:
        self._job = job

    def train(self, folder: Path) -> None:
        train_quietly(Params(self._job.config).duplicate(), folder, self._job.stem)

    def scores(self, folder: Path) -> dict[str, float]:
        config = self._job.config
        metrics = json.loads((folder / "metrics.json").read_bytes())
        scores = {
            f"{split}_{rate}": metrics[f"{prefix}_{rate}"]
            for split, prefix in (("dev", "best_validation"), ("test", "test"))
            for rate in _RATES
            if f"{prefix}_{rate}" in metrics
        }
        if "test_f1" not in scores:
            return scores
        tagger = crossling_ner.load(folder / "model.tar.gz")
        reader = DatasetReader.from_params(Params(config["dataset_reader"]).duplicate())
        gold = [
            instance["tokens"].metadata
            for instance in reader.read(config["test_data_path"])
            if instance["language"].metadata == tagger.languages[0]
        ]
        predicted = [result.sentences[0] for result in tagger.tag(gold)]
        return scores | {"test_token_f1": _token_f1(gold, predicted)}


class FitKind:
    """`fit` holds the fields of a `FitJob`, with sentences named as in a config's data paths."""

    def __init__(self, job: Job) -> None:
        fields = dict(job.config["fit"])
        target, dev = fields.pop("target", None), fields.pop("dev", None)
        sources = fields.pop("sources", {})
        known = {field.name for field in dataclasses.fields(FitJob)} - {"seed"}
        if set(fields) - known or "language" not in fields:
            raise UserError(f"expected a `language` in `fit`, and only {', '.join(sorted(known))}")
        self._job = FitJob(
            target=[Source.parse(target)] if target else [],
            dev=Source.parse(dev) if dev else None,
            sources=[(language, Source.parse(spec)) for language, spec in sources.items()],
            seed=job.seed,
            **fields,
        )
        self._test = job.config.get("test_data_path")

    def train(self, folder: Path) -> None:
        fit(self._job, folder, force=True)

    def scores(self, folder: Path) -> dict[str, float]:
        dev = json.loads((folder / "scores.json").read_bytes())
        scores = {f"dev_{rate}": dev[rate] for rate in _RATES}
        if self._test is None:
            return scores
        gold = Source.parse(self._test).read().sentences
        predicted = [result.sentences[0] for result in crossling_ner.load(folder).tag(gold)]
        test = SpanScores.of((s.spans for s in gold), (s.spans for s in predicted)).overall()
        scores |= {f"test_{rate}": value for rate, value in test.rates().items()}
        return scores | {"test_token_f1": _token_f1(gold, predicted)}


def _token_f1(gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> float:
    """F1 over the types of single tokens, for the paper does not say which F1 it gives."""
    return SpanScores.of(map(_single_tokens, gold), map(_single_tokens, predicted)).overall().f1


def _single_tokens(sentence: Sentence) -> Sequence[Span]:
    return [Span(n, n + 1, name) for start, end, name in sentence.spans for n in range(start, end)]
