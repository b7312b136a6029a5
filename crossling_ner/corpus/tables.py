"""Tables as rows of cells: CSV, TSV, xlsx and Parquet. What is written as text stays text."""

import csv
import datetime
import io
import logging
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from crossling_ner.errors import UserError, locate, shorten
from crossling_ner.files import (
    LINE_PIECE,
    Line,
    content_suffix,
    decode_pieces,
    open_archive,
    open_bytes,
    written_aside,
)
from crossling_ner.limits import MAX_LINE_CHARACTERS
from crossling_ner.stack import import_extra

logger = logging.getLogger(__name__)

SHEET_SUFFIXES = (".xlsx", ".xlsm")
TABLE_SUFFIXES = (".csv", ".tsv", ".parquet", *SHEET_SUFFIXES)

_SAMPLE_LINES = 2000
_PARQUET_BATCH_ROWS = 1000
_SHEET_ROWS = 1_048_576
_SHEET_DIGITS = 15
_CELL_CHARACTERS = 32_767
_FORMULA = re.compile(r"'*[\t\r]*[=+\-@].", re.DOTALL)
# A sheet spells what XML cannot hold as `_x000D_`, so text of that shape is spelled out too.
_NOT_FOR_XML = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_SPELLED_OUT = re.compile("_x(?![Dd][89A-Fa-f])([0-9A-Fa-f]{4})_")


class Row(NamedTuple):
    number: int
    """The line that the row starts on, or its number in a sheet or a Parquet file."""
    cells: list[Any]


def read_rows(
    path: str | Path, encoding: str | None = None, delimiter: str | None = None
) -> Iterator[Row]:
    """
    Yield a table's rows one by one, the header among them, leaving out empty ones.

    Cells of CSV and TSV are text. Those of xlsx and Parquet keep their types (`cell_text` spells
    them), and an empty one is `None`. Parquet's column names come first, as row 0.

    Args:
        path: Read as xlsx or Parquet by its suffix, else as delimited text. `-` is standard input.
        encoding: Of delimited text; UTF-8 by default.
        delimiter: Of delimited text; by default a comma, semicolon or tab, whichever fits.
    """
    suffix = content_suffix(path)
    with open_bytes(path) as stream:
        if suffix in SHEET_SUFFIXES:
            rows = _first_sheet(stream, path)
        elif suffix == ".parquet":
            rows = parquet_rows(stream, path)
        else:
            pieces = decode_pieces(stream, path, encoding, LINE_PIECE)
            rows = delimited_rows(pieces, path, delimiter or ("\t" if suffix == ".tsv" else None))
        yield from filter(_is_filled, rows)


def cell_text(value: Any) -> str:
    """A cell much as a spreadsheet shows it: `40` for 40.0, and nothing for an empty one."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return str(value)


def _is_filled(row: Row) -> bool:
    return any(cell_text(cell).strip() for cell in row.cells)


def delimited_rows(
    pieces: Iterable[Line], path: str | Path, delimiter: str | None = None
) -> Iterator[Row]:
    """The rows in lines that still have their ends. A quoted cell may hold line ends."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    texts = (text for _, text in pieces)
    sample = list(islice(texts, _SAMPLE_LINES))
    lines_skipped = 0
    if sample and (declared := re.fullmatch(r"sep=(.)\s*", sample[0])):  # Excel's own first line
        delimiter, sample, lines_skipped = declared[1], sample[1:], 1
    delimiter = delimiter or max("\t,;", key=lambda each: _rows_in_agreement(sample, each))
    quoted = delimiter != "\t" or _has_quoted_cells(sample)
    reader = csv.reader(
        chain(sample, texts),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        strict=True,
    )
    number = lines_skipped + 1
    try:
        for cells in reader:
            yield Row(number, [unguarded(cell) for cell in cells])
            number = lines_skipped + reader.line_num + 1
    except csv.Error as error:
        raise UserError(
            f'this row is not CSV ({error}); close its quotation, and write "" for a " inside one',
            path,
            number,
        ) from None


def _rows_in_agreement(sample: Sequence[str], delimiter: str) -> float:
    """How well a delimiter fits: the share of rows of the commonest width, if over one cell."""
    widths: list[int] = []
    with suppress(csv.Error):
        widths.extend(len(cells) for cells in csv.reader(sample, delimiter=delimiter) if cells)
    if not widths:
        return 0
    width, count = Counter(widths).most_common(1)[0]
    # A table of one column must not be divided at the commas or semicolons of its prose.
    if width == 1 or width not in widths[:10]:
        return 0.01 * (delimiter == ",")
    return count / len(widths)


def _has_quoted_cells(sample: Sequence[str]) -> bool:
    """Spreadsheets quote cells between tabs; other programs leave a text's own quotes there."""
    if not any(text.startswith('"') or '\t"' in text for text in sample):
        return False
    reader = csv.reader(sample, delimiter="\t", strict=True)
    try:
        for _ in reader:
            pass
    except csv.Error:
        return reader.line_num == _SAMPLE_LINES  # the sample itself ended inside a cell
    return True


