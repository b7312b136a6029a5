"""From edge scores to entities and their probabilities."""

from collections.abc import Sequence
from typing import NamedTuple, Optional

import torch
from allennlp.common.checks import ConfigurationError

from crossling_ner.corpus import Span
from crossling_ner.modules.decoders import lattice
from crossling_ner.modules.tag_set import TagSet

METHODS = ("greedy", "beam", "viterbi")


class Found(NamedTuple):
    """A sentence's entities, and each one's marginal probability if that was asked for."""

    spans: list[Span]
    confidences: list[float]


class Search(torch.nn.Module):
    """Finds paths through a lattice whose states are `tags`, in which a tag may occur often."""

    allowed: torch.Tensor
    continues: torch.Tensor

    def __init__(self, tags: TagSet, method: str, beam_size: Optional[int] = None) -> None:
        super().__init__()
        if method not in METHODS:
            raise ConfigurationError(f"expected `search` to be one of {METHODS}, got {method!r}")
        self._tags = tags
        self._method = method
        self._beam_size = beam_size if method == "beam" else None
        self.register_buffer("allowed", tags.pairs(tags.scheme.allows), persistent=False)
        continues = tags.pairs(lambda previous, tag: tag.continues(previous))
        self.register_buffer("continues", continues, persistent=False)

    def constrain(self, edges: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        """Forbid the edges that the tag scheme does not allow."""
        outside = self._tags.outside
        penalties = self.allowed.to(edges.dtype).log()
        first = edges[:, :1] + penalties[outside]
        edges = torch.cat([first, edges[:, 1:] + penalties], dim=1)
        edges[torch.arange(len(mask)), mask.sum(1) - 1] += penalties[:, outside]
        return edges

    def paths(self, edges: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        if self._method == "greedy":
            return lattice.greedy(edges)
        return lattice.viterbi(edges, mask, self._beam_size)

    @torch.no_grad()
    def find(
        self, edges: torch.Tensor, mask: torch.Tensor, languages: Sequence[str], confidence: bool
    ) -> list[Found]:
        paths = self.paths(edges, mask)
        found = [Found([], []) for _ in languages]
        rows = ((paths != self._tags.outside) & mask).any(dim=1).nonzero().flatten()
        if not len(rows):
            return found
        paths, mask = paths[rows], mask[rows]
        for row, path, length in zip(
            rows.tolist(), paths.tolist(), mask.sum(1).tolist(), strict=True
        ):
            found[row].spans.extend(self._tags.spans(path[:length], languages[row]))
        if confidence:
            factors = self._factors(lattice.edge_marginals(edges[rows], mask), paths)
            for row, opens, goes_on, closes in zip(rows.tolist(), *factors, strict=True):
                for start, end, _ in found[row].spans:
                    probability = opens[start] * closes[end - 1]
                    for position in range(start + 1, end):
                        probability *= goes_on[position]
                    found[row].confidences.append(min(1.0, max(0.0, probability)))
        return found

    def _factors(self, marginals: torch.Tensor, paths: torch.Tensor) -> list[list[list[float]]]:
        """
        The chain rule's terms at each position: that an entity opens with this state; that this
        state follows, given the last; and that the entity closes here, given this state.
        """
        states = marginals.size(3)
        previous = lattice.previous_states(paths)
        # shape: (batch, length, states)
        into = marginals.gather(3, paths[:, :, None, None].expand(-1, -1, states, 1)).squeeze(3)
        out_of = marginals.gather(2, previous[:, :, None, None].expand(-1, -1, 1, states)).squeeze(
            2
        )
        out_of = out_of / out_of.sum(2, keepdim=True).clamp(min=1e-30)
        joined = self.continues.T[paths]
        joined[:, 0] = False
        opens = into.masked_fill(joined, 0).sum(2)
        goes_on = out_of.gather(2, paths.unsqueeze(2)).squeeze(2)
        extends = (out_of * self.continues[previous]).sum(2)
        closes = 1 - torch.nn.functional.pad(extends[:, 1:], (0, 1))
        return [opens.tolist(), goes_on.tolist(), closes.tolist()]
