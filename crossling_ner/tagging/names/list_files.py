"""Files of known names, as people keep them, and tables of names that they have corrected."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from crossling_ner.corpus.tables import Row
from crossling_ner.errors import UserError, shorten
from crossling_ner.files import content_suffix
from crossling_ner.limits import MAX_LISTED_NAME_CHARACTERS, MAX_LISTED_NAMES
from crossling_ner.tagging.names import as_written
from crossling_ner.tagging.names.decisions import (
    REJECTED,
    Decision,
    rejected_names,
    sought_names,
)
from crossling_ner.tagging.names.given_back import decisions_in, is_written_table, variants_in
from crossling_ner.tagging.names.list_json import JSON_SUFFIXES, Listed, json_names
from crossling_ner.tagging.names.list_rows import cell, layout_of, list_rows
from crossling_ner.tagging.names.name_list import NameList

_SAMPLE_ROWS = 200


class KnownNames(NamedTuple):
    """All that the files of `--names` say."""

    listed: list[tuple[str, str | None]]
    decisions: list[Decision]

    def for_tagging(self, known_types: Iterable[str] = ()) -> NameList:
        """Every row of a table that is not rejected is found, and no rejected one."""
        pairs = [*_pairs(self.decisions), *self.listed]
        return NameList(pairs, rejected_names(self.decisions), known_types=known_types)

    def for_a_table(self, known_types: Iterable[str] = ()) -> NameList:
        """Rows that nobody has looked at are left to the model, and rejected ones are counted."""
        known_types, rejected = list(known_types), rejected_names(self.decisions)
        # The row's type is decided anyway. A mention keeps the model's, to be grouped as before.
        pairs = [
            (text, entity_type)
            for text, decided in sought_names(self.decisions)
            for entity_type in (decided, *known_types)
        ]
        return NameList(
            [*pairs, *self.listed], rejected, keep_not_names=True, known_types=known_types
        )


def read_known_names(
    files: Iterable[tuple[str | Path, str | None]], encoding: str | None = None
) -> KnownNames:
    """`files` are pairs of a path and the type of the names in it that have none."""
    known = KnownNames([], [])
    for path, default_type in files:
        listed, decisions = _read(path, default_type, encoding)
        known.listed.extend(listed)
        known.decisions.extend(decisions)
    return known


def read_decisions(path: str | Path, encoding: str | None = None) -> list[Decision] | None:
    """What a table that `write_names` wrote now says, or `None` if the file is any other list."""
    return _read(path, None, encoding).decisions or None


def read_name_list(
    path: str | Path, default_type: str | None = None, encoding: str | None = None
) -> list[tuple[str, str | None]]:
    """
    The pairs of name and type in a file, for `NameList`.

    Args:
        path: A name a line, JSON, or a table (CSV, TSV, xlsx) of names and types, with a header
            or without. The table that `names` writes is one: its variants are read too, and its
            rejected rows are not.
        default_type: For names that the file gives no type.
        encoding: UTF-8 by default.
    """
    listed, decisions = _read(path, default_type, encoding)
    return [*listed, *_pairs(decisions)]


def _read(path: str | Path, default_type: str | None, encoding: str | None) -> KnownNames:
    found: Iterable[Listed]
    if content_suffix(path) in JSON_SUFFIXES:
        found = json_names(path, encoding)
    else:
        rows = list_rows(path, encoding)
        sample = list(islice(rows, _SAMPLE_ROWS))
        if is_written_table(sample):
            return KnownNames([], decisions_in(chain(sample, rows), path))
        if any(as_written.HEADING in cells for _, cells in sample):
            raise UserError(
                "this table has lost its headings name and type; put them back, and if its letters "
                "are garbled, open the CSV file again as Unicode (UTF-8)",
                path,
            )
        found = _listed_in(sample, rows, path)
    names: list[tuple[str, str | None]] = []
    for line, name, entity_type in found:
        if len(name) > MAX_LISTED_NAME_CHARACTERS:
            limit = f"{MAX_LISTED_NAME_CHARACTERS} characters"
            raise UserError(f"over the limit of {limit}; put one name on each line", path, line)
        if name.strip():
            names.append((name.strip(), entity_type or default_type))
        if len(names) > MAX_LISTED_NAMES:
            raise UserError(f"over the limit of {MAX_LISTED_NAMES:,} names; shorten it", path)
    if not names:
        raise UserError("no names in the file; check that it is the right one", path)
    return KnownNames(names, [])


def _listed_in(sample: list[Row], rest: Iterable[Row], path: str | Path) -> Iterator[Listed]:
    layout = layout_of(sample, path)
    for number, cells in chain(sample[layout.header_rows :], rest):
        name = f"{cell(cells, layout.given)} {cell(cells, layout.name)}".strip()
        if not name or any(cells[layout.width :]):
            fault = f"expected a name and perhaps a type, got {shorten(' | '.join(cells))}"
            raise UserError(f"{fault}; put a name with a comma in double quotes", path, number)
        for spelling in (name, *variants_in(cell(cells, layout.variants))):
            yield number, spelling, cell(cells, layout.type)


def _pairs(decisions: Iterable[Decision]) -> Iterator[tuple[str, str | None]]:
    for decision in decisions:
        if decision.status != REJECTED:
            yield from ((text, decision.type) for text in decision.sought_spellings)
