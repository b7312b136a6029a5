"""
A row's link to a register, and the columns that show it. A person settles a link in those same
columns, in the page or in a spreadsheet, so it is kept like any column of their own.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from crossling_ner.tagging.names.decisions import CHECKED, REJECTED
from crossling_ner.tagging.names.linking.choosing import Candidates, EntryChooser
from crossling_ner.tagging.names.linking.geonames import GEONAMES, geonames_register
from crossling_ner.tagging.names.linking.places import PlaceChooser
from crossling_ner.tagging.names.linking.register import Entry, Register, read_register
from crossling_ner.tagging.names.linking.word_forms import Inflections
from crossling_ner.tagging.names.rows import Name
from crossling_ner.tagging.names.table import NameTable

DOUBTFUL = "doubtful"
NONE = "none"
"""A person has said that the register does not have it."""
UNKNOWN = "unknown id"
"""A person has given an id that the register does not have."""

_GEONAMES_COLUMNS = ("latitude", "longitude", "country")


class Link(NamedTuple):
    id: str
    """Empty while there is none."""
    entry: Entry | None
    status: str
    """`CHECKED`, `DOUBTFUL`, `NONE`, `UNKNOWN` or empty."""
    candidates: list[Entry]


def open_registers(sources: Iterable[str | Path], encoding: str | None = None) -> list[Register]:
    """
    Args:
        sources: Each is a table for `read_register`, or the word `geonames`.
        encoding: Of CSV and TSV; UTF-8 by default.
    """
    sources = list(dict.fromkeys(sources))
    files = [source for source in sources if str(source).lower() != GEONAMES]
    own = [
        Register(link_column(n), read_register(file, encoding)) for n, file in enumerate(files, 1)
    ]
    return [*own, geonames_register()] if len(files) < len(sources) else own


def link_column(number: int) -> str:
    """The column for the ids of the user's first register, their second, and so on."""
    return "link" if number == 1 else f"link{number}"


def is_link_column(heading: str, columns: Sequence[str]) -> bool:
    """Whether linking fills the column `heading`, for registers whose ids are in `columns`."""
    is_coordinate = GEONAMES in columns and heading in _GEONAMES_COLUMNS
    return is_coordinate or heading.partition("_")[0] in columns


def link_names(table: NameTable, registers: Sequence[Register]) -> None:
    """Add the columns of the links to each of `registers` to the rows of `table`."""
    add_links(table, [Linker(table, register) for register in registers], table.names())


def add_links(table: NameTable, linkers: Sequence["Linker"], names: Iterable[Name]) -> None:
    """`link_names`, for some of the rows."""
    if linkers:
        table.add_columns(
            {
                name.entity: {k: v for linker in linkers for k, v in linker.columns(name).items()}
                for name in names
            }
        )


class Linker:
    """Links the rows of `table`, also those that later decisions make, to `register`."""

    def __init__(self, table: NameTable, register: Register) -> None:
        self.register = register
        self._table = table
        names = [name for name in table.names() if name.status != REJECTED]
        inflections = Inflections(names)
        self._chooser: EntryChooser | PlaceChooser
        if register.column == GEONAMES:
            self._chooser = PlaceChooser(register, table, inflections)
            self._headings = {heading: heading for heading in _GEONAMES_COLUMNS}
        else:
            self._chooser = EntryChooser(register, names, inflections)
            self._headings = {
                heading: f"{register.column}_{heading}"
                + ("_2" if heading in ("name", "status", "candidates") else "")
                for heading in register.entries[0].columns
            }

    def link(self, name: Name) -> Link:
        is_sought = name.status != REJECTED
        found = self._chooser.candidates(name) if is_sought else Candidates([], False)
        likeliest = found.entries[0] if found.is_sure else None
        identifier, label, status, _ = (self._given(name).get(key, "") for key in self._own())
        # A cell that is empty beside the entry's name has been emptied.
        if identifier.lower() == NONE or (not identifier and (label or status == NONE)):
            return Link("", None, NONE, found.entries)
        if not identifier:
            status = DOUBTFUL if found.entries and not likeliest else ""
            return Link(likeliest.id if likeliest else "", likeliest, status, found.entries)
        if (entry := self.register.by_id.get(identifier)) is None:
            return Link(identifier, None, UNKNOWN, found.entries)
        is_as_written = label == entry.name and status != CHECKED
        return Link(identifier, entry, "" if is_as_written else CHECKED, found.entries)

    def columns(self, name: Name, link: Link | None = None) -> dict[str, str]:
        """The row's cells for its `link`, which is found if it is not given."""
        identifier, entry, status, candidates = link or self.link(name)
        offered = "; ".join(f"{each.id}: {each.name}" for each in candidates)
        own = [
            identifier,
            entry.name if entry else "",
            status,
            offered if status == DOUBTFUL else "",
        ]
        cells = dict(zip(self._own(), own, strict=True))
        given, label = self._given(name), self._own()[1]
        is_outdated = given.get(label, "") not in ("", cells[label])
        for heading, column in self._headings.items():
            typed = "" if is_outdated else given.get(column, "")
            listed = entry.columns.get(heading, "") if entry else ""
            # The user can correct their own register, but GeoNames only here.
            cells[column] = typed or listed if self.register.column == GEONAMES else listed or typed
        return cells

    def settled(self, name: Name, entry: Entry | None) -> dict[str, str]:
        """The own columns by which a person says that the row is `entry`, or is none."""
        return self.columns(
            name, Link(entry.id, entry, CHECKED, []) if entry else Link("", None, NONE, [])
        )

    def _own(self) -> list[str]:
        return [self.register.column + end for end in ("", "_name", "_status", "_candidates")]

    def _given(self, name: Name) -> Mapping[str, str]:
        decision = self._table.decisions.get(name.entity)
        return decision.columns if decision else {}
