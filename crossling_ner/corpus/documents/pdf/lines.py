"""From a page's glyphs to its lines, in the order in which they are drawn."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from statistics import median
from typing import NamedTuple

import regex

from crossling_ner.corpus.documents.building import LOWERED, RAISED, finished
from crossling_ner.corpus.documents.pdf.glyphs import Glyph
from crossling_ner.corpus.documents.pdf.typing_order import as_typed, direction_of, tidied
from crossling_ner.text.characters import is_attached, is_unspaced

# Distances are in sizes of the type.
_SAME_LINE = 0.5
_WORD_GAP = 0.13
_GAP_BESIDE_SPACES = 0.18
_UNSPACED_GAP = 0.6
_INSERT_GAP = 0.6
_CELL_GAP = 2.0
_CELL_GAP_BESIDE_SPACES = 1.0
_OVERPRINT = 0.08
_EVEN_GAPS = 1.1  # the widest over the narrowest
_MOST_LINES_TRIED = 30

_COMBINING = "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c"
_ACCENTS = dict(zip("`´ˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛", _COMBINING + "\u0327\u0328", strict=True))
_ACCENTS |= {mark: mark for mark in _ACCENTS.values()}
_UNDER = {".": "\u0323", ",": "\u0326"}
_ACCENT_ABOVE = re.compile("[\u0300-\u0314]")
_RIGHT_TO_LEFT_MARK = regex.compile(r"[\p{Mn}&&[\u0590-\u08ff\ufb1e]]+", regex.V1)


class TextLine(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float
    angle: int


def lines_of(glyphs: Sequence[Glyph]) -> list[TextLine]:
    """A wide gap, as between the cells of a table, divides a line."""
    page_direction = direction_of("".join(glyph.text for glyph in glyphs))
    has_spaces = 30 * sum(glyph.text == " " for glyph in glyphs) > len(glyphs)
    lines = []
    for run in _with_inserts(_runs(glyphs)):
        cells = list(_cells(_with_accents(_clusters(run)), has_spaces))
        for cell in reversed(cells) if page_direction < 0 else cells:
            if line := _line(cell, page_direction):
                lines.append(line)
    return lines


def _runs(glyphs: Sequence[Glyph]) -> Iterator[list[Glyph]]:
    """The glyphs that are drawn one after another on one baseline."""
    run: list[Glyph] = []
    last = None
    for glyph in glyphs:
        if last and not _is_mark(glyph):
            is_level = abs(glyph.baseline - last.baseline) <= _SAME_LINE * max(
                glyph.size, last.size
            )
            if not is_level or glyph.angle != last.angle:
                yield run
                run = []
        run.append(glyph)
        last = last if last and _is_mark(glyph) else glyph
    if run:
        yield run


def _is_mark(glyph: Glyph) -> bool:
    """Whether it takes no room of its own, and may lie well above or below its line."""
    if not glyph.text or glyph.text.isascii():
        return not glyph.text and glyph.right - glyph.left < _OVERPRINT * glyph.size
    if _RIGHT_TO_LEFT_MARK.fullmatch(glyph.text):
        return True
    is_narrow = glyph.right - glyph.left < _OVERPRINT * glyph.size
    return is_narrow and (is_attached(glyph.text[0]) or is_unspaced(glyph.text[0]))


def _with_inserts(runs: Iterator[list[Glyph]]) -> list[list[Glyph]]:
    """Some programs draw a line's bold words, or those of another font, after the other lines."""
    lines: list[list[Glyph]] = []
    extents: list[tuple[float, float]] = []
    by_baseline: dict[tuple[int, int], list[int]] = {}
    for run in runs:
        left, right = min(g.left for g in run), max(g.right for g in run)
        reach = _INSERT_GAP * run[0].size
        level = by_baseline.setdefault((run[0].angle, round(run[0].baseline)), [])
        for number in level[-_MOST_LINES_TRIED:]:
            start, end = extents[number]
            if left < end + reach and right > start - reach:
                lines[number] += run
                extents[number] = min(start, left), max(end, right)
                break
        else:
            level.append(len(lines))
            lines.append(run)
            extents.append((left, right))
    return lines


