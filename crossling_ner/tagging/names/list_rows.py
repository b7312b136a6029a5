"""The rows of a list of names, and which of their columns hold the names and the types."""

import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from crossling_ner.corpus import tables
from crossling_ner.errors import UserError
from crossling_ner.files import content_suffix, read_lines
from crossling_ner.tagging.names.rows import NAMES_SHEET

_HEADINGS = {
    role: re.compile(pattern, re.IGNORECASE)
    for role, pattern in {
        "name": r"(full.?|place.?|entity.?)?names?|text|entity|entities|term|pattern",
        "type": r"(entity.?)?(types?|labels?)|tag|class|category|kind",
        "variants": r"variants?|alias(es)?|(other|alternat(iv)?e).?names",
        "given": r"(first|given|fore).?names?",
        "surname": r"(sur|last|family).?names?",
    }.items()
}
_TYPE = re.compile(r"[A-Z][A-Z0-9_-]+")
_USUAL_TYPE = re.compile(
    r"per(s(on)?)?|people|loc(ation)?|place|gpe|org(ani[sz]ation)?|date|misc|event", re.IGNORECASE
)
_LETTER = re.compile(r"[^\W\d_]")
_ID = re.compile(r"\S*\d\S*|\w+://\S+")
_LINES_FOR_EACH_TYPE = 5


class Layout(NamedTuple):
    """Where things are. `given` is the column of the given names, where `name` has surnames."""

    name: int = 0
    type: int | None = None
    variants: int | None = None
    given: int | None = None
    header_rows: int = 0
    """With a title above the header."""
    width: int = 1


def list_rows(path: str | Path, encoding: str | None) -> Generator[tables.Row, None, None]:
    """The rows that are not empty, of a table or of a text file, with their cells as text."""
    rows: Iterable[tables.Row]
    if content_suffix(path) in tables.TABLE_SUFFIXES:
        rows = _sheet_of_names(path, encoding)
    else:
        rows = (tables.Row(number, _cells(text)) for number, text in read_lines(path, encoding))
    for number, cells in rows:
        texts = [tables.cell_text(cell) for cell in cells]
        if len(texts) == 2 and texts[1].startswith(" ") and not _is_typed_pair(texts):
            texts = [",".join(texts)]  # `Sangwa, Petro` typed into a .csv file
        if any(texts := [text.strip() for text in texts]):
            yield tables.Row(number, texts)


def layout_of(sample: Sequence[tables.Row], path: str | Path) -> Layout:
    """By the headings if they are usual ones, and otherwise by what the columns hold."""
    rows = [row.cells for row in sample]
    return _by_headings(rows) or _by_contents(rows, path)


