"""Files and folders as whole texts, for those who do not tag them as they come."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from crossling_ner.corpus.documents.contents import (
    AnySource,
    BadRow,
    Content,
    Prose,
    Row,
    as_text_source,
)
from crossling_ner.corpus.documents.details import NO_DETAILS, Details
from crossling_ner.corpus.documents.table_rows import SAMPLE_ROWS
from crossling_ner.corpus.documents.walking import FileWalk, OpenFile
from crossling_ner.corpus.documents.whole_files import check_size
from crossling_ner.corpus.options import ReaderOptions
from crossling_ner.corpus.sentence import Sentence
from crossling_ner.errors import UserError

logger = logging.getLogger(__name__)


class _NamedText(NamedTuple):
    name: str
    """The file's path; for one of a file's rows, `PATH:LINE`."""
    text: str


class Document(_NamedText):
    """A pair of a name and a text, which also has a `line` and `details`."""

    line: int | None = None
    """Set if the document is one of a file's rows."""
    details: Details = NO_DETAILS

    @classmethod
    def of(cls, file: str, line: int | None, text: str, details: Details) -> "Document":
        document = cls(file if line is None else f"{file}:{line}", text)
        document.line, document.details = line, details
        return document


def read_documents(
    paths: Iterable[AnySource] | str | os.PathLike[str],
    *,
    encoding: str | None = None,
    text_column: str | None = None,
    tier: str | None = None,
    on_unreadable: Callable[[UserError], None] | None = None,
) -> Iterator[Document]:
    """
    Yield the text of each document, lazily: each file that `tag` reads, and each row of a table or
    of JSON. A file of tokens gives its sentences with empty lines between them, and no tags.

    Args:
        paths: Files, folders (read with their subfolders) and `TextSource`s.
        encoding: Of text files; UTF-8 by default.
        text_column: Where rows have their text, if that is not evident.
        tier: Where transcripts have their utterances, if that is not evident.
        on_unreadable: Is given the fault of each file or row that cannot be read. Without it,
            faults are logged and counted, and raised only if nothing at all can be read.
    """
    sources = map(as_text_source, [paths] if isinstance(paths, str | os.PathLike) else paths)
    defaults = ReaderOptions(encoding=encoding)
    completed = (
        s._replace(
            options=s.options.over(defaults),
            text_column=s.text_column or text_column,
            tier=s.tier or tier,
        )
        for s in sources
    )
    report = on_unreadable or logger.warning
    return FileWalk(completed, on_unreadable).read(lambda file: _documents(file, report))


def _documents(file: OpenFile, on_bad_row: Callable[[UserError], None]) -> Iterator[Document]:
    parts, size, details = [], 0, NO_DETAILS
    for content in _unless_no_row_has_text(file.contents):
        pieces: Iterable[str] = ()
        if isinstance(content, Prose):
            pieces, details = content
        elif isinstance(content, Sentence):
            pieces = [" ".join(content.tokens) + "\n\n"]
        elif isinstance(content, BadRow):
            on_bad_row(content.error)
        elif isinstance(content, Row):
            text = _text_of(content)
            if text is None:
                on_bad_row(UserError('no "text" in this row', file.path, content.line))
            elif text.strip():
                yield Document.of(content.file_name(file.path), content.line, text, content.details)
        for piece in pieces:
            size += len(piece)
            check_size(size, file.path)
            parts.append(piece)
    if (text := "".join(parts)).strip():
        yield Document.of(file.path, None, text, details)


def _unless_no_row_has_text(contents: Iterable[Content]) -> Iterator[Content]:
    """Rows that all have their text under another name are one question, not many bad rows."""
    rest = iter(contents)
    textless: list[BadRow] = []
    for content in islice(rest, SAMPLE_ROWS):
        if not (isinstance(content, BadRow) and content.error.cause):
            return chain(textless, [content], rest)
        textless.append(content)
    if textless:
        raise textless[0].error
    return rest


def _text_of(row: Row) -> str | None:
    for key in ("sentence", "text", "tokens", "words"):
        value = row.request.get(key)
        if isinstance(value, str):
            return value
        if isinstance(value, list) and all(isinstance(token, str) for token in value):
            return " ".join(value)
    return None