def _clusters(run: Sequence[Glyph]) -> list[Glyph]:
    """The glyphs from left to right, each with its marks, and once if overprinted to look bold."""
    clusters: list[Glyph] = []
    placed_marks = []
    for glyph in run:
        if not _is_mark(glyph):
            clusters.append(glyph)
        elif _RIGHT_TO_LEFT_MARK.fullmatch(glyph.text):  # drawn before its letter, or after
            placed_marks.append(glyph)
        elif not clusters or abs(glyph.left - clusters[-1].right) > 3 * glyph.size:
            clusters.append(glyph)
        else:
            clusters[-1] = clusters[-1]._replace(text=clusters[-1].text + glyph.text)
    clusters.sort(key=lambda glyph: round(glyph.left, 1))
    lefts = [glyph.left for glyph in clusters]
    for mark in reversed(placed_marks) if clusters else ():
        under = max(0, bisect_right(lefts, mark.left + 0.15 * mark.size) - 1)
        under += not clusters[under].text[:1].isalpha() and under + 1 < len(clusters)
        clusters[under] = clusters[under]._replace(text=clusters[under].text + mark.text)
    return clusters[:1] + [
        glyph
        for before, glyph in pairwise(clusters)
        if glyph.text != before.text or glyph.left - before.left > _OVERPRINT * glyph.size
    ]


def _with_accents(glyphs: list[Glyph]) -> list[Glyph]:
    """TeX draws an accent as a glyph of its own, over its letter."""
    kept: list[Glyph] = []
    for position, glyph in enumerate(glyphs):
        mark = _ACCENTS.get(glyph.text) or _UNDER.get(glyph.text)
        if mark and kept and _bears(kept[-1], glyph):
            kept[-1] = _accented(kept[-1], mark)
        elif mark and (after := glyphs[position + 1 : position + 2]) and _bears(after[0], glyph):
            glyphs[position + 1] = _accented(after[0], mark)
        else:
            kept.append(glyph)
    return kept


def _bears(letter: Glyph, accent: Glyph) -> bool:
    is_level = accent.text in _UNDER and letter.baseline - accent.baseline < 0.1 * letter.size
    is_over = letter.left < (accent.left + accent.right) / 2 < letter.right
    return is_over and not is_level and letter.text[:1].isalpha() and letter.text not in _ACCENTS


def _accented(letter: Glyph, mark: str) -> Glyph:
    text = letter.text.replace("ı", "i") if _ACCENT_ABOVE.match(mark) else letter.text
    return letter._replace(text=unicodedata.normalize("NFC", text + mark))


def _cells(glyphs: Sequence[Glyph], has_spaces: bool) -> Iterator[list[Glyph]]:
    """The stretches of a line between wide gaps, with one space wherever a word ends."""
    inked = [glyph for glyph in glyphs if not glyph.text.isspace()]
    gaps = [after.left - before.right for before, after in pairwise(inked)]
    # Where the page has spaces of its own, gaps between all letters only stretch the line.
    stretch = max(0, median(gaps)) if has_spaces and len(gaps) > 3 else 0
    cell_gap = _CELL_GAP_BESIDE_SPACES if has_spaces else _CELL_GAP
    # The words of a justified line are evenly spaced, however widely.
    wide = [gap for gap in gaps if gap > _WORD_GAP * inked[0].size]
    is_justified = len(wide) > 1 and max(wide) < _EVEN_GAPS * min(wide)
    cell: list[Glyph] = []
    right, is_spaced = 0.0, False
    for glyph in glyphs:
        if glyph.text.isspace():
            is_spaced = True
            continue
        if cell:
            gap = (glyph.left - right - stretch) / (max(glyph.size, cell[-1].size) or 1)
            if gap > (_CELL_GAP + 1 if is_spaced else cell_gap) and not is_justified:
                yield cell
                cell = []
            elif gap > (-_OVERPRINT if is_spaced else _least_gap(cell[-1], glyph, has_spaces)):
                cell.append(glyph._replace(text=" "))
        right, is_spaced = max(right, glyph.right) if cell else glyph.right, False
        cell.append(glyph)
    if cell:
        yield cell


def _least_gap(before: Glyph, after: Glyph, has_spaces: bool) -> float:
    if is_unspaced(before.text[-1:] or after.text[:1] or " ") and is_unspaced(
        after.text[:1] or "ー"
    ):
        return _UNSPACED_GAP
    return _GAP_BESIDE_SPACES if has_spaces else _WORD_GAP


def _line(cell: Sequence[Glyph], page_direction: int) -> TextLine | None:
    usual = sorted(cell, key=attrgetter("size"))[len(cell) // 2]
    texts = []
    for before, glyph in pairwise([usual, *cell]):
        is_raised = glyph.baseline - usual.baseline > 0.15 * usual.size and before.text != " "
        if is_raised and glyph.size < 0.9 * usual.size and glyph.text.isdecimal():
            texts.append(RAISED + glyph.text + LOWERED)
        elif glyph.text:
            texts.append(glyph.text)
    text = tidied(finished(as_typed(texts, page_direction)))
    right = max(glyph.right for glyph in cell)
    return (
        TextLine(text, cell[0].left, right, usual.baseline, usual.size, usual.angle)
        if text
        else None
    )
