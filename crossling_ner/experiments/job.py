"""One run of a suite, in a process of its own. The job comes as JSON on standard input."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from filelock import FileLock

import crossling_ner
from crossling_ner.errors import without_traceback
from crossling_ner.experiments.fit_run import FitRun
from crossling_ner.experiments.suite import RESULT_FORMAT, Job, read_result, write_result
from crossling_ner.locations import ARCHIVE, MODEL_FILE
from crossling_ner.stack import collect_garbage_seldom, import_allennlp


def finish(job: Job, folder: Path, keep_model: bool) -> dict[str, Any]:
    """Train in `folder`, or go on from its checkpoint, unless it has the result already."""
    folder.mkdir(parents=True, exist_ok=True)
    # A run can outlive the suite that started it; the next suite then waits for it here.
    with FileLock(folder / "lock"):
        if not (folder / "result.json").exists():
            write_result(folder / "result.json", _train(job, folder / "training"))
            for name in (ARCHIVE, MODEL_FILE) if keep_model else ():
                if (folder / "training" / name).exists():
                    (folder / "training" / name).replace(folder / name)
            shutil.rmtree(folder / "training")
    return read_result(folder / "result.json")


def _train(job: Job, folder: Path) -> dict[str, Any]:
    kind = FitRun(job) if "fit" in job.config else _config_run(job)
    start, commit, resumed = time.process_time(), _commit(), any(folder.rglob("training_state_*"))
    kind.train(folder)
    seconds = round(time.process_time() - start)  # which other work on the machine changes little
    scores = kind.scores(folder)
    return {
        "format": RESULT_FORMAT,
        "name": job.name,
        "seed": job.seed,
        "scores": {name: round(value, 6) for name, value in scores.items()},
        "seconds": seconds,
        "resumed": resumed,
        "threads": int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1),
        "version": crossling_ner.__version__,
        "commit": commit,
        "config": job.config,
        **kind.record(folder),
    }


def _config_run(job: Job) -> Any:
    import_allennlp()
    from crossling_ner.experiments.config_run import ConfigRun

    return ConfigRun(job)


def _commit() -> str | None:
    root = Path(crossling_ner.__file__).parent.parent
    if not (root / ".git").exists() or not shutil.which("git"):
        return None
    command = ["git", "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*"]
    return subprocess.run(command, cwd=root, capture_output=True, text=True).stdout.strip() or None


if __name__ == "__main__":
    collect_garbage_seldom()
    fields, work, keep = json.load(sys.stdin)
    with without_traceback():
        print(json.dumps(finish(Job(*fields), Path(work), keep)))
