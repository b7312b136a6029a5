"""Writing Excel workbooks, in flat memory. Text is stored and formatted as text."""

import datetime
import math
import re
import tempfile
import zipfile
import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import nullcontext, suppress
from functools import cache
from html import unescape
from pathlib import Path
from typing import IO, Any, NamedTuple

from crossling_ner.errors import UserError, shorten
from crossling_ner.safe_writing import written_aside

SHEET_ROWS = 1_048_576
_CELL_UNITS = 32_767  # of UTF-16, in which an emoji or a letter of Adlam takes two
CELL_CHARACTERS = _CELL_UNITS // 2
"""So many fit in a cell in any script."""

_SHEET_DIGITS = 15
_FIRST_YEAR = 1900
_COLUMN_WIDTH = 16
_SPARE_COLUMNS = 10  # are formatted as text, so that an id typed there keeps its leading zeros
_NOT_IN_XML = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_LIBRARYS_MARK = b"<AppVersion>12.0000</AppVersion>"
_SHEET_NAME = re.compile(r'<(?:\w+:)?sheet\s[^>]*?\bname="([^"]*)"')
_MOST_BYTES_OF_A_PART = 1_000_000
_NOT_AS_WRITTEN = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError)


class Column(NamedTuple):
    """How a column is shown."""

    width: int = _COLUMN_WIDTH
    choices: Sequence[str] = ()
    """Offered in a menu."""
    hint: str = ""
    """Shown while one of its cells is selected, if it has choices."""


def write_xlsx(
    out: str | Path | IO[bytes],
    tables: Mapping[str, Iterable[Sequence[Any]]],
    columns: Mapping[str, Column] | None = None,
    notice: str = "",
) -> None:
    """
    Write a workbook, in which no text can run as a formula.

    Args:
        out: A file, which appears only when it is complete, or an open binary stream. It
            replaces only a workbook that passes `check_holds_no_work`.
        tables: Each sheet's rows by its name. The first row is a header, which stays in view and
            has filters.
        columns: By their headings.
        notice: A warning to stand above each header.
    """
    import xlsxwriter

    if isinstance(out, str | Path):
        check_holds_no_work(Path(out), tables)
    place = written_aside(Path(out)) if isinstance(out, str | Path) else nullcontext(out)
    with place as target, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        options = {"constant_memory": True, "use_zip64": True, "tmpdir": scratch}
        try:
            with xlsxwriter.Workbook(target, options) as workbook:
                for name, rows in tables.items():
                    _Sheet(workbook, name).fill(rows, columns or {}, notice)
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the system's own, such as a full disk


def check_holds_no_work(path: Path, own_sheets: Collection[str]) -> None:
    """
    Refuse to replace a workbook that another program has saved. A person's work may be anywhere in
    it, such as in a comment, a colour or a chart, so comparing its cells would not do.

    Args:
        path: Where a workbook is about to be written.
        own_sheets: The names of those that are written here, so that the message names the others.
    """
    if not (path.is_file() and path.stat().st_size):
        return
    sheets: list[str] = []
    with suppress(*_NOT_AS_WRITTEN), zipfile.ZipFile(path) as archive:
        contents = _start_of(archive, "xl/workbook.xml").decode(errors="replace")
        sheets += map(unescape, _SHEET_NAME.findall(contents))
        # Spreadsheets move all text into this part, and put their own version in place of the mark.
        has_text_in_cells = "xl/sharedStrings.xml" not in archive.namelist()
        if has_text_in_cells and _LIBRARYS_MARK in _start_of(archive, "docProps/app.xml"):
            return
    others = [shorten(name) for name in sheets if name not in own_sheets]
    work = f"your sheet {others[0]}" if others else "whatever you changed in it, on any sheet,"
    raise UserError(
        f"was saved by another program, and {work} would be lost; choose another --out, or "
        "delete it",
        path,
    )


def _start_of(archive: zipfile.ZipFile, part: str) -> bytes:
    with archive.open(part) as stream:
        return stream.read(_MOST_BYTES_OF_A_PART)


