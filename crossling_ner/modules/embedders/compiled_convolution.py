"""`OneHotConvolution` for training on a CPU: compiled, and with no padding to work on."""

from typing import Any

import numpy as np
import torch

from crossling_ner.runtime.packing import Floats, Indices
from crossling_ner.vectors.compiling import compiled


def best_scores(weight: torch.Tensor, ids: Indices, lengths: Indices) -> torch.Tensor:
    """
    Each filter's highest score in each word. shape: (words, filters of all widths)

    Args:
        weight: The convolution's. shape: (character, offset in the window, filter)
        ids: The characters of all words, end to end.
        lengths: How many each word has.
    """
    return _BestScores.apply(weight, ids, lengths.cumsum() - lengths, lengths)


class _BestScores(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, weight: torch.Tensor, *words: Indices) -> torch.Tensor:
        shape = (len(words[-1]), weight.size(1), weight.size(2) // weight.size(1))
        scores, windows = weight.new_zeros(shape), np.zeros(shape, np.int32)
        by_width = weight.detach().unflatten(2, shape[1:])
        _find_windows(by_width.numpy(), *words, scores.numpy(), windows)
        context.words, context.windows, context.shape = words, windows, by_width.shape
        return scores.flatten(1)

    @staticmethod
    def backward(context: Any, of_scores: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        of_weight = of_scores.new_zeros(context.shape)
        given = of_scores.contiguous().view(context.windows.shape).numpy()
        _add_gradients(of_weight.numpy(), *context.words, given, context.windows)
        return of_weight.flatten(2), None, None, None


@compiled
def _find_windows(
    weight: Floats, ids: Indices, starts: Indices, lengths: Indices, best: Floats, windows: Any
) -> None:
    """Fill in the `best` scores, and where in its word each one's window begins."""
    scores = np.empty_like(best[0, 0])
    for word in range(len(starts)):
        for width in range(weight.shape[1]):  # counted from 0
            highest, window = best[word, width], windows[word, width]
            for first in range(max(1, lengths[word] - width)):
                scores[:] = 0
                for offset in range(min(width + 1, lengths[word])):
                    row = weight[ids[starts[word] + first + offset], offset, width]
                    for n in range(len(scores)):
                        scores[n] += row[n]
                for n in range(len(scores)):
                    is_best = first == 0 or scores[n] > highest[n]
                    window[n] = first if is_best else window[n]
                    highest[n] = scores[n] if is_best else highest[n]


@compiled
def _add_gradients(
    of_weight: Floats, ids: Indices, starts: Indices, lengths: Indices, given: Floats, windows: Any
) -> None:
    """Only each filter's best window has a gradient."""
    for word in range(len(starts)):
        for width in range(of_weight.shape[1]):
            for offset in range(min(width + 1, lengths[word])):
                for n in range(given.shape[2]):
                    character = ids[starts[word] + windows[word, width, n] + offset]
                    of_weight[character, offset, width, n] += given[word, width, n]
