"""The registers that a project's names are linked to."""

import json
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

from crossling_ner.tagging.names import Decision
from crossling_ner.tagging.names.linking import Entry, Register
from crossling_ner.tagging.names.linking.geonames import GEONAMES, geonames_register, has_geonames
from crossling_ner.tagging.names.linking.links import link_column
from crossling_ner.workbench.project import NotFound, Project
from crossling_ner.workbench.review.verdicts import stored_decisions

_MOST_FOUND = 9


class Registers:
    """Keeps each one open, since indexing its names takes a while."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._open: dict[int, tuple[str, Register]] = {}

    def state(self) -> object:
        """Equal for as long as the registers are."""
        return list(self._own()), self._uses_geonames()

    def all(self) -> list[Register]:
        own = [register for _, register in self._own().values()]
        return [*own, geonames_register()] if self._uses_geonames() else own

    def describe(self) -> dict[str, Any]:
        own = [
            {"id": key, "name": name, "column": register.column, "size": len(register.entries)}
            for key, (name, register) in self._own().items()
        ]
        return {"own": own, "geonames": self._uses_geonames()}

    def add(self, name: str, entries: Sequence[Entry]) -> None:
        """It takes the place of one with the same name."""
        project = self._project
        with project.transaction():
            columns = {own: register.column for own, register in self._own().values()}
            column = columns.get(name) or _free_column(
                columns.values(), entries, stored_decisions(project)
            )
            stored = json.dumps({"column": column, "entries": entries})
            project.write("REPLACE INTO registers (name, entries) VALUES (?, ?)", name, stored)

    def remove(self, key: int) -> None:
        if key not in self._own():
            raise NotFound("that register is not in the project; reload the page")
        self._project.write("DELETE FROM registers WHERE id = ?", key)

    def use_geonames(self, is_wanted: bool) -> None:
        if is_wanted:
            geonames_register()  # which says how to install it, if it is missing
        self._project.set_setting(GEONAMES, is_wanted)

    def _uses_geonames(self) -> bool:
        return bool(self._project.setting(GEONAMES)) and has_geonames()

    def _own(self) -> dict[int, tuple[str, Register]]:
        with self._project.transaction():
            self._open = {
                key: self._open.get(key) or (name, self._load(key))
                for key, name in self._project.rows("SELECT id, name FROM registers ORDER BY id")
            }
            return self._open

    def _load(self, key: int) -> Register:
        stored = json.loads(self._project.value("SELECT entries FROM registers WHERE id = ?", key))
        return Register(stored["column"], [Entry(*fields) for fields in stored["entries"]])


def search_register(register: Register, query: str) -> list[Entry]:
    """The first few entries with a name like `query`, or with that id."""
    found = [register.by_id[query.strip()]] if query.strip() in register.by_id else []
    positions = register.index.starting_with(query, _MOST_FOUND)
    return [*found, *(register.entries[position] for position in positions)][:_MOST_FOUND]


def _free_column(taken: Iterable[str], entries: Sequence[Entry], decisions: list[Decision]) -> str:
    """
    The links that the user settled for a register outlive it. A new version of that register gets
    them back, and no other may, since its ids mean something else.
    """
    names = {entry.id: entry.name for entry in entries}

    def fits(column: str) -> bool:
        links = [(d.columns.get(column), d.columns.get(f"{column}_name")) for d in decisions]
        agree = [names.get(key) == name for key, name in links if key and name]
        return 2 * sum(agree) >= len(agree)

    columns = (link_column(number) for number in count(1))
    return next(column for column in columns if column not in taken and fits(column))
