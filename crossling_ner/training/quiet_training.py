"""
AllenNLP's training, resumable, with a callback in place of its output. Its own `train_model` takes
over the process's logging for good, so this runs the `TrainModel` inside it.
"""

import json
from contextvars import ContextVar
from dataclasses import replace
from pathlib import Path
from typing import Any

from allennlp.commands.train import TrainModel
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.common.meta import META_NAME, Meta
from allennlp.common.util import import_module_and_submodules, prepare_environment
from allennlp.models.archival import CONFIG_NAME
from allennlp.training import GradientDescentTrainer, TrainerCallback
from allennlp.training.util import create_serialization_dir

from crossling_ner.errors import UserError, without_traceback
from crossling_ner.fitting.full_disk import full_disk_as_user_error
from crossling_ner.fitting.progress import Progress, ProgressCallback, ignore, shown_on_stderr
from crossling_ner.locations import ARCHIVE
from crossling_ner.models.exporting import pack_archive
from crossling_ner.training.guest import as_guest, logging_to
from crossling_ner.training.resuming import keep_whole_checkpoints

LOG_FILE = "out.log"
_PLUGIN = ("data", "modules", "models", "training")

_listener: ContextVar[tuple[str, ProgressCallback]] = ContextVar("listener", default=("", ignore))


@TrainerCallback.register("progress_display")
class ProgressDisplay(TrainerCallback):
    """Reports to the caller of `train`, and does nothing under `allennlp train`."""

    def on_start(self, trainer: GradientDescentTrainer, **kwargs: Any) -> None:
        stage, self._report = _listener.get()
        epochs = trainer._num_epochs
        self._progress = Progress(stage, 0, len(trainer.data_loader) * epochs, epochs=epochs)

    def on_batch(self, trainer: GradientDescentTrainer, *args: Any, **kwargs: Any) -> None:
        self._update(done=trainer._total_batches_completed)

    def on_epoch(
        self, trainer: GradientDescentTrainer, metrics: dict[str, Any], epoch: int, **kwargs: Any
    ) -> None:
        # A model for new languages has no dev sentences of its target.
        f1 = metrics.get("validation_f1") or metrics.get("validation_pooled_f1")
        self._update(epoch=epoch + 1, dev_f1=f1)

    def _update(self, **changes: Any) -> None:
        self._progress = replace(self._progress, **changes)
        self._report(self._progress)


def train_quietly(params: Params, folder: Path, title: str) -> Path:
    """`train` with its progress on standard error, then `write_archive`."""
    with without_traceback(), shown_on_stderr() as progress, full_disk_as_user_error(folder):
        train(params, Path(folder), title, progress)
        return write_archive(Path(folder))


def train(params: Params, folder: Path, stage: str, progress: ProgressCallback) -> None:
    """
    Train the config `params` into `folder`, going on from its last checkpoint if it has one.
    `progress` is told of every batch, under the name `stage`.
    """
    if "distributed" in params:
        raise UserError("this config is `distributed`; run it with `allennlp train`")
    for package in _PLUGIN:
        import_module_and_submodules(f"crossling_ner.{package}")
    if "callbacks" in params["trainer"]:
        params.params["trainer"]["callbacks"].append({"type": "progress_display"})
    listening = _listener.set((stage, progress))
    try:
        with as_guest():
            _prepare_folder(params, folder)
            with logging_to(folder / LOG_FILE):
                params.pop("include_in_archive", None)
                params.pop("evaluation", None)
                prepare_environment(params)
                run = TrainModel.from_params(params, serialization_dir=str(folder), local_rank=0)
                run.finish(run.run())
    finally:
        _listener.reset(listening)


def write_archive(folder: Path) -> Path:
    """The model.tar.gz that AllenNLP would make of a trained `folder`, but sooner."""
    patterns = json.loads((folder / CONFIG_NAME).read_bytes()).get("include_in_archive") or []
    paths = [path for name in ("vocabulary", META_NAME, *patterns) for path in folder.glob(name)]
    members = {CONFIG_NAME: folder / CONFIG_NAME, "weights.th": folder / "best.th"}
    members |= {path.relative_to(folder).as_posix(): path for path in paths}
    pack_archive(members, folder / ARCHIVE)
    return folder / ARCHIVE


def _prepare_folder(params: Params, folder: Path) -> None:
    resume = keep_whole_checkpoints(folder)
    try:
        create_serialization_dir(params, folder, recover=resume, force=not resume)
    except ConfigurationError:
        raise UserError("holds a run of another config; delete it to start again", folder) from None
    if not resume:
        params.to_file(str(folder / CONFIG_NAME))
        Meta.new().to_file(str(folder / META_NAME))
