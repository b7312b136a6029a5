"""A text that arrives in pieces, re-cut into blocks that can each be split alone."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from crossling_ner.text.divided_words import decided_length, with_divisions_hidden
from crossling_ner.text.normalising import INVISIBLE

LONGEST_CHUNK = 10_000
"""Characters. A longer run with no space is cut, so that memory stays flat."""

_LONGEST_BLOCK = 65_536
_SPACE = r"\s\u200b\ufeff\x00-\x1f"
_WORD_SPACE = "፡"  # Ethiopic; two of them are a full stop
_BLANK = rf"(?:[^\S\r\n]|[{INVISIBLE}])"
_PARAGRAPH_END = re.compile(rf"\n(?:{_BLANK}|\r)*\n|\r{_BLANK}*\r|[\u2029\f]")
# A line end after a soft hyphen is inside a word.
_OTHER_SPACE = re.compile(
    rf"[{_SPACE}{_WORD_SPACE}](?<! )(?<!\u00ad[\r\n])(?<!\u00ad\r\n)(?<!፡፡)(?!(?<=፡)፡)"
)
_LAST_WORD_END = re.compile(rf"(?s).*[^{_SPACE}{INVISIBLE}{_WORD_SPACE}](?=[{_SPACE}]|፡[^፡])")


class Block(NamedTuple):
    offset: int
    text: str
    """As long as the original, but every kind of space in it is a plain one."""
    ends_paragraph: bool
    as_typed: str | None = None
    """The original, if `text` hides the divisions of its words."""


def blocks(pieces: Iterable[str]) -> Iterator[Block]:
    """Divide no word or empty line between blocks, and hold back as little as that allows."""
    offset, held, decided = 0, "", 0
    for piece in pieces:
        for start in range(0, len(piece), _LONGEST_BLOCK):
            searched = max(0, decided - 2)
            held += piece[start : start + _LONGEST_BLOCK]
            decided = decided_length(held)
            if cut := _last_safe_cut(with_divisions_hidden(held)[:decided], searched):
                yield from _paragraphs(held[:cut], offset, is_last=False)
                offset, held, decided = offset + cut, held[cut:], decided - cut
    yield from _paragraphs(held, offset, is_last=True)


def blocks_of_text(text: str) -> Iterable[Block]:
    """As `blocks`, for a text that is all there. A short one is spared the search for cuts."""
    return _paragraphs(text, 0, is_last=True) if len(text) <= _LONGEST_BLOCK else blocks([text])


def _paragraphs(text: str, offset: int, is_last: bool) -> list[Block]:
    if text.isprintable() and _WORD_SPACE not in text:
        return [Block(offset, text, is_last)]
    shown = with_divisions_hidden(text)

    def block(start: int, end: int, ends_paragraph: bool) -> Block:
        as_typed = None if shown is text else text[start:end]
        return Block(offset + start, _plain_spaces(shown[start:end]), ends_paragraph, as_typed)

    found, start = [], 0
    for gap in _PARAGRAPH_END.finditer(shown):
        found.append(block(start, gap.start(), True))
        start = gap.end()
    return [*found, block(start, len(text), is_last)]


def _plain_spaces(text: str) -> str:
    if "\u00ad" not in text:
        text = text.replace("\r", " ").replace("\n", " ")
    if text.isprintable() and _WORD_SPACE not in text:
        return text
    return _OTHER_SPACE.sub(" ", text)


def _last_safe_cut(held: str, searched: int) -> int:
    """After the last word or empty line, or 0. No word ends before `searched`."""
    word = _LAST_WORD_END.match(held, searched)
    cut = word.end() if word else 0
    for paragraph_end in _PARAGRAPH_END.finditer(held, cut):
        cut = paragraph_end.end()
    if len(held) - cut > 2 * LONGEST_CHUNK:
        # Where the splitter would cut so long a chunk anyway.
        cut = max(cut, _plain_spaces(held).rfind(" ") + 1)
        cut += max(0, len(held) - cut - 1) // LONGEST_CHUNK * LONGEST_CHUNK
    return cut
