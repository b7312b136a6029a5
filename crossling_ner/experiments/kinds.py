"""The two kinds of run, each of which leaves a `model.tar.gz` in its folder and scores it."""

import dataclasses
import json
import os
import re
from pathlib import Path
from typing import Any

from allennlp.common import Params
from allennlp.data import DatasetReader

from crossling_ner.corpus import Sentence
from crossling_ner.corpus.source import Source
from crossling_ner.errors import UserError
from crossling_ner.experiments.configs import resolve_recipe
from crossling_ner.experiments.scores import rates, scores_on_test
from crossling_ner.experiments.suite import Job
from crossling_ner.fitting.api import fit_job
from crossling_ner.fitting.quiet_training import train_quietly
from crossling_ner.fitting.request import FitJob
from crossling_ner.fitting.scoring import answers_of
from crossling_ner.fitting.untagged import UntaggedText
from crossling_ner.locations import data_root, vectors_root
from crossling_ner.training.history import read_history

_RATES = ("precision", "recall", "f1")


class ConfigKind:
    """An AllenNLP config."""

    def __init__(self, job: Job) -> None:
        self._job = job

    def train(self, folder: Path) -> None:
        train_quietly(Params(self._job.config).duplicate(), folder, self._job.stem)

    def record(self, folder: Path) -> dict[str, Any]:
        """What a result keeps of the training, besides the job's config."""
        return {"history": read_history(folder)}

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
        reader = DatasetReader.from_params(Params(config["dataset_reader"]).duplicate())
        language, *others = config["model"]["languages"]
        for key, value in metrics.items():
            if by_type := re.fullmatch(f"best_validation_([a-z1]+)_{language}_(.+)", key):
                scores[f"dev_{by_type[1]}_{by_type[2]}"] = value
        scores |= {key: metrics[key] for name in others if (key := f"test_f1_{name}") in metrics}

        def gold(key: str) -> list[Sentence]:
            datasets = reader.datasets(config[key]) if key in config else []
            return [s for d in datasets if d.language == language for s in d.sentences]

        # AllenNLP's metric counts in tokens, which a name inside a word does not fit.
        dev = gold("validation_data_path")
        if any(sentence.raw for sentence in dev):
            scores |= rates("dev", answers_of(folder, dev, language))
        return scores | scores_on_test(folder, gold("test_data_path"), language)


class FitKind:
    """
    `fit` holds the fields of a `FitJob`, with sentences named as in a config's data paths.
    Its `text` is a list of paths, from the folder of the corpora.
    """

    def __init__(self, job: Job) -> None:
        fields = dict(job.config["fit"])
        target, dev = fields.pop("target", None), fields.pop("dev", None)
        sources, text = fields.pop("sources", {}), fields.pop("text", [])
        known = {field.name for field in dataclasses.fields(FitJob)} - {"seed"}
        if set(fields) - known or "language" not in fields:
            raise UserError(f"expected a `language` in `fit`, and only {', '.join(sorted(known))}")
        self._job = FitJob(
            target=[Source.parse(target)] if target else [],
            dev=Source.parse(dev) if dev else None,
            sources=[(language, Source.parse(spec)) for language, spec in sources.items()],
            text=UntaggedText([str(data_root() / path) for path in text]),
            seed=job.seed,
            **fields,
        )
        self._test = job.config.get("test_data_path")

    def train(self, folder: Path) -> None:
        fit_job(self._job, folder, force=True)

    def record(self, folder: Path) -> dict[str, Any]:
        """A job's fields say nothing of the network, so the config that they led to is kept too."""
        recipe = (folder / "fit.jsonnet").read_text(encoding="utf-8")
        tables = json.dumps(f"{vectors_root().resolve()}{os.sep}", ensure_ascii=False)[1:-1]
        recipe = recipe.replace(tables, "")  # a table's name is enough, on any machine
        record = {"recipe": recipe, "resolved": resolve_recipe(recipe)}
        if self._job.scored:
            record["history"] = json.loads((folder / "scores.json").read_bytes())["history"]
        return record

    def scores(self, folder: Path) -> dict[str, float]:
        scores = {}
        if self._job.scored:
            dev = json.loads((folder / "scores.json").read_bytes())
            scores = {f"dev_{rate}": dev[rate] for rate in _RATES}
        if self._test is None:
            return scores
        return scores | scores_on_test(
            folder, Source.parse(self._test).read().sentences, self._job.language
        )
