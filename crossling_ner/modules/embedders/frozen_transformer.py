"""A frozen transformer's view of each word in its sentence, through one layer that learns."""

from collections.abc import Sequence
from typing import Optional

import torch

from crossling_ner.corpus import Sentence
from crossling_ner.modules.embedders.base import ContextEmbedder, Embedder
from crossling_ner.runtime.embedders.frozen_transformer import LAYERS, XLM_R
from crossling_ner.runtime.transformer.states import word_states


@Embedder.register("frozen_transformer")
class FrozenTransformer(ContextEmbedder):
    """
    A word is the mean of its pieces' states after these `layers`, standardised over the training
    sentences, and then a linear layer to `size` with a ReLU. `dropout` falls on the states.

    The transformer runs in NumPy, once for each training sentence, and is no part of the archive.
    That names it by its `checksum`: by default XLM-R's, which `crossling-ner download` gets.
    """

    centre: torch.Tensor
    spread: torch.Tensor

    def __init__(
        self,
        checksum: str = XLM_R,
        layers: Optional[list[int]] = None,
        size: int = 256,
        dropout: float = 0.0,
    ) -> None:
        super().__init__()
        self._states = word_states(checksum, layers or LAYERS)
        width = self._states([["A"]]).shape[1]
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))
        self.dropout = torch.nn.Dropout(dropout)
        self.linear = torch.nn.Linear(width, size)

    def get_output_dim(self) -> int:
        return self.linear.out_features

    def study(self, sentences: Sequence[Sentence]) -> None:
        centre, spread = self._states.centre_and_spread([s.tokens for s in sentences])
        self.centre.copy_(torch.from_numpy(centre))
        self.spread.copy_(torch.from_numpy(spread))

    def forward(self, sentences: Sequence[Sentence], language: str) -> torch.Tensor:
        words = [sentence.tokens for sentence in sentences]
        if not torch.is_inference_mode_enabled():  # the dev sentences too come again each epoch
            self._states.keep(words)
        states = torch.from_numpy(self._states(words)).to(self.device)
        return self.linear(self.dropout((states - self.centre) / self.spread)).relu()
