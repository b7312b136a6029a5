"""From sentences of words to windows of pieces, and from the pieces' states back to words."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from crossling_ner.runtime.packing import Floats, Indices, pool
from crossling_ner.runtime.transformer.forward import Transformer
from crossling_ner.text.characters import is_unspaced
from crossling_ner.text.pieces import PieceSplitter

_MOST_WORD_PIECES = 24
_PIECES_AT_A_TIME = 1536


class Window(NamedTuple):
    pieces: Indices
    """With the opening and the closing one."""
    own: slice
    """Those of them whose states are kept. The others are context."""


class WordReader:
    """
    A word's state is the mean of its pieces'. A long sentence is read in overlapping windows.

    Args:
        transformer: Reads the pieces.
        splitter: Its tokenizer.
        space: The piece that is a space and nothing else.
    """

    def __init__(self, transformer: Transformer, splitter: PieceSplitter, space: int) -> None:
        self._transformer, self._splitter, self._space = transformer, splitter, space
        self.depth = transformer.shape.layers

    def states(self, sentences: Sequence[Sequence[str]], layers: Sequence[int]) -> list[Floats]:
        """Each sentence's states after these `layers`, from 1. shape: (words, layers, width)"""
        pieces, counts = zip(*map(self.pieces, sentences), strict=True)
        windows = chain.from_iterable(map(self.windows, pieces))
        by_piece = np.concatenate([self._read(batch, layers) for batch in _batches(windows)])
        sizes = np.concatenate(counts)
        means = pool(by_piece, np.arange(len(by_piece)), sizes, np.add)
        means /= sizes[:, None]
        ends = np.cumsum(list(map(len, sentences)))
        return np.split(means.reshape(len(means), len(layers), -1), ends[:-1])

    def pieces(self, words: Sequence[str]) -> tuple[Indices, Indices]:
        """The pieces of a sentence's `words`, end to end, and how many each has: one or more."""
        pieces, counts = self._splitter.split(words)
        by_word = []
        for number, own in enumerate(np.split(pieces, counts.cumsum()[:-1])):
            kept = own[:_MOST_WORD_PIECES].tolist()
            # The transformer never saw spaces between the words of Thai or Chinese.
            if number and kept[:1] == [self._space] and _run_on(words[number - 1], words[number]):
                del kept[0]
            by_word.append(kept or [self._space])
        return np.concatenate(by_word), np.array(list(map(len, by_word)))

    def windows(self, pieces: Indices) -> Iterator[Window]:
        """Each of a sentence's `pieces` is the own of one window, and not near its cut end."""
        shape, size = self._transformer.shape, self._transformer.longest_window - 2
        margin = size // 8
        start = 0
        while start < len(pieces):
            first = max(0, start - margin)
            end = len(pieces) if first + size >= len(pieces) else first + size - margin
            framed = np.concatenate(
                [[shape.opening], pieces[first : first + size], [shape.closing]]
            )
            yield Window(framed, slice(1 + start - first, 1 + end - first))
            start = end

    def _read(self, windows: Sequence[Window], layers: Sequence[int]) -> Floats:
        """shape: (own pieces, layers * width)"""
        places, offset = [], 0
        for pieces, own in windows:
            places.append(np.arange(offset + own.start, offset + own.stop))
            offset += len(pieces)
        rows, every = np.concatenate(places), self._transformer.states([w.pieces for w in windows])
        wanted = zip(range(1, max(layers) + 1), every, strict=False)
        kept = {number: states[rows] for number, states in wanted if number in layers}
        return np.hstack([kept[number] for number in layers])


def _run_on(before: str, word: str) -> bool:
    return is_unspaced(before[-1:]) and is_unspaced(word[:1])


def _batches(windows: Iterator[Window]) -> Iterator[list[Window]]:
    batch: list[Window] = []
    size = 0
    for window in windows:
        if batch and size + len(window.pieces) > _PIECES_AT_A_TIME:
            yield batch
            batch, size = [], 0
        batch.append(window)
        size += len(window.pieces)
    yield batch
