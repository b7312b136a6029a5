"""What untagged text shows of a word's use."""

from collections.abc import Sequence
from typing import Any, Optional

import numpy as np
import torch

from crossling_ner.modules.embedders.base import Embedder, WordEmbedder
from crossling_ner.vectors.usage import (
    FEATURES,
    NO_USAGE,
    Size,
    UsageCounts,
    as_in_new_text,
    count_usage,
    number_text,
    usage_features,
)


@Embedder.register("usage")
class Usage(WordEmbedder):
    """
    A word's counts (see `vectors.usage`) through a layer of `size` units.

    `tables` names the table of each language that has one. Any other language is trained with
    the counts of its training sentences, and tagged with none, so the model keeps no word of it.

    So that the model is ready for any amount of text, the share `thinning_rate` of training
    batches see the counts of a smaller text, or of none, or of one without letter case.
    """

    def __init__(
        self,
        tables: Optional[dict[str, Any]] = None,
        size: int = 32,
        thinning_rate: float = 0.0,
    ) -> None:
        super().__init__()
        self._stored = {
            language: UsageCounts.from_table(self.attach_table(name))
            for language, name in (tables or {}).items()
            if name
        }
        self._studied: dict[str, UsageCounts] = {}
        self._thinning_rate = thinning_rate
        self.linear = torch.nn.Linear(FEATURES, size)

    def get_output_dim(self) -> int:
        return self.linear.out_features

    def study_language(self, sentences: Sequence[Sequence[str]], language: str) -> None:
        """Counts the tokens of a language's training `sentences`, unless it has a table."""
        if language not in self._stored:
            self._studied[language] = count_usage(number_text(sentences))

    def forward(self, words: Sequence[str], language: str) -> torch.Tensor:
        fallback = self._studied.get(language, NO_USAGE) if self.training else NO_USAGE
        usage = self._stored.get(language, fallback)
        counts = usage.of(words)
        size: Size = float(usage.size)
        if self.training:
            random = np.random.default_rng(np.random.randint(2**31))
            counts, size = as_in_new_text(counts, size, self._thinning_rate, random)
        features = torch.from_numpy(usage_features(counts, size)).to(self.device)
        return self.linear(2 * features).tanh()
