"""JSON Lines, a JSON array or one JSON object, read row by row however it is laid out."""

import re
from collections.abc import Iterator
from typing import Any

from crossling_ner.corpus.formats.rows import read_rows
from crossling_ner.corpus.formats.tagged_file import Contents, TaggedFile
from crossling_ner.corpus.json_values import ARRAY_OF_ROWS, NotJsonError, json_values
from crossling_ner.corpus.shapes import Place

_START = re.compile(r'\s*(\[\s*)?(\{\s*"[^"]*"\s*:|\[\s*"(\\.|[^"\\])*"\s*,\s*[\[{])')
_LEADING_COMMENTS = re.compile(r"\A(?:\s*(?://|```).*\n)+")


def fits(file: TaggedFile) -> bool:
    # JSON under a comment is refused as JSON, with its line, and never read as columns.
    opening = _LEADING_COMMENTS.sub("", file.opening)
    if file.suffix == ".json" and opening.lstrip().startswith(("[", "{")):
        return True
    return file.suffix in (".jsonl", ".ndjson") or _START.match(opening) is not None


def read(file: TaggedFile) -> Contents:
    is_array = ARRAY_OF_ROWS.match(file.opening.lstrip())
    return read_rows(_values(file), file, "JSON" if is_array else "JSON Lines")


def _values(file: TaggedFile) -> Iterator[tuple[Place, Any]]:
    for row in json_values(file.pieces(), file.path):
        if isinstance(row, NotJsonError):
            raise row
        yield file.place(row.record, "record") if row.record else file.place(row.line), row.value
