"""A register: entities with ids, as the user keeps them in a table."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from crossling_ner.corpus import tables
from crossling_ner.errors import UserError, shorten
from crossling_ner.limits import MAX_LISTED_NAME_CHARACTERS
from crossling_ner.tagging.names.linking.matching import NameIndex

MAX_REGISTER_ENTRIES = 500_000

_HEADINGS = {
    role: re.compile(pattern, re.IGNORECASE)
    for role, pattern in {
        "id": r"(.+[ _-])?(id|identifier)|.*(?-i:[a-z]I[Dd])|qid|uri|key|ref|code|n[or]\.?|number",
        "name": r"((full|preferred|main|place|person)[ _-]?)?name|(pref)?label|heading|title",
        "other_names": r"(other|alt\.?|alternate|alternative|variant)[ _-]?(names?|labels?|forms?)"
        r"|alias(es| ?\d)?|variant(s| ?\d)?|also known as|aka|spellings|synonyms",
        "type": r"(entity[ _-]?)?type|kind|class|category",
    }.items()
}
_BETWEEN_NAMES = re.compile(r"[;|\n؛；]")
_SAMPLE_ROWS = 200
_MOST_TITLE_ROWS = 5


class Entry(NamedTuple):
    id: str
    name: str
    other_names: Sequence[str]
    type: str
    """Empty if the register does not say."""
    columns: Mapping[str, str]
    """All else that the register says of it."""


@dataclass(frozen=True)
class Register:
    column: str
    """The table's column for its ids. The other columns of a link are named after it."""
    entries: Sequence[Entry]

    @cached_property
    def index(self) -> NameIndex:
        return NameIndex([(entry.name, *entry.other_names) for entry in self.entries])

    @cached_property
    def by_id(self) -> dict[str, Entry]:
        return {entry.id: entry for entry in self.entries}


class _Layout(NamedTuple):
    headings: list[str]
    id: int
    name: int
    other_names: list[int]
    type: int | None


def read_register(path: str | Path, encoding: str | None = None) -> list[Entry]:
    """
    The entries of a table with an id, a name, perhaps other names, and any more columns.

    Args:
        path: CSV, TSV, xlsx or Parquet. Rows with one id are one entry with several names.
        encoding: Of CSV and TSV; UTF-8 by default.
    """
    rows = (
        tables.Row(number, [tables.cell_text(cell).strip() for cell in cells])
        for number, cells in tables.read_rows(path, encoding)
    )
    sample = list(islice(rows, _SAMPLE_ROWS))
    skipped, layout = _layout(sample, path)
    between = _separator(sample[skipped:], layout)
    entries: dict[str, Entry] = {}
    for row in chain(sample[skipped:], rows):
        entry = _entry(row, layout, between, path)
        if first := entries.get(entry.id):
            names = [*first.other_names, entry.name, *entry.other_names]
            columns = {key: value or entry.columns[key] for key, value in first.columns.items()}
            entry = first._replace(other_names=names, columns=columns)
        entries[entry.id] = entry
        if len(entries) > MAX_REGISTER_ENTRIES:
            raise UserError(f"over the limit of {MAX_REGISTER_ENTRIES:,} entries; shorten it", path)
    if not entries:
        raise UserError("no entries in the register; check that it is the right file", path)
    return list(entries.values())


def _layout(sample: Sequence[tables.Row], path: str | Path) -> tuple[int, _Layout]:
    """How many rows come before the first entry, and what each column holds."""
    for count, (_, cells) in enumerate(sample[:_MOST_TITLE_ROWS], 1):
        headed = {
            role: [n for n, cell in enumerate(cells) if heading.fullmatch(cell)]
            for role, heading in _HEADINGS.items()
        }
        if headed["name"]:
            name = min(headed["name"], key=lambda n: "name" not in cells[n].lower())
            # An id under a heading in another language is still first. With none, the name serves.
            is_first_an_id = all(_is_an_id(row.cells[0]) for row in sample[count:])
            ids = sorted(headed["id"], key=lambda n: cells[n].lower() != "id")
            identifier = next(iter(ids), 0 if is_first_an_id else name)
            kind = next(iter(headed["type"]), None)
            return count, _Layout(cells, identifier, name, headed["other_names"], kind)
    if sample and all(len(cells) > 1 and _is_an_id(cells[0]) for _, cells in sample):
        width = max(len(cells) for _, cells in sample)
        return 0, _Layout([""] * width, 0, 1, [2], None)
    raise UserError(
        "cannot tell the ids from the names; put the headings id and name above them, and "
        "`other names` above any others",
        path,
    )


def _is_an_id(cell: str) -> bool:
    return " " not in cell and any(map(str.isdigit, cell))


def _separator(sample: Sequence[tables.Row], layout: _Layout) -> re.Pattern[str]:
    """Commas part other names only in a register that has no names such as `Nyerere, Julius`."""
    others = "".join(_cell(cells, n) for _, cells in sample for n in layout.other_names)
    is_inverted = any("," in _cell(cells, layout.name) for _, cells in sample)
    if is_inverted or _BETWEEN_NAMES.search(others):
        return _BETWEEN_NAMES
    return re.compile(f"{_BETWEEN_NAMES.pattern}|,")


def _entry(row: tables.Row, layout: _Layout, between: re.Pattern[str], path: str | Path) -> Entry:
    number, cells = row
    identifier, name = _cell(cells, layout.id), _cell(cells, layout.name)
    if any(cells[len(layout.headings) :]):
        fault = "more cells than headings; put a cell with a comma in double quotes"
        raise UserError(fault, path, number)
    if not (identifier and name):
        missing = "a name" if identifier else "an id"
        raise UserError(f"{shorten(' | '.join(cells))} lacks {missing}; give it one", path, number)
    others = [each.strip() for n in layout.other_names for each in between.split(_cell(cells, n))]
    if any(len(each) > MAX_LISTED_NAME_CHARACTERS for each in (name, *others)):
        limit = f"{MAX_LISTED_NAME_CHARACTERS} characters"
        raise UserError(f"a name is over {limit}; put a ; between names", path, number)
    columns = {
        heading or f"column {n + 1}": _cell(cells, n)
        for n, heading in enumerate(layout.headings)
        if n not in (layout.id, layout.name, *layout.other_names)
    }
    return Entry(identifier, name, list(filter(None, others)), _cell(cells, layout.type), columns)


def _cell(cells: Sequence[str], column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""
