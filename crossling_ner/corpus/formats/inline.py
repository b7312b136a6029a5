"""One sentence a line, as `word|TAG`, `word|POS|TAG`, or the same with slashes."""

import logging
from collections.abc import Iterable, Iterator, Sequence

from crossling_ner.corpus.formats.columns.delimiters import all_have_pos, split_on_spaces
from crossling_ner.corpus.formats.columns.marker_lines import (
    DOCUMENT_START,
    NEW_DOCUMENT,
    DocumentCounter,
    document_name,
)
from crossling_ner.corpus.formats.tagged_file import Contents, TaggedFile
from crossling_ner.corpus.labels import is_plain_tag
from crossling_ner.corpus.shapes import Record
from crossling_ner.errors import UserError, locate, shorten
from crossling_ner.files import Line

logger = logging.getLogger(__name__)

_SAMPLE_LINES = 2000


def fits(file: TaggedFile) -> bool:
    return _find_separator(file) is not None


def read(file: TaggedFile) -> Contents:
    separator = _find_separator(file) or "|"
    items = [item for row in _rows(file.head, separator) for item in row if separator in item[1:-1]]
    has_pos = all_have_pos(items, separator)
    return Contents(f"word{separator}TAG lines", _records(file, separator, has_pos))


def _find_separator(file: TaggedFile) -> str | None:
    lines = file.head[:_SAMPLE_LINES]
    if _separates(lines, "|"):
        return "|"
    # Dates and parts of speech (`the/DT`) have slashes too, so here some labels must be sure.
    labels = (item.rpartition("/")[2] for row in _rows(lines, "/") for item in row if "/" in item)
    mapped = file.options.type_map or {}
    sure = any(is_plain_tag(label) or label in mapped for label in labels)
    return "/" if sure and _separates(lines, "/") else None


def _separates(lines: Sequence[Line], separator: str) -> bool:
    rows = list(_rows(lines, separator))
    labelled = [sum(separator in item[1:-1] for item in row) for row in rows]
    if max(labelled, default=0) <= 1:
        # One token a line with empty lines among them is a file of columns.
        unbroken = all(text.strip() for _, text in lines[:-1])
        return unbroken and 0 < len(rows) == sum(labelled) == sum(map(len, rows)) < 20
    sentences = [(row, count) for row, count in zip(rows, labelled, strict=True) if count]
    if separator == "/" and len(sentences) < 0.4 * len(rows):
        return False  # columns, a few of whose rows have slashes
    return sum(labelled) > 0.6 * sum(len(row) for row, _ in sentences)


def _rows(lines: Iterable[Line], separator: str) -> Iterator[list[str]]:
    for _, text in lines:
        if (
            text.strip(" \t")
            and not _is_comment(text, separator)
            and not DOCUMENT_START.match(text)
        ):
            yield split_on_spaces(text)


def _is_comment(text: str, separator: str) -> bool:
    return text.startswith("#") and separator not in split_on_spaces(text)[0]


def _records(file: TaggedFile, separator: str, has_pos: bool) -> Iterator[Record]:
    documents = DocumentCounter()
    started = False
    for number, text in file.lines():
        if DOCUMENT_START.match(text) or NEW_DOCUMENT.match(text):
            documents.start(document_name(text))
        elif not text.strip(" \t") or _is_comment(text, separator):
            continue
        elif not started and separator not in text:
            logger.warning(locate(f"skipped the title {shorten(text)}", file.path, number))
        else:
            started = True
            documents.saw_token()
            record = Record(document=documents.current, place=file.place())
            for item in split_on_spaces(text):
                token, *rest = item.rsplit(separator, 1 + has_pos)
                if len(rest) <= has_pos:
                    fault = f"{shorten(item)} has no tag; write word{separator}TAG"
                    raise UserError(fault, file.path, number)
                record.tokens.append(token)
                record.pos.extend(rest[:-1])
                record.labels.append(rest[-1])
                record.lines.append(number)
            yield record
