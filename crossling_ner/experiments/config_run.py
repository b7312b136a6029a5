"""A suite's run of an AllenNLP config."""

import json
import re
from pathlib import Path
from typing import Any

from allennlp.common import Params
from allennlp.data import DatasetReader

from crossling_ner.corpus import Sentence
from crossling_ner.experiments.scores import RATES, rates, scores_on_test
from crossling_ner.experiments.suite import Job
from crossling_ner.fitting.scoring import answers_of
from crossling_ner.training.history import read_history
from crossling_ner.training.quiet_training import train_quietly


class ConfigRun:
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
            for rate in RATES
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
