"""One sentence a line, as `word|TAG` or `word|POS|TAG`."""

import logging
from collections.abc import Iterable, Iterator, Sequence

from crossling_ner.corpus.layouts.record import DOCUMENT_START, Record, split_on_spaces
from crossling_ner.errors import UserError, locate, shorten
from crossling_ner.files import Line

logger = logging.getLogger(__name__)


def _has_label(item: str) -> bool:
    return "|" in item[1:-1]


def _items_of_sentences(lines: Iterable[Line]) -> Iterator[list[str]]:
    for _, text in lines:
        if text.strip(" \t") and not _is_comment(text) and not DOCUMENT_START.match(text):
            yield split_on_spaces(text)


def _is_comment(text: str) -> bool:
    return text.startswith("#") and "|" not in split_on_spaces(text)[0]


class InlineLayout:
    description = "word|TAG lines"

    @staticmethod
    def fits(lines: Sequence[Line]) -> bool:
        rows = list(_items_of_sentences(lines[:2000]))
        labelled = [sum(map(_has_label, items)) for items in rows]
        if max(labelled, default=0) <= 1:
            # One token a line with empty lines among them is columns split by bars.
            unbroken = all(text.strip() for _, text in lines[:-1])
            return unbroken and 0 < len(rows) == sum(labelled) == sum(map(len, rows)) < 20
        return sum(labelled) > 0.6 * sum(
            len(items) for items in rows if any(map(_has_label, items))
        )

    def __init__(self, path: str, lines: Sequence[Line]) -> None:
        self._path = path
        items = [item for row in _items_of_sentences(lines) for item in row if _has_label(item)]
        self._has_pos = len(items) > 2 and all(item[1:].count("|") >= 2 for item in items)

    def records(self, lines: Iterable[Line]) -> Iterator[Record]:
        document: int | None = None
        started = False
        for number, text in lines:
            if not text.strip(" \t") or _is_comment(text):
                continue
            if DOCUMENT_START.match(text):
                document = int(started) if document is None else document + 1
            elif not started and "|" not in text:
                logger.warning(locate(f"skipped the title {shorten(text)}", self._path, number))
            else:
                started = True
                yield self._parse(number, text, document)

    def _parse(self, number: int, text: str, document: int | None) -> Record:
        record = Record(document=document)
        for item in split_on_spaces(text):
            token, *rest = item.rsplit("|", 1 + self._has_pos)
            if len(rest) <= self._has_pos:
                raise UserError(f"{shorten(item)} has no tag; write word|TAG", self._path, number)
            record.tokens.append(token)
            record.pos.extend(rest[:-1])
            record.labels.append(rest[-1])
            record.lines.append(number)
        return record
