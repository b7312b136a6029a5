"""Reading a file that the page has sent, with the readers that the commands use."""

import json
import logging
import os
import re
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from crossling_ner.corpus import Sentence, Span, read_corpus
from crossling_ner.corpus.documents import TextSource, read_documents
from crossling_ner.corpus.documents.readers import READERS
from crossling_ner.corpus.options import OPTION_KINDS, ReaderOptions
from crossling_ner.corpus.raw_texts import raw_texts
from crossling_ner.corpus.sentence import RawText
from crossling_ner.errors import UserError, shorten
from crossling_ner.tagging.names import read_name_list

KINDS = ("documents", "names", "tagged")
MAX_FILE_NAME_CHARACTERS = 1000

_MOST_NOTES = 10
_OPTIONS = ["from", "text_column", *(n for n, kind in OPTION_KINDS.items() if kind in (str, int))]
_ENDINGS = re.compile(r"(?:\.[A-Za-z0-9]{1,10}){0,2}$")


class Upload(NamedTuple):
    kind: str
    """One of `KINDS`."""
    name: str
    """The file's own, whose ending says how to read it."""
    content: bytes
    entity_type: str = ""
    """That of any listed name that has none."""
    options: str = ""
    """As the readers' messages spell them, such as `--encoding cp1252 --tag-column 2`."""


class StoredDocument(NamedTuple):
    """As the table `documents` has it."""

    line: int | None
    text: str
    part: str
    details: str


def read_upload(upload: Upload) -> tuple[list[Any], list[str]]:
    """
    The file's items, and the readers' notes on it. The items are, by its kind, pairs of a line
    (or None) and a document, of a name and its type, or of a sentence and its marks.
    """
    kind, name = upload.kind, upload.name
    if not name.strip("./ ") or len(name) > MAX_FILE_NAME_CHARACTERS:
        raise UserError(
            f'give the file\'s "name", of up to {MAX_FILE_NAME_CHARACTERS:,} characters'
        )
    with tempfile.TemporaryDirectory() as folder, _warnings() as warnings:
        # Only the ending of the sender's name reaches the disk.
        path = os.path.join(folder, "file" + "".join(_ENDINGS.findall(name)[:1]))
        Path(path).write_bytes(upload.content)
        source = _with_options(path, upload.options)
        try:
            items: list[Any]
            if kind == "documents":
                items = _documents(source)
            else:
                items = _names(source, upload.entity_type) if kind == "names" else _tagged(source)
        except UserError as error:
            raise UserError(str(error).replace(path, name)) from None
    notes = [warning.replace(path, name) for warning in warnings[:_MOST_NOTES]]
    if len(warnings) > _MOST_NOTES:
        notes.append(f"{name}: and {len(warnings) - _MOST_NOTES:,} more warnings")
    return items, notes


def _with_options(path: str, options: str) -> TextSource:
    given: dict[str, Any] = {}
    for option in filter(None, re.split(r"(?:^|\s)--", options.strip())):
        flag, _, value = option.replace("=", " ", 1).partition(" ")
        name, value = flag.replace("-", "_"), value.strip().strip("'\"")
        if name not in _OPTIONS or not value:
            flags = ", ".join("--" + name.replace("_", "-") for name in _OPTIONS)
            raise UserError(f"{shorten(option)} is not an option with a value; choose from {flags}")
        is_number = OPTION_KINDS.get(name) is int and re.fullmatch(r"-?\d{1,9}", value)
        given[name] = int(value) if is_number else value
    kind, column = given.pop("from", None), given.pop("text_column", None)
    if kind not in (None, *READERS):
        raise UserError(f"--from must be one of {', '.join(READERS)}")
    return TextSource(path, kind, ReaderOptions(**given), column)


def _documents(source: TextSource) -> list[StoredDocument]:
    stored = []
    for document in read_documents([source]):
        part = document.name.removeprefix(source.path).removesuffix(f":{document.line}")
        details = json.dumps(document.details.to_json()) if document.details else "{}"
        stored.append(
            StoredDocument(document.line, _storable(document.text), _storable(part), details)
        )
    return stored


def _names(source: TextSource, default_type: str) -> list[tuple[str, str]]:
    listed = read_name_list(source.path, encoding=source.options.encoding)
    names = [(name, entity_type or default_type) for name, entity_type in listed]
    if untyped := next((name for name, entity_type in names if not entity_type), None):
        raise UserError(
            f"{shorten(untyped)} has no type; choose one above, or add a column of types, "
            "and add the file again",
            source.path,
        )
    return names


def _tagged(source: TextSource) -> list[tuple[str, list[Span]]]:
    sentences = read_corpus(source.path, source.options).sentences
    tagged = (next(raw_texts([_with_raw_text(sentence)])) for sentence in sentences)
    return [(_storable(text), spans) for text, spans, _ in tagged]


def _with_raw_text(sentence: Sentence) -> Sentence:
    if sentence.raw:
        return sentence
    starts = [0]
    for token in sentence.tokens[:-1]:
        starts.append(starts[-1] + len(token) + 1)
    return Sentence(sentence.tokens, sentence.spans, raw=RawText(" ".join(sentence.tokens), starts))


def _storable(text: str) -> str:
    """JSON can hold half an emoji, and SQLite cannot. One character takes its place."""
    return text.encode("utf-8", "replace").decode()


@contextmanager
def _warnings() -> Iterator[list[str]]:
    """What this thread's readers say, which would otherwise reach only the terminal."""
    thread, messages = threading.get_ident(), []

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread:
                messages.append(record.getMessage())

    logger, handler = logging.getLogger("crossling_ner"), Collector(logging.INFO)
    logger.addHandler(handler)
    try:
        yield messages
    finally:
        logger.removeHandler(handler)
