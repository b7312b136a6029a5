"""Texts in a column of a table: CSV, TSV, xlsx or Parquet."""

import logging
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from statistics import median
from typing import Any

import regex

from crossling_ner.corpus import tables
from crossling_ner.corpus.documents.contents import BadRow, Row, TextSource
from crossling_ner.corpus.documents.details import Details
from crossling_ner.corpus.documents.questions import question
from crossling_ner.errors import UserError, locate, shorten
from crossling_ner.files import content_suffix
from crossling_ner.text.characters import UNSPACED_SCRIPTS

logger = logging.getLogger(__name__)

SAMPLE_ROWS = 100
TEXT_HEADINGS = ("text", "sentence", "content", "body")
"""A column under one of these is the text unless another is named, the earliest here first."""

# About a word: up to the next space, or six letters of a script that has no spaces.
_WORD = regex.compile(rf"[{UNSPACED_SCRIPTS}]{{1,6}}|\p{{L}}[^\s\u1361]*")
_LONGEST_HEADING = 3  # words

Cells = Sequence[str]


def sample_of(rows: Iterator[tables.Row]) -> list[list[str]]:
    """The first of `rows`, as text."""
    return [[tables.cell_text(c).strip() for c in row.cells] for row in islice(rows, SAMPLE_ROWS)]


def prose_columns(sample: Sequence[Cells]) -> list[int]:
    """The columns in which most of the filled cells have several words."""
    columns = ([cell for cell in column if cell] for column in zip_longest(*sample))
    return [n for n, cells in enumerate(columns) if cells and median(map(_word_count, cells)) > 1]


def table_rows(source: TextSource) -> Iterator[Row | BadRow]:
    """The rows of the table at `source`. Without a header, columns are named by their numbers."""
    rows = tables.read_rows(source.path, source.options.encoding)
    first_rows = list(islice(rows, SAMPLE_ROWS))
    sample = sample_of(iter(first_rows))
    if not sample:
        return
    titles = _count_titles(sample, source)
    column = _text_column(sample[titles:], source)
    is_parquet = content_suffix(source.path) == ".parquet"
    headed = is_parquet or _has_header(sample[titles:], column, source)
    header = sample[titles] if headed else [""] * len(sample[titles])
    headings = _distinct(header)
    for title in sample[:titles]:
        logger.warning(locate(f"took {shorten(''.join(title))} for a title", source.path))
    if source.text_column is None and header[column].lower() not in TEXT_HEADINGS:
        message = f"tagging the column {headings[column]!r}; --text-column chooses another"
        logger.info(locate(message, source.path))

    is_delimited = not is_parquet and content_suffix(source.path) not in tables.SHEET_SUFFIXES
    for number, cells in chain(first_rows[titles + headed :], rows):
        too_many = any(cells[len(header) :])
        if is_delimited and (too_many or (not headed and len(cells) <= column)):
            fault = (
                f"{len(cells)} cells, where the first row has {len(header)}; put a text that holds "
                "the separator in double quotes, or give --from lines if this is no table"
            )
            yield BadRow(UserError(fault, source.path, number))
            continue
        names = _distinct([*header, *[""] * (len(cells) - len(header))]) if too_many else headings
        fields = {name: _for_json(cell) for name, cell in zip_longest(names, cells[: len(names)])}
        text = fields[names[column]] = tables.cell_text(fields[names[column]])
        language = next((cell for name, cell in fields.items() if name.lower() == "language"), None)
        own = {k: v for k, v in fields.items() if k != names[column] and v not in (None, "")}
        details = Details({k: v for k, v in own.items() if not isinstance(v, list | dict)})
        yield Row(number, fields, {"text": text, "language": language or None}, details=details)


def _word_count(cell: str) -> int:
    return len(_WORD.findall(cell[:500]))


def _is_heading(cell: str, source: TextSource) -> bool:
    return cell.lower() in (*TEXT_HEADINGS, "id", (source.text_column or "id").strip().lower())


def _count_titles(sample: Sequence[Cells], source: TextSource) -> int:
    """How many rows of one cell stand above a header of several."""
    for count, cells in enumerate(sample[:5]):
        if sum(map(bool, cells)) > 1 or any(_is_heading(cell, source) for cell in cells):
            return count if all(_word_count(cell) <= _LONGEST_HEADING for cell in cells) else 0
    return 0


def _text_column(sample: Sequence[Cells], source: TextSource) -> int:
    first = [cell.lower() for cell in sample[0]]
    wanted = source.text_column
    if wanted is None:
        prose = prose_columns(sample[1:] or sample)
        named = [first.index(name) for name in TEXT_HEADINGS if name in first]
        # A column headed "sentence" may hold only the sentences' numbers.
        choices = [n for n in named if n in prose][:1] or prose or named
        if len(choices) == 1 and choices[0] < len(first):
            return choices[0]
        fault = "several columns hold text" if choices else "no column seems to hold text"
    elif wanted in sample[0] and not wanted.isdecimal():
        return sample[0].index(wanted)
    elif wanted.isdecimal() and int(wanted) < len(first):
        return int(wanted)
    elif wanted.strip().lower() in first:
        return first.index(wanted.strip().lower())
    else:
        fault = f"there is no column {wanted!r}"
    columns = ", ".join(f"{n} {shorten(cell, 25)}" for n, cell in enumerate(sample[0][:20]))
    message = f"{fault}; give --text-column with the heading or number of one of {columns}"
    raise question(message, source.path, "text_column", _distinct(sample[0]))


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
