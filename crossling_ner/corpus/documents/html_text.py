"""What a reader sees of HTML."""

import re
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import pairwise
from typing import NamedTuple

from crossling_ner.corpus.documents.building import LINE_BREAK, LOWERED, RAISED, finished
from crossling_ner.corpus.documents.ocr import without_spaces_in_words
from crossling_ner.corpus.documents.whole_files import check_limit

MAX_OPEN_ELEMENTS = 100_000
"""Old pages leave thousands of elements unclosed."""
MAX_TAGS_LEFT_OVER = 1000


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_UNSEEN = _names(
    "script style title template noscript iframe svg select datalist rt rp xml audio video canvas "
    "annotation"
)
_BLOCKS = _names(
    "address article aside blockquote body button caption center dd details dialog div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p "
    "pre section summary table td textarea th tr ul"
)
_EMPTY = _names("area base br col embed hr img input link meta param source track wbr")
# The open elements that a start tag ends, and those beyond which it does not look for them.
_ENDED_BY = {
    **dict.fromkeys(_BLOCKS - {"button", "textarea"}, (_names("p"), _names("button td th"))),
    "li": (_names("li"), _names("ul ol menu")),
    **dict.fromkeys(("dd", "dt"), (_names("dd dt"), _names("dl"))),
    **dict.fromkeys(("td", "th"), (_names("td th"), _names("table"))),
    "tr": (_names("tr"), _names("table")),
    **dict.fromkeys(("rt", "rp", "rb"), (_names("rt rp"), _names("ruby"))),
    "body": (_names("head"), _names("")),
}
_FARTHEST_ENDED = 20
_OCR_LINES = _names("ocr_line ocrx_line ocr_header ocr_caption ocr_textfloat")
_OCR_UNSEEN = _names("ocr_pageno ocr_noise")

_SPACES = re.compile(r"[ \t\r\n\f\0-\2]+")
_HIDING = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.I)
_SHOWING = re.compile(r"(?<![\w-])(?:display\s*:(?!\s*none)|visibility\s*:\s*visible)", re.I)
_CSS_PART = re.compile(r"([^{}]*)([{}]|\Z)")
_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.S)
_CLASS_OR_ID = re.compile(r"[.#][\w-]+")


class _Open(NamedTuple):
    tag: str
    hides: bool
    closing: str
    """What its end adds to the text."""


