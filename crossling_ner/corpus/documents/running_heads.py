"""Telling the headers, footers and numbers of printed pages from their text."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from crossling_ner.errors import locate, shorten

logger = logging.getLogger(__name__)

_LONGEST_RUNNING_HEAD = 200  # characters
_FEWEST_REPEATS = 3
_NUMBER = re.compile(r"\d+|^[ivxl]+\b|\b[ivxl]+$")
_ONLY_A_NUMBER = re.compile(r"\W*#(\W+#)?\W*")


class Paragraph(NamedTuple):
    lines: list[str]
    at_edge: bool = False
    """Whether it stands at the page's top or bottom, as a running header or footer would."""
    size: float = 0
    """Of its type, if that is known."""
    level: int | None = None
    """Its height on the page, if that is known."""


Page = Sequence[Paragraph]


class _Wording(NamedTuple):
    """What is equal for the headers of two pages, whatever their numbers."""

    text: str
    size: int


def without_running_heads(pages: Sequence[Page], path: str) -> list[Page]:
    """`pages` without their numbers, and without what is repeated at their edges."""
    repeats = Counter(each for page in pages for each in set(map(_wording, page)) if each)
    filled = sum(map(bool, pages))
    # Left and right pages may each have their own.
    fewest = 2 if filled < 2 * _FEWEST_REPEATS else _FEWEST_REPEATS
    levels = _levels_of_heads(pages, repeats)
    if levels:  # then the lines at other heights are the body's, which repeat by chance
        fewest += filled // 3

    def is_number(paragraph: Paragraph) -> bool:
        wording = _wording(paragraph)
        return bool(filled > 1 and wording and _ONLY_A_NUMBER.fullmatch(wording.text))

    def is_running(paragraph: Paragraph) -> bool:
        wording = _wording(paragraph)
        return bool(wording and repeats[wording] >= (2 if paragraph.level in levels else fewest))

    kept: list[Page] = []
    left_out: dict[_Wording | None, Paragraph] = {}
    for page in pages:
        worded = [each for each in page if not is_number(each)]
        # A page has more than its header, so on a page of nothing else the repeats are its text.
        kept.append([each for each in worded if not is_running(each)] or worded)
        if len(kept[-1]) < len(worded):
            left_out |= {_wording(each): each for each in worded if is_running(each)}
    if left_out:
        examples = ", ".join(shorten(" ".join(p.lines), 40) for p in list(left_out.values())[:3])
        logger.info(locate(f"left out its running headers and footers, such as {examples}", path))
    return kept


def _levels_of_heads(pages: Sequence[Page], repeats: Counter[_Wording]) -> set[int]:
    """
    The heights that many pages use, mostly for what is repeated. There twice is enough, as for the
    title of a short chapter.
    """
    by_level: dict[int, list[bool]] = {}
    for paragraph in (each for page in pages for each in page if each.at_edge):
        if paragraph.level is not None:
            wording = _wording(paragraph)
            is_repeated = wording is not None and repeats[wording] > 1
            by_level.setdefault(paragraph.level, []).append(is_repeated)
    return {
        level
        for level, repeated in by_level.items()
        if len(repeated) >= 2 * _FEWEST_REPEATS and 2 * sum(repeated) > len(repeated)
    }


def _wording(paragraph: Paragraph) -> _Wording | None:
    if not paragraph.at_edge or len(paragraph.lines) > 3:
        return None
    text = " ".join(paragraph.lines)
    if len(text) > _LONGEST_RUNNING_HEAD:
        return None
    return _Wording(" ".join(_NUMBER.sub("#", text).casefold().split()), round(paragraph.size))
