"""A lattice whose states are the last one or two tags."""

from itertools import product

import torch

from crossling_ner.corpus.schemes import OUTSIDE
from crossling_ner.errors import UserError
from crossling_ner.modules.decoders.lattice import FORBIDDEN
from crossling_ner.modules.tag_set import TagSet

MAX_STATES = 210


class Histories(torch.nn.Module):
    """State 0, all O, also stands before a sentence. `as_tags` has each state's last tag."""

    last_tags: torch.Tensor
    penalties: torch.Tensor

    def __init__(self, tags: TagSet, length: int) -> None:
        super().__init__()
        ordered = sorted(tags.tags, key=lambda tag: tag != OUTSIDE)
        self.states = [
            state
            for state in product(ordered, repeat=length)
            if all(map(tags.scheme.allows, state, state[1:]))
        ]
        if len(self.states) > MAX_STATES:
            raise UserError(
                f"these types make {len(self.states):,} tag histories, over the limit of "
                f"{MAX_STATES}; set `history` to 1, or `tag_scheme` to iob2"
            )
        self.as_tags = TagSet([state[-1] for state in self.states], tags.scheme, tags.types)
        last_tags = torch.tensor([tags.tags.index(state[-1]) for state in self.states])
        follows = torch.tensor([[a[1:] == b[:-1] for b in self.states] for a in self.states])
        penalties = torch.zeros(follows.shape).masked_fill(~follows, FORBIDDEN)
        self.register_buffer("last_tags", last_tags, persistent=False)
        self.register_buffer("penalties", penalties, persistent=False)

    def edges(self, log_probabilities: torch.Tensor) -> torch.Tensor:
        """From (batch, length, state, next tag) to (batch, length, state, next state)."""
        return log_probabilities.index_select(3, self.last_tags) + self.penalties