class ShownText(HTMLParser):
    """Reads the HTML in the file at `path` into `paragraphs`: each heading, paragraph or cell."""

    def __init__(self, path: str) -> None:
        super().__init__()
        self.paragraphs: list[str] = []
        self.page_starts: list[int] = []
        """In hOCR, the number of paragraphs before each page."""
        self._path = path
        self._parts: list[str] = []
        self._open: list[_Open] = []
        self._open_tags: Counter[str] = Counter()
        self._hiding = 0
        self._styles = _Styles()

    def read(self, html: str) -> list[str]:
        self.feed(html)
        # To finish, some Pythons search all that is left once for each tag in it.
        unit = "tags after one that is never finished"
        check_limit(self.rawdata.count("<"), MAX_TAGS_LEFT_OVER, unit, self._path)
        self.close()
        self._end_paragraph()
        return self.paragraphs

    def pages(self) -> Iterator[list[str]]:
        for start, end in pairwise([0, *self.page_starts[1:], len(self.paragraphs)]):
            yield list(map(without_spaces_in_words, self.paragraphs[start:end]))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._end_implied(tag)
        attributes = {name: value or "" for name, value in attrs}
        classes = attributes.get("class", "").split()
        hides = tag in _UNSEEN or (bool(attrs) and self._is_hidden(tag, attributes, classes))
        hides |= tag == "dialog" and "open" not in attributes
        closing = "" if hides or self._hiding else self._begin(tag, classes)
        if tag not in _EMPTY:
            self._open.append(_Open(tag, hides, closing))
            self._open_tags[tag] += 1
            self._hiding += hides
            check_limit(len(self._open), MAX_OPEN_ELEMENTS, "nested elements", self._path)

    def handle_endtag(self, tag: str) -> None:
        if not self._open_tags[tag]:
            if tag in _BLOCKS and not self._hiding:
                self._end_paragraph()
            return
        while True:
            ended = self._open.pop()
            self._open_tags[ended.tag] -= 1
            self._hiding -= ended.hides
            if ended.tag in _BLOCKS and not (self._hiding or ended.hides):
                self._end_paragraph()
            elif ended.closing:
                self._parts.append(ended.closing)
            if ended.tag == tag:
                return

    def handle_data(self, data: str) -> None:
        if self._open_tags["style"]:
            self._styles.read(data)
        elif not self._hiding:
            lines = data.split("\n") if self._open_tags["pre"] else [data]
            self._parts.append("\n".join(_SPACES.sub(" ", line) for line in lines))

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        """To a browser, `<![if ...]>` is a comment. Some Pythons fail on what they do not know."""
        return self.parse_bogus_comment(i)

    def _begin(self, tag: str, classes: list[str]) -> str:
        """Add what the start of a visible element shows, and return what its end will."""
        if tag in _BLOCKS or "ocr_par" in classes:
            self._end_paragraph()
        if "ocr_page" in classes:
            self.page_starts.append(len(self.paragraphs))
        if tag == "br":
            self._parts.append("\n" if self.page_starts else LINE_BREAK)
        elif tag == "sup":
            self._parts.append(RAISED)
            return LOWERED
        elif "ocrx_word" in classes:
            return " "
        return "" if _OCR_LINES.isdisjoint(classes) else "\n"

    def _is_hidden(self, tag: str, attributes: dict[str, str], classes: list[str]) -> bool:
        if tag in ("html", "body"):  # hidden only until a script has run
            return False
        style = attributes.get("style", "")
        if _HIDING.search(style) or attributes.get("hidden", "until-found") != "until-found":
            return True
        names = {f"#{attributes.get('id')}", *(f".{name}" for name in classes)}
        is_styled_away = self._styles.hide(tag, names) and not _SHOWING.search(style)
        return is_styled_away or not _OCR_UNSEEN.isdisjoint(classes)

    def _end_implied(self, tag: str) -> None:
        if tag not in _ENDED_BY:
            return
        ended, bounds = _ENDED_BY[tag]
        for each in reversed(self._open[-_FARTHEST_ENDED:]):
            if each.tag in ended:
                self.handle_endtag(each.tag)
            if each.tag in ended or each.tag in bounds:
                return

    def _end_paragraph(self) -> None:
        if not self._parts:
            return
        lines = (" ".join(filter(None, x.split(" "))) for x in "".join(self._parts).split("\n"))
        if text := finished("\n".join(filter(None, lines) if self.page_starts else lines)):
            self.paragraphs.append(text)
        self._parts = []


class _Styles:
    """
    The classes and ids that a page's own style sheets hide.

    Only a plain rule counts, and none if any other rule might show the element after all.
    """

    def __init__(self) -> None:
        self._hidden: set[str] = set()
        self._maybe_shown: set[str] = set()

    def read(self, css: str) -> None:
        selectors: list[str] = []
        for text, brace in _CSS_PART.findall(_CSS_COMMENT.sub("", css)):
            if brace == "{":
                selectors.append(text.rpartition(";")[2])
            elif selectors:
                selector = selectors.pop()
                if _SHOWING.search(text):
                    self._maybe_shown.update(_CLASS_OR_ID.findall(selector))
                elif _HIDING.search(text) and not selectors:
                    self._hidden.update(map(str.strip, selector.split(",")))

    def hide(self, tag: str, names: set[str]) -> bool:
        is_hidden = any(name in self._hidden or tag + name in self._hidden for name in names)
        return is_hidden and self._maybe_shown.isdisjoint(names)
