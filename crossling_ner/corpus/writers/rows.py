"""The formats that have a tag for each token: columns, `word|TAG` lines and tables."""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from crossling_ner.corpus.formats.columns.marker_lines import DOCUMENT_START
from crossling_ner.corpus.schemes import SCHEMES, Scheme, decode
from crossling_ner.corpus.sentence import Sentence
from crossling_ner.errors import UserError, locate, shorten
from crossling_ner.text.divided_words import whole_words

logger = logging.getLogger(__name__)

_DIVIDED_WORD = re.compile(r"[\r\n\f]|\u00ad\s")


def column_lines(sentences: Iterable[Sentence], scheme: Scheme, path: str | None) -> Iterator[str]:
    merged = 0
    for sentence, starts_document in _prepared(sentences, r"[\t\r\n]", "a column file", path):
        if starts_document:
            yield "-DOCSTART-\t" + ("-X-\t" if sentence.pos else "") + "O\n\n"
            yield _name_line(sentence.document)
        tags = scheme.encode(sentence.spans, len(sentence.tokens))
        merged += len(sentence.spans) - len(decode(tags))
        columns = filter(None, (sentence.tokens, sentence.pos, list(map(str, tags))))
        yield "".join("\t".join(row) + "\n" for row in zip(*columns, strict=True)) + "\n"
    if merged:
        message = (
            f"IO cannot divide touching entities of one type, so {merged} joined the one before"
        )
        logger.warning(locate(message, path))


def inline_lines(sentences: Iterable[Sentence], path: str | None) -> Iterator[str]:
    for sentence, starts_document in _prepared(sentences, r"[ \t\r\n]", "word|TAG lines", path):
        if starts_document:
            yield "-DOCSTART-|O\n" + _name_line(sentence.document)
        tags = SCHEMES["iob2"].encode(sentence.spans, len(sentence.tokens))
        columns = filter(None, (sentence.tokens, sentence.pos, list(map(str, tags))))
        yield " ".join("|".join(item) for item in zip(*columns, strict=True)) + "\n"


def table_rows(sentences: Iterable[Sentence], path: str | None) -> Iterator[list[Any]]:
    """A header, then a row for each token."""
    headings: list[str] = []
    for number, (sentence, _) in enumerate(_prepared(sentences, r"[\r\n]", "a table", path), 1):
        length = len(sentence.tokens)
        columns: dict[str, Any] = {
            "document": sentence.document is not None and [_one_line(sentence.document)] * length,
            "sentence": [number] * length,
            "token": sentence.tokens,
            "pos": sentence.pos,
            "tag": list(map(str, SCHEMES["iob2"].encode(sentence.spans, length))),
        }
        if not headings:
            headings = [name for name, values in columns.items() if values]
            yield headings
        yield from map(
            list, zip(*(columns[name] or [""] * length for name in headings), strict=True)
        )


def _name_line(document: int | str | None) -> str:
    return f"# newdoc id = {_one_line(document)}\n" if isinstance(document, str) else ""


def _one_line(document: int | str) -> str:
    return re.sub(r"[\r\n]+", " ", str(document))


def _prepared(
    sentences: Iterable[Sentence], forbidden: str, layout: str, path: str | None
) -> Iterator[tuple[Sentence, bool]]:
    """Each sentence as rows can hold it, and whether it starts a document."""
    pattern = re.compile(forbidden)
    document, has_pos = None, None
    for sentence in sentences:
        # All rows must be as wide as the first, though a folder's files may differ.
        has_pos = bool(sentence.pos) if has_pos is None else has_pos
        if bool(sentence.pos) != has_pos:
            sentence = replace(sentence, pos=("_",) * len(sentence.tokens) if has_pos else None)
        if _DIVIDED_WORD.search("|".join(sentence.tokens)):
            tokens = map(whole_words, sentence.tokens)
            sentence = replace(sentence, tokens=tuple(tokens))
        texts = [*sentence.tokens, *(sentence.pos or ()), *(span.type for span in sentence.spans)]
        for position, text in enumerate(texts):
            if pattern.search(text) or DOCUMENT_START.match(text):
                lines = sentence.lines
                raise UserError(
                    f"{layout} cannot hold {shorten(text)}; write jsonl instead",
                    sentence.file or path,
                    lines[min(position, len(lines) - 1)] if lines else None,
                )
        yield sentence, sentence.document != document
        document = sentence.document
