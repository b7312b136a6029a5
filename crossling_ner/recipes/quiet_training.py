"""AllenNLP's training, resumable, with one progress display in place of its log."""

import logging
import os
import sys
import tarfile
import warnings
from collections.abc import Iterator
from contextlib import (
    AbstractContextManager,
    contextmanager,
    nullcontext,
    redirect_stderr,
    redirect_stdout,
)
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

from allennlp.commands.train import train_model
from allennlp.common import Params
from allennlp.common.util import import_module_and_submodules
from allennlp.models import archival
from allennlp.training import GradientDescentTrainer, TrainerCallback
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from crossling_ner.training.resuming import keep_whole_checkpoints

_display: ContextVar[Progress] = ContextVar("display")


@TrainerCallback.register("progress_display")
class ProgressDisplay(TrainerCallback):
    """Reports to the display of `train_quietly`, and does nothing under `allennlp train`."""

    def on_start(self, trainer: GradientDescentTrainer, **kwargs: Any) -> None:
        self._progress = _display.get(None)
        self._batches = len(trainer.data_loader)

    def on_batch(self, trainer: GradientDescentTrainer, *args: Any, **kwargs: Any) -> None:
        if self._progress:
            done, total = trainer._total_batches_completed, self._batches * trainer._num_epochs
            self._progress.update(self._progress.task_ids[0], completed=done, total=total)

    def on_epoch(
        self, trainer: GradientDescentTrainer, metrics: dict[str, Any], epoch: int, **kwargs: Any
    ) -> None:
        if not self._progress:
            return
        status = f"epoch {epoch + 1}/{trainer._num_epochs}"
        if "validation_f1" in metrics:
            # A model for new languages has no dev sentences of its target.
            f1 = metrics["validation_f1"] or metrics.get("validation_pooled_f1", 0)
            status += f", dev F1 {100 * f1:.1f}"
        self._progress.update(self._progress.task_ids[0], status=status)
        if not self._progress.console.is_terminal:
            self._progress.console.print(
                f"{self._progress.tasks[0].description}: {status}", markup=False
            )


def train_quietly(params: Params, folder: Path, title: str) -> Path:
    """Train into `folder`, going on from its last checkpoint if it has one. Returns the archive."""
    import_module_and_submodules("crossling_ner")
    if "callbacks" in params["trainer"]:
        params.params["trainer"]["callbacks"].append({"type": "progress_display"})
    resume = keep_whole_checkpoints(folder)
    console = Console(file=sys.stderr, highlight=False)
    progress = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.fields[status]}"),
        console=console,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    progress.add_task(title, total=None, status="resuming" if resume else "reading")
    token = _display.set(progress)
    try:
        shown = progress if console.is_terminal else nullcontext()
        with shown, _log_to_file_only(), _quick_compression():
            train_model(params, folder, recover=resume, force=not resume)
    finally:
        _display.reset(token)
    return folder / "model.tar.gz"


def _quick_compression() -> AbstractContextManager[Any]:
    """AllenNLP has no setting for this, and its level takes several times as long for weights."""
    return patch.object(
        archival, "tarfile", SimpleNamespace(open=partial(tarfile.open, compresslevel=1))
    )


@contextmanager
def _log_to_file_only() -> Iterator[None]:
    """Training takes over the process's logging; this hides its output and then gives it back."""
    root, progress_log = logging.getLogger(), logging.getLogger("tqdm")
    handlers, level, excepthook = list(root.handlers), root.level, sys.excepthook
    root.handlers = []
    try:
        with (
            open(os.devnull, "w", encoding="utf-8") as nowhere,
            redirect_stdout(nowhere),
            redirect_stderr(nowhere),
            warnings.catch_warnings(),
        ):
            warnings.simplefilter("ignore")
            yield
    finally:
        for handler in root.handlers:
            handler.close()
        root.handlers, progress_log.handlers, sys.excepthook = handlers, [], excepthook
        root.setLevel(level)
