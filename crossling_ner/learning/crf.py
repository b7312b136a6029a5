"""The CRF's loss, with its gradients."""

import numpy as np
from numpy.typing import NDArray

from crossling_ner.runtime.lattice import ChainLattice
from crossling_ner.runtime.marginals import Marginals
from crossling_ner.runtime.packing import Floats, Indices, Packing
from crossling_ner.runtime.parts import Part
from crossling_ner.runtime.tag_set import TagSet

Mask = NDArray[np.bool_]

_WEIGHTS = ("start", "transitions", "end")
_TINY = 1e-300


class Crf:
    """The decoder whose weights are `part`, over these `tags`."""

    def __init__(self, part: Part, tags: TagSet) -> None:
        self._part = part
        self._outside = tags.outside
        self._penalties = tags.penalties()

    def loss(
        self, scores: Floats, lengths: Indices, own: Mask, allowed: Mask
    ) -> tuple[float, Floats, dict[str, Floats]]:
        """
        The sentences' negative log probability of keeping to their `allowed` tags, and its
        gradients: that of `scores`, and those of the weights.

        Args:
            scores: Of each tag at each token. shape: (tokens, tags)
            lengths: Of the sentences.
            own: The tags of each token's language. The others' scores count as its O.
            allowed: Shaped like `scores`.
        """
        as_outside = np.where(own, -np.inf, scores)
        as_outside[:, self._outside] = scores[:, self._outside]
        peaks = as_outside.max(axis=1, keepdims=True)
        shares = np.exp(as_outside - peaks)
        totals = shares.sum(axis=1, keepdims=True)
        emissions = np.where(own, scores, -np.inf)
        emissions[:, self._outside] = (peaks + np.log(totals))[:, 0]

        # A tag that none of the languages has is on no path, so the lattice does without it.
        states = np.flatnonzero(own.any(axis=0))
        of_emissions = np.zeros_like(scores)
        loss, of_emissions[:, states], gradients = self._path_loss(
            states, emissions[:, states], lengths, allowed[:, states]
        )
        of_scores = of_emissions[:, self._outside, None] * shares / totals
        of_emissions[:, self._outside] = 0
        return loss, of_scores + of_emissions, gradients

    def _path_loss(
        self, states: Indices, emissions: Floats, lengths: Indices, allowed: Mask
    ) -> tuple[float, Floats, dict[str, Floats]]:
        """
        The log of all paths' total less that of the allowed paths'. Each total's gradient is how
        often its paths use a score, so one lattice holds every sentence twice, with opposite signs.
        """
        packing = Packing(np.tile(lengths, 2))
        signs = np.repeat([1, -1], len(emissions))
        firsts, lasts = packing.starts, packing.starts + packing.lengths - 1
        twice = np.vstack([emissions, np.where(allowed, emissions, -np.inf)])
        twice[firsts] += (self._part.weight("start") + self._penalties[self._outside])[states]
        twice[lasts] += (self._part.weight("end") + self._penalties[:, self._outside])[states]
        pairs = np.ix_(states, states)
        transitions = (self._part.weight("transitions") + self._penalties)[pairs]
        nothing = np.zeros(len(transitions), np.float32)
        marginals = Marginals(
            ChainLattice(packing, twice[packing.rightward].T, nothing, transitions, nothing)
        )

        packed = packing.packed_positions()
        forward, scales = marginals.forward_pass()
        loss = signs @ (twice.max(axis=1) - np.log(scales[packed]))
        # shape: (tags, flat positions)
        uses = marginals.of_states() * signs
        # A state's use is shared among the edges into it, as the forward pass arrived by them.
        weights = np.exp(transitions, dtype=np.float64)
        before = forward[:, np.roll(packed, 1)]
        before[:, firsts] = 0
        gradients = {key: np.zeros_like(self._part.weight(key)) for key in _WEIGHTS}
        gradients["transitions"][pairs] = weights * (
            before @ (uses / (weights.T @ before + _TINY)).T
        )
        gradients["start"][states] = uses[:, firsts].sum(axis=1)
        gradients["end"][states] = uses[:, lasts].sum(axis=1)
        of_emissions = uses[:, : len(emissions)] + uses[:, len(emissions) :]
        return float(loss), of_emissions.T, {self._part.prefix + k: g for k, g in gradients.items()}
