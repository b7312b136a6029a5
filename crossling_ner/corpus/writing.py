"""Sentences to text, in every layout that `read_corpus` reads."""

import csv
import io
import json
import logging
import re
from collections.abc import Iterable, Iterator
from typing import Any

from crossling_ner.corpus.layouts.record import DOCUMENT_START
from crossling_ner.corpus.schemes import SCHEMES, Scheme, decode
from crossling_ner.corpus.sentence import Sentence
from crossling_ner.errors import UserError, locate, shorten

logger = logging.getLogger(__name__)

FORMATS = ("jsonl", *SCHEMES, "inline", "csv")

_FORMULA = re.compile(r"'*[=+\-@].")
_UNICODE_LINE_ENDS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def json_line(row: dict[str, Any]) -> str:
    """Readable JSON that stays one line even for `str.splitlines`."""
    line = json.dumps(row, ensure_ascii=False)
    if "\x85" in line or "\u2028" in line or "\u2029" in line:
        line = line.translate(_UNICODE_LINE_ENDS)
    return line + "\n"


def write_corpus(sentences: Iterable[Sentence], to: str, path: str | None = None) -> Iterator[str]:
    """Yield a file's text piece by piece. `path` is where the sentences are from, for messages."""
    if to == "jsonl":
        return (json_line(sentence.to_json()) for sentence in sentences)
    if to == "inline":
        return _write_inline(sentences, path)
    if to == "csv":
        return _write_csv(sentences, path)
    return _write_columns(sentences, SCHEMES[to], path)


def _write_columns(
    sentences: Iterable[Sentence], scheme: Scheme, path: str | None
) -> Iterator[str]:
    merged = 0
    for sentence, starts_document in _with_document_starts(sentences):
        _refuse(sentence, r"[\t\r\n]", "a column file", path)
        if starts_document:
            yield "-DOCSTART-\t" + ("-X-\t" if sentence.pos else "") + "O\n\n"
        tags = scheme.encode(sentence.spans, len(sentence.tokens))
        merged += len(sentence.spans) - len(decode(tags))
        columns = filter(None, (sentence.tokens, sentence.pos, list(map(str, tags))))
        yield "".join("\t".join(row) + "\n" for row in zip(*columns, strict=True)) + "\n"
    if merged:
        message = (
            f"IO cannot divide touching entities of one type, so {merged} joined the one before"
        )
        logger.warning(locate(message, path))


def _write_inline(sentences: Iterable[Sentence], path: str | None) -> Iterator[str]:
    for sentence, starts_document in _with_document_starts(sentences):
        _refuse(sentence, r"[ \t\r\n]", "word|TAG lines", path)
        if starts_document:
            yield "-DOCSTART-|O\n"
        tags = SCHEMES["iob2"].encode(sentence.spans, len(sentence.tokens))
        columns = filter(None, (sentence.tokens, sentence.pos, list(map(str, tags))))
        yield " ".join("|".join(item) for item in zip(*columns, strict=True)) + "\n"


def _write_csv(sentences: Iterable[Sentence], path: str | None) -> Iterator[str]:
    headings: list[str] = []
    for number, sentence in enumerate(sentences, 1):
        _refuse(sentence, r"[\r\n]", "CSV", path)
        length = len(sentence.tokens)
        columns = {
            "document": [sentence.document] * length if sentence.document is not None else None,
            "sentence": [number] * length,
            "token": sentence.tokens,
            "pos": sentence.pos,
            "tag": SCHEMES["iob2"].encode(sentence.spans, length),
        }
        if not headings:
            headings = [name for name, values in columns.items() if values]
            # Without a byte-order mark, spreadsheets do not take the file for UTF-8.
            yield "\ufeff" + ",".join(headings) + "\n"
        text = io.StringIO()
        rows = zip(*(columns[name] or [""] * length for name in headings), strict=True)
        csv.writer(text, lineterminator="\n").writerows(map(_as_text, row) for row in rows)
        yield text.getvalue()


def _as_text(value: object) -> str:
    """An apostrophe keeps a spreadsheet from running a cell as a formula."""
    cell = str(value)
    return "'" + cell if _FORMULA.match(cell) else cell


def _with_document_starts(sentences: Iterable[Sentence]) -> Iterator[tuple[Sentence, bool]]:
    document = None
    for sentence in sentences:
        yield sentence, sentence.document != document
        document = sentence.document


def _refuse(sentence: Sentence, forbidden: str, layout: str, path: str | None) -> None:
    pattern = re.compile(forbidden)
    others = [*(sentence.pos or ()), *(span.type for span in sentence.spans)]
    for position, text in enumerate([*sentence.tokens, *others]):
        if pattern.search(text) or DOCUMENT_START.match(text):
            line = (
                sentence.lines[min(position, len(sentence.lines) - 1)] if sentence.lines else None
            )
            raise UserError(
                f"{layout} cannot hold {shorten(text)}; write jsonl instead", path, line
            )