def cell(cells: Sequence[str], column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def _sheet_of_names(path: str | Path, encoding: str | None) -> Iterator[tables.Row]:
    """A workbook that was written here may have gained sheets, such as a pivot table in front."""
    if content_suffix(path) in tables.SHEET_SUFFIXES:
        for name, rows in tables.read_sheets(path):
            if name == NAMES_SHEET:
                yield from rows
                return
    yield from tables.read_rows(path, encoding)


def _cells(line: str) -> list[str]:
    """In a text file, a comma belongs to the name unless a type or a heading is beside it."""
    cells = re.split("[,;]", line)
    if "\t" not in line and len(cells) == 2 and _is_typed_pair(cells):
        return cells
    return cells if all(map(_role, cells)) else [text.strip() for text in line.split("\t")]


def _is_typed_pair(cells: Sequence[str]) -> bool:
    """`SANGWA, Petro` is a person, as registers write one, and `Austin, TX` a place."""
    first, second = (text.strip() for text in cells)
    if _USUAL_TYPE.fullmatch(first) or _USUAL_TYPE.fullmatch(second) or all(map(_role, cells)):
        return True
    is_spaced = cells[1].startswith(" ")
    in_capitals = [len(text) > 2 and bool(_TYPE.fullmatch(text)) for text in (first, second)]
    if is_spaced:
        return in_capitals == [False, True] or (second.islower() and " " not in second)
    return any(in_capitals) or (second.islower() and " " not in second)


def _role(heading: str) -> str | None:
    return next((role for role, form in _HEADINGS.items() if form.fullmatch(heading.strip())), None)


def _by_headings(rows: Sequence[list[str]]) -> Layout | None:
    for count, cells in enumerate(rows[:2], 1):
        headed = {role: n for n, text in reversed(list(enumerate(cells))) if (role := _role(text))}
        if "surname" in headed:
            given = headed.get("given", headed.get("name"))
            headed["name"] = headed.pop("surname")
            headed |= {} if given is None else {"given": given}
        else:
            headed.pop("given", None)
        if "name" in headed and (count == 1 or len(headed) > 1):
            if "type" not in headed:
                others = (n for n in range(len(cells)) if n not in headed.values())
                typed = (n for n in others if _are_usual_types(_column(rows[count:], n)))
                headed |= dict(zip(["type"], typed, strict=False))
            return Layout(**headed, header_rows=count, width=len(cells))
        if sum(map(bool, cells)) > 1:
            break
    return None


def _by_contents(rows: Sequence[list[str]], path: str | Path) -> Layout:
    filled = sorted({n for cells in rows for n, text in enumerate(cells) if text})
    if len(filled) < 2:
        column = max(filled, default=0)
        return Layout(column, width=1 + column)
    # A title is in one cell. Under it, or without it, the first row may be a header.
    title = int(len(rows) > 2 and sum(map(bool, rows[0])) == 1 and _is_header(rows[1:], filled))
    header_rows = title + _is_header(rows[title:], filled)
    body = rows[header_rows:]
    worded = [n for n in filled if _are_words(_column(body, n))]
    typeness = {n: _typeness(_column(body, n)) for n in worded}
    entity_type = max(reversed(worded), key=typeness.__getitem__) if len(worded) > 1 else None
    if not worded or (entity_type is not None and not typeness[entity_type][0]):
        raise UserError(
            "cannot tell the names from their types; add a first row with the headings name and "
            "type, or surname and first name, and put a name with a comma in double quotes",
            path,
        )
    name = next(n for n in worded if n != entity_type)
    width = len(rows[header_rows - 1]) if header_rows else len(rows[0])
    return Layout(name, entity_type, None, None, header_rows, max(width, 1 + max(worded[:2])))


def _is_header(rows: Sequence[list[str]], columns: Sequence[int]) -> bool:
    """Whether the first row is unlike the others, in a column of types or of numbers."""
    for column in columns:
        first, others = cell(rows[0], column), _column(rows[1:], column)
        if not first or not others or first in others or _USUAL_TYPE.fullmatch(first):
            continue
        if _role(first) or (_are_usual_types(others) and not first.isupper()):
            return True
        if all(map(_TYPE.fullmatch, others)) and not first.isupper() and len(columns) > 1:
            return len(others) > 1 or first.islower()
        if not _are_words(others) and _are_words([first]):
            return True
        if _typeness(others)[0] and cell(rows[0], columns[0]).islower():
            return True
    return False


def _column(rows: Iterable[list[str]], column: int) -> list[str]:
    return [text for cells in rows if (text := cell(cells, column))]


def _are_words(texts: Sequence[str]) -> bool:
    """Not numbers, ids or dates."""
    words = [text for text in texts if _LETTER.search(text) and not _ID.fullmatch(text)]
    return 2 * len(words) > len(texts)


def _are_usual_types(texts: Sequence[str]) -> bool:
    return 2 * sum(bool(_USUAL_TYPE.fullmatch(text)) for text in texts) > len(texts)


def _typeness(texts: Sequence[str]) -> tuple[int, int]:
    """How surely a column holds types, from 0 up. Surnames repeat too, but less."""
    distinct = len({text.casefold() for text in texts})
    in_one_case = all(map(str.isupper, texts)) or all(map(str.islower, texts))
    repeats = _LINES_FOR_EACH_TYPE * distinct <= len(texts) or (distinct == 1 and len(texts) > 2)
    return 4 * _are_usual_types(texts) + 2 * in_one_case + repeats, -distinct
