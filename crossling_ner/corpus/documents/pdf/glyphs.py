"""What is drawn on a PDF's page."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from statistics import median
from typing import Any, NamedTuple

from crossling_ner.corpus.documents.pdf.typing_order import direction_of, starts_with_vowel_in_parts
from crossling_ner.corpus.documents.whole_files import check_limit
from crossling_ner.text.characters import is_attached, is_unspaced

MAX_DRAWN_ON_A_PAGE = 400_000
"""Glyphs, pictures and groups."""
MAX_NESTED_GROUPS = 30

_NO_LETTER = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\uf8ff\ufffd-\uffff]")
# Codes that are counted up from 1 or 33 fall among these, when they are taken for letters.
_SYMBOLS = frozenset("!\"#$%&'’*+<=>@\\^_`{|}~")
_FEWEST_GLYPHS_TO_JUDGE = 20
_INVISIBLE_MODE = 3


class Glyph(NamedTuple):
    """Its place is given as if the page were turned so that its line runs to the right."""

    text: str
    """Empty if it is unknown, or part of the glyph before it."""
    left: float
    right: float
    baseline: float
    size: float
    angle: int


class Drawn(NamedTuple):
    glyphs: list[Glyph]
    height: float
    filled_in: list[list[str]]
    """The lines typed into each field of a form, and each text box that was added later."""
    is_picture: bool
    share_unknown: float


class _Font:
    """Where a font says nothing of a glyph, the library takes its code for its letter."""

    def __init__(self, font: Any) -> None:
        from playa.encodingdb import cid2unicode_from_encoding
        from playa.font import CIDFont, Type3Font

        self._font = font  # held, so that no other gets its id
        table = getattr(font, "tounicode", None)
        self.has_table = bool(table and table.bytes2unicode)
        is_wide = isinstance(font, CIDFont)
        self.is_guessed = is_wide and not (self.has_table or font.unicode_map)
        self._known: set[int] = set()
        self._by_name = {} if is_wide else cid2unicode_from_encoding(font.encoding)
        if table and self.has_table:
            agree = sum(self._by_name.get(c[-1]) == t for c, t in table.bytes2unicode.items() if c)
            if 2 * agree < len(table.bytes2unicode):
                self._by_name = {}
            self._known = {int.from_bytes(code, "big") for code in table.bytes2unicode}
        widths = [abs(font.hdisp(code)) for code, width in font.widths.items() if width]
        # Such a font has units of its own.
        self.scale = 1.9 * median(widths) if isinstance(font, Type3Font) and widths else 1.0

    def text(self, code: int, given: str | None) -> str:
        if self.has_table and code not in self._known and given and ord(given[0]) == code:
            given = self._by_name.get(code)
        return _NO_LETTER.sub("", given or "")


class GlyphReader:
    """Reads the pages of the one PDF at `path`."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._fonts: dict[int, _Font] = {}
        self._count = 0

    def read(self, page: Any) -> Drawn:
        from playa.content import TextObject

        self._count = 0
        glyphs: list[Glyph] = []
        fonts: list[_Font | None] = []  # of each glyph; `None` where the page states its text
        stated, covered, is_recognised = None, 0.0, False
        for each in self._objects(page, 0):
            if not isinstance(each, TextObject):
                left, bottom, right, top = each.bbox
                covered += (right - left) * (top - bottom)
                continue
            is_recognised |= each.gstate.render_mode == _INVISIBLE_MODE
            font = self._font(each.gstate.font)
            own = list(self._glyphs(each, font))
            mark = next((m for m in each.mcstack if "ActualText" in m.props), None)
            if mark is None:
                glyphs += own
                fonts += [font] * len(own)
            elif own:
                # All that is drawn under the mark is one glyph, with the text that it states.
                if mark is not stated:
                    glyphs.append(own[0]._replace(text=_text_of(mark.props["ActualText"])))
                    fonts.append(None)
                stated, own = mark, [glyphs[-1], *own]
                left, right = min(g.left for g in own), max(g.right for g in own)
                glyphs[-1] = glyphs[-1]._replace(left=left, right=right)
        unknown = _blank_gibberish(glyphs, fonts)
        is_picture = covered > (page.width * page.height / 2 if glyphs else 0) and not is_recognised
        share_unknown = unknown / max(1, sum(glyph.text != " " for glyph in glyphs))
        return Drawn(glyphs, page.height, list(_filled_in(page)), is_picture, share_unknown)

    def _objects(self, group: Any, depth: int) -> Iterator[Any]:
        from playa.content import ImageObject, TextObject, XObjectObject

        check_limit(depth, MAX_NESTED_GROUPS, "nested groups on a page", self._path)
        for each in group.interp(filter_classes={TextObject, ImageObject, XObjectObject}):
            is_text = isinstance(each, TextObject)
            self._count += (
                1 + sum(len(a) for a in each.args if isinstance(a, bytes)) if is_text else 10
            )
            check_limit(self._count, MAX_DRAWN_ON_A_PAGE, "glyphs on a page", self._path)
            if isinstance(each, XObjectObject):
                yield from self._objects(each, depth + 1)
            else:
                yield each

    def _font(self, font: Any) -> _Font:
        if font is None:
            raise ValueError("text with no font")
        if id(font) not in self._fonts:
            self._fonts[id(font)] = _Font(font)
        return self._fonts[id(font)]

    def _glyphs(self, text: Any, font: _Font) -> Iterator[Glyph]:
        a, b, c, d, _, _ = text.matrix
        size = math.hypot(c, d) * font.scale
        angle = round(math.degrees(math.atan2(b, a)))
        if text.gstate.font.vertical:
            angle -= 90
        elif a < 0 < d:  # mirrored, as OCR lays right-to-left text over a scan
            angle -= 180
        if abs(angle - (upright := round(angle / 90) * 90)) < 15:
            angle = upright
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        for glyph in text:
            (x, y), (dx, dy) = glyph.origin, glyph.displacement
            start, advance, baseline = x * cos + y * sin, dx * cos + dy * sin, y * cos - x * sin
            if not math.isfinite(start + advance + baseline + size):
                raise ValueError("a glyph with no place")
            left, right = (start, start + advance) if advance >= 0 else (start + advance, start)
            yield Glyph(font.text(glyph.cid, glyph.text), left, right, baseline, size, angle % 360)


