from collections.abc import Sequence

import numpy as np
import torch
from allennlp.common import Registrable

from crossling_ner.corpus import Sentence


class Embedder(torch.nn.Module, Registrable):
    """
    Subclass `WordEmbedder` or `ContextEmbedder`. A constructor may ask for `vocab`, `languages`
    (those that this copy serves), `sharing` and `serialization_dir`; a config gives the rest.
    """

    def get_output_dim(self) -> int:
        raise NotImplementedError

    def study(self, sentences: Sequence[Sentence]) -> None:
        """Sees every language's training sentences, in order, before training starts."""

    @property
    def device(self) -> torch.device:
        return next(self.parameters(), next(self.buffers(), torch.empty(0))).device

    def ids(self, values: Sequence | np.ndarray) -> torch.Tensor:
        return torch.tensor(values, dtype=torch.long, device=self.device)


class WordEmbedder(Embedder):
    """Free of context, so it runs once for each distinct word and its result can be cached."""

    def forward(self, words: Sequence[str], language: str) -> torch.Tensor:
        """shape: (words, size)"""
        raise NotImplementedError


class ContextEmbedder(Embedder):
    def forward(self, sentences: Sequence[Sentence], language: str) -> torch.Tensor:
        """shape: (all the sentences' tokens, size)"""
        raise NotImplementedError
