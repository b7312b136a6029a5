"""Putting a document's text together from the paragraphs that its markup holds."""

import logging
from collections.abc import Iterable, Mapping

import regex

from crossling_ner.corpus.documents.contents import Prose
from crossling_ner.corpus.documents.details import Column, Details, Landmark
from crossling_ner.corpus.documents.pipes import PIECE_CHARACTERS
from crossling_ner.corpus.documents.whole_files import check_size
from crossling_ner.errors import locate

logger = logging.getLogger(__name__)

PARAGRAPH_END = "\n\n"
LINE_BREAK = "\0"
"""Stands for a break that the author typed, until `finished` has seen what follows it."""
RAISED, LOWERED = "\1", "\2"
"""Stand around raised text, likewise."""

_BREAKS = regex.compile(r"(?P<hyphen>(?<=\p{L})[-\u00ad¬])?(?<![ \t])[ \t]*\0[ \t\0]*")
_NOTE_MARK = regex.compile(r"(?<=[\p{L}\p{M}\p{N}])\x01(?=[\d,\-–*†‡ ]{1,30}\x02(?!\p{Ll}))")


def finished(paragraph: str) -> str:
    """
    A paragraph's text without the stand-ins above.

    A raised number is parted from the word before it. A typed line break parts two names as an
    empty line does, unless a small letter shows that the sentence goes on.
    """
    if RAISED in paragraph:
        paragraph = _NOTE_MARK.sub(" ", paragraph.replace(LOWERED + RAISED, ""))
        paragraph = paragraph.replace(RAISED, "").replace(LOWERED, "")
    if LINE_BREAK in paragraph:
        paragraph = _BREAKS.sub(_line_end, paragraph)
    return paragraph.strip()


def _line_end(match: regex.Match[str]) -> str:
    runs_on = match["hyphen"] or match.string[match.end() : match.end() + 1].islower()
    is_single = match[0].count(LINE_BREAK) == 1
    return (match["hyphen"] or "") + ("\n" if runs_on and is_single else PARAGRAPH_END)


class TextBuilder:
    """Collects the text of the file at `path`, and where its pages and utterances begin."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._parts: list[str] = []
        self._length = 0
        self._landmarks: list[Landmark] = []

    def add(
        self,
        text: str,
        joint: str = PARAGRAPH_END,
        *,
        page: int | None = None,
        speaker: str | None = None,
        time: str | None = None,
    ) -> None:
        """Add `text`, if there is any, with `joint` between it and what came before."""
        if not text:
            return
        joint = joint if self._parts else ""
        place = (page, speaker, time)
        if place != (self._landmarks[-1][1:] if self._landmarks else (None, None, None)):
            self._landmarks.append(Landmark(self._length + len(joint), *place))
        self._parts.append(joint + text)
        self._length += len(self._parts[-1])
        check_size(self._length, self._path)

    def prose(self, columns: Mapping[str, Column] | None = None) -> Prose:
        text = "".join(self._parts)
        if not text:
            logger.warning(
                locate("has no text; if it holds pictures of pages, run OCR", self._path)
            )
        pieces = [text[n : n + PIECE_CHARACTERS] for n in range(0, len(text), PIECE_CHARACTERS)]
        return Prose(pieces, Details(columns or {}, tuple(self._landmarks)))


def prose_of(
    paragraphs: Iterable[str], path: str, columns: Mapping[str, Column] | None = None
) -> Prose:
    builder = TextBuilder(path)
    for paragraph in paragraphs:
        builder.add(paragraph)
    return builder.prose(columns)