def _blank_gibberish(glyphs: list[Glyph], fonts: list[_Font | None]) -> int:
    """Take the text from the glyphs of fonts that only guess it, and count all that have none."""
    texts: dict[_Font, Counter[str]] = {}
    for glyph, font in zip(glyphs, fonts, strict=True):
        if font and not font.has_table:
            texts.setdefault(font, Counter())[glyph.text] += 1
    letterless = {font for font, counts in texts.items() if _is_gibberish(font, counts)}
    unknown, in_cluster = 0, False
    for position, font in enumerate(fonts):
        if font in letterless:
            glyphs[position] = glyphs[position]._replace(text="")
        if text := glyphs[position].text:
            # Of the glyphs of a cluster, the first has all its letters.
            in_cluster = font is None or len(text) > 1 or is_attached(text) or is_unspaced(text)
        elif font in letterless or (font and not (in_cluster or _is_a_part(glyphs, position))):
            unknown += 1
    return unknown


def _is_a_part(glyphs: list[Glyph], position: int) -> bool:
    """Whether the glyph there belongs to a character that another glyph gives."""
    following = glyphs[position + 1].text if position + 1 < len(glyphs) else ""
    return starts_with_vowel_in_parts(following) or _is_a_stroke(glyphs, position)


def _is_a_stroke(glyphs: list[Glyph], position: int) -> bool:
    """In Arabic, a letter's dots and the strokes that stretch a line overlap other glyphs."""
    own = glyphs[position]
    around = glyphs[max(0, position - 3) : position] + glyphs[position + 1 : position + 4]
    middle = (own.left + own.right) / 2
    is_over = any(glyph.left <= middle <= glyph.right for glyph in around)
    return is_over and direction_of("".join(glyph.text for glyph in around)) < 0


def _is_gibberish(font: _Font, counts: Counter[str]) -> bool:
    total = counts.total()
    odd = counts[""] + sum(counts[symbol] for symbol in _SYMBOLS)
    if font.is_guessed:  # right only if its codes are Unicode's, and then it has plain spaces
        return not counts[" "] or counts[""] > 0 or 4 * odd > total
    return total >= _FEWEST_GLYPHS_TO_JUDGE and 3 * odd > total and 10 * counts[" "] < total


def _filled_in(page: Any) -> Iterator[list[str]]:
    for annotation in page.annotations:
        key = {"Widget": "V", "FreeText": "Contents"}.get(annotation.type, "")
        lines = (
            " ".join(line.split()) for line in _text_of(annotation.props.get(key)).splitlines()
        )
        if filled := list(filter(None, lines)):
            yield filled


def _text_of(value: Any) -> str:
    from playa.pdftypes import resolve1
    from playa.utils import decode_text

    string = resolve1(value)
    return _NO_LETTER.sub("", decode_text(string)) if isinstance(string, bytes) and string else ""
