"""The paper's learning-rate schedule."""

from copy import deepcopy
from typing import Any

import torch
from allennlp.training import GradientDescentTrainer, TrainerCallback


@TrainerCallback.register("backtrack")
class Backtrack(TrainerCallback):
    """
    After an epoch that fails to lower the dev loss, goes back to the weights before it and
    multiplies the learning rate by `factor`. Training ends when the rate is under `min_lr`.
    """

    def __init__(self, serialization_dir: str, factor: float = 0.7, min_lr: float = 0.002) -> None:
        super().__init__(serialization_dir)
        self._factor = factor
        self._min_lr = min_lr
        self._weights: dict[str, torch.Tensor] = {}
        self._lowest_loss = float("inf")

    def on_epoch(
        self, trainer: GradientDescentTrainer, metrics: dict[str, Any], epoch: int, **kwargs: Any
    ) -> None:
        if metrics["validation_loss"] < self._lowest_loss:
            self._lowest_loss = metrics["validation_loss"]
            self._weights = deepcopy(trainer.model.state_dict())
            return
        # The trainer is about to save the weights if their F1 is the best so far.
        if self._weights and not trainer._metric_tracker.is_best_so_far():
            trainer.model.load_state_dict(self._weights)
        for group in trainer.optimizer.param_groups:
            group["lr"] *= self._factor
        if trainer.optimizer.param_groups[0]["lr"] < self._min_lr:
            trainer._metric_tracker._patience = 0  # the trainer's only way of being told to stop

    def state_dict(self) -> dict[str, Any]:
        return {"lowest_loss": self._lowest_loss, "weights": self._weights}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._lowest_loss, self._weights = state_dict["lowest_loss"], state_dict["weights"]