class _Sheet:
    def __init__(self, workbook: Any, name: str) -> None:
        self._sheet = workbook.add_worksheet(name)
        self._text = workbook.add_format({"num_format": "@"})
        self._heading = workbook.add_format({"num_format": "@", "bold": True})
        self._notice = workbook.add_format({"bold": True, "font_color": "#B00020"})
        self._number = workbook.add_format({"num_format": "General"})
        self._day = workbook.add_format({"num_format": "yyyy-mm-dd"})
        self._moment = workbook.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})

    def fill(
        self, rows: Iterable[Sequence[Any]], columns: Mapping[str, Column], notice: str
    ) -> None:
        sheet, rows = self._sheet, iter(rows)
        top = last = 1 if notice else 0
        if notice:
            self._write_text(0, 0, notice, self._notice)
        header = next(rows, ())
        for position, heading in enumerate(header):
            column = columns.get(heading, Column())
            sheet.set_column(position, position, column.width, self._text)
            self._write(top, position, heading, self._heading)
            if column.choices:
                menu = {"validate": "list", "source": list(column.choices)}
                menu["input_message"] = column.hint
                sheet.data_validation(top + 1, position, SHEET_ROWS - 1, position, menu)
        sheet.set_column(len(header), len(header) + _SPARE_COLUMNS, _COLUMN_WIDTH, self._text)
        for last, row in enumerate(rows, top + 1):
            if last == SHEET_ROWS:
                raise UserError(f"a sheet holds only {SHEET_ROWS:,} rows; write CSV instead")
            if self._write_plain_row(last, row):
                continue
            for position, value in enumerate(row):
                if value is not None and value != "":
                    self._write(last, position, value, self._text)
        sheet.freeze_panes(top + 1, 0)
        if header:
            sheet.autofilter(top, 0, last, len(header) - 1)

    def _write_plain_row(self, row: int, values: Sequence[Any]) -> bool:
        """
        Write the XML that the library would, if `values` are only ordinary text and numbers. Its
        own way, a cell at a time, takes nearly as long as finding the names does.
        """
        sheet, number, cells, width = self._sheet, row + 1, [], 0
        text_style, number_style = self._text._get_xf_index(), self._number._get_xf_index()
        for position, value in enumerate(values):
            if value is None or value == "":
                continue
            if type(value) is str:
                text = value.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
                space = "" if value.strip() == value else ' xml:space="preserve"'
                cell = f's="{text_style}" t="inlineStr"><is><t{space}>{text}</t></is>'
            elif type(value) in (int, float) and _is_sheet_number(value):
                cell = f's="{number_style}"><v>{value:.16G}</v>'
            else:
                return False
            cells.append(f'<c r="{_column_name(position)}{number}" {cell}</c>')
            width = position + 1
        xml = "".join(cells)
        if not 0 < len(xml) <= CELL_CHARACTERS or _may_need_escaping(xml):
            return False
        sheet._write_single_row(row)  # the one before, which the library may still hold
        sheet._check_dimensions(row, width - 1)
        sheet.fh.write(f'<row r="{number}">{xml}</row>')
        return True

    def _write(self, row: int, column: int, value: Any, style: Any) -> None:
        if isinstance(value, str):
            self._write_text(row, column, value, style)
        elif isinstance(value, bool):
            self._sheet.write_boolean(row, column, value, self._number)
        elif _is_sheet_number(value):
            self._sheet.write_number(row, column, value, self._number)
        elif _is_sheet_date(value):
            has_time = isinstance(value, datetime.datetime)
            self._sheet.write_datetime(row, column, value, self._moment if has_time else self._day)
        elif value is not None:
            self._write_text(row, column, str(value), style)

    def _write_text(self, row: int, column: int, text: str, style: Any) -> None:
        if len(text.encode("utf-16-le", "surrogatepass")) > 2 * _CELL_UNITS:
            raise UserError(
                f"a sheet's cell holds only {_CELL_UNITS:,} characters, fewer than "
                f"{shorten(text)}; write CSV instead"
            )
        if not text.isascii():
            text = text.encode("utf-8", "backslashreplace").decode()  # half an emoji, from JSON
        if text.startswith("<r>") and text.endswith("</r>"):
            # The library takes this shape for its own markup, unless it comes in pieces.
            self._sheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
        else:
            self._sheet.write_string(row, column, text, style)


@cache
def _column_name(position: int) -> str:
    from xlsxwriter.utility import xl_col_to_name

    return str(xl_col_to_name(position))


def _may_need_escaping(xml: str) -> bool:
    has_odd_character = not xml.isprintable() and _NOT_IN_XML.search(xml)
    return bool(has_odd_character) or "_x" in xml or "&lt;r&gt;" in xml


def _is_sheet_number(value: Any) -> bool:
    """A sheet's numbers have 15 digits, so a longer id is stored as text."""
    if isinstance(value, int):
        return bool(abs(value) < 10**_SHEET_DIGITS)
    return isinstance(value, float) and math.isfinite(value)


def _is_sheet_date(value: Any) -> bool:
    is_date = isinstance(value, datetime.date) and value.year >= _FIRST_YEAR
    return is_date and not getattr(value, "tzinfo", None)
