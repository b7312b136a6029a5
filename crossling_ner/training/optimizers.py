"""Optimizers that touch only the rows of a word table that a batch used."""

from typing import Any, Optional

import torch
from allennlp.common.util import is_distributed
from allennlp.training.optimizers import Optimizer, make_parameter_groups

from crossling_ner.modules.word_table import is_word_table

NamedParameters = list[tuple[str, torch.nn.Parameter]]
ParameterGroups = Optional[list[tuple[list[str], dict[str, Any]]]]


def _gradient_values(optimizer: torch.optim.Optimizer) -> list[torch.Tensor]:
    """Every gradient's numbers, to be changed in place: the trainer cannot clip sparse ones."""
    values = []
    for group in optimizer.param_groups:
        for parameter in group["params"]:
            if parameter.grad is not None and parameter.grad.is_sparse:
                parameter.grad = parameter.grad.coalesce()
                values.append(parameter.grad.values())
            elif parameter.grad is not None:
                # Biases that are added together share their gradient's memory.
                if parameter.dim() == 1:
                    parameter.grad = parameter.grad.clone()
                values.append(parameter.grad)
    return values


@Optimizer.register("lazy_adam")
class LazyAdam(Optimizer, torch.optim.Adam):
    """
    Adam, with gradients scaled down to `max_norm`. An idle language's weights stay still.
    The rows of word tables learn at `word_lr`, which is `lr` by default.
    """

    def __init__(
        self,
        model_parameters: NamedParameters,
        parameter_groups: ParameterGroups = None,
        lr: float = 0.001,
        betas: tuple[float, float] = (0.9, 0.999),
        max_norm: Optional[float] = None,
        word_lr: Optional[float] = None,
    ) -> None:
        # The one-pass kernel is several times quicker, and reached the CPU in PyTorch 2.4.
        fused = {"fused": True} if torch.__version__ >= "2.4" else {}
        groups = make_parameter_groups(model_parameters, parameter_groups)
        super().__init__(params=groups, lr=lr, betas=betas, **fused)
        self._max_norm = max_norm
        self._parameters = [parameter for _, parameter in model_parameters]
        self._word_rate = 1.0 if word_lr is None else word_lr / lr  # a ratio, to follow schedulers

    def zero_grad(self, set_to_none: bool = True) -> None:
        super().zero_grad(set_to_none=True)  # a gradient of zeros would let momentum carry on

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        if is_distributed():
            self._restore_idleness()
        gradients = _gradient_values(self)
        if self._max_norm is not None:
            norm = torch.stack([gradient.norm() for gradient in gradients]).norm().item()
            if norm > self._max_norm:
                for gradient in gradients:
                    gradient *= self._max_norm / norm
        for group in self.param_groups:
            for parameter in group["params"]:
                if parameter.grad is not None and parameter.grad.is_sparse:
                    self._step_rows(parameter, group)
                    parameter.grad = None
        super().step()

    def _restore_idleness(self) -> None:
        """Averaged over workers, every gradient is dense, with zeros for what no worker used."""
        for parameter in self._parameters:
            if parameter.grad is not None and not parameter.grad.any():
                parameter.grad = None
            elif parameter.grad is not None and is_word_table(parameter):
                parameter.grad = parameter.grad.to_sparse(1)

    def _step_rows(self, parameter: torch.Tensor, group: dict[str, Any]) -> None:
        assert parameter.grad is not None
        rows, gradient = parameter.grad.indices()[0], parameter.grad.values()
        state = self.state[parameter]
        if not state:
            state["step"] = torch.zeros(())
            state["exp_avg"], state["exp_avg_sq"] = parameter.new_zeros(2, *parameter.shape)
        state["step"] += 1
        beta1, beta2 = group["betas"]
        mean = state["exp_avg"].index_select(0, rows).lerp_(gradient, 1 - beta1)
        square = state["exp_avg_sq"].index_select(0, rows).lerp_(gradient.square(), 1 - beta2)
        state["exp_avg"].index_copy_(0, rows, mean)
        state["exp_avg_sq"].index_copy_(0, rows, square)
        step = state["step"].item()
        rate = self._word_rate * group["lr"] * (1 - beta2**step) ** 0.5 / (1 - beta1**step)
        parameter.index_add_(0, rows, mean.div_(square.sqrt_().add_(group["eps"])), alpha=-rate)


@Optimizer.register("clamped_sgd")
class ClampedSgd(Optimizer, torch.optim.SGD):
    """The paper's optimizer: plain SGD, with each gradient value held within `clamp` of zero."""

    def __init__(
        self,
        model_parameters: NamedParameters,
        lr: float,
        parameter_groups: ParameterGroups = None,
        clamp: float = 5.0,
    ) -> None:
        super().__init__(params=make_parameter_groups(model_parameters, parameter_groups), lr=lr)
        self._clamp = clamp

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for gradient in _gradient_values(self):
            gradient.clamp_(-self._clamp, self._clamp)
        super().step()
