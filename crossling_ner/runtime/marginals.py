"""The probabilities of states and entities, over all the paths of a lattice."""

import numpy as np

from crossling_ner.runtime.lattice import Lattice, Weights, weights_of
from crossling_ner.runtime.packing import Indices

_TINY = 1e-300


class Marginals:
    """The forward-backward algorithm over `lattice`, rescaled at each step."""

    def __init__(self, lattice: Lattice) -> None:
        self._lattice = lattice
        steps = lattice.packing.steps
        # shape: (states, packed positions)
        self._forward = np.empty((len(lattice.first), len(lattice.packing)))
        self._backward = np.ones_like(self._forward)
        self._scales = np.empty(len(lattice.packing))

        reached = weights_of(lattice.first)
        for step in steps:
            if step.start:
                reached = lattice.carry(reached[:, : step.stop - step.start], step)
            self._scales[step] = scales = 1 / (reached.sum(axis=0) + _TINY)
            reached *= scales
            self._forward[:, step] = reached
        for step, earlier in zip(steps[:0:-1], steps[-2::-1], strict=True):
            still_running = slice(earlier.start, earlier.start + step.stop - step.start)
            after = self._backward[:, step] * self._scales[step]
            self._backward[:, still_running] = lattice.carry_back(after, step)

    def of_states(self) -> Weights:
        """Each state's probability at each token. shape: (states, flat positions)"""
        return (self._forward * self._backward)[:, self._lattice.packing.packed_positions()]

    def forward_pass(self) -> tuple[Weights, Weights]:
        """
        Each state's probability given the tokens so far, and the factor that made those sum to 1.
        shapes: (states, packed positions), (packed positions,)
        """
        return self._forward, self._scales

    def of_spans(
        self, starts: Indices, ends: Indices, states: Weights, continues: Weights
    ) -> Weights:
        """
        Each span's probability: that of all the paths that are read as holding exactly it.

        Args:
            starts: The spans' first flat positions.
            ends: The flat positions after their last.
            states: 1 for the states of each span's type. shape: (states, spans)
            continues: 1 for the edges that stay within one entity. shape: (states, states)
        """
        packing = self._lattice.packing
        packed = packing.packed_positions()
        is_boundary = np.zeros(len(packing) + 1, dtype=bool)
        is_boundary[packing.starts] = is_boundary[-1] = True

        def step_into(positions: Indices, before: Weights, only: Weights) -> Weights:
            at = packed[positions]
            return self._lattice.carry(before, at, only) * self._scales[at]

        # The forward weight of being inside the span so far. shape: (states, spans)
        inside = self._forward[:, packed[starts]]
        preceded = np.flatnonzero(~is_boundary[starts])
        before = self._forward[:, packed[starts[preceded] - 1]]
        inside[:, preceded] = step_into(starts[preceded], before, 1 - continues)
        inside *= states
        for offset in range(1, int((ends - starts).max())):
            longer = np.flatnonzero(starts + offset < ends)
            inside[:, longer] = step_into(starts[longer] + offset, inside[:, longer], continues)

        # Where the sentence goes on, the next edge must leave the entity.
        followed = np.flatnonzero(~is_boundary[ends])
        left = step_into(ends[followed], inside[:, followed], 1 - continues)
        inside[:, followed] = left * self._backward[:, packed[ends[followed]]]
        return inside.sum(axis=0).clip(0, 1)
