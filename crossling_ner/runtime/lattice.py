"""
The scores of every path of states through a batch of sentences. A path's score is that of its
first state plus those of its edges, and minus infinity forbids it.

Arrays have the sentences on their last axis, which NumPy runs along fastest. `at` always selects
packed positions (see `Packing`), and the edges meant are those that lead into them.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crossling_ner.runtime.packing import Indices, Packing

Scores = NDArray[Any]
Weights = NDArray[np.float64]
"""Exponentiated scores. In double precision they underflow only across score gaps of 700."""
Positions = slice | Indices


class Lattice(ABC):
    """`first` scores each sentence's first state. shape: (states, sentences), the longest first"""

    def __init__(self, packing: Packing, first: Scores) -> None:
        self.packing = packing
        self.first = first

    @abstractmethod
    def best_after(self, before: Scores, at: Positions) -> Scores:
        """For each state, the best of `before` plus an edge into it. shape: (states, positions)"""

    @abstractmethod
    def edges_into(self, states: Indices, at: Positions) -> Scores:
        """The edges into one state at each position, up to a constant. shape: as above"""

    @abstractmethod
    def carry(self, before: Weights, at: Positions, only: Weights | float = 1.0) -> Weights:
        """
        For each state, the sum of `before` times the weight of an edge into it, up to a constant
        for each position. `only` is 1 for the edges that count. shape: (previous state, state)
        """

    @abstractmethod
    def carry_back(self, after: Weights, at: Positions) -> Weights:
        """`carry` in the other direction, with the same constants."""


class DenseLattice(Lattice):
    """
    Any edges at all.

    Args:
        edges: shape: (sentences, length, previous state, state). At position 0, row 0 is read.
        lengths: How much of each sentence is not padding.
    """

    def __init__(self, edges: Scores, lengths: Indices) -> None:
        packing = Packing(lengths)
        flat = edges[np.arange(edges.shape[1]) < packing.lengths[:, None]]
        self._edges = np.ascontiguousarray(flat[packing.rightward].transpose(1, 2, 0))
        super().__init__(packing, self._edges[0, :, packing.steps[0]])

    @cached_property
    def _weights(self) -> Weights:
        return np.exp(self._edges - self._edges.max(axis=(0, 1)), dtype=np.float64)

    def best_after(self, before: Scores, at: Positions) -> Scores:
        return (before[:, None] + self._edges[:, :, at]).max(axis=0)

    def edges_into(self, states: Indices, at: Positions) -> Scores:
        return self._edges[:, :, at][:, states, np.arange(len(states))]

    def carry(self, before: Weights, at: Positions, only: Weights | float = 1.0) -> Weights:
        weights = self._weights[:, :, at] * np.expand_dims(only, -1)
        return np.einsum("ip,ijp->jp", before, weights)

    def carry_back(self, after: Weights, at: Positions) -> Weights:
        return np.einsum("ijp,jp->ip", self._weights[:, :, at], after)


class ChainLattice(Lattice):
    """
    Edges that are an emission plus a transition, which never have to be written out.

    Args:
        packing: Of the sentences.
        emissions: shape: (states, packed positions)
        start: Added to the first state. shape: (states,)
        transitions: shape: (previous state, state)
        end: Added to the last state. shape: (states,)
        leaving: Added to every edge out of a state, as when each step has a softmax of its own.
            shape: (previous state, packed positions)
    """

    def __init__(
        self,
        packing: Packing,
        emissions: Scores,
        start: Scores,
        transitions: Scores,
        end: Scores,
        leaving: Scores | None = None,
    ) -> None:
        last = packing.packed_positions()[packing.starts + packing.lengths - 1]
        self._emissions = np.array(emissions, order="C")
        self._emissions[:, last] += end[:, None]
        self._start, self._transitions = start, transitions
        self._leaving = leaving
        super().__init__(packing, self._emissions[:, packing.steps[0]] + start[:, None])

    @classmethod
    def weighted_sum(
        cls, lattices: Sequence["ChainLattice"], weights: Sequence[float]
    ) -> "ChainLattice":
        """Of CRFs' `lattices` for the same sentences and states. The `weights` are over 0."""
        scores = zip(*(lattice._scores() for lattice in lattices), strict=True)
        factors = np.array(weights, np.float32)
        sums: list[Any] = [sum(map(np.multiply, each, factors)) for each in scores]
        return cls(lattices[0].packing, *sums)

    def of_states(self, states: Sequence[int]) -> "ChainLattice":
        """A CRF's lattice with these of its `states`, in this order."""
        emissions, start, transitions, end = (scores[list(states)] for scores in self._scores())
        return ChainLattice(self.packing, emissions, start, transitions[:, states], end)

    def _scores(self) -> tuple[Scores, Scores, Scores, Scores]:
        """The arguments that would make it again. The end's scores are in the emissions by now."""
        return self._emissions, self._start, self._transitions, np.zeros_like(self._start)

    @cached_property
    def _weights(self) -> tuple[Weights, Weights, Weights | None]:
        leaving = None if self._leaving is None else weights_of(self._leaving)
        return weights_of(self._emissions), np.exp(self._transitions, dtype=np.float64), leaving

    def best_after(self, before: Scores, at: Positions) -> Scores:
        if self._leaving is not None:
            before = before + self._leaving[:, at]
        return (before[:, None] + self._transitions[:, :, None]).max(0) + self._emissions[:, at]

    def edges_into(self, states: Indices, at: Positions) -> Scores:
        edges = self._transitions.take(states, axis=1)
        return edges if self._leaving is None else edges + self._leaving[:, at]

    def carry(self, before: Weights, at: Positions, only: Weights | float = 1.0) -> Weights:
        emissions, transitions, leaving = self._weights
        if leaving is not None:
            before = before * leaving[:, at]
        return ((transitions * only).T @ before) * emissions[:, at]

    def carry_back(self, after: Weights, at: Positions) -> Weights:
        emissions, transitions, leaving = self._weights
        before = transitions @ (after * emissions[:, at])
        return before if leaving is None else before * leaving[:, at]


def weights_of(scores: Scores) -> Weights:
    """`scores` exponentiated, with the best of each column at 1."""
    return np.exp(scores - scores.max(axis=0), dtype=np.float64)


def softmax_penalties(emissions: Scores, transitions: Scores) -> Scores:
    """
    What makes the edges out of each state sum to 1, for `ChainLattice`'s `leaving`.

    Args:
        emissions: shape: (tags, positions)
        transitions: shape: (previous state, tag)
    """
    totals = np.exp(transitions, dtype=np.float64) @ weights_of(emissions)
    return (-np.log(totals) - emissions.max(axis=0)).astype(emissions.dtype)
