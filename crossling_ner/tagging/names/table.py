"""Every entity of a collection of documents, counted, with its mentions."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from crossling_ner.corpus.documents.details import NO_DETAILS, Column, Details
from crossling_ner.tagging.names.assembly import Assembly, Move
from crossling_ner.tagging.names.corrections import DecidedPlaces
from crossling_ner.tagging.names.decisions import REJECTED, Decision, in_force
from crossling_ner.tagging.names.ids import new_id
from crossling_ner.tagging.names.mentions import Mention, MentionStore, Spelling, Text
from crossling_ner.tagging.names.rows import Name, Suggestion
from crossling_ner.tagging.passages import TaggedText


class NameTable:
    """
    Groups mentions into entities, and applies a person's decisions to them. One thread at a time
    may use it.

    Args:
        tagged: Pairs of a file's name and a result. `add` takes more.
        decisions: The oldest first.
        earlier_ids: The `ids()` of an earlier table. Its entities keep them even if their headings
            have changed since.
        keep_texts: Keep all the text that is added, for `texts()`.
    """

    def __init__(
        self,
        tagged: Iterable[tuple[str, TaggedText]] = (),
        decisions: Iterable[Decision] = (),
        earlier_ids: Mapping[Spelling, str] | None = None,
        *,
        keep_texts: bool = False,
    ) -> None:
        self._keep_texts = keep_texts
        self._added_columns: dict[str, None] = {}
        self._store = MentionStore()
        self._decisions = in_force(decisions)
        self._decided_places: DecidedPlaces | None = None
        self._earlier_ids = earlier_ids or {}
        self._assembly: Assembly | None = None
        for file, result in tagged:
            self.add(file, result)

    def add(
        self,
        file: str,
        result: TaggedText,
        row: int | None = None,
        *,
        own_document: bool = False,
        details: Details = NO_DETAILS,
        regroup: bool = True,
    ) -> None:
        """
        Count the entities of `result`.

        Args:
            file: Where it is from.
            result: A document or a part of one.
            row: The line of `file` that it is from, if its offsets count within that.
            own_document: The row counts as a document apart from the rest of its file.
            details: What its mentions carry, such as a date, a page or a speaker.
            regroup: Without it the table is not grouped again, which is quick, and right for the
                mentions of a name that a decision has just added.
        """
        count = len(self._store)
        if regroup:
            self._decided_places = self._decided_places or DecidedPlaces(self._decisions.values())
            result = self._decided_places.added_to(result, file, row)
        if self._keep_texts:
            self._store.keep_text(file, result, row)
        self._store.add(file, result, row, own_document, details)
        if self._assembly and not regroup:
            self._assembly.add_ungrouped(range(count, len(self._store)))
        elif self._assembly and result.entities:
            self._earlier_ids, self._assembly = self.ids(), None

    def names(self) -> list[Name]:
        """The table's rows, the commonest first, and the rejected ones after all the others."""
        return self._assembled().rows

    def name(self, entity: str) -> Name | None:
        """The row with the id `entity`, or the one that it has been merged into."""
        return self._assembled().current(entity)

    def spelled(self, text: str) -> list[Name]:
        """The rows with mentions that were found as `text`, in any letter case."""
        return self._assembled().rows_spelled(text)

    def mentions(self, name: Name, start: int = 0, stop: int | None = None) -> Iterator[Mention]:
        """The mentions of a row in the order in which they were added, or a slice of them."""
        assembly = self._assembled()
        return map(assembly.mention, assembly.mention_numbers(name.entity)[start:stop])

    def all_mentions(self) -> Iterator[tuple[Name, Mention]]:
        """Each mention with its row, in the order of adding. Rejected rows are left out."""
        assembly = self._assembled()
        rows: list[Name | None] = [None] * len(self._store)
        for row in assembly.rows:
            for number in assembly.mention_numbers(row.entity) if row.status != REJECTED else ():
                rows[number] = row
        return ((name, assembly.mention(number)) for number, name in enumerate(rows) if name)

    def texts(self) -> Iterator[Text]:
        """All that was added, in order, if the table was made with `keep_texts`."""
        return self._store.texts()

    def add_columns(self, by_entity: Mapping[str, Mapping[str, str]]) -> None:
        """
        Show computed values, such as links, in the `columns` of the rows with these ids, over the
        user's own. They are no decision, and last until more mentions are grouped.
        """
        self._added_columns |= {key: None for columns in by_entity.values() for key in columns}
        self._assembled().add_columns(by_entity)

    def suggestions(self, name: Name | None = None) -> list[Suggestion]:
        """The doubtful mergers that nobody has settled, or those of one row; the largest first."""
        assembly = self._assembled()
        found: dict[frozenset[str], Suggestion] = {}
        doubts = assembly.doubts_near(name.entity) if name else assembly.doubts
        for group, other_group, reason in doubts:
            one, other = assembly.row_of_group(group), assembly.row_of_group(other_group)
            if name and other and other.entity == name.entity:
                one, other = other, one
            is_sought = one and (not name or one.entity == name.entity)
            if is_sought and one and other and not self._is_settled(one, other):
                pair = frozenset((one.entity, other.entity))
                found.setdefault(pair, Suggestion(one, other, reason))
        return sorted(found.values(), key=lambda s: -min(s.name.count, s.other.count))

    @property
    def own_columns(self) -> list[str]:
        """The headings of the user's own columns, and of those from `add_columns`."""
        own = {key: None for decision in self._decisions.values() for key in decision.columns}
        return list(own | self._added_columns)

    @property
    def document_columns(self) -> list[str]:
        """The headings of the columns that mentions carry."""
        return list(self._store.first_values)

    @property
    def first_document_values(self) -> Mapping[str, Column]:
        """The first value in each of the `document_columns`, which shows what kind it holds."""
        return self._store.first_values

    def ids(self) -> dict[Spelling, str]:
        """Each row's id by its heading, for the `earlier_ids` of a later table."""
        return {Spelling(row.name, row.type): row.entity for row in self.names()}

    def unused_id(self, name: str, entity_type: str) -> str:
        return new_id(name, entity_type, self._assembled().is_taken)

    @property
    def decisions(self) -> Mapping[str, Decision]:
        """Those in force, by id."""
        return self._decisions

    def decide(self, decisions: Iterable[Decision]) -> None:
        """Apply more decisions. Only the rows that they concern are made again."""
        added = in_force(decisions)
        self._change([entity for d in added.values() for entity in d.absorbs], added)

    def moves_under(self, decisions: Mapping[str, Decision]) -> Iterator[Move]:
        """The mentions that would change rows by their spelling under `decisions`, given by id."""
        return self._assembled().moves_under(decisions)

    def set_decisions(self, decisions: Iterable[Decision]) -> None:
        """Apply these in place of all the earlier ones, as after undoing one."""
        wanted = in_force(decisions)
        added = {
            e: decision for e, decision in wanted.items() if self._decisions.get(e) != decision
        }
        self._change(self._decisions.keys() - wanted.keys(), added)

    def as_decision(self, name: Name) -> Decision:
        """The decision that keeps a row as it now is. Every verdict is a change to this."""
        heading = Spelling(name.name, name.type)
        held = self._decisions.get(name.entity) or Decision(name.entity, *heading, found_as=heading)
        assembly = self._assembled()
        spellings = dict.fromkeys([*held.spellings, *assembly.spellings_found(name.entity)])
        new = [t for t in assembly.spellings_by_context(name.entity) if t not in held.spellings]
        return replace(held, spellings=tuple(spellings), by_context=(*held.by_context, *new))

    def _change(self, dropped: Iterable[str], added: Mapping[str, Decision]) -> None:
        for entity in [*dropped, *added]:
            self._decisions.pop(entity, None)
        self._decisions.update(added)
        self._decided_places = None
        if self._assembly:
            self._assembly.change(dropped, added)

    def _is_settled(self, one: Name, other: Name) -> bool:
        def is_apart(row: Name, from_row: Name) -> bool:
            known = self._decisions[row.entity].apart_from if row.entity in self._decisions else ()
            return any(self.name(entity) is from_row for entity in known)

        is_moot = one is other or REJECTED in (one.status, other.status)
        return is_moot or is_apart(one, other) or is_apart(other, one)

    def _assembled(self) -> Assembly:
        if self._assembly is None:
            self._assembly = Assembly(self._store, self._decisions, self._earlier_ids)
        return self._assembly
