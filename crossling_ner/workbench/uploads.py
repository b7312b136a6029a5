"""Reading a file that the page has sent, with the readers that the commands use."""

import json
import logging
import os
import re
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from crossling_ner.corpus import Sentence, Span, read_corpus
from crossling_ner.corpus.documents import TextSource, read_documents, why_not_read
from crossling_ner.corpus.documents.readers import NAMED_KINDS
from crossling_ner.corpus.options import OPTION_KINDS, ReaderOptions
from crossling_ner.corpus.raw_texts import raw_texts
from crossling_ner.corpus.sentence import RawText
from crossling_ner.errors import UserError, shorten
from crossling_ner.safe_writing import storable
from crossling_ner.tagging.names import read_name_list
from crossling_ner.workbench.questions import Unclear, question_for

logger = logging.getLogger(__name__)

KINDS = ("documents", "names", "tagged")
MAX_FILE_NAME_CHARACTERS = 1000

OPTIONS = (
    *("type", "from", "text_column", "tier"),
    *(name for name, kind in OPTION_KINDS.items() if kind in (str, int)),
)

_MOST_NOTES = 10
_NUMBER = re.compile(r"-?[0-9]{1,9}")
_CONTROL = re.compile(r"[\0-\x1f]")
_ENDINGS = re.compile(r"(?:\.[A-Za-z0-9]{1,10}){0,2}$")


class Upload(NamedTuple):
    kind: str
    """One of `KINDS`."""
    name: str
    """The file's own, whose ending says how to read it."""
    content: bytes
    options: Mapping[str, str] = MappingProxyType({})
    """How to read it, by the names of `OPTIONS`. `type` is that of listed names that have none."""
    batch: str = ""
    """The same for files that are added together."""


class StoredDocument(NamedTuple):
    """As the table `documents` has it."""

    line: int | None
    text: str
    part: str
    details: str


def read_upload(upload: Upload, types: Sequence[str]) -> tuple[list[Any], list[str]]:
    """
    The file's items, and the readers' notes on it. The items are, by its kind, `StoredDocument`s,
    pairs of a name and its type, or pairs of a sentence and its marks. Raises `Unclear` where one
    of the `OPTIONS` would help.

    :param types: the project's, to offer for listed names that have none.
    """
    kind, name = upload.kind, upload.name
    if not name.strip("./ ") or len(name) > MAX_FILE_NAME_CHARACTERS or _CONTROL.search(name):
        raise UserError(
            f'give the file\'s "name", on one line of up to {MAX_FILE_NAME_CHARACTERS:,} characters'
        )
    with tempfile.TemporaryDirectory() as folder, collected_warnings() as warnings:
        path = os.path.join(folder, name_on_disk(name))
        Path(path).write_bytes(upload.content)
        if kind == "documents" and (reason := why_not_read(path, name)) is not None:
            raise UserError(reason or "a hidden file, or some program's own", name)
        source = _source(path, upload.options)
        try:
            items: list[Any]
            if kind == "documents":
                items = _documents(source)
            elif kind == "names":
                items = _names(source, upload.options.get("type", ""), types)
            else:
                items = _tagged(source)
        except UserError as error:
            message = str(error).replace(path, name)
            asked = question_for(
                error, upload.content, lambda more: _preview(kind, path, {**upload.options, **more})
            )
            raise (Unclear(message, *asked) if asked else UserError(message)) from None
    return items, as_notes(warnings, path, name)


def as_notes(warnings: Sequence[str], path: str, name: str) -> list[str]:
    """The first few `warnings` about the file at `path`, which the user knows as `name`."""
    warnings = list(dict.fromkeys(warnings))
    notes = [warning.replace(path, name) for warning in warnings[:_MOST_NOTES]]
    if len(warnings) > _MOST_NOTES:
        notes.append(f"{name}: and {len(warnings) - _MOST_NOTES:,} more warnings")
    return notes


def name_on_disk(name: str) -> str:
    """Only the ending of the sender's `name` reaches the disk."""
    return "file" + _ENDINGS.findall(name)[0]


def parse_options(typed: str) -> dict[str, str]:
    """From the spelling of the command line, such as `--encoding cp1252 --tag-column 2`."""
    options = {}
    for option in filter(None, re.split(r"(?:^|\s)--", typed.strip())):
        flag, value, *_ = [*re.split("[ =]", option, maxsplit=1), ""]
        name, value = flag.replace("-", "_"), value.strip().strip("'\"")
        if name not in OPTIONS or not value:
            flags = ", ".join("--" + name.replace("_", "-") for name in OPTIONS)
            raise UserError(f"{shorten(option)} is not an option with a value; choose from {flags}")
        options[name] = value
    return options


def _source(path: str, options: Mapping[str, str]) -> TextSource:
    given: dict[str, Any] = {
        name: int(value) if OPTION_KINDS[name] is int and _NUMBER.fullmatch(value) else value
        for name, value in options.items()
        if name in OPTION_KINDS
    }
    if (kind := options.get("from")) not in (None, *NAMED_KINDS):
        raise UserError(f"--from must be one of {', '.join(NAMED_KINDS)}")
    return TextSource(
        path, kind, ReaderOptions(**given), options.get("text_column"), options.get("tier")
    )


def _preview(kind: str, path: str, options: Mapping[str, str]) -> str:
    source = _source(path, options)
    if kind == "documents":
        documents = read_documents([source], on_unreadable=lambda fault: None)
        return " … ".join(text[:200] for _, text in islice(documents, 3))
    if kind == "names":
        return ""
    names = (
        f"{text[m.start : m.end]} ({m.type})" for text, marks in _tagged(source) for m in marks
    )
    return ", ".join(islice(names, 10))


def _documents(source: TextSource) -> list[StoredDocument]:
    stored = []
    faults: list[UserError] = []
    for document in read_documents([source], on_unreadable=faults.append):
        part = document.name.removeprefix(source.path).removesuffix(f":{document.line}")
        details = json.dumps(document.details.to_json()) if document.details else "{}"
        stored.append(
            StoredDocument(document.line, storable(document.text), storable(part), details)
        )
    if faults and not stored:
        raise faults[0]
    for fault in faults:
        logger.warning(fault)
    return stored


def _names(source: TextSource, default_type: str, types: Sequence[str]) -> list[tuple[str, str]]:
    listed = read_name_list(source.path, encoding=source.options.encoding)
    names = [(storable(name), storable(given or default_type)) for name, given in listed]
    if untyped := next((name for name, entity_type in names if not entity_type), None):
        fault = f"{shorten(untyped)} has no type; choose one, or add a column of types"
        raise UserError(fault, source.path, cause="type", choices=types)
    return names


def _tagged(source: TextSource) -> list[tuple[str, list[Span]]]:
    sentences = read_corpus(source.path, source.options).sentences
    tagged = (next(raw_texts([_with_raw_text(sentence)])) for sentence in sentences)
    return [(storable(text), spans) for text, spans, _ in tagged]


def _with_raw_text(sentence: Sentence) -> Sentence:
    if sentence.raw:
        return sentence
    starts = [0]
    for token in sentence.tokens[:-1]:
        starts.append(starts[-1] + len(token) + 1)
    return Sentence(sentence.tokens, sentence.spans, raw=RawText(" ".join(sentence.tokens), starts))


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """What this thread's readers say, which would otherwise reach only the terminal."""
    thread, messages = threading.get_ident(), []

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread:
                messages.append(record.getMessage())

    package, handler = logging.getLogger("crossling_ner"), Collector(logging.INFO)
    package.addHandler(handler)
    try:
        yield messages
    finally:
        package.removeHandler(handler)
