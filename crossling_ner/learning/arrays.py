"""What the parts share: their gradients, and arithmetic on groups of rows."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from crossling_ner.runtime.packing import Floats, Indices, Packing, pool


class RowGradient(NamedTuple):
    """The gradient of a large table, which is zero but in these distinct `rows`."""

    rows: Indices
    values: Floats


Gradients = dict[str, Floats | RowGradient]
"""By the key of the weight."""
Noise = np.random.Generator | None
"""Draws what training hides from the network. With `None`, nothing is hidden."""
Backward = Callable[[Floats], Gradients]
"""From the gradient of a part's output to those of its weights."""


class Ragged:
    """Lists of numbers, from `chunks` of their values end to end and of their lengths."""

    def __init__(self, chunks: Iterable[tuple[Indices, Indices]]) -> None:
        values, lengths = zip(*((v.astype(np.int32), n) for v, n in chunks), strict=True)
        self._values, self._lengths = np.concatenate(values), np.concatenate(lengths)
        self._starts = self._lengths.cumsum() - self._lengths

    def take(self, numbers: Indices) -> tuple[Indices, Indices]:
        """The values of the lists with these `numbers`, end to end, and their lengths."""
        lengths = self._lengths[numbers]
        shifts = self._starts[numbers] - (lengths.cumsum() - lengths)
        return self._values[np.arange(lengths.sum()) + shifts.repeat(lengths)], lengths


def kept_scales(shape: tuple[int, ...], rate: float, noise: Noise) -> Floats:
    """For dropout: 0 at this `rate`, and elsewhere what keeps the mean at 1."""
    if noise is None or not rate:
        return np.ones(shape, np.float32)
    is_kept = noise.integers(2**16, size=shape, dtype=np.uint16) >= round(rate * 2**16)
    return np.multiply(is_kept, 1 / (1 - rate), dtype=np.float32)


def summed_by_row(values: Floats, sources: Indices, rows: Indices) -> RowGradient:
    """For each distinct one of `rows`, the sum of the `values[sources]` that go to it."""
    distinct, counts = np.unique(rows, return_counts=True)
    return RowGradient(distinct, pool(values, sources[rows.argsort()], counts, np.add))


def scattered(values: Floats, rows: Indices, count: int) -> Floats:
    """A small table of `count` rows, with each of the `values` added to its one of `rows`."""
    return (np.arange(count)[:, None] == rows).astype(np.float32) @ values


def max_pool(packed: Floats, packing: Packing) -> tuple[Floats, Indices]:
    """
    Each column's highest value in each sequence, and the offset in the sequence at which it lies.

    Args:
        packed: shape: (packed positions, width)
        packing: Of sequences of under 256 items. An empty one gives zeros.
    """
    best = np.zeros((len(packing.lengths), packed.shape[1]), np.float32)
    offsets = np.zeros(best.shape, np.uint8)
    for offset, step in enumerate(packing.steps):
        values = packed[step]
        running, where = best[: len(values)], offsets[: len(values)]
        if offset == 0:
            running[:] = values
        else:
            # Several times as quick as assigning through a mask.
            np.maximum(where, (values > running).view(np.uint8) * np.uint8(offset), out=where)
            np.maximum(running, values, out=running)
    order = packing.longest_first.argsort()
    return best[order], offsets[order].astype(np.int64)
