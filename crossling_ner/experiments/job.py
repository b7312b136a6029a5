"""One run of a suite, in a process of its own. The job comes as JSON on standard input."""

import json
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock

import crossling_ner
from crossling_ner.corpus import Sentence, Span
from crossling_ner.errors import without_traceback
from crossling_ner.experiments.suite import RESULT_FORMAT, Job, read_result, write_result
from crossling_ner.scoring.spans import SpanScores
from crossling_ner.stack import import_allennlp


def finish(job: Job, folder: Path, keep_model: bool) -> dict[str, Any]:
    """Train in `folder`, or go on from its checkpoint, unless it has the result already."""
    folder.mkdir(parents=True, exist_ok=True)
    # A run can outlive the suite that started it; the next suite then waits for it here.
    with FileLock(folder / "lock"):
        if not (folder / "result.json").exists():
            write_result(folder / "result.json", _train(job, folder / "training"))
            if keep_model:
                (folder / "training/model.tar.gz").replace(folder / "model.tar.gz")
            shutil.rmtree(folder / "training")
    return read_result(folder / "result.json")


def _train(job: Job, folder: Path) -> dict[str, Any]:
    import_allennlp()
    import torch
    from allennlp.common import Params

    from crossling_ner.recipes.quiet_training import train_quietly

    start, commit, resumed = time.monotonic(), _commit(), any(folder.glob("training_state_*"))
    archive = train_quietly(Params(job.config).duplicate(), folder, job.stem)
    seconds = round(time.monotonic() - start)
    metrics = json.loads((folder / "metrics.json").read_bytes())
    scores = {
        f"{split}_{rate}": metrics[f"{prefix}_{rate}"]
        for split, prefix in (("dev", "best_validation"), ("test", "test"))
        for rate in ("precision", "recall", "f1")
        if f"{prefix}_{rate}" in metrics
    }
    if "test_f1" in scores:
        scores["test_token_f1"] = _token_f1(archive, job.config)
    return {
        "format": RESULT_FORMAT,
        "name": job.name,
        "seed": job.seed,
        "scores": {name: round(value, 6) for name, value in scores.items()},
        "seconds": seconds,
        "resumed": resumed,
        "threads": torch.get_num_threads(),
        "version": crossling_ner.__version__,
        "commit": commit,
        "config": job.config,
    }


def _token_f1(archive: Path, config: dict[str, Any]) -> float:
    """F1 over the types of single tokens, for the paper does not say which F1 it gives."""
    from allennlp.common import Params
    from allennlp.data import DatasetReader

    tagger = crossling_ner.load(archive)
    reader = DatasetReader.from_params(Params(config["dataset_reader"]).duplicate())
    gold = [
        instance["tokens"].metadata
        for instance in reader.read(config["test_data_path"])
        if instance["language"].metadata == tagger.languages[0]
    ]
    predicted = [result.sentences[0] for result in tagger.tag(gold)]
    return SpanScores.of(map(_single_tokens, gold), map(_single_tokens, predicted)).overall().f1


def _single_tokens(sentence: Sentence) -> Sequence[Span]:
    return [Span(n, n + 1, name) for start, end, name in sentence.spans for n in range(start, end)]


def _commit() -> str | None:
    root = Path(crossling_ner.__file__).parent.parent
    if not (root / ".git").exists() or not shutil.which("git"):
        return None
    command = ["git", "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"]
    return subprocess.run(command, cwd=root, capture_output=True, text=True).stdout.strip() or None


if __name__ == "__main__":
    fields, work, keep = json.load(sys.stdin)
    with without_traceback():
        print(json.dumps(finish(Job(*fields), Path(work), keep)))
