"""Rows with `tokens`, and `spans` or a list of tags: our own JSON Lines, and Hugging Face's."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from crossling_ner.corpus.formats.fields import (
    TAG_KEYS,
    TEXT_KEYS,
    TOKEN_KEYS,
    TYPE_KEYS,
    JsonRow,
    document_of,
    first_of,
    shown,
    strings,
    type_name,
)
from crossling_ner.corpus.formats.tagged_file import TaggedFile
from crossling_ner.corpus.options import ReaderOptions
from crossling_ner.corpus.sentence import Span
from crossling_ner.corpus.shapes import Record
from crossling_ner.errors import UserError

NAME = "tokens"
_SPELLED_OUT = re.compile(r"(\S+): (.+)", re.DOTALL)


def fits_row(row: dict[str, Any]) -> bool:
    row = {key.lower(): value for key, value in row.items()}
    tokens = first_of(row, TOKEN_KEYS, list)
    if tokens is None or not all(isinstance(token, str) for token in tokens):
        return False
    # Beside a text, objects hold character offsets; that is another format.
    spans = first_of(row, ["spans"], list)
    return (
        first_of(row, TEXT_KEYS, str) is None
        or bool(_tags(row))
        or (spans is not None and not any(isinstance(span, dict) for span in spans))
    )


def read_rows(rows: Iterable[JsonRow], file: TaggedFile) -> Iterator[Record]:
    for place, row in rows:
        record = parse_record(row, place.number or 1, tagged=file.tagged, options=file.options)
        record.place = place
        if record.tokens:
            yield record


def parse_record(
    row: dict[str, Any], line: int, *, tagged: bool, options: ReaderOptions | None = None
) -> Record:
    """A row as a sentence on this `line`. Unless `tagged`, its entities are not looked at."""
    row, options = {key.lower(): value for key, value in row.items()}, options or ReaderOptions()
    if not any(key in row for key in TOKEN_KEYS):
        raise UserError(
            "expected `tokens` with `spans` or `tags`, or `text` with `entities`, but the keys "
            f"are {shown(list(row))}; rename them"
        )
    tokens = strings(first_of(row, TOKEN_KEYS), "tokens")
    record = Record(tokens, [line] * len(tokens), document=document_of(row))
    if row.get("pos") is not None:
        record.pos = strings(_numbers_as_text(row["pos"]), "pos", len(tokens))
    if not tagged:
        return record

    spans, tags = row.get("spans"), _tags(row)
    names = spans if isinstance(spans, list) and all(isinstance(s, str) for s in spans) else None
    if spans is not None and not (tags and names is not None):
        values = spans if isinstance(spans, list) else [spans]
        record.spans = [_span(value, len(tokens), options) for value in values]
    elif tags is not None:
        record.labels = [tag.strip() for tag in strings(tags, "tags", len(tokens))]
        is_unnamed = any(tag.isdigit() and tag != "0" for tag in record.labels)
        if names and is_unnamed and not any(map(str.isdigit, options.type_map or ())):
            record.labels = _named_by_spans(record, names)
    elif (entities := first_of(row, ["entities"], list)) is not None:
        record.spans = [_span(value, len(tokens), options) for value in entities]
    else:
        raise UserError('no `spans` and no list of `tags`; write "spans": [] for no entities')
    return record


def _tags(row: dict[str, Any]) -> list[Any] | None:
    tags = first_of(row, TAG_KEYS, list)
    if tags and all(isinstance(tag, list | dict) for tag in tags):
        return None
    return _numbers_as_text(tags)


def _numbers_as_text(values: Any) -> Any:
    """Class numbers go on as text, so that `type_map` can name them."""
    if not isinstance(values, list):
        return values
    return [str(value) if isinstance(value, int) else value for value in values]


def _named_by_spans(record: Record, names: list[str]) -> list[str]:
    """WikiANN's tags are numbers, but each row also spells its entities out: `PER: Amina Bello`."""
    labels, position = list(record.labels), 0
    for name in names:
        while position < len(labels) and labels[position] == "0":
            position += 1
        spelled = _SPELLED_OUT.fullmatch(name)
        words = spelled[2].split(" ") if spelled else []
        if not spelled or record.tokens[position : position + len(words)] != words:
            return record.labels  # still numbers, which the caller will ask the user to name
        tags = [f"B-{spelled[1]}"] + [f"I-{spelled[1]}"] * (len(words) - 1)
        labels[position : position + len(words)] = tags
        position += len(words)
    return labels


def _span(value: Any, length: int, options: ReaderOptions) -> Span:
    match value:
        case [int(start), int(end), name] if 0 <= start < end <= length:
            return Span(int(start), int(end), type_name(name, options))
        case {"token_start": int(start), "token_end": int(last)} if 0 <= start <= last < length:
            return Span(start, last + 1, type_name(first_of(value, TYPE_KEYS), options))
        case {"start": int(start), "end": int(end)} if 0 <= start < end <= length:
            return Span(start, end, type_name(first_of(value, TYPE_KEYS), options))
    raise UserError(
        f"{shown(value)} is not a span of these {length} tokens; "
        "write [start, end, type], counting tokens from 0, with the end exclusive"
    )
