"""Texts in a column of a table: CSV, TSV, xlsx or Parquet."""

import logging
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from statistics import median
from typing import Any, NamedTuple

import regex

from crossling_ner.corpus import tables
from crossling_ner.corpus.documents.answers import named_in
from crossling_ner.corpus.documents.contents import BadRow, Row, TextSource
from crossling_ner.corpus.documents.row_texts import TEXT_HEADINGS, RowTexts, is_headline
from crossling_ner.errors import UserError, locate, shorten
from crossling_ner.files import content_suffix
from crossling_ner.text.characters import UNSPACED_SCRIPTS

logger = logging.getLogger(__name__)

SAMPLE_ROWS = 100
LONGEST_LABEL = 2
"""Words. A column of longer cells is prose, and not a date, an author or a source."""

# About a word: up to the next space, or six letters of a script that has no spaces.
_WORD = regex.compile(rf"[{UNSPACED_SCRIPTS}]{{1,6}}|\p{{L}}[^\s\u1361]*")
_LONGEST_HEADING = 3  # words

Cells = Sequence[str]


def sample_of(rows: Iterable[tables.Row]) -> list[list[str]]:
    """The first of `rows`, as text."""
    return [[tables.cell_text(c).strip() for c in row.cells] for row in islice(rows, SAMPLE_ROWS)]


def prose_columns(sample: Sequence[Cells], words: int = 1) -> list[int]:
    """The columns in which most of the filled cells have more than that many `words`."""
    columns = ([cell for cell in column if cell] for column in zip_longest(*sample))
    counts = (median(map(_word_count, cells)) if cells else 0 for cells in columns)
    return [n for n, count in enumerate(counts) if count > words]


def table_rows(source: TextSource) -> Iterator[Row | BadRow]:
    """The rows of the table at `source`, or of each of its sheets that has a column of text."""
    left_out: list[tuple[str, UserError]] = []
    is_any_read = False
    for number, (sheet, rows) in enumerate(
        tables.read_sheets(source.path, source.options.encoding)
    ):
        first_rows = list(islice(rows, SAMPLE_ROWS))
        try:
            layout = _layout(sample_of(first_rows), source)
        except UserError as error:
            left_out.append((sheet, error))
            continue
        is_any_read = True
        below = chain(first_rows[layout.rows_above :], rows)
        yield from _rows(below, layout, source.path, sheet if number else None)
    for sheet, fault in left_out:
        if not is_any_read:
            raise fault
        reason = str(fault).removeprefix(f"{source.path}: ")
        logger.warning(locate(f"left out the sheet {sheet!r}: {reason}", source.path))


class _Layout(NamedTuple):
    header: Cells
    """Empty cells, if the table has none."""
    rows_above: int
    """The header and any titles above it."""
    texts: list[int]
    headlines: list[int]


def _layout(sample: Sequence[Cells], source: TextSource) -> _Layout:
    titles = _count_titles(sample, source)
    table = sample[titles:]
    texts = _text_columns(table, source)
    headed = content_suffix(source.path) == ".parquet" or _has_header(table, texts[-1], source)
    header = table[0] if headed else [""] * len(table[0])
    for title in sample[:titles]:
        logger.warning(locate(f"took {shorten(''.join(title))} for a title", source.path))
    headlines: list[int] = []
    if source.text_column is None:
        prose = prose_columns(table[1:])
        others = [n for n in range(len(header)) if n not in texts]
        headlines = [n for n in others if is_headline(header[n], n in prose)]
        unread = set(prose_columns(table[1:], LONGEST_LABEL)) - {*texts, *headlines}
        if unread or headlines or header[texts[0]].lower() not in TEXT_HEADINGS:
            _say_columns(_distinct(header), [*headlines, *texts], unread, source.path)
    return _Layout(header, titles + headed, texts, headlines)


def _say_columns(headings: Cells, read: list[int], unread: set[int], path: str) -> None:
    chosen = " and ".join(repr(headings[n]) for n in read)
    others = "".join(f", not {name!r}" for n, name in enumerate(headings) if n in unread)
    message = f"tagging the column {chosen}{others}; --text-column chooses others, with commas"
    logger.log(logging.WARNING if others else logging.INFO, locate(message, path))


