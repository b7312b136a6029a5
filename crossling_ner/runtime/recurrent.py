"""One layer of an LSTM or a GRU, in one direction or both."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from crossling_ner.runtime.packing import Floats, Indices, Packing


class Direction(NamedTuple):
    """One direction's weights, as PyTorch stores them."""

    weight_ih: Floats
    weight_hh: Floats
    bias_ih: Floats
    bias_hh: Floats


class Recurrent:
    """
    Reads rightward with the first of `directions`, and leftward with the second if there is one.

    `scales` has a factor for each of PyTorch's gates, by which its weights are multiplied, once.
    """

    def __init__(self, directions: Sequence[Direction], scales: list[float]) -> None:
        self._size = size = directions[0].weight_hh.shape[1]
        self._directions = len(directions)
        factors = np.array(scales, np.float32).repeat(size)
        weight_ih, weight_hh, bias_ih, bias_hh = map(np.stack, zip(*directions, strict=True))
        # shape: (input, direction * gates * size)
        self._input_weight = np.concatenate(weight_ih * factors[:, None]).T.copy()
        self._input_bias = (bias_ih * factors).ravel()
        # shape: (direction, size, gates * size)
        self._state_weight = (weight_hh * factors[:, None]).transpose(0, 2, 1).copy()
        self._state_bias = (bias_hh * factors)[:, None]

    def prepare(self, inputs: Floats) -> Floats:
        """The inputs' share of the gates, which no other token affects. shape: (inputs, gates)"""
        gates = inputs @ self._input_weight
        gates += self._input_bias
        return gates

    def encode(self, prepared: Floats, rows: Indices, packing: Packing) -> Floats:
        """The states of the sequences `prepared[rows]`. shape: (flat positions, output size)"""
        directions = np.arange(self._directions)[:, None]
        positions = np.stack([packing.rightward, packing.leftward][: self._directions])
        by_direction = prepared.reshape(len(prepared) * self._directions, -1)
        sources = rows[positions] * self._directions + directions
        targets = positions * self._directions + directions

        states = np.empty((len(packing) * self._directions, self._size), np.float32)
        shape = (self._directions, len(packing.lengths), self._size)
        state, cell = np.zeros(shape, np.float32), np.zeros(shape, np.float32)
        with np.errstate(over="ignore"):  # a gate that is divided by infinity is simply shut
            for step in packing.steps:
                running = step.stop - step.start
                inputs = by_direction.take(sources[:, step], axis=0)
                state = self._step(inputs, state[:, :running], cell[:, :running])
                states[targets[:, step]] = state
        return states.reshape(len(packing), -1)

    def final_states(self, prepared: Floats, rows: Indices, packing: Packing) -> Floats:
        """Each direction's state once it has read a whole sequence. shape: (sequences, output)"""
        states = self.encode(prepared, rows, packing)
        rightward = states[packing.starts + packing.lengths - 1, : self._size]
        return np.hstack([rightward, states[packing.starts, self._size :]])

    def _step(self, inputs: Floats, state: Floats, cell: Floats) -> Floats:
        """The next state; `inputs` and `cell` are overwritten. shape: (direction, running, size)"""
        raise NotImplementedError


class Lstm(Recurrent):
    """
    On most laptops NumPy's exp takes half the time of its tanh. So a gate divides by 1 + exp(-x),
    tanh(x) is 2 / (1 + exp(-2x)) - 1, and the cell is kept times -2.
    """

    def __init__(self, directions: Sequence[Direction]) -> None:
        super().__init__(directions, scales=[-1, -1, -2, -1])
        self._input_bias += self._state_bias.ravel()

    def _step(self, inputs: Floats, state: Floats, cell: Floats) -> Floats:
        gates = inputs
        scratch = state @ self._state_weight
        gates += scratch
        np.exp(gates, out=gates)
        # Copied, so that each gate is one block of memory.
        by_gate = gates.reshape(*gates.shape[:2], 4, self._size).transpose(2, 0, 1, 3)
        admit, keep, candidate, expose = np.add(by_gate, 1, out=scratch.reshape(by_gate.shape))
        np.divide(-4, candidate, out=candidate)
        candidate += 2
        candidate /= admit
        cell /= keep
        cell += candidate
        state = np.exp(cell, out=keep)
        state += 1
        np.divide(2, state, out=state)
        state -= 1
        state /= expose
        return state


class Gru(Recurrent):
    def __init__(self, directions: Sequence[Direction]) -> None:
        super().__init__(directions, scales=[0.5, 0.5, 1])  # sigmoid(x) = tanh(x/2)/2 + 1/2

    def _step(self, inputs: Floats, state: Floats, cell: Floats) -> Floats:
        size = self._size
        from_state = state @ self._state_weight + self._state_bias
        sigmoids = (np.tanh(inputs[..., : 2 * size] + from_state[..., : 2 * size]) + 1) / 2
        reset, keep = sigmoids[..., :size], sigmoids[..., size:]
        candidate = np.tanh(inputs[..., 2 * size :] + reset * from_state[..., 2 * size :])
        return candidate + keep * (state - candidate)
