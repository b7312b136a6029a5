"""
One step of a BiLSTM and its gradient, each compiled into a single pass over memory.

Tokens lie in packed order (see `Packing`), and gates in PyTorch's: admit, keep, candidate, expose.
NumPy has no bfloat16, so such numbers come as the `uint16` of their bits.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from crossling_ner.runtime.packing import Floats
from crossling_ner.vectors.compiling import compiled

Bits = NDArray[np.uint16]

_ONE, _HALF = np.float32(1), np.float32(0.5)
_TANH_LIMIT = np.float32(4.97)
_ABOVE = tuple(map(np.float32, (135135, 17325, 378, 1)))
_BELOW = tuple(map(np.float32, (135135, 62370, 3150, 28)))


class Trace(NamedTuple):
    """What the forward pass leaves for the gradient. shape: (direction, tokens, ...)"""

    rows: NDArray[np.int64]
    """Each token's row of the table of input gates."""
    places: NDArray[np.int64]
    """Each token's row of the output."""
    gates: Floats
    previous_cells: Floats
    cell_tanhs: Floats
    previous_states: Bits


@compiled
def _widen(bits: Any) -> Any:
    return np.uint32(np.uint32(bits) << np.uint32(16)).view(np.float32)


@compiled
def _narrow(value: Any) -> Any:
    rounded = np.uint32(np.float32(value).view(np.uint32) + np.uint32(0x8000))
    return np.uint16(rounded >> np.uint32(16))


@compiled
def _tanh(value: Any) -> Any:
    """Lambert's continued fraction, within 0.0001. A call to the library cannot be vectorised."""
    x = min(max(value, -_TANH_LIMIT), _TANH_LIMIT)
    square = x * x
    above = _ABOVE[0] + square * (_ABOVE[1] + square * (_ABOVE[2] + square * _ABOVE[3]))
    below = _BELOW[0] + square * (_BELOW[1] + square * (_BELOW[2] + square * _BELOW[3]))
    return x * above / below


@compiled
def step_forward(
    start: int,
    stop: int,
    trace: Trace,
    table: Bits,
    from_states: Bits,
    states: Bits,
    cells: Floats,
    output: Floats,
) -> None:
    """
    Read the tokens from `start` to `stop`, one for each sentence that has not ended.

    Args:
        table: The inputs' share of the gates, by row.
        from_states: The previous states' share. shape: (direction, batch, 4 * size)
        states, cells: Moved on by one step. shape: (direction, batch, size)
        output: Takes the new states, by place.
    """
    size = cells.shape[2]
    for direction in range(2):
        for sentence, token in enumerate(range(start, stop)):
            own, carried = table[trace.rows[direction, token]], from_states[direction, sentence]
            gates = trace.gates[direction, token]
            for n in range(4 * size):
                gates[n] = _widen(own[n]) + _widen(carried[n])
            admit, keep, candidate, expose = _quarters(gates)
            _squash(gates[: 2 * size])
            _squash(expose)
            cell, previous = cells[direction, sentence], trace.previous_cells[direction, token]
            cell_tanh = trace.cell_tanhs[direction, token]
            for n in range(size):
                candidate[n] = _tanh(candidate[n])
                previous[n] = cell[n]
            for n in range(size):
                cell[n] = keep[n] * cell[n] + admit[n] * candidate[n]
                cell_tanh[n] = _tanh(cell[n])
            state, earlier = states[direction, sentence], trace.previous_states[direction, token]
            result = output[trace.places[direction, token]]
            for n in range(size):
                result[n] = expose[n] * cell_tanh[n]
                earlier[n] = state[n]
                state[n] = _narrow(result[n])


@compiled
def step_backward(
    start: int,
    stop: int,
    trace: Trace,
    of_output: Floats,
    of_states: Bits,
    of_cells: Floats,
    of_step: Bits,
    of_gates: Bits,
    of_table: Floats,
) -> None:
    """
    The gradients of one `step_forward`, whose gates in `trace` are used up.

    Args:
        of_output: Given, by place.
        of_states: Given by the step after. shape: (direction, batch, size)
        of_cells: The same, and moved back by one step.
        of_step: Takes the gates' gradient, by sentence.
        of_gates: Takes it by token.
        of_table: Has it added, by row.
    """
    size = of_cells.shape[2]
    for direction in range(2):
        for sentence, token in enumerate(range(start, stop)):
            gates = trace.gates[direction, token]
            admit, keep, candidate, expose = _quarters(gates)
            cell_tanh = trace.cell_tanhs[direction, token]
            previous = trace.previous_cells[direction, token]
            given, later = of_output[trace.places[direction, token]], of_states[direction, sentence]
            of_cell = of_cells[direction, sentence]
            for n in range(size):
                exposed = (given[n] + _widen(later[n])) * expose[n]
                of_cell[n] += exposed * (_ONE - cell_tanh[n] * cell_tanh[n])
                expose[n] = exposed * cell_tanh[n] * (_ONE - expose[n])
            for n in range(size):
                admitted, value = of_cell[n] * admit[n], candidate[n]
                admit[n] = admitted * value * (_ONE - admit[n])
                candidate[n] = admitted * (_ONE - value * value)
            for n in range(size):
                of_cell[n] *= keep[n]
                keep[n] = of_cell[n] * previous[n] * (_ONE - keep[n])
            by_sentence, by_token = of_step[direction, sentence], of_gates[direction, token]
            by_row = of_table[trace.rows[direction, token]]
            for n in range(4 * size):
                by_sentence[n] = by_token[n] = _narrow(gates[n])
                by_row[n] += gates[n]


@compiled
def _quarters(gates: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    size = len(gates) // 4
    return gates[:size], gates[size : 2 * size], gates[2 * size : 3 * size], gates[3 * size :]


@compiled
def _squash(values: Floats) -> None:
    """The sigmoid, in place."""
    for n in range(len(values)):
        values[n] = _HALF + _HALF * _tanh(_HALF * values[n])
