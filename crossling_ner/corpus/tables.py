"""Tables as rows of cells: CSV, TSV, xlsx and Parquet. What is written as text stays text."""

import csv
import datetime
import io
import logging
import re
import warnings
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from crossling_ner.corpus.workbooks import SHEET_ROWS
from crossling_ner.errors import UserError, locate, shorten
from crossling_ner.files import (
    LINE_PIECE,
    Line,
    content_suffix,
    decode_pieces,
    open_archive,
    open_bytes,
    reading,
)
from crossling_ner.limits import MAX_LINE_CHARACTERS
from crossling_ner.stack import import_extra

logger = logging.getLogger(__name__)

SHEET_SUFFIXES = (".xlsx", ".xlsm")
TABLE_SUFFIXES = (".csv", ".tsv", ".parquet", *SHEET_SUFFIXES)

_SAMPLE_LINES = 2000
_PARQUET_BATCH_ROWS = 1000
_FORMULA = re.compile(r"'*[\t\r]*[=+\-@].", re.DOTALL)
# A sheet spells what XML cannot hold as `_x000D_`.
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
    read = None
    for name, rows in read_sheets(path, encoding, delimiter):
        if read is None:
            read = name
            yield from rows
        else:
            message = f"read only the sheet {read!r}; save {name!r} as a file of its own"
            logger.warning(locate(message, path))


def first_rows(path: str | Path, encoding: str | None, count: int) -> list[Row]:
    """Up to `count` rows of the first sheet that has any, to see what kind of table it is."""
    with closing(read_sheets(path, encoding)) as named:
        return next((list(islice(rows, count)) for _, rows in named), [])


def read_sheets(
    path: str | Path, encoding: str | None = None, delimiter: str | None = None
) -> Generator[tuple[str, Iterator[Row]], None, None]:
    """As `read_rows`, for each sheet that has any, with its name. Only a workbook's have names."""
    suffix = content_suffix(path)
    with open_bytes(path) as stream:
        named: Iterable[tuple[str, Iterator[Row]]]
        if suffix in SHEET_SUFFIXES:
            named = sheets(stream, path)
        elif suffix == ".parquet":
            named = [("", parquet_rows(stream, path))]
        else:
            pieces = decode_pieces(stream, path, encoding, LINE_PIECE)
            delimiter = delimiter or ("\t" if suffix == ".tsv" else None)
            named = [("", delimited_rows(pieces, path, delimiter))]
        for name, rows in named:
            filled = _filled(rows, path)
            if first := next(filled, None):
                yield name, chain([first], filled)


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


def _filled(rows: Iterable[Row], path: str | Path) -> Iterator[Row]:
    with reading(path):
        yield from (row for row in rows if any(cell_text(cell).strip() for cell in row.cells))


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
            if number > SHEET_ROWS:
                raise UserError(f"over a sheet's limit of {SHEET_ROWS:,} rows; divide it", path)
            yield Row(number, [_from_sheet(value) for value in values])


def _from_sheet(value: Any) -> Any:
    if isinstance(value, str) and "_x" in value:
        return _SPELLED_OUT.sub(lambda match: chr(int(match[1], 16)), value)
    return value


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
    return "'" + cell if cell[:1] in "'\t\r=+-@" and _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def csv_lines(rows: Iterable[Sequence[Any]], delimiter: str = ",") -> Iterator[str]:
    """Yield a CSV file row by row. No text in it can run as a formula; numbers stay numbers."""
    opening = "\ufeff"  # without it, spreadsheets do not take the file for UTF-8
    line = io.StringIO()
    # `csv` quotes only the line ends that it writes itself, so it is told to write both.
    writer = csv.writer(line, delimiter=delimiter, lineterminator="\r\n")
    for row in rows:
        writer.writerow([guarded(cell) if isinstance(cell, str) else cell for cell in row])
        yield opening + line.getvalue().removesuffix("\r\n") + "\n"
        opening = ""
        line.seek(0)
        line.truncate()
