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
        types = [tag.type for tag in tags.tags]
        self._states_of = {name: [other == name for other in types] for name in types}
        self._method = method
        self._beam_size = beam_size if method == "beam" else None
        # Floats, because distributed training in torch 1.12 cannot broadcast a boolean buffer.
        self.register_buffer("allowed", tags.pairs(tags.scheme.allows).float(), persistent=False)
        continues = tags.pairs(lambda previous, tag: tag.continues(previous)).float()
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
            owners = [(n, row) for n, row in enumerate(rows.tolist()) for _ in found[row].spans]
            spans = [span for row in rows.tolist() for span in found[row].spans]
            if spans:
                marginals = lattice.edge_marginals(edges[rows], mask)
                chances = self._probabilities(marginals, [n for n, _ in owners], spans)
                for (_, row), chance in zip(owners, chances, strict=True):
                    found[row].confidences.append(chance)
        return found

    def _probabilities(
        self, marginals: torch.Tensor, owners: list[int], spans: list[Span]
    ) -> list[float]:
        """Each span's probability, over all the paths that are read as holding it."""
        device = marginals.device
        rows = torch.tensor(owners, device=device)
        starts, ends = torch.tensor([span[:2] for span in spans], device=device).T
        of_type = torch.tensor([self._states_of[span.type] for span in spans], device=device)
        opening = (self.continues == 0) | (starts == 0)[:, None, None]
        # The probability of being inside the span so far, by state. shape: (spans, states)
        inside = (marginals[rows, starts] * opening).sum(1) * of_type

        def go_on(chosen: torch.Tensor, positions: torch.Tensor) -> torch.Tensor:
            step = marginals[rows[chosen], positions[chosen]]
            share = inside[chosen] / step.sum(2).clamp(min=1e-30)
            return (share.unsqueeze(2) * step * self.continues).sum(1)

        for offset in range(1, int((ends - starts).max())):
            longer = (starts + offset < ends).nonzero().flatten()
            inside[longer] = go_on(longer, starts + offset)
        # What would run on past the end is another span. Marginals are zero at padding.
        followed = (ends < marginals.size(1)).nonzero().flatten()
        chances = inside.sum(1).index_add_(0, followed, go_on(followed, ends).sum(1), alpha=-1)
        return chances.clamp(0, 1).tolist()
