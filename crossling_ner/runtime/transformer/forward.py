"""The forward pass of a RoBERTa encoder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from crossling_ner.runtime.packing import Floats, Indices
from crossling_ner.runtime.tensors import Tensors

PIECE_VECTORS = "embeddings.word_embeddings.weight"

# NumPy has no erf, and erf(x / sqrt(2)) is within 0.0002 of the tanh of this odd polynomial.
_ERF = (0.797507884, 0.037005646, -0.000351517)
_LARGEST_SQUARE = 50  # beyond it the polynomial turns back, and tanh is 1 already
_ROWS_IN_THE_CACHE = 16


@dataclass(frozen=True)
class Shape:
    """What the weights do not say of a transformer."""

    layers: int
    heads: int
    epsilon: float
    """Of its layer norms."""
    opening: int
    closing: int
    """The pieces that stand around a sentence."""
    first_position: int


class Transformer:
    """Of these `weights`, which have the names that `transformers` gives them."""

    def __init__(self, weights: Tensors, shape: Shape) -> None:
        self.shape = shape
        self._pieces = weights[PIECE_VECTORS]
        self._positions = np.add(
            weights["embeddings.position_embeddings.weight"][shape.first_position :],
            weights["embeddings.token_type_embeddings.weight"][0],
            dtype=np.float32,
        )
        self._norm = _Norm(weights, "embeddings.LayerNorm", shape.epsilon)
        self._layers = [Layer(weights, f"encoder.layer.{n}", shape) for n in range(shape.layers)]

    @property
    def longest_window(self) -> int:
        return len(self._positions)

    def states(self, windows: Sequence[Indices]) -> Iterator[Floats]:
        """After each layer, the states of all the `windows` of pieces. shape: (pieces, width)"""
        lengths = list(map(len, windows))
        states = self._pieces[np.concatenate(windows)].astype(np.float32)
        states += np.concatenate([self._positions[:length] for length in lengths])
        states = self._norm(states)
        for layer in self._layers:
            states = layer(states, lengths)
            yield states


class Layer:
    """The windows lie end to end, so only attention has to tell them apart and none is padded."""

    def __init__(self, weights: Tensors, name: str, shape: Shape) -> None:
        self._heads = shape.heads
        roles = [f"{name}.attention.self.{role}" for role in ("query", "key", "value")]
        self._roles = _Linear(weights, *roles)
        self._attended = _Linear(weights, f"{name}.attention.output.dense")
        self._attended_norm = _Norm(weights, f"{name}.attention.output.LayerNorm", shape.epsilon)
        self._widen = _Linear(weights, f"{name}.intermediate.dense")
        self._narrow = _Linear(weights, f"{name}.output.dense")
        self._norm = _Norm(weights, f"{name}.output.LayerNorm", shape.epsilon)

    def __call__(self, states: Floats, lengths: Sequence[int]) -> Floats:
        """The next `states` of windows of these `lengths`."""
        attended = self._attended(self._attend(states, lengths))
        attended += states
        attended = self._attended_norm(attended)
        output = self._narrow(_gelu(self._widen(attended)))
        output += attended
        return self._norm(output)

    def _attend(self, states: Floats, lengths: Sequence[int]) -> Floats:
        by_head = self._roles(states).reshape(len(states), 3, self._heads, -1)
        # shape: (heads, pieces, head size)
        queries, keys, values = by_head.transpose(1, 2, 0, 3)
        queries *= queries.shape[2] ** -0.5
        attended = np.empty((len(states), *by_head.shape[2:]), np.float32)
        for start, end in pairwise([0, *accumulate(lengths)]):
            shares = queries[:, start:end] @ keys[:, start:end].transpose(0, 2, 1)
            shares -= shares.max(axis=2, keepdims=True)
            np.exp(shares.clip(min=-60, out=shares), out=shares)  # never a slow, subnormal number
            shares /= shares.sum(axis=2, keepdims=True)
            attended[start:end] = (shares @ values[:, start:end]).transpose(1, 0, 2)
        return attended.reshape(states.shape)


class _Linear:
    """The linear layers of these `names`, side by side."""

    def __init__(self, weights: Tensors, *names: str) -> None:
        self._weight = np.concatenate([weights[f"{n}.weight"] for n in names], dtype=np.float32)
        self._bias = np.concatenate([weights[f"{n}.bias"] for n in names], dtype=np.float32)

    def __call__(self, inputs: Floats) -> Floats:
        outputs = inputs @ self._weight.T
        outputs += self._bias
        return outputs


class _Norm:
    def __init__(self, weights: Tensors, name: str, epsilon: float) -> None:
        self._weight = weights[f"{name}.weight"].astype(np.float32)
        self._bias = weights[f"{name}.bias"].astype(np.float32)
        self._epsilon = epsilon

    def __call__(self, values: Floats) -> Floats:
        """Overwrites the `values`."""
        values -= values.mean(axis=1, keepdims=True)
        variances = np.einsum("ij,ij->i", values, values) / values.shape[1]
        values /= np.sqrt(variances + self._epsilon)[:, None]
        values *= self._weight
        values += self._bias
        return values


def _gelu(values: Floats) -> Floats:
    """Overwrites the `values`."""
    for start in range(0, len(values), _ROWS_IN_THE_CACHE):
        block = values[start : start + _ROWS_IN_THE_CACHE]
        squares = np.square(block)
        squares.clip(max=_LARGEST_SQUARE, out=squares)
        gates = squares * _ERF[2]
        gates += _ERF[1]
        gates *= squares
        gates += _ERF[0]
        gates *= block
        np.tanh(gates, out=gates)
        gates += 1
        block *= gates
        block *= 0.5
    return values
