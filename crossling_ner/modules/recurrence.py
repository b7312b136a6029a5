"""
The recurrent half of a BiLSTM on a CPU: both directions at once, and no work on padding.

Gates are in PyTorch's order. The cell and its gate's weights are doubled, because
tanh(x) = 2 sigmoid(2x) - 1 and the sigmoid is three times as quick.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch


class Steps:
    """A batch's tokens in the order of reading: step by step, the longest sentences first."""

    def __init__(self, lengths: Sequence[int], width: int) -> None:
        order = np.argsort(-np.array(lengths), kind="stable")
        ordered = np.array(lengths)[order]
        steps, ranks = np.nonzero(np.arange(ordered[0])[:, None] < ordered)
        self.running: list[int] = np.bincount(steps).tolist()
        """How many sentences each step reads."""
        self.places = order[ranks] * width + np.stack([steps, ordered[ranks] - 1 - steps])
        """Where each token lies in the flattened batch. shape: (direction, tokens)"""


def recur(gates: torch.Tensor, weight: torch.Tensor, running: list[int]) -> torch.Tensor:
    """
    Turns the inputs' share of the `gates`, of shape (direction, tokens, 4 * size), into states,
    overwriting it. `weight` has the shape (direction, size, 4 * size).
    """
    return _Recurrence.apply(gates, weight.contiguous(), running)[0]


def recur_over_table(
    table: torch.Tensor, rows: torch.Tensor, weight: torch.Tensor, running: list[int]
) -> torch.Tensor:
    """`recur` on `table[rows]` with no gradient, so only one step's gates exist at a time."""
    states = table.new_empty(2, rows.size(1), weight.size(1))
    hidden, cell = table.new_zeros(2, 2, running[0], weight.size(1))
    for step, state in zip(rows.split(running, 1), states.split(running, 1), strict=True):
        count = step.size(1)
        gates = table.index_select(0, step.flatten()).view(2, count, -1)
        admit, keep, candidate, expose = (
            gates.baddbmm_(hidden[:, :count], weight).sigmoid_().chunk(4, 2)
        )
        cell = (cell[:, :count] * keep).addcmul_(admit, candidate, value=4).sub_(admit, alpha=2)
        hidden = torch.mul(cell.sigmoid().mul_(2).sub_(1), expose, out=state)
    return states


class _Recurrence(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, gates: torch.Tensor, weight: torch.Tensor, running: list[int]
    ) -> tuple[torch.Tensor, torch.Tensor]:
        size = weight.size(1)
        states, cells, squashed = (gates.new_empty(2, gates.size(1), size) for _ in range(3))
        by_step = (
            part.split(running, 1) for part in (gates, *gates.chunk(4, 2), states, cells, squashed)
        )
        last_state = last_cell = None
        for step, admit, keep, candidate, expose, state, cell, tanh in zip(*by_step, strict=True):
            if last_state is not None:
                # Unlike `baddbmm_` on a slice, this gives each direction a thread of its own.
                step += last_state[:, : step.size(1)].bmm(weight)
            step.sigmoid_()
            torch.mul(admit, candidate.mul_(4).sub_(2), out=cell)
            if last_cell is not None:
                cell.addcmul_(keep, last_cell[:, : step.size(1)])
            torch.mul(torch.sigmoid(cell, out=tanh).mul_(2).sub_(1), expose, out=state)
            last_state, last_cell = state, cell
        context.mark_dirty(gates)
        context.set_materialize_grads(False)
        context.save_for_backward(gates, weight, states, cells, squashed)
        context.running = running
        return states, gates

    @staticmethod
    def backward(
        context: Any, from_output: torch.Tensor, _: None
    ) -> tuple[torch.Tensor, torch.Tensor, None]:
        gates, weight, states, cells, squashed = context.saved_tensors
        running, first = context.running, context.running[0]
        admit, keep, candidate, expose = gates.chunk(4, 2)
        back = np.repeat(np.array(running[:-1], dtype=np.int64), running[1:])
        previous = torch.from_numpy(np.arange(first, sum(running)) - back).to(gates.device)

        # Each gate's slope is found for all steps at once, which leaves the loop two products.
        slopes = torch.addcmul(gates, gates, gates, value=-1)
        of_admit, of_keep, of_candidate, of_expose = slopes.chunk(4, 2)
        of_admit *= candidate
        of_keep[:, :first] = 0
        of_keep[:, first:] *= cells.index_select(1, previous)
        torch.mul(candidate.square().mul_(-0.25).add_(1), admit, out=of_candidate)
        of_expose *= squashed
        of_cells = squashed.square().mul_(-0.5).add_(0.5).mul_(expose)

        inner = slopes.unflatten(2, (4, -1))[:, :, :3]
        parts = (slopes, inner, of_expose, of_cells, keep, from_output.clone())
        transposed = weight.transpose(1, 2).contiguous()
        later = None
        for step, three, last, cell, kept, state in reversed(
            [*zip(*(p.split(running, 1) for p in parts), strict=True)]
        ):
            if later:
                state[:, : later[0].size(1)].add_(later[0].bmm(transposed))
            cell *= state
            if later:
                cell[:, : later[0].size(1)].addcmul_(later[1], later[2])
            three *= cell.unsqueeze(2)
            last *= state
            later = (step, cell, kept)
        return slopes, states.index_select(1, previous).transpose(1, 2) @ slopes[:, first:], None
