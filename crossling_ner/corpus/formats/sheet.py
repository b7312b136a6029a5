"""Excel workbooks. Each sheet is read as a CSV file of the same cells would be."""

import datetime
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from crossling_ner.corpus.formats import cells
from crossling_ner.corpus.formats.columns.delimiters import SHEET_CELLS
from crossling_ner.corpus.formats.columns.sentences import read_sentences
from crossling_ner.corpus.formats.columns.table import Table
from crossling_ner.corpus.formats.tagged_file import (
    HEAD_LINES,
    Contents,
    LinesAsFile,
    NothingTaggedError,
    TaggedFile,
)
from crossling_ner.corpus.shapes import MarkedText, Record
from crossling_ner.corpus.tables import SHEET_SUFFIXES, Row, cell_text, sheets
from crossling_ner.files import Line

_NOT_AS_TYPED = (datetime.date, datetime.time, datetime.timedelta)
_FAILED_FORMULAS = ("#NAME?", "#VALUE!", "#REF!")


def fits(file: TaggedFile) -> bool:
    return file.suffix in SHEET_SUFFIXES


def read(file: TaggedFile) -> Contents:
    return Contents("columns of an Excel workbook", _read_workbook(file))


def _read_workbook(file: TaggedFile) -> Iterator[Record | MarkedText]:
    with file.open() as stream:
        named = list(sheets(stream, file.path))
        untagged: dict[str, NothingTaggedError] = {}
        read_any = False
        for name, rows in named:
            path = file.path if len(named) == 1 else f"{file.path}[{name}]"
            head = list(islice(rows, HEAD_LINES))
            if not any(any(map(cell_text, row.cells)) for row in head):
                continue
            try:
                items = _read_sheet(file, path, head, rows)
            except NothingTaggedError as error:
                untagged[name] = error
                continue
            read_any = True
            for item in items:
                if item.document is None and len(named) > 1:
                    item.document = name
                yield item
    for name, fault in untagged.items():
        if not read_any:
            raise fault
        file.warnings.add("left out {count} sheets with no tags: {example}", file.place(), name)


def _read_sheet(
    workbook: TaggedFile, path: str, head: list[Row], rest: Iterator[Row]
) -> Iterable[Record | MarkedText]:
    file = LinesAsFile(path, list(map(_line, head)), (), workbook.options, tagged=workbook.tagged)
    file.warnings = workbook.warnings
    if cells.find_header(map(_as_text, head)):
        return cells.read_table(file, map(_as_text, chain(head, rest)), "xlsx").items
    cells.refuse_if_headless(map(_as_text, head), path)
    table = Table(file, SHEET_CELLS)
    return read_sentences(table, map(_line, _with_tokens_checked(chain(head, rest), table)))


def _as_text(row: Row) -> Row:
    return Row(row.number, [cell_text(cell) for cell in row.cells])


def _line(row: Row) -> Line:
    character = SHEET_CELLS.character
    return Line(row.number, character.join(map(cell_text, row.cells)).rstrip(character))


def _with_tokens_checked(rows: Iterable[Row], table: Table) -> Iterator[Row]:
    for row in rows:
        token = row.cells[table.roles.token] if table.roles.token < len(row.cells) else None
        if isinstance(token, _NOT_AS_TYPED) or token in _FAILED_FORMULAS:
            message = (
                "the spreadsheet made dates or formulas of {count} tokens, such as {example}; "
                "format the column as text and type them again"
            )
            table.file.warnings.add(message, table.file.place(row.number), cell_text(token))
        yield row
