"""The table of names and the table of mentions, as CSV files, as two sheets or as an export."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from crossling_ner.corpus.tables import csv_lines
from crossling_ner.corpus.workbooks import CELL_CHARACTERS, Column, write_xlsx
from crossling_ner.errors import UserError
from crossling_ner.safe_writing import written_whole
from crossling_ner.tagging.names import as_written
from crossling_ner.tagging.names.as_written import AsWritten
from crossling_ner.tagging.names.decisions import CHECKED, REJECTED
from crossling_ner.tagging.names.exports import EXPORTS
from crossling_ner.tagging.names.exports.contents import credit_for
from crossling_ner.tagging.names.rows import (
    COLUMNS,
    CREDIT_SHEET,
    MENTION_COLUMNS,
    MENTIONS_SHEET,
    NAMES_SHEET,
)
from crossling_ner.tagging.names.table import NameTable

_SUFFIXES = (".xlsx", ".csv", *EXPORTS)
_DATE = re.compile(
    r"(\d{4})[-/.]\d\d?(?:[-/.]\d\d?)?(?:[T ].*)?|\d\d?[-/.] ?\d\d?[-/.] ?(\d{4})\b.*"
)
_LOOKS = {
    **dict.fromkeys(["name", "text", "file"], Column(30)),
    **dict.fromkeys(["type", "count", "row", "start", "end"], Column(9)),
    **dict.fromkeys(["documents", "confidence", "entity"], Column(14)),
    **dict.fromkeys(["example", "context", as_written.HEADING], Column(80)),
    "variants": Column(40),
    "status": Column(
        11,
        (CHECKED, REJECTED),
        "Deleting a row decides nothing: reject it instead. You may change a name or a type, and "
        "add columns. Rows that you give the same name and type are merged.",
    ),
}


def name_rows(table: NameTable, *, keep_numbers: bool = True) -> Iterator[list[Any]]:
    """
    A header, then a row for each name of `table`.

    With `keep_numbers`, an id such as 007 can be restored after a spreadsheet has made 7 of it.
    """
    own, records = table.own_columns, []
    for name in table.names():
        records.append(_in_cells(str(AsWritten.of(name, table.as_decision(name), keep_numbers))))
    more = range(2, 1 + max(map(len, records), default=0))
    yield [*COLUMNS, *own, as_written.HEADING, *(f"{as_written.AS_WRITTEN} {n}" for n in more)]
    for name, record in zip(table.names(), records, strict=True):
        yield [
            *(name.name, name.type, name.count, name.variants, name.documents, name.confidence),
            *(name.example and name.example.context, name.entity, name.status),
            *map(name.columns.get, own),
            *record,
            *[None] * (len(more) + 1 - len(record)),
        ]


def mention_rows(table: NameTable) -> Iterator[list[Any]]:
    """A header, then a row for each mention of a name that is not rejected, in the names' order."""
    own = table.document_columns
    headings = [f"document {key}" if key.casefold() in MENTION_COLUMNS else key for key in own]
    date = _date_column(table.first_document_values)
    yield [*MENTION_COLUMNS, *headings, *(["year"] if date else [])]
    for name in table.names():
        for mention in table.mentions(name) if name.status != REJECTED else ():
            text, _, file, row, start, end, confidence, _, _, columns = mention
            place = file, row, start, end
            cells = [name.name, name.type, text, *place, confidence, mention.context, name.entity]
            cells += map(columns.get, own)
            yield [*cells, _year(columns.get(date))] if date else cells


def files_for(out: str | Path) -> list[Path]:
    """The files that `write_names` makes of `out`, or a `UserError` if it cannot."""
    out = Path(out)
    if out.suffix.lower() not in _SUFFIXES or out.is_dir():
        kinds = f"{', '.join(_SUFFIXES[:-1])} or {_SUFFIXES[-1]}"
        raise UserError(f"the table is a {kinds} file; give a name such as names.xlsx", out)
    if not out.parent.is_dir():
        raise UserError("its folder does not exist; make it first", out)
    return [out, out.with_suffix(".mentions.csv")] if out.suffix.lower() == ".csv" else [out]


def write_names(table: NameTable, out: str | Path, *, unfinished: str = "") -> list[Path]:
    """
    Write `table`, and return the files.

    Args:
        table: The names.
        out: A .xlsx file; a .csv file, which comes with a .mentions.csv; an index (.html); TEI
            (.xml); a map (.geojson); or a network (.graphml).
        unfinished: Why the table is not whole, if it is not. This stands above its header.
    """
    files = files_for(out)
    if export := EXPORTS.get(files[0].suffix.lower()):
        export(table, files[0], unfinished)
    elif len(files) == 1:
        sheets: dict[str, Iterable[list[Any]]] = {
            NAMES_SHEET: name_rows(table, keep_numbers=False),
            MENTIONS_SHEET: mention_rows(table),
        }
        if credit := credit_for(table.names()):
            sheets[CREDIT_SHEET] = [[CREDIT_SHEET], [credit]]
        write_xlsx(files[0], sheets, _LOOKS, unfinished)
    else:
        notice = [[unfinished]] if unfinished else []
        with written_whole(files[0]) as names, written_whole(files[1]) as mentions:
            mentions.writelines(csv_lines(chain(notice, mention_rows(table))))
            mentions.flush()  # so that, if it is ever the newer file, a person has saved it
            names.writelines(csv_lines(chain(notice, name_rows(table))))
    return files


def _in_cells(record: str) -> list[str]:
    """Cut to fit a sheet, before a bracket so that no piece starts like a formula."""
    cells = []
    while len(record) > CELL_CHARACTERS:
        cut = record.rindex('["', 1, CELL_CHARACTERS)
        cells.append(record[:cut])
        record = record[cut:]
    return [*cells, record]


def _date_column(first_values: Mapping[str, object]) -> str | None:
    """The first column of dates, unless the documents have their own column of years."""
    if "year" in map(str.casefold, first_values):
        return None
    return next((heading for heading, value in first_values.items() if _year(value)), None)


def _year(value: object) -> int | None:
    date = _DATE.fullmatch(value) if isinstance(value, str) else None
    return int(date[1] or date[2]) if date else None
