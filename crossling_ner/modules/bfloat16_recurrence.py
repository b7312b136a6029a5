"""A BiLSTM's training pass with its matrix products in bfloat16, for CPUs that have them."""

from typing import Any

import numpy as np
import torch
import torch.nn.functional as F

from crossling_ner.modules.bfloat16_kernels import Trace, step_backward, step_forward

# PyTorch compiles a product for each new shape, so row counts are rounded up to a few.
_ROW_MULTIPLE = 32


def linear(rows: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
    """`F.linear` in bfloat16, with some spare rows at the end."""
    padded = F.pad(rows.bfloat16(), (0, 0, 0, -len(rows) % _ROW_MULTIPLE))
    return F.linear(padded, weight.bfloat16(), bias.bfloat16())


def recur(
    table: torch.Tensor,
    weight: torch.Tensor,
    rows: torch.Tensor,
    places: torch.Tensor,
    steps: list[slice],
    length: int,
) -> torch.Tensor:
    """
    The states, each at its place among zeros. shape: (length, size)

    Args:
        table: The inputs' share of the gates, in bfloat16. shape: (rows, 4 * size)
        weight: From a state to the gates. shape: (direction, size, 4 * size)
        rows: Each token's row of `table`, in packed order. shape: (direction, tokens)
        places: Its row of the result, likewise.
        steps: The tokens that each step reads.
        length: How many rows the result has.
    """
    return _Recurrence.apply(table, weight.bfloat16().contiguous(), rows, places, steps, length)


def _bits(values: torch.Tensor) -> np.ndarray:
    return values.detach().view(torch.int16).numpy().view(np.uint16)


class _Recurrence(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any,
        table: torch.Tensor,
        weight: torch.Tensor,
        rows: torch.Tensor,
        places: torch.Tensor,
        steps: list[slice],
        length: int,
    ) -> torch.Tensor:
        batch, tokens, size = steps[0].stop, steps[-1].stop, weight.size(1)
        previous_states = table.new_zeros(2, tokens + -tokens % _ROW_MULTIPLE, size)
        trace = Trace(
            rows.numpy(),
            places.numpy(),
            gates=np.empty((2, tokens, 4 * size), np.float32),
            previous_cells=np.empty((2, tokens, size), np.float32),
            cell_tanhs=np.empty((2, tokens, size), np.float32),
            previous_states=_bits(previous_states),
        )
        states, from_states = table.new_zeros(2, batch, size), table.new_zeros(2, batch, 4 * size)
        cells, output = torch.zeros(2, batch, size), torch.zeros(length, size)
        arrays = (_bits(table), _bits(from_states), _bits(states), cells.numpy(), output.numpy())
        for step in steps:
            if step.start:
                torch.bmm(states, weight, out=from_states)
            step_forward(step.start, step.stop, trace, *arrays)
        context.save_for_backward(weight, previous_states)
        context.trace, context.steps, context.table_shape = trace, steps, table.shape
        return output

    @staticmethod
    def backward(context: Any, of_output: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        weight, previous_states = context.saved_tensors
        batch, size = context.steps[0].stop, weight.size(1)
        of_states, of_step = weight.new_zeros(2, batch, size), weight.new_zeros(2, batch, 4 * size)
        of_gates = weight.new_zeros(2, previous_states.size(1), 4 * size)
        of_cells, of_table = torch.zeros(2, batch, size), torch.zeros(context.table_shape)
        given = (of_output.contiguous().numpy(), _bits(of_states), of_cells.numpy())
        taken = (_bits(of_step), _bits(of_gates), of_table.numpy())
        to_state = weight.transpose(1, 2).contiguous()
        for step in reversed(context.steps):
            step_backward(step.start, step.stop, context.trace, *given, *taken)
            if step.start:
                torch.bmm(of_step, to_state, out=of_states)
        of_weight = previous_states.transpose(1, 2).contiguous() @ of_gates
        return of_table.bfloat16(), of_weight, None, None, None, None
