"""Texts in JSON: an object on each line, or one array of objects or strings."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from crossling_ner.corpus.documents.answers import named_in
from crossling_ner.corpus.documents.contents import BadRow, Row, TextSource
from crossling_ner.corpus.documents.row_texts import (
    TEXT_HEADINGS,
    RowTexts,
    is_headline,
    own_columns,
)
from crossling_ner.corpus.json_values import NotJsonError, json_values
from crossling_ner.errors import UserError, shorten
from crossling_ner.files import Line

# What a tagged row's offsets count in must stay as it is.
_TAGGED_KEYS = ("tokens", "words", "entities", "spans", "label", "labels")


def is_one_value(lines: Iterable[str]) -> bool:
    """Whether JSON that begins with `lines` is an array or indented, and not a row a line."""
    first = next(filter(None, map(str.strip, lines)), "")
    return first.startswith("[") or first == "{"


def json_rows(pieces: Iterable[Line], source: TextSource) -> Iterator[Row | BadRow]:
    """A row for each value. Those that share a line, as in a compact array, are numbered on."""
    maker, line = RowTexts(), 0
    for each in json_values(pieces, source.path, strings_are_rows=True):
        if isinstance(each, NotJsonError):
            yield BadRow(each)
        else:
            line = max(line + 1, each.line)
            yield _row(each.value, line, source, maker)


def _row(value: Any, line: int, source: TextSource, maker: RowTexts) -> Row | BadRow:
    fields = {source.text_column or "text": value} if isinstance(value, str) else value
    if not isinstance(fields, dict):
        fault = f'expected an object such as {{"text": "..."}}, got {shorten(json.dumps(value))}'
        return BadRow(UserError(fault, source.path, line))
    # Label Studio's tasks have their fields under "data".
    cells = {**fields["data"], **fields} if isinstance(fields.get("data"), dict) else fields
    request = {key.lower(): content for key, content in cells.items()}
    strings = [key for key, content in cells.items() if isinstance(content, str)]
    by_small_name = {key.lower(): key for key in strings}
    if source.text_column:
        wanted = named_in(source.text_column, strings)
        texts = [n if n in strings else by_small_name.get(n.lower(), "") for n in wanted]
        if any(texts):
            texts = list(filter(None, texts))
            return maker.row(line, fields, texts, (), request.get("language"))
        fault = f"no text in {source.text_column!r}; the row's fields are"
    else:
        order = ("sentence", *TEXT_HEADINGS)
        texts = [by_small_name[name] for name in order if name in by_small_name][:1]
        lists = [key for key in _TAGGED_KEYS if isinstance(request.get(key), list)]
        if "tokens" in lists or "words" in lists:
            return Row(line, fields, request, details=own_columns(fields, texts))
        if texts:
            headlines = (
                [] if lists else [key for key in strings if is_headline(key, " " in cells[key])]
            )
            return maker.row(line, fields, texts, headlines, request.get("language"))
        fault = 'nothing to tag; give "tokens" or "text", or --text-column with one of'
    message = f"{fault} {shorten(', '.join(cells))}"
    return BadRow(UserError(message, source.path, line, cause="text_column", choices=strings))
