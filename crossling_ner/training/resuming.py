"""
Going on after a kill. AllenNLP writes a checkpoint's two files and then the best weights, none of
them atomically, and only then deletes the checkpoint before.
"""

from pathlib import Path
from pickle import UnpicklingError

import torch
from allennlp.training import GradientDescentTrainer


def keep_whole_checkpoints(folder: Path) -> bool:
    """Delete each checkpoint that lacks a file or the end of one. True if any is left."""
    for weights in list(folder.glob("model_state_*.th")):
        state = weights.with_name(weights.name.replace("model", "training", 1))
        try:
            for path in (weights, state):
                torch.load(path, map_location="cpu")
        except (OSError, EOFError, RuntimeError, UnpicklingError):
            state.unlink(missing_ok=True)
            weights.unlink()
    return any(folder.glob("model_state_*.th"))


def restore_best_weights(trainer: GradientDescentTrainer, folder: Path) -> None:
    """If the restored epoch is the best so far, write its weights again."""
    if not trainer._start_after_epochs_completed or not trainer._metric_tracker.is_best_so_far():
        return
    if trainer._start_after_batches_in_epoch_completed:
        return  # a checkpoint from the middle of an epoch was never validated
    best, average = folder / "best.th", trainer._moving_average
    trainer._best_model_filename = str(best)
    if trainer._primary:
        best.unlink(missing_ok=True)  # it may be a hard link to a checkpoint
        if average:
            average.assign_average_value()
        trainer._save_model_state(str(best))
        if average:
            average.restore()
