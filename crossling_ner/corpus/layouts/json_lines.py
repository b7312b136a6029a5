"""One JSON object a line: `tokens`, with `spans` or a list of tags."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from crossling_ner.corpus.layouts.record import Record
from crossling_ner.corpus.sentence import Span
from crossling_ner.errors import UserError, shorten
from crossling_ner.files import Line, content_suffix

_TOKEN_KEYS = ("tokens", "words")
_LABEL_KEYS = ("ner_tags", "tags", "labels", "ner")
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:')
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def parse_object(text: str) -> dict[str, Any]:
    try:
        row = json.loads(text)
    except (ValueError, RecursionError) as error:
        reason = getattr(error, "msg", "too large or too deeply nested")
        raise UserError(f"not JSON ({reason}); write one whole object on each line") from None
    if not isinstance(row, dict):
        raise UserError('expected an object such as {"tokens": [...]}; write one on each line')
    return row


def parse_record(row: dict[str, Any], line: int, *, tagged: bool) -> Record:
    row = {key.lower(): value for key, value in row.items()}
    tokens = strings(_first_of(row, _TOKEN_KEYS), "tokens")
    record = Record(tokens, [line] * len(tokens), document=row.get("document"))
    if not isinstance(record.document, int | str | None):
        raise UserError("expected a number or a name for `document`")
    if row.get("pos") is not None:
        record.pos = strings(row["pos"], "pos", len(tokens))
    if not tagged:
        return record
    labels = _first_of(row, _LABEL_KEYS)
    if row.get("spans") is not None:
        record.spans = _spans(row["spans"], len(tokens))
    elif isinstance(labels, list):
        # Class numbers go on as text, so that `type_map` can name them.
        labels = [str(label) if isinstance(label, int) else label for label in labels]
        record.labels = [label.strip() for label in strings(labels, "tags", len(tokens))]
    else:
        raise UserError('no `spans` and no list of `tags`; write "spans": [] for no entities')
    return record


def has_token_tags(row: dict[str, Any]) -> bool:
    row = {key.lower(): value for key, value in row.items()}
    labels = _first_of(row, _LABEL_KEYS)
    listed = isinstance(labels, list) and any(isinstance(label, str | int) for label in labels)
    return listed or row.get("spans") is not None


class JsonLinesLayout:
    description = "JSON Lines"

    @staticmethod
    def fits(path: str, lines: Sequence[Line]) -> bool:
        opening = "".join(text[:200] for _, text in lines[:50])
        return content_suffix(path) in (".jsonl", ".ndjson") or bool(_JSON_START.match(opening))

    def __init__(self, path: str, *, tagged: bool) -> None:
        self._path = path
        self._tagged = tagged

    def records(self, lines: Iterable[Line]) -> Iterator[Record]:
        for number, text in lines:
            if not text.strip():
                continue
            try:
                record = parse_record(parse_object(text), number, tagged=self._tagged)
            except UserError as error:
                raise UserError(str(error), self._path, number) from None
            if record.tokens:
                yield record


def _first_of(row: dict[str, Any], keys: Sequence[str]) -> Any:
    return next((row[key] for key in keys if row.get(key) is not None), None)


def strings(values: Any, name: str, length: int | None = None) -> list[str]:
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise UserError(
            f"expected a list of strings for `{name}`, got {shorten(json.dumps(values))}"
        )
    if length is not None and len(values) != length:
        raise UserError(f"{len(values)} `{name}` for {length} tokens; give one for each token")
    if _LONE_SURROGATE.search("".join(values)):
        raise UserError(f"`{name}` holds half of a \\u surrogate pair; complete or delete it")
    return values


def _spans(values: Any, length: int) -> list[Span]:
    spans = sorted(
        _span(value, length) for value in (values if isinstance(values, list) else [values])
    )
    for left, right in pairwise(spans):
        if right.start < left.end:
            raise UserError(f"spans {list(left)} and {list(right)} overlap; keep one of them")
    return spans


def _span(value: Any, length: int) -> Span:
    match value:
        case [int(start), int(end), str(name)] if 0 <= start < end <= length and name.strip():
            if name.isprintable():
                return Span(int(start), int(end), name.strip())
    raise UserError(
        f"{shorten(json.dumps(value))} is not a span of these {length} tokens; "
        "write [start, end, type], counting tokens from 0, with the end exclusive"
    )
