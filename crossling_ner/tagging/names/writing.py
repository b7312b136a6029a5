"""The table of names and the table of mentions, as CSV files or as two sheets."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from crossling_ner.corpus.tables import csv_lines, write_xlsx
from crossling_ner.errors import UserError
from crossling_ner.files import written_whole
from crossling_ner.tagging.names.table import NameTable


def name_rows(table: NameTable) -> Iterator[list[Any]]:
    """A header, then a row for each name of `table`."""
    own = table.own_columns
    yield [
        *("name", "type", "count", "variants", "documents", "confidence", "example"),
        *("entity", "status", *own),
    ]
    for name in table.names():
        counts = [name.count, name.variants, name.documents]
        yield [
            name.name,
            name.type,
            *counts,
            name.confidence,
            name.example and name.example.context,
        ]


def mention_rows(table: NameTable) -> Iterator[list[Any]]:
    """A header, then a row for each mention, in the order of `name_rows`."""
    yield ["name", "type", "text", "file", "row", "start", "end", "confidence", "context"]
    for name in table.names():
        for mention in table.mentions(name):
            place = [mention.file, mention.row, mention.start, mention.end]
            yield [name.name, name.type, mention.text, *place, mention.confidence, mention.context]


def files_for(out: str | Path) -> list[Path]:
    """The files that `write_names` makes of `out`, or a `UserError` if it cannot."""
    out = Path(out)
    if out.suffix.lower() not in (".csv", ".xlsx") or out.is_dir():
        raise UserError("the table is a .csv or .xlsx file; give a name such as names.xlsx", out)
    if not out.parent.is_dir():
        raise UserError("its folder does not exist; make it first", out)
    return [out] if out.suffix.lower() == ".xlsx" else [out, out.with_suffix(".mentions.csv")]


def write_names(table: NameTable, out: str | Path) -> list[Path]:
    """Write `table` to `out`, a .xlsx file or a .csv with a .mentions.csv, and return the files."""
    files = files_for(out)
    if len(files) == 1:
        write_xlsx(files[0], {"names": name_rows(table), "mentions": mention_rows(table)})
    else:
        with written_whole(files[0]) as names, written_whole(files[1]) as mentions:
            names.writelines(csv_lines(name_rows(table)))
            mentions.writelines(csv_lines(mention_rows(table)))
    return files
