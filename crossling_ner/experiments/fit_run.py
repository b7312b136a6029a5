"""A suite's run of `fit`."""

import dataclasses
import json
import os
from pathlib import Path
from typing import Any

from crossling_ner.corpus.source import Source
from crossling_ner.errors import UserError
from crossling_ner.experiments.configs import resolve_recipe
from crossling_ner.experiments.scores import RATES, scores_on_test
from crossling_ner.experiments.suite import Job
from crossling_ner.fitting.api import fit_job
from crossling_ner.fitting.request import FitJob
from crossling_ner.fitting.untagged import UntaggedText
from crossling_ner.locations import data_root, vectors_root
from crossling_ner.runtime.opening import open_model


class FitRun:
    """
    The `fit` of a job's config holds the fields of a `FitJob`, with sentences named as in a
    config's data paths. Its `text` is a list of paths. Any path may start at the corpora's folder.
    """

    def __init__(self, job: Job) -> None:
        fields = dict(job.config["fit"])
        target, dev = fields.pop("target", None), fields.pop("dev", None)
        sources, text = fields.pop("sources", {}), fields.pop("text", [])
        known = {field.name for field in dataclasses.fields(FitJob)} - {"seed"}
        if set(fields) - known or "language" not in fields:
            raise UserError(f"expected a `language` in `fit`, and only {', '.join(sorted(known))}")
        self._job = FitJob(
            target=[_source(target)] if target else [],
            dev=_source(dev) if dev else None,
            sources=[(language, _source(spec)) for language, spec in sources.items()],
            text=UntaggedText([str(data_root() / path) for path in text]),
            seed=job.seed,
            **fields,
        )
        self._test = job.config.get("test_data_path")

    def train(self, folder: Path) -> None:
        fit_job(self._job, folder, force=True)

    def record(self, folder: Path) -> dict[str, Any]:
        """A job's fields say nothing of the network, so what they led to is kept too."""
        model = open_model(folder)
        record: dict[str, Any]
        if model.recipe.from_base:
            resolved = {"base": model.card.base, "model": model.config}
            record = {"resolved": resolved | {"recipe": dataclasses.asdict(model.recipe)}}
        else:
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
            scores = {f"dev_{rate}": dev[rate] for rate in RATES}
        if self._test is None:
            return scores
        return scores | scores_on_test(
            folder, _source(self._test).read().sentences, self._job.language
        )


def _source(spec: Any) -> Source:
    source = Source.parse(spec)
    among_corpora = data_root() / source.path
    return (
        dataclasses.replace(source, path=str(among_corpora)) if among_corpora.is_file() else source
    )
