"""Writing sentences, in formats that `read_corpus` reads."""

import json
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from crossling_ner.corpus.schemes import SCHEMES
from crossling_ner.corpus.sentence import Sentence
from crossling_ner.corpus.tables import csv_lines
from crossling_ner.corpus.workbooks import write_xlsx
from crossling_ner.corpus.writers.brat import check_folder, write_brat
from crossling_ner.corpus.writers.docbin import docbin_bytes
from crossling_ner.corpus.writers.rows import column_lines, inline_lines, table_rows
from crossling_ner.errors import UserError
from crossling_ner.files import STANDARD_INPUT
from crossling_ner.safe_writing import written_aside, written_whole
from crossling_ner.stack import import_extra

FORMATS = ("jsonl", *SCHEMES, "inline", "csv")
"""The formats that are one text."""
OUTPUT_FORMATS = (*FORMATS, "brat", "docbin", "xlsx")

_BY_SUFFIX = {
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
    **dict.fromkeys((".conll", ".tsv", ".iob", ".iob2", ".bio"), "iob2"),
    ".csv": "csv",
    ".xlsx": "xlsx",
    ".spacy": "docbin",
}
_EXAMPLE_OUT = {"brat": "FOLDER", "docbin": "FILE.spacy", "xlsx": "FILE.xlsx"}
_UNICODE_LINE_ENDS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def format_for(out: str | Path | None) -> str | None:
    """The format that a file's suffix stands for, if any."""
    return _BY_SUFFIX.get(Path(out).suffix.lower()) if out else None


def check_output(to: str, out: str | Path | None) -> None:
    """Raise now what `write_sentences` would raise only after the work of making the sentences."""
    if to not in OUTPUT_FORMATS:
        raise UserError(f"unknown format {to!r}; choose from {', '.join(OUTPUT_FORMATS)}")
    if to == "docbin":
        import_extra("spacy", "spacy")
    if out is None or str(out) == STANDARD_INPUT:
        if to == "brat" or (to in _EXAMPLE_OUT and sys.stdout.isatty()):
            raise UserError(f"{to} cannot be printed; give --out {_EXAMPLE_OUT[to]}")
    elif to == "brat":
        check_folder(Path(out).expanduser())
    elif Path(out).expanduser().is_dir():
        raise UserError("is a folder; name a file to write", out)
    elif not Path(out).expanduser().parent.is_dir():
        raise UserError("its folder does not exist; make it first", out)


def write_sentences(
    sentences: Iterable[Sentence], to: str, out: str | Path | None = None, source: str | None = None
) -> None:
    """
    Write sentences as they come. A file appears only once it is complete.

    Args:
        sentences: brat and DocBin get the `raw` text of those that have one.
        to: One of `OUTPUT_FORMATS`.
        out: A file, or for brat a folder; by default standard output.
        source: Where the sentences are from, for messages.
    """
    check_output(to, out)
    path = None if out is None or str(out) == STANDARD_INPUT else Path(out).expanduser()
    sentences = (sentence for sentence in sentences if sentence.tokens)
    if to == "brat" and path:
        write_brat(sentences, path)
    elif to == "xlsx":
        write_xlsx(path or sys.stdout.buffer, {"tokens": table_rows(sentences, source)})
    elif to == "docbin" and path:
        with written_aside(path) as partial:
            partial.write_bytes(docbin_bytes(sentences))
    elif to == "docbin":
        sys.stdout.buffer.write(docbin_bytes(sentences))
    elif path:
        with written_whole(path) as file:
            file.writelines(write_corpus(sentences, to, source))
    else:
        sys.stdout.writelines(write_corpus(sentences, to, source))


def write_corpus(sentences: Iterable[Sentence], to: str, path: str | None = None) -> Iterator[str]:
    """
    Yield a file's text piece by piece.

    Args:
        sentences: What to write.
        to: One of `FORMATS`.
        path: Where the sentences are from, for messages.
    """
    if to == "jsonl":
        return (json_line(sentence.to_json()) for sentence in sentences)
    if to == "inline":
        return inline_lines(sentences, path)
    if to == "csv":
        return csv_lines(table_rows(sentences, path))
    return column_lines(sentences, SCHEMES[to], path)


def json_line(row: dict[str, Any]) -> str:
    """Readable JSON that stays one line even for `str.splitlines`."""
    line = json.dumps(row, ensure_ascii=False)
    if "\x85" in line or "\u2028" in line or "\u2029" in line:
        line = line.translate(_UNICODE_LINE_ENDS)
    return line + "\n"
