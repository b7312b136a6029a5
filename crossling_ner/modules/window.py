"""The lecture's feed-forward network over a window of words."""

from typing import Optional

import torch
import torch.nn.functional as F
from allennlp.common.checks import ConfigurationError
from allennlp.modules import FeedForward, Seq2SeqEncoder
from allennlp.nn import Activation


@Seq2SeqEncoder.register("window")
class WindowMlp(Seq2SeqEncoder):
    """
    Joins `size` tokens around each token, with zeros beyond the sentence, and applies a layer for
    each of `hidden_sizes`. Embedders named in `centre_only` are taken for the middle token alone.
    The model supplies `input_size` and `input_parts`.
    """

    windowed: torch.Tensor
    central: torch.Tensor

    def __init__(
        self,
        input_size: int,
        size: int,
        hidden_sizes: list[int],
        activation: Activation,
        centre_only: Optional[list[str]] = None,
        input_parts: Optional[dict[str, range]] = None,
    ) -> None:
        super().__init__()
        parts, centre_only = input_parts or {}, centre_only or []
        if size < 1 or size % 2 == 0:
            raise ConfigurationError(f"expected an odd window `size`, got {size}")
        if not set(centre_only) <= set(parts):
            raise ConfigurationError(f"expected `centre_only` among {[*parts]}, got {centre_only}")
        central = sorted({column for name in centre_only for column in parts[name]})
        windowed = sorted(set(range(input_size)) - set(central))
        for name, columns in (("central", central), ("windowed", windowed)):
            self.register_buffer(name, torch.tensor(columns, dtype=torch.long), persistent=False)
        self._size = size
        joined = size * len(windowed) + len(central)
        self.layers = FeedForward(joined, len(hidden_sizes), hidden_sizes, activation)

    def get_input_dim(self) -> int:
        return len(self.central) + len(self.windowed)

    def get_output_dim(self) -> int:
        return self.layers.get_output_dim()

    def is_bidirectional(self) -> bool:
        return False

    def forward(self, inputs: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        reach, length = self._size // 2, inputs.size(1)
        padded = F.pad(
            inputs.index_select(2, self.windowed) * mask.unsqueeze(2), (0, 0, reach, reach)
        )
        window = [padded[:, offset : offset + length] for offset in range(self._size)]
        joined = torch.cat([*window, inputs.index_select(2, self.central)], dim=2)
        return self.layers(joined) * mask.unsqueeze(2)
