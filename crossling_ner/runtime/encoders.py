"""The forward pass of each encoder, on stored weights."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Protocol

import numpy as np

from crossling_ner.runtime.packing import Floats, Indices, Packing
from crossling_ner.runtime.parts import NeedsTorch, Part, activation_named
from crossling_ner.runtime.recurrent import Direction, Gru, Lstm, Recurrent

Columns = Mapping[str, range]
"""Where each embedder's output lies in the encoder's input."""


class Encoder(Protocol):
    def prepare(self, inputs: Floats) -> Floats:
        """As much of the work as needs no context, so that it can be cached by word."""

    def encode(self, prepared: Floats, rows: Indices, packing: Packing) -> Floats:
        """The encoding of the sentences `prepared[rows]`. shape: (flat positions, size)"""


def _direction(part: Part, suffix: str = "") -> Direction:
    return Direction(*(part.weight(f"{name}_l0{suffix}") for name in Direction._fields))


def _bilstm(part: Part, columns: Columns, hidden_size: int) -> Recurrent:
    return Lstm([_direction(part.child(name)) for name in ("rightward", "leftward")])


def _allennlps(
    kind: type[Lstm | Gru],
    part: Part,
    columns: Columns,
    hidden_size: int,
    bidirectional: bool = False,
    num_layers: int = 1,
    dropout: float = 0.0,
) -> Recurrent:
    if num_layers != 1:
        raise NeedsTorch("a recurrent encoder of several layers")
    suffixes = ("", "_reverse") if bidirectional else ("",)
    return kind([_direction(part.child("_module"), suffix) for suffix in suffixes])


class Window:
    def __init__(
        self,
        part: Part,
        columns: Columns,
        size: int,
        hidden_sizes: list[int],
        activation: Any,
        centre_only: list[str] | None = None,
    ) -> None:
        self._reach = size // 2
        self._central = sorted({column for name in centre_only or () for column in columns[name]})
        every_column = range(sum(map(len, columns.values())))
        self._windowed = sorted(set(every_column) - set(self._central))
        self._layers = [part.linear(f"layers._linear_layers.{n}") for n in range(len(hidden_sizes))]
        self._activation = activation_named(activation)

    def prepare(self, inputs: Floats) -> Floats:
        return inputs

    def encode(self, prepared: Floats, rows: Indices, packing: Packing) -> Floats:
        inputs, reach = prepared[rows], self._reach
        # Sentences are set apart by zeros, so that no window reaches into another.
        sentences = np.arange(len(packing.lengths)).repeat(packing.lengths)
        places = np.arange(len(rows)) + reach * (sentences + 1)
        spaced = np.zeros((places[-1] + reach + 1, len(self._windowed)), np.float32)
        spaced[places] = inputs[:, self._windowed]
        window = [spaced[places + offset] for offset in range(-reach, reach + 1)]
        values = np.hstack([*window, inputs[:, self._central]])
        for layer in self._layers:
            values = self._activation(layer(values))
        return values


RECURRENT: dict[str, Callable[..., Recurrent]] = {
    "lstm": partial(_allennlps, Lstm),
    "gru": partial(_allennlps, Gru),
}
ENCODERS: dict[str, Callable[..., Encoder]] = {"bilstm": _bilstm, "window": Window, **RECURRENT}