def _rows(
    rows: Iterable[tables.Row], layout: _Layout, path: str, sheet: str | None
) -> Iterator[Row | BadRow]:
    """Without a header, columns are named by their numbers."""
    header, headings = layout.header, _distinct(layout.header)
    is_delimited = content_suffix(path) not in (".parquet", *tables.SHEET_SUFFIXES)
    texts = [headings[n] for n in layout.texts]
    headlines = [headings[n] for n in layout.headlines]
    maker = RowTexts()
    for number, cells in rows:
        too_many = any(cells[len(header) :])
        if is_delimited and (too_many or (not any(header) and len(cells) <= max(layout.texts))):
            fault = (
                f"{len(cells)} cells, where the first row has {len(header)}; put a text that holds "
                "the separator in double quotes, or give --from lines if this is no table"
            )
            yield BadRow(UserError(fault, path, number))
            continue
        names = _distinct([*header, *[""] * (len(cells) - len(header))]) if too_many else headings
        fields = {name: _for_json(cell) for name, cell in zip_longest(names, cells[: len(names)])}
        fields.update({name: tables.cell_text(fields[name]) for name in texts})
        language = next((cell for name, cell in fields.items() if name.lower() == "language"), None)
        yield maker.row(number, fields, texts, headlines, language or None)._replace(sheet=sheet)


def _word_count(cell: str) -> int:
    return len(_WORD.findall(cell[:500]))


def _is_heading(cell: str, source: TextSource) -> bool:
    wanted = (name.lower() for name in named_in(source.text_column or "", [cell]))
    return cell.lower() in (*TEXT_HEADINGS, "id", *wanted)


def _count_titles(sample: Sequence[Cells], source: TextSource) -> int:
    """How many rows of one cell stand above a header of several."""
    for count, cells in enumerate(sample[:5]):
        if sum(map(bool, cells)) > 1 or any(_is_heading(cell, source) for cell in cells):
            return count if all(_word_count(cell) <= _LONGEST_HEADING for cell in cells) else 0
    return 0


def _text_columns(sample: Sequence[Cells], source: TextSource) -> list[int]:
    first = [cell.lower() for cell in sample[0]]
    if source.text_column is None:
        prose = prose_columns(sample[1:] or sample)
        named = [first.index(name) for name in TEXT_HEADINGS if name in first]
        beside_headlines = [n for n in prose if n >= len(first) or not is_headline(first[n], True)]
        # A column headed "sentence" may hold only the sentences' numbers.
        choices = [n for n in named if n in prose][:1] or beside_headlines or named or prose
        if len(choices) == 1 and choices[0] < len(first):
            return choices
        fault = "several columns hold text" if choices else "no column seems to hold text"
    else:
        wanted = {n: _column(n, sample[0]) for n in named_in(source.text_column, sample[0])}
        found = [column for column in wanted.values() if column is not None]
        # A workbook's sheets may each have only some of them.
        is_workbook = content_suffix(source.path) in tables.SHEET_SUFFIXES
        missing = [name for name, column in wanted.items() if column is None]
        if found and (is_workbook or not missing):
            if missing:
                logger.warning(locate(f"a sheet has no column {missing[0]!r}", source.path))
            return list(dict.fromkeys(found))
        fault = f"there is no column {next(iter(missing), '')!r}"
    columns = ", ".join(f"{n} {shorten(cell, 25)}" for n, cell in enumerate(sample[0][:20]))
    message = f"{fault}; give --text-column with the heading or number of one or more of {columns}"
    raise UserError(message, source.path, cause="text_column", choices=_distinct(sample[0]))


def _column(name: str, header: Cells) -> int | None:
    if name.isdecimal() and int(name) < len(header):
        return int(name)
    for headings in (_distinct(header), header):
        if name in headings:
            return headings.index(name)
    return next((n for n, cell in enumerate(header) if cell.lower() == name.lower()), None)


def _has_header(sample: Sequence[Cells], column: int, source: TextSource) -> bool:
    first = sample[0]
    if any(_is_heading(cell, source) and not cell.isdecimal() for cell in first):
        return True
    below = [_word_count(cells[column]) for cells in sample[1:] if len(cells) > column]
    words = _word_count(first[column])
    return (
        len(first) > 1
        and not any(re.search(r"\d|[.!?]$", cell) for cell in first)
        and words <= _LONGEST_HEADING
        and words < median(below or [0])
    )


def _distinct(header: Cells) -> list[str]:
    """A column with no heading is named by its number, and a repeated heading gets that added."""
    seen: Counter[str] = Counter()
    names = []
    for number, cell in enumerate(header):
        names.append(f"{cell}_{number}" if cell and seen[cell] else cell or str(number))
        seen[cell] += 1
    return names


def _for_json(cell: Any) -> Any:
    if isinstance(cell, float) and not math.isfinite(cell):
        return None
    if isinstance(cell, str | int | float | None):
        return cell
    if isinstance(cell, list | tuple):
        return [_for_json(item) for item in cell]
    if isinstance(cell, dict):
        return {str(key): _for_json(item) for key, item in cell.items()}
    return tables.cell_text(cell)
