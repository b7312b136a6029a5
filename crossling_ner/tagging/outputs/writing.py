"""Choosing the writer for each `--to`."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path

from crossling_ner.corpus.tables import csv_lines
from crossling_ner.corpus.workbooks import write_xlsx
from crossling_ner.corpus.writing import write_sentences
from crossling_ner.safe_writing import written_whole
from crossling_ner.tagging.display import as_html_by_file, as_terminal_text
from crossling_ner.tagging.documents import TaggedPassage
from crossling_ner.tagging.outputs.json_rows import as_json_lines
from crossling_ner.tagging.outputs.sentences import as_sentences
from crossling_ner.tagging.outputs.table_rows import as_table


def write_tagged(
    tagged: Iterator[TaggedPassage],
    to: str,
    out: Path | None,
    *,
    types: Sequence[str],
    all_types: Sequence[str],
    many_files: bool,
    colour: bool = False,
) -> None:
    """
    Args:
        tagged: The results.
        to: html, terminal, or a format of `write_sentences`.
        out: The file or folder to write; by default, standard output.
        types: Those of the chosen language.
        all_types: `types`, then those that a row in another language may have.
        many_files: Whether to name the file in formats that have no fixed place for it.
        colour: Whether the terminal format has colours.
    """
    if to == "jsonl":
        return write_text(as_json_lines(tagged), out)
    if to == "terminal":
        return write_text(_for_a_terminal(tagged, all_types, many_files, colour), out)
    first = next(tagged, None)
    tagged = chain([first], tagged) if first else tagged
    kind = first.origin.kind if first else "text"
    if kind in ("jsonl", "table") or many_files:
        types = all_types
    if to == "html":
        files = groupby(tagged, lambda passage: passage.origin.file if many_files else None)
        by_file = ((file, (passage.result for passage in own)) for file, own in files)
        return write_text(as_html_by_file(by_file, types), out)
    if kind == "table" and to == "csv":
        return write_text(csv_lines(as_table(tagged, types)), out)
    if kind == "table" and to == "xlsx":
        return write_xlsx(out or sys.stdout.buffer, {"tagged": as_table(tagged, types)})
    name_files = many_files or to in ("brat", "docbin", "xlsx")
    return write_sentences(as_sentences(tagged, name_files=name_files), to, out)


def write_text(pieces: Iterable[str], out: Path | None) -> None:
    """Write `pieces` to standard output, or to the file `out`, which appears when it is whole."""
    if out is None:
        sys.stdout.writelines(pieces)
    else:
        with written_whole(out) as file:
            file.writelines(pieces)


def _for_a_terminal(
    tagged: Iterable[TaggedPassage], types: Sequence[str], many_files: bool, colour: bool
) -> Iterator[str]:
    for file, own in groupby(tagged, lambda passage: passage.origin.file):
        results = (passage.result for passage in own)
        yield from as_terminal_text(results, types, colour, f"{file}: " if many_files else "")
