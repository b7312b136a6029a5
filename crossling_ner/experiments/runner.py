"""Running a suite's unfinished jobs, on this machine or on a Dask cluster."""

import hashlib
import json
import logging
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from crossling_ner.errors import UserError, locate
from crossling_ner.experiments.configs import differences
from crossling_ner.experiments.suite import Job, read_result, write_result
from crossling_ner.stack import import_extra

logger = logging.getLogger(__name__)


def run_jobs(
    jobs: Sequence[Job],
    out: Path,
    *,
    workers: int = 1,
    scheduler: str | None = None,
    keep_models: bool = False,
) -> list[str]:
    """Give each job a result file in `out`. One failure stops no other; returns their messages."""
    out.mkdir(parents=True, exist_ok=True)
    waiting = [job for job in jobs if not _is_finished(job, out)]
    logger.info("%d of %d runs are left to do", len(waiting), len(jobs))
    threads = None if scheduler else max(1, (os.cpu_count() or 1) // workers)
    failures = []
    with _executor(workers, scheduler) as executor:
        futures = {
            executor.submit(run_apart, job, str(_work_folder(job, out)), keep_models, threads): job
            for job in waiting
        }
        try:
            for future in as_completed(futures):
                job, outcome = futures[future], future.result()
                if isinstance(outcome, str):
                    failures.append(f"{job.stem} failed: {outcome}")
                    logger.info("%s failed", job.stem)
                else:
                    write_result(out / f"{job.stem}.json", outcome)
                    logger.info("%s took %d s", job.stem, outcome["seconds"])
        finally:
            for future in futures:
                future.cancel()
    return failures


def run_apart(job: Job, folder: str, keep_model: bool, threads: int | None) -> dict[str, Any] | str:
    """The job's result, or why it failed. Its own process gives back all its memory."""
    done = subprocess.run(
        [sys.executable, "-m", "crossling_ner.experiments.job"],
        input=json.dumps([job, folder, keep_model]),
        env={**({"OMP_NUM_THREADS": str(threads)} if threads else {}), **os.environ},
        capture_output=True,
        text=True,
    )
    if done.returncode > 0:
        return done.stderr.strip().rpartition("\n")[2]
    if done.returncode < 0:
        return f"stopped by signal {-done.returncode}"
    return json.loads(done.stdout.splitlines()[-1])


def _is_finished(job: Job, out: Path) -> bool:
    path = out / f"{job.stem}.json"
    if not path.exists():
        return False
    if changed := [key for key, _, _ in differences(read_result(path)["config"], job.config)]:
        message = f"kept, though its config differs in {', '.join(changed)}; delete it to run again"
        logger.warning(locate(message, path))
    return True


def _work_folder(job: Job, out: Path) -> Path:
    """Named by the config too, so that a changed config never resumes an old checkpoint."""
    digest = hashlib.sha256(json.dumps(job.config, sort_keys=True).encode()).hexdigest()
    return out.resolve() / "work" / f"{job.stem}.{digest[:8]}"


@contextmanager
def _executor(workers: int, scheduler: str | None) -> Iterator[Executor]:
    if scheduler is None:
        with ThreadPoolExecutor(workers) as pool:
            yield pool
        return
    try:
        client = import_extra("distributed", "dask").Client(scheduler)
    except (OSError, ValueError) as error:
        raise UserError(
            f"no Dask scheduler there ({error}); check the address", scheduler
        ) from None
    with client:
        yield client.get_executor(pure=False)
