"""A table with a sentence or a text in each row, and lists in its cells, as pandas writes them."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from crossling_ner.corpus.formats.fields import MARK_KEYS, TAG_KEYS, TEXT_KEYS, TOKEN_KEYS
from crossling_ner.corpus.formats.python_list import parse_literal
from crossling_ner.corpus.formats.rows import read_rows
from crossling_ner.corpus.formats.tagged_file import Contents, TaggedFile
from crossling_ner.corpus.labels import is_plain_tag
from crossling_ner.corpus.shapes import Place
from crossling_ner.corpus.tables import Row, delimited_rows
from crossling_ner.errors import UserError
from crossling_ner.files import Line

_SAMPLE_ROWS = 60
_LIST_KEYS = {*TAG_KEYS, *MARK_KEYS}
_STRING = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\"""")
_LIST_START = re.compile(r"\s*\[\S")
_ITEM = re.compile(r"""[^\s,\[\]'"]+""")
_NUMBERS = re.compile(r"\[[\d\s-]*\]")


def fits(file: TaggedFile) -> bool:
    if not any(key in file.opening.lower() for key in (*_LIST_KEYS, "annotation_id")):
        return False
    return find_header(first_rows(file)) is not None


def read(file: TaggedFile) -> Contents:
    return read_table(file, delimited_rows(file.pieces(), file.path), "CSV")


def first_rows(file: TaggedFile) -> list[Row]:
    """As CSV, as far as it is that."""
    rows: list[Row] = []
    with suppress(UserError):  # a column file need not be CSV, and the sample may end in a cell
        lines = (Line(number, text + "\n") for number, text in file.head[:2000])
        rows.extend(islice(delimited_rows(lines, file.path), _SAMPLE_ROWS))
    return rows


def refuse_if_headless(rows: Iterable[Row], path: str) -> None:
    """For `rows` in which no header was found. As columns, they could be read as other tokens."""
    sample = [row for row in islice(rows, _SAMPLE_ROWS) if any(row.cells)]
    listing = [row for row in sample if _has_words_and_tags(row.cells)]
    if listing and 2 * len(listing) >= len(sample):
        raise UserError(
            "these rows hold whole sentences, but lack headings; add a first row with `tokens` "
            "above the words and `tags` above their tags",
            path,
            listing[0].number,
        )


def _has_words_and_tags(cells: Iterable[str]) -> bool:
    lists = [items for items in map(_ITEM.findall, cells) if len(items) > 1]
    tags = [items for items in lists if all(map(is_plain_tag, items)) and set(items) != {"0"}]
    return 0 < len(tags) < len(lists)


def find_header(rows: Iterable[Row]) -> Row | None:
    """The row that names the columns, if it is Label Studio's or has lists of tags below it."""
    sample = list(islice(rows, _SAMPLE_ROWS))
    for index, row in enumerate(sample[:10]):
        keys = list(map(_key, row.cells))
        if "annotation_id" in keys and len(keys) > 2:
            return row
        if not any(key in (*TOKEN_KEYS, *TEXT_KEYS, "tokenized_text") for key in keys):
            continue
        below = (zip(keys, cells, strict=False) for _, cells in sample[index + 1 :])
        tags = [cell for pairs in below for key, cell in pairs if key in _LIST_KEYS and cell]
        if (
            sum(_parse(cell) is not None or len(_spaced_tags(cell)) > 1 for cell in tags)
            > len(tags) / 2
        ):
            return row
    return None


def read_table(file: TaggedFile, rows: Iterator[Row], container: str) -> Contents:
    sample = list(islice(rows, _SAMPLE_ROWS))
    header = find_header(sample)
    assert header is not None
    return read_rows(_values(file, header, chain(sample, rows)), file, f"{container} with lists")


def _values(
    file: TaggedFile, header: Row, rows: Iterable[Row]
) -> Iterator[tuple[Place, dict[str, Any]]]:
    keys = list(map(_key, header.cells))
    for number, cells in rows:
        if number <= header.number or cells == header.cells or not "".join(cells).strip():
            continue
        place = file.place(number)
        if any(cell.strip() for cell in cells[len(keys) :]):
            raise place.error("this row has more cells than the header; put its text in quotes")
        pairs = zip(keys, chain(cells, [""] * len(keys)), strict=False)
        row = {key: _value(key, cell, place) for key, cell in pairs if key}
        yield place, _with_spaced_lists(row)


def _key(heading: str) -> str:
    return re.sub(r"[\s-]+", "_", heading.strip().lower())


def _value(key: str, cell: str, place: Place) -> Any:
    if key in TEXT_KEYS:
        return cell
    if not cell.strip():
        return [] if key in MARK_KEYS else None
    value = _parse(cell)
    if value is None and key in (*_LIST_KEYS, *TOKEN_KEYS) and _LIST_START.match(cell):
        raise place.error(f"the list in `{key}` is cut short or mistyped; correct it")
    return cell if value is None else value


def _parse(cell: str) -> list[Any] | None:
    """A list as JSON, Python or NumPy spells it."""
    cell = cell.strip()
    if not (cell.startswith("[") and cell.endswith("]")):
        return None
    with suppress(ValueError, RecursionError):
        return json.loads(cell)
    # NumPy writes no commas, and Python would join such neighbours into one string.
    if _NUMBERS.fullmatch(cell):
        return parse_literal("[" + ",".join(cell[1:-1].split()) + "]")
    if not _STRING.sub("", cell[1:-1]).strip():
        cell = "[" + ",".join(_STRING.findall(cell)) + "]"
    value = parse_literal(cell)
    return value if isinstance(value, list) else None


def _spaced_tags(cell: str) -> list[str]:
    tags = re.split(r"[\s,]+", cell.strip())
    return tags if sum(map(is_plain_tag, tags)) > len(tags) / 2 else []


def _with_spaced_lists(row: dict[str, Any]) -> dict[str, Any]:
    """`Amina left Kano` beside `B-PER O B-LOC` is a list of tokens and a list of tags."""
    for key in TAG_KEYS:
        if isinstance(row.get(key), str):
            row[key] = _spaced_tags(row[key]) or row[key]
        has_tags = isinstance(row.get(key), list) and any(
            isinstance(v, str | int) for v in row[key]
        )
        words = next((row[each] for each in (*TOKEN_KEYS, *TEXT_KEYS) if row.get(each)), None)
        if has_tags and isinstance(words, str):
            row["tokens"] = _parse(words) or words.split()
    return row
