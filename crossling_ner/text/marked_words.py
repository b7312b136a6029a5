"""The words of a text whose names are marked by character, as the splitter will meet them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from crossling_ner.text.characters import is_unspaced
from crossling_ner.text.divided_words import with_divisions_hidden
from crossling_ner.text.normalising import UNSEEN, normalise
from crossling_ner.text.splitter import Splitter


class MarkedWord(NamedTuple):
    """A normalised word, or a run of an unspaced script, and the `names` as offsets in it."""

    text: str
    names: tuple[tuple[int, int], ...]

    def edges(self) -> list[int]:
        """Where a name starts or ends inside the word."""
        return sorted({edge for name in self.names for edge in name} - {0, len(self.text)})


def marked_words(
    text: str, names: Sequence[tuple[int, int]], splitter: Splitter
) -> Iterator[MarkedWord]:
    """
    Each word of `text`, or run of an unspaced script, with the parts of it that lie in a name.

    names: offsets in `text`, in order.
    splitter: one that has learned no names' edges yet.
    """
    name_starts, name_ends = [start for start, _ in names], [end for _, end in names]
    text = with_divisions_hidden(text)
    for start, end in _word_spans(text, splitter):
        parts = tuple(
            (_length(text[start : max(start, first)]), _length(text[start : min(end, last)]))
            for first, last in names[bisect_right(name_ends, start) : bisect_left(name_starts, end)]
        )
        yield MarkedWord(normalise(text[start:end]), parts)


def _word_spans(text: str, splitter: Splitter) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    in_run = False
    for token, start in zip(*splitter.tokens(text), strict=True):
        end = start + len(token)
        was_in_run, in_run = in_run, token[0].isalpha() and is_unspaced(token[0])
        if was_in_run and in_run and spans[-1][1] == start:
            start, _ = spans.pop()
        spans.append((start, end))
    return spans


def _length(beginning: str) -> int:
    return len(normalise(UNSEEN.sub("", beginning)))