def sheets(stream: IO[bytes], path: str | Path) -> Iterator[tuple[str, Iterator[Row]]]:
    """The name and rows of each visible sheet of a workbook. A formula gives its last result."""
    import openpyxl

    with _as_user_error(path, "an Excel workbook; save it again as .xlsx, with no password"):
        open_archive(stream, path)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles, which do not matter here
            workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True)
    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible":
            yield sheet.title, _sheet_rows(sheet, path)


def _sheet_rows(sheet: Any, path: str | Path) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state too small a size, which would cut the table
    with _as_user_error(path, "an Excel workbook; save it again as .xlsx"):
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > _SHEET_ROWS:
                raise UserError(f"over a sheet's limit of {_SHEET_ROWS:,} rows; divide it", path)
            yield Row(number, [_from_sheet(value) for value in values])


def _from_sheet(value: Any) -> Any:
    if isinstance(value, str) and "_x" in value:
        return _SPELLED_OUT.sub(lambda match: chr(int(match[1], 16)), value)
    return value


def _first_sheet(stream: IO[bytes], path: str | Path) -> Iterator[Row]:
    read = None
    for name, rows in sheets(stream, path):
        if first := next(filter(_is_filled, rows), None):
            if read is None:
                read = name
                yield from chain([first], rows)
            else:
                message = f"read only the sheet {read!r}; save {name!r} as a file of its own"
                logger.warning(locate(message, path))


def open_parquet(stream: IO[bytes], path: str | Path) -> Any:
    """A `pyarrow.parquet.ParquetFile`."""
    parquet = import_extra("pyarrow.parquet", "parquet")
    with _as_user_error(path, "a Parquet file; download or export it again"):
        return parquet.ParquetFile(stream)


def parquet_rows(stream: IO[bytes], path: str | Path) -> Iterator[Row]:
    """The column names as row 0, then the rows, holding few at a time."""
    table = open_parquet(stream, path)
    yield Row(0, list(table.schema_arrow.names))
    with _as_user_error(path, "a Parquet file; download or export it again"):
        batches = table.iter_batches(_PARQUET_BATCH_ROWS, use_threads=False)
        columns = ([column.to_pylist() for column in batch.columns] for batch in batches)
        rows = (list(cells) for batch in columns for cells in zip(*batch, strict=True))
        yield from (Row(number, cells) for number, cells in enumerate(rows, 1))


@contextmanager
def _as_user_error(path: str | Path, what_it_should_be: str) -> Iterator[None]:
    """The libraries raise whatever their parsers meet in a damaged file."""
    try:
        yield
    except (UserError, MemoryError):
        raise
    except Exception as error:
        reason = shorten(str(error) or type(error).__name__)
        raise UserError(f"cannot be read ({reason}) as {what_it_should_be}", path) from None


def guarded(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running a CSV cell as a formula."""
    return "'" + cell if _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def csv_lines(rows: Iterable[Sequence[Any]], delimiter: str = ",") -> Iterator[str]:
    """Yield a CSV file row by row. No text in it can run as a formula; numbers stay numbers."""
    opening = "\ufeff"  # without it, spreadsheets do not take the file for UTF-8
    line = io.StringIO()
    # `csv` quotes only the line ends that it writes itself, so it is told to write both.
    writer = csv.writer(line, delimiter=delimiter, lineterminator="\r\n")
    for row in rows:
        writer.writerow(guarded(cell) if isinstance(cell, str) else cell for cell in row)
        yield opening + line.getvalue().removesuffix("\r\n") + "\n"
        opening = ""
        line.seek(0)
        line.truncate()


def write_xlsx(out: str | Path | IO[bytes], tables: dict[str, Iterable[Sequence[Any]]]) -> None:
    """
    Write a workbook in flat memory. Text is stored and formatted as text, never as a formula.

    Args:
        out: A file, which appears only when it is complete, or an open binary stream.
        tables: Each sheet's rows by its name. The first row is a header, which stays in view.
    """
    import openpyxl

    workbook = openpyxl.Workbook(write_only=True)
    try:
        for name, rows in tables.items():
            sheet = workbook.create_sheet(name)
            sheet.freeze_panes = "A2"
            for number, row in enumerate(rows, 1):
                if number > _SHEET_ROWS:
                    raise UserError(f"a sheet holds only {_SHEET_ROWS:,} rows; write CSV instead")
                sheet.append([_to_sheet(sheet, value) for value in row])
        if isinstance(out, str | Path):
            with written_aside(Path(out)) as partial:
                workbook.save(partial)
        else:
            workbook.save(out)
    finally:
        for sheet in workbook.worksheets:
            if not sheet.closed:
                sheet.close()


def _to_sheet(sheet: Any, value: Any) -> Any:
    from openpyxl.cell import WriteOnlyCell

    # A sheet's numbers have 15 digits, so a longer id is stored as text.
    is_long = isinstance(value, int) and abs(value) >= 10**_SHEET_DIGITS
    if value is None or (isinstance(value, int | float) and not is_long):
        return value
    if isinstance(value, datetime.date) and not getattr(value, "tzinfo", None):
        return value
    text = _NOT_FOR_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", str(value))
    if len(text) > _CELL_CHARACTERS:
        raise UserError(
            f"a sheet's cell holds only {_CELL_CHARACTERS:,} characters, fewer than "
            f"{shorten(text)}; write CSV instead"
        )
    cell = WriteOnlyCell(sheet, text)
    cell.data_type, cell.number_format = "s", "@"
    return cell
