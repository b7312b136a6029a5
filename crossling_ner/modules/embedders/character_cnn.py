"""The paper's character CNN (section 3.1)."""

import torch
import torch.nn.functional as F
from allennlp.data import Vocabulary
from allennlp.modules import Seq2VecEncoder
from allennlp.modules.token_embedders import TokenCharactersEncoder

from crossling_ner.modules.embedders.base import Embedder
from crossling_ner.modules.embedders.spelling import SpellingEmbedder
from crossling_ner.text.spelling import PADDING


class OneHotConvolution(Seq2VecEncoder):
    """
    Filters of widths 1 to `max_width` over one-hot characters, then the maximum over positions.
    Multiplying by a one-hot vector is a lookup, so this takes character ids and sums rows.
    A word shorter than a filter is padded with zeros to fit it once.
    """

    used: torch.Tensor

    def __init__(self, alphabet_size: int, max_width: int, filters: int) -> None:
        super().__init__()
        self._filters = filters
        widths = torch.arange(1, max_width + 1).repeat_interleave(filters)
        # shape: (character, offset in the window, filter); narrow filters use the first offsets
        weight = torch.empty(alphabet_size, max_width, len(widths)).uniform_(-0.3, 0.3)
        used = (torch.arange(max_width).unsqueeze(1) < widths).float().repeat(alphabet_size, 1, 1)
        used[PADDING] = 0
        self.register_buffer("used", used, persistent=False)
        self.weight = torch.nn.Parameter(weight * used / widths.sqrt())
        self.bias = torch.nn.Parameter(torch.zeros(len(widths)))

    def get_input_dim(self) -> int:
        return 1

    def get_output_dim(self) -> int:
        return len(self.bias)

    def forward(self, characters: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        words, length = characters.shape
        max_width = self.weight.size(1)
        offsets = torch.arange(max_width, device=characters.device)
        rows = (self.weight * self.used).flatten(0, 1)
        # shape: (words, length, max_width)
        windows = (
            F.pad(characters, (0, max_width - 1)).unfold(1, max_width, 1) * max_width + offsets
        )
        last_starts = (mask.sum(1, keepdim=True) - 1 - offsets).clamp(min=0)
        overruns = torch.arange(length, device=offsets.device).unsqueeze(1) > last_starts.unsqueeze(
            1
        )

        scores = F.embedding_bag(windows.flatten(0, 1), rows.detach(), mode="sum")
        scores = scores.view(words, length, max_width, self._filters)
        scores = scores.add_(overruns.unsqueeze(3) * -1e9).flatten(2)
        if not torch.is_grad_enabled():
            return scores.amax(dim=1) + self.bias
        # Only each filter's best window has a gradient, so autograd is shown no other.
        # shape: (words, max_width, filters)
        best = windows.transpose(1, 2).gather(2, _argmax(scores).expand(-1, max_width, -1))
        return rows.gather(0, best.flatten(0, 1)).view(best.shape).sum(1) + self.bias


def _argmax(scores: torch.Tensor) -> torch.Tensor:
    """`scores.argmax(dim=1, keepdim=True)`, by the pooling kernel, which is vectorised."""
    image = scores.unsqueeze(2).permute(0, 3, 1, 2)
    return F.max_pool2d(image, (scores.size(1), 1), return_indices=True)[1].flatten(1).unsqueeze(1)


@Embedder.register("character_cnn")
class CharacterCnn(SpellingEmbedder):
    """`filters` filters of each width from 1 to `max_width`, over a word between two markers."""

    def __init__(
        self,
        vocab: Vocabulary,
        max_width: int,
        filters: int,
        max_characters: int = 40,
        romanise: bool = False,
    ) -> None:
        super().__init__(vocab, max_characters, romanise)
        convolution = OneHotConvolution(self.speller.alphabet_size, max_width, filters)
        self.encoder = TokenCharactersEncoder(torch.nn.Identity(), convolution)

    @property
    def convolution(self) -> OneHotConvolution:
        return self.encoder._encoder._module
