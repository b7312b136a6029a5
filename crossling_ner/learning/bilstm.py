"""The bidirectional LSTM, with its gradients."""

from collections.abc import Callable

import numpy as np

from crossling_ner.learning.arrays import Gradients, summed_by_row
from crossling_ner.runtime.packing import Floats, Indices, Packing
from crossling_ner.runtime.parts import Part

_DIRECTIONS = ("rightward", "leftward")
_ADMIT, _KEEP, _CANDIDATE, _EXPOSE = range(4)  # PyTorch's order of the gates


def bilstm(
    part: Part, inputs: Floats, rows: Indices, packing: Packing
) -> tuple[Floats, Callable[[Floats], tuple[Floats, Gradients]]]:
    """
    The states of the sentences `inputs[rows]`, and a function from their gradient to those of the
    `inputs` and the weights. shape: (flat positions, output size)

    Args:
        part: The encoder's weights.
        inputs: A vector for each distinct word, which is multiplied out only once.
        rows: Each token's word. Every word is some token's.
        packing: Of the sentences.
    """
    directions = [part.child(name) for name in _DIRECTIONS]
    orders = (packing.rightward, packing.leftward)
    state_weights = np.stack([direction.weight("weight_hh_l0") for direction in directions])
    size = state_weights.shape[2]
    # shape: (direction, packed positions, gates * size)
    gates = np.empty((2, len(packing), 4 * size), np.float32)
    for own, direction, order in zip(gates, directions, orders, strict=True):
        by_word = inputs @ direction.weight("weight_ih_l0").T
        by_word += direction.weight("bias_ih_l0") + direction.weight("bias_hh_l0")
        by_word.take(rows[order], axis=0, out=own, mode="clip")
    packed, back_through_time = _recur(gates, state_weights, packing)
    states = np.empty((len(packing), 2, size), np.float32)
    for number, order in enumerate(orders):
        states[order, number] = packed[number]

    def backward(slope: Floats) -> tuple[Floats, Gradients]:
        slope = slope.reshape(states.shape)
        of_gates, of_state_weights = back_through_time(
            np.stack([slope[order, number] for number, order in enumerate(orders)])
        )
        of_inputs = np.zeros_like(inputs)
        gradients: Gradients = {}
        for number, (direction, order) in enumerate(zip(directions, orders, strict=True)):
            by_word = summed_by_row(of_gates[number], np.arange(len(order)), rows[order]).values
            of_inputs += by_word @ direction.weight("weight_ih_l0")
            of_bias = by_word.sum(axis=0)
            gradients |= {
                direction.prefix + "weight_ih_l0": by_word.T @ inputs,
                direction.prefix + "weight_hh_l0": of_state_weights[number],
                direction.prefix + "bias_ih_l0": of_bias,
                direction.prefix + "bias_hh_l0": of_bias.copy(),
            }
        return of_inputs, gradients

    return states.reshape(len(packing), -1), backward


def _recur(
    gates: Floats, state_weights: Floats, packing: Packing
) -> tuple[Floats, Callable[[Floats], tuple[Floats, Floats]]]:
    """
    Step through the inputs' share of the `gates`, which is overwritten. The backward function
    gives the gradients of `gates` and `state_weights`. shape: (direction, packed positions, size)
    """
    size = state_weights.shape[2]
    # NumPy's tanh is far quicker than any sigmoid, and sigmoid(x) = tanh(x / 2) / 2 + 1 / 2.
    scales = np.where(np.arange(4) == _CANDIDATE, 1, 0.5).astype(np.float32).repeat(size)
    shifts = 1 - scales
    transposed = np.ascontiguousarray(state_weights.transpose(0, 2, 1))
    admit, keep, candidate, expose = np.split(gates, 4, axis=2)
    states, squashed = np.empty_like(admit, order="C"), np.empty_like(admit, order="C")
    earlier_states, earlier_cells = np.zeros_like(states), np.zeros_like(states)

    state, cell = earlier_states, earlier_cells
    for step in packing.steps:
        running, own = step.stop - step.start, gates[:, step]
        earlier_states[:, step], earlier_cells[:, step] = state[:, :running], cell[:, :running]
        if step.start:
            own += state[:, :running] @ transposed
        own *= scales
        np.tanh(own, out=own)
        own *= scales
        own += shifts
        cell = keep[:, step] * cell[:, :running]
        cell += admit[:, step] * candidate[:, step]
        np.tanh(cell, out=squashed[:, step])
        state = np.multiply(expose[:, step], squashed[:, step], out=states[:, step])

    def backward(of_states: Floats) -> tuple[Floats, Floats]:
        # All that no later step affects: how each gate moves the cell, or the last one the state.
        of_gates = gates * (1 - gates)
        by_gate = of_gates.reshape(2, -1, 4, size)
        by_gate[:, :, _ADMIT] *= candidate
        by_gate[:, :, _KEEP] *= earlier_cells
        by_gate[:, :, _CANDIDATE] = admit * (1 - candidate**2)
        by_gate[:, :, _EXPOSE] *= squashed
        cell_to_state = expose - states * squashed

        to_state = to_cell = of_states[:, :0]
        for step in reversed(packing.steps):
            of_state = of_states[:, step]
            of_state[:, : to_state.shape[1]] += to_state
            of_cell = of_state * cell_to_state[:, step]
            of_cell[:, : to_cell.shape[1]] += to_cell
            by_gate[:, step, :_EXPOSE] *= of_cell[:, :, None]
            by_gate[:, step, _EXPOSE] *= of_state
            if step.start:
                to_state, to_cell = of_gates[:, step] @ state_weights, of_cell * keep[:, step]
        return of_gates, of_gates.transpose(0, 2, 1) @ earlier_states

    return states, backward
