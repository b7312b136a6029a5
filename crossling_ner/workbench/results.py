"""A project's table of names, and the user's verdicts on it."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from crossling_ner.tagging.names import (
    Decision,
    Name,
    NameTable,
    Spelling,
    rejected_names,
    sought_names,
    write_names,
)
from crossling_ner.tagging.names.linking import Linker
from crossling_ner.tagging.names.linking.links import add_links
from crossling_ner.workbench.answers import last_answer
from crossling_ner.workbench.project import Conflict, Project
from crossling_ner.workbench.readings import share_of_documents_read
from crossling_ner.workbench.review import verdicts
from crossling_ner.workbench.review.collecting import Collector
from crossling_ner.workbench.review.judging import Judge, find_name
from crossling_ner.workbench.review.listing import (
    PAGE_OF_NAMES,
    Selection,
    as_row,
    how_much_is_checked,
    select,
)
from crossling_ner.workbench.review.missed import missed_spellings
from crossling_ner.workbench.review.name_view import NameViewer
from crossling_ner.workbench.review.received import received
from crossling_ner.workbench.review.registers import Registers
from crossling_ner.workbench.review.spreadsheets import (
    corrections_in,
    with_other_rows_kept,
    with_project_types,
)
from crossling_ner.workbench.review.verdicts import Step
from crossling_ner.workbench.rounds import latest_round
from crossling_ner.workbench.settings import read_settings

PAGE_OF_MENTIONS = 20

_IDS = "entity_ids"


class _Made(NamedTuple):
    table: NameTable
    linkers: list[Linker]
    viewer: NameViewer
    unfinished: str
    """Why the table is not whole, if it is not."""
    types: object
    sources: object


class Results:
    """
    Threads may share one. A verdict changes only its own rows, at once. Making the table anew takes
    longer, so only `refresh` does that, and verdicts go on meanwhile.
    """

    def __init__(self, project: Project) -> None:
        self.registers = Registers(project)
        self._project = project
        self._collector = Collector(project, self._wait_for_verdicts)
        self._turn = threading.Lock()  # at the table
        self._making = threading.Lock()
        self._made: _Made | None = None

    def refresh(self) -> None:
        """Take in new documents, answers and readings, and look for the names checked since."""
        with self._making:
            with self._project.transaction():
                decisions, types = verdicts.stored_decisions(self._project), self._types()
                sources, unfinished = self._sources(decisions), self._why_unfinished()
            if (held := self._made) and (held.types, held.sources) == (types, sources):
                return
            earlier = self._project.setting(_IDS) or []
            ids = {Spelling(name, kind): entity for name, kind, entity in earlier}
            table = NameTable(decisions=decisions, earlier_ids=ids, keep_texts=True)
            documents = self._collector.fill(table, decisions)
            unfinished = unfinished or self._why_unfinished()  # a file may have come meanwhile
            linkers = [Linker(table, register) for register in self.registers.all()]
            add_links(table, linkers, table.names())
            if table.ids() != ids and not unfinished:
                self._project.set_setting(_IDS, [[*key, e] for key, e in table.ids().items()])
            viewer = NameViewer(self._project, table, documents, linkers)
            made = _Made(table, linkers, viewer, unfinished, types, sources)
            with self._turn:
                self._change(made, self._as_stored)
                self._made = made

    def names(self, wanted: Selection, offset: int = 0) -> dict[str, Any]:
        """A page of the `wanted` rows, their `total`, and how the review stands."""
        with self._table() as made:
            found = select(made.table, wanted)
            page = list(map(as_row, found[offset : offset + PAGE_OF_NAMES]))
            return {"total": len(found), "names": page, **self._standing(made)}

    def name(self, entity: str) -> dict[str, Any]:
        with self._table() as made:
            return made.viewer.name(find_name(made.table, entity))

    def mentions(self, entity: str, offset: int = 0) -> dict[str, Any]:
        """A page of one name's mentions, in the documents' order, and their `total`."""
        with self._table() as made:
            name = find_name(made.table, entity)
            page = made.table.mentions(name, offset, offset + PAGE_OF_MENTIONS)
            return {"total": name.count, "mentions": list(map(made.viewer.mention, page))}

    def missed(self, query: str) -> list[dict[str, Any]]:
        """The spellings in the documents that hold `query`, and that no row has."""
        with self._table() as made:
            return missed_spellings(self._project, query, made.table.spelled)

    def judge(self, entity: str, said: Mapping[str, Any]) -> dict[str, Any]:
        """Store a verdict. The answer shows this row and the `next`, so no other need be asked."""
        with self._table() as made:
            name = find_name(made.table, entity)
            step = Step(0, str(said.get("verdict")), name.name, name.entity)
            changes = self._store(made, step, lambda: self._judge(made, said).judge(name))
            following = said.get("next")
            return changes | {
                "name": self._view(made, name.entity),
                "next": self._view(made, following) if isinstance(following, str) else None,
            }

    def add_name(self, said: Mapping[str, Any]) -> dict[str, Any]:
        """Add a name that the model missed, and find its mentions."""
        with self._table() as made:
            first, *_ = decisions = self._judge(made, said).add_name()
            self._store(made, Step(0, "add", first.name, first.entity), lambda: decisions)
        self.refresh()
        return self.name(first.entity)

    def take_table(
        self, name: str, content: bytes, encoding: str | None = None
    ) -> list[str] | None:
        """Take back a corrected table, and say what it did. None if the file is no such table."""
        project = self._project
        with received(name, content) as (path, warnings):
            held = verdicts.stored_decisions(project)
            links = [register.column for register in self.registers.all()]
            if (corrections := corrections_in(path, encoding, held, links)) is None:
                return None
        if not corrections:
            return [f"{name}: no row in it has been changed", *warnings]
        self.refresh()
        with self._table() as made, project.transaction():
            known = read_settings(project).types
            corrections = with_project_types(project, corrections)
            decisions = with_other_rows_kept(made.table, corrections)
            verdicts.store_verdict(project, Step(0, "spreadsheet", name, ""), decisions)
            self._made = None
        added = [each for each in read_settings(project).types if each not in known]
        rows = "1 row" if len(corrections) == 1 else f"{len(corrections):,} rows"
        notes = [f"{name}: took in {rows}. A row that was deleted from it decides nothing"]
        if added:
            notes.append(f"{name}: added to your types: {', '.join(added)}")
        return [*notes, *warnings]

    def undo(self, step_id: int) -> dict[str, Any]:
        """Take back the last step, if it is still the one that the page knows of."""
        with self._table() as made:
            step = verdicts.last_step(self._project)
            if step is None or step.id != step_id:
                raise Conflict("a verdict has been given or undone in another tab; look again")
            verdicts.remove_step(self._project, step)
            return self._change(made, self._as_stored) | {"name": self._view(made, step.entity)}

    def write(self, out: Path) -> bool:
        """As `crossling-ner names --out` does. Returns whether the table is whole."""
        self.refresh()
        with self._table() as made:
            write_names(made.table, out, unfinished=made.unfinished)
            return not made.unfinished

    @contextmanager
    def _table(self) -> Iterator[_Made]:
        """The table as it is, unless a type has changed under it."""
        while True:
            with self._turn:
                if self._made and self._made.types == self._types():
                    yield self._made
                    return
            self.refresh()

    def _wait_for_verdicts(self) -> None:
        """Beside a busy thread, each of a verdict's many small reads would wait for its turn."""
        with self._turn:
            pass

    def _judge(self, made: _Made, said: Mapping[str, Any]) -> Judge:
        return Judge(made.table, read_settings(self._project).types, made.linkers, said)

    def _store(
        self, made: _Made, step: Step, decide: Callable[[], list[Decision]]
    ) -> dict[str, Any]:
        try:
            return self._change(
                made, lambda _: verdicts.store_verdict(self._project, step, decide())
            )
        except Exception:
            self._change(made, self._as_stored)  # it must not show what is not on disk
            raise

    def _as_stored(self, table: NameTable) -> None:
        table.set_decisions(verdicts.stored_decisions(self._project))

    def _change(self, made: _Made, change: Callable[[NameTable], None]) -> dict[str, Any]:
        """Make a `change`, link the rows that it made, and say which have changed or gone."""
        table, before = made.table, made.table.names()
        change(table)
        changed, gone = _difference(table.names(), before), _difference(before, table.names())
        add_links(table, made.linkers, changed)
        remaining = {name.entity for name in changed}
        return {
            "changed": list(map(as_row, changed[:PAGE_OF_NAMES])),
            "gone": [name.entity for name in gone if name.entity not in remaining],
            **self._standing(made),
        }

    def _view(self, made: _Made, entity: str) -> dict[str, Any] | None:
        name = made.table.name(entity)
        return made.viewer.name(name) if name else None

    def _standing(self, made: _Made) -> dict[str, Any]:
        step = verdicts.last_step(self._project)
        return {"checked": how_much_is_checked(made.table), "last": step and step._asdict()}

    def _types(self) -> object:
        changes = self._project.rows("SELECT count(*), max(id) FROM type_changes")[0]
        return read_settings(self._project).types, tuple(changes)

    def _sources(self, decisions: list[Decision]) -> object:
        """All else that the table is made from."""
        project, latest = self._project, latest_round(self._project)
        return (
            last_answer(project),
            list(map(tuple, project.rows("SELECT id, name FROM files"))),
            tuple(project.rows("SELECT count(*), total(round) FROM readings")[0]),
            latest and latest.id,
            set(sought_names(decisions)),
            set(rejected_names(decisions)),
            self.registers.state(),
        )

    def _why_unfinished(self) -> str:
        latest = latest_round(self._project)
        share = share_of_documents_read(self._project, latest.id if latest else 0)
        if share == 1:
            return ""
        if latest is None:
            return "UNFINISHED: no model had read the documents. Mark more sentences first."
        return (
            f"UNFINISHED: the model had read only {int(100 * share)}% of the documents. "
            "Download this again when it has read them all."
        )


def _difference(names: list[Name], others: list[Name]) -> list[Name]:
    """A row that has not changed is still the same object."""
    kept = set(map(id, others))
    return [name for name in names if id(name) not in kept]
