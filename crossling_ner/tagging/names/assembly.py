"""
Rows from groups and decisions. Grouping is done once; a change of decisions makes again only the
rows that it touches, so it takes no longer in a large collection than in a small one.
"""

from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crossling_ner.tagging.names.claims import Claims, keys_of
from crossling_ner.tagging.names.corrections import Correction, corrections_of
from crossling_ner.tagging.names.decisions import REJECTED, Decision
from crossling_ner.tagging.names.grouping import Doubt, Group, Part, group_mentions
from crossling_ner.tagging.names.ids import new_id
from crossling_ner.tagging.names.mentions import Mention, MentionStore, Place, Spelling
from crossling_ner.tagging.names.rows import Name
from crossling_ner.tagging.names.spelling import folded

_MOST_ROWS_PLACED_SINGLY = 200

Owner = str | Group
"""What makes a row: the id of a decided entity, or a group, for what no decision claims of it."""


class Move(NamedTuple):
    """Mentions of one spelling that go from one row to another, by the rows' ids."""

    source: str
    target: str | None
    """`None` for a row that no decision makes."""
    spelling: str
    places: Iterator[Place]


class Assembly:
    """
    Args:
        store: The mentions.
        decisions: Those in force, by id.
        earlier_ids: The ids that headings had in an earlier table, which their rows keep.
    """

    def __init__(
        self,
        store: MentionStore,
        decisions: Mapping[str, Decision],
        earlier_ids: Mapping[Spelling, str],
    ) -> None:
        self.rows: list[Name] = []
        self.by_id: dict[str, Name] = {}
        self._store = store
        self._decisions: dict[str, Decision] = {}
        self._merged_into: dict[str, str] = {}
        self._claims = Claims()
        self._groups_by_key: dict[str, list[Group]] = defaultdict(list)
        self._ids: dict[Group, str] = {}
        self._owners: dict[Group, list[Owner]] = {}  # of each of its parts
        self._groups_of: dict[str, dict[Group, None]] = defaultdict(dict)
        self._row_of: dict[Owner, Name] = {}
        self._owner_of: dict[str, Owner] = {}
        self._corrections_by: dict[str, dict[int, Correction]] = {}
        self._corrections: dict[int, Correction] = {}
        self._added_columns: dict[str, Mapping[str, str]] = {}
        self._is_corrected = np.zeros(len(store), bool)
        groups, self.doubts = group_mentions(store)
        self._doubts_of: dict[Group, list[Doubt]] = defaultdict(list)
        for doubt in self.doubts:
            for group in doubt[:2]:
                self._doubts_of[group].append(doubt)
        self._take_in(groups, earlier_ids)
        self.change({}, decisions, groups)

    def add_ungrouped(self, numbers: range) -> None:
        """Take in the store's newest mentions, each spelling as a group of its own."""
        by_spelling = defaultdict(list)
        for number in numbers:
            by_spelling[self._store.spellings[self._store.spelling[number]]].append(number)
        groups = [Group(s, [Part(s, np.array(own))]) for s, own in by_spelling.items()]
        self._is_corrected = np.append(self._is_corrected, np.zeros(len(numbers), bool))
        self._take_in(groups, {})
        self.change((), {}, groups)

    def change(
        self, dropped: Iterable[str], added: Mapping[str, Decision], groups: Iterable[Group] = ()
    ) -> None:
        """Drop the decisions with some ids, put others in force, and look at `groups` anew."""
        old = [self._decisions.pop(e) for e in {*dropped, *added} if e in self._decisions]
        for decision in old:
            self._claims.remove(decision)
            for entity in decision.absorbs:
                self._merged_into.pop(entity, None)
        for decision in added.values():
            self._decisions[decision.entity] = decision
            self._claims.add(decision)
            self._merged_into |= dict.fromkeys(decision.absorbs, decision.entity)
        changed = [*old, *added.values()]
        touched = dict.fromkeys([*groups, *self._groups_near(changed)])
        stale: dict[Owner, None] = dict.fromkeys(decision.entity for decision in changed)
        for group in touched:
            stale |= dict.fromkeys(self._assign(group))
        stale |= dict.fromkeys(self._correct(old, added.values()))
        stale |= dict.fromkeys(self._owner_of[e] for e in added if e in self._owner_of)
        self._make_rows(stale)

    def moves_under(self, added: Mapping[str, Decision]) -> Iterator[Move]:
        """What the spellings of `added` would move if they were in force. Nothing is changed."""
        replaced = {e for decision in added.values() for e in (decision.entity, *decision.absorbs)}
        old = [self._decisions[entity] for entity in replaced if entity in self._decisions]
        claims = self._claims.changed(old, added.values())
        for group in self._groups_near([*old, *added.values()]):
            for (part, new), owner in zip(claims.of_group(group), self._owners[group], strict=True):
                row = self._row_of.get(owner)
                if row and not (new.entity == row.entity if new else owner is group):
                    places = (self.mention(n).place for n in self._uncorrected(part).tolist())
                    yield Move(row.entity, new.entity if new else None, part.spelling.text, places)

    def add_columns(self, by_entity: Mapping[str, Mapping[str, str]]) -> None:
        self._added_columns.update(by_entity)
        self._make_rows([self._owner_of[e] for e in by_entity if e in self._owner_of])

    def current(self, entity: str) -> Name | None:
        """The row with that id, or the one that it was merged into."""
        return self.by_id.get(entity) or self.by_id.get(self._merged_into.get(entity, ""))

    def is_taken(self, entity: str) -> bool:
        return entity in self.by_id or entity in self._decisions or entity in self._merged_into

    def doubts_near(self, entity: str) -> list[Doubt]:
        """Those of the groups that a row takes its mentions from."""
        owner = self._owner_of[entity]
        groups = self._groups_of.get(owner, ()) if isinstance(owner, str) else [owner]
        return [doubt for group in groups for doubt in self._doubts_of.get(group, ())]

    def row_of_group(self, group: Group) -> Name | None:
        """Where the group's heading is now."""
        owners = zip(group.parts, self._owners[group], strict=True)
        heading = (owner for part, owner in owners if part.spelling.text == group.heading.text)
        return self._row_of.get(next(heading))

    def rows_spelled(self, text: str) -> list[Name]:
        """Those with mentions that were found as `text`, in any letter case."""
        key = folded(text)
        owners = dict.fromkeys(
            owner
            for group in self._groups_by_key.get(key, ())
            for part, owner in zip(group.parts, self._owners[group], strict=True)
            if folded(part.spelling.text) == key
        )
        return [self._row_of[owner] for owner in owners if owner in self._row_of]

    def spellings_found(self, entity: str) -> list[str]:
        """Those of a row's spellings that are not there by an exception only."""
        return [part.spelling.text for part in self._parts(self._owner_of[entity])]

    def spellings_by_context(self, entity: str) -> tuple[str, ...]:
        """Those that the row has only in documents that name it in full."""
        parts = self._parts(self._owner_of[entity])
        outright = {part.spelling.text for part in parts if not part.by_context}
        return tuple(sorted({part.spelling.text for part in parts} - outright))

    def mention_numbers(self, entity: str) -> list[int]:
        owner = self._owner_of[entity]
        own = [self._uncorrected(part).tolist() for part in self._parts(owner)]
        return sorted(number for numbers in [*own, self._moved_to(owner)] for number in numbers)

    def mention(self, number: int) -> Mention:
        correction = self._corrections.get(number)
        return self._store.mention(number, correction.edges if correction else None)

    def _take_in(self, groups: list[Group], earlier_ids: Mapping[Spelling, str]) -> None:
        for group in groups:
            for key in {folded(part.spelling.text) for part in group.parts}:
                self._groups_by_key[key].append(group)
        taken: set[str] = set()
        for heading, entity in earlier_ids.items():
            heirs = [
                (part.spelling == heading, not part.is_short, len(part.mentions), -n, group)
                for n, group in enumerate(self._groups_by_key.get(folded(heading.text), ()))
                for part in group.parts
                if part.spelling.text == heading.text and group not in self._ids
            ]
            if heirs and entity not in taken:
                self._ids[max(heirs, key=lambda heir: heir[:4])[-1]] = entity
                taken.add(entity)
        taken.update(earlier_ids.values())  # an id never passes to another entity
        for group in groups:
            if group not in self._ids:
                self._ids[group] = new_id(*group.heading, taken.__contains__)
                taken.add(self._ids[group])

    def _groups_near(self, decisions: Iterable[Decision]) -> list[Group]:
        """Those with a spelling that one of `decisions` speaks of."""
        keys = sorted({key for decision in decisions for key in keys_of(decision)})
        return list(dict.fromkeys(g for key in keys for g in self._groups_by_key.get(key, ())))

    def _assign(self, group: Group) -> list[Owner]:
        """Give each part of `group` its owner, and return the owners before and after."""
        before = self._owners.get(group, [])
        after: list[Owner] = [d.entity if d else group for _, d in self._claims.of_group(group)]
        for owner in before:
            if isinstance(owner, str):
                self._groups_of[owner].pop(group, None)
        for owner in after:
            if isinstance(owner, str):
                self._groups_of[owner][group] = None
        self._owners[group] = after
        return [] if before == after else [*before, *after]

    def _correct(self, old: Iterable[Decision], new: Iterable[Decision]) -> Iterator[Owner]:
        """Bring the corrections of single mentions up to date, and yield whom that concerns."""
        numbers = {n for decision in old for n in self._corrections_by.pop(decision.entity, ())}
        for decision in new:
            if corrections := corrections_of(decision, self._store, self._mentions_spelled):
                self._corrections_by[decision.entity] = corrections
                numbers.update(corrections)
        before = {n: self._corrections.pop(n) for n in numbers if n in self._corrections}
        for corrections in self._corrections_by.values() if numbers else ():
            for number in numbers.intersection(corrections):
                held = self._corrections.get(number)
                if not held or corrections[number].is_exception >= held.is_exception:
                    self._corrections[number] = corrections[number]
        for number in numbers:
            self._is_corrected[number] = number in self._corrections
            both = before.get(number), self._corrections.get(number)
            yield from (each.entity for each in both if each and each.entity)
        for spelling in {self._store.spelling[number] for number in numbers}:
            for group in self._groups_by_key[folded(self._store.spellings[spelling].text)]:
                yield from self._owners[group]

    def _mentions_spelled(self, text: str) -> list[int]:
        key = folded(text)
        parts = (part for group in self._groups_by_key.get(key, ()) for part in group.parts)
        return [n for p in parts if folded(p.spelling.text) == key for n in p.mentions.tolist()]

    def _parts(self, owner: Owner) -> list[Part]:
        groups = self._groups_of.get(owner, ()) if isinstance(owner, str) else [owner]
        return [
            part
            for group in groups
            for part, its_owner in zip(group.parts, self._owners[group], strict=True)
            if its_owner == owner
        ]

    def _uncorrected(self, part: Part) -> NDArray[np.intp]:
        if not self._corrections:
            return part.mentions
        return part.mentions[~self._is_corrected[part.mentions]]

    def _moved_to(self, owner: Owner) -> list[int]:
        own = self._corrections_by.get(owner, ()) if isinstance(owner, str) else ()
        return [number for number in own if self._corrections[number].entity == owner]

    def _make_rows(self, owners: Iterable[Owner]) -> None:
        old = [self._row_of.pop(owner) for owner in owners if owner in self._row_of]
        for row in old:
            del self.by_id[row.entity], self._owner_of[row.entity]
        new = []
        for owner in owners:
            if made := self._row(owner):
                self._row_of[owner] = self.by_id[made.entity] = made
                self._owner_of[made.entity] = owner
                new.append(made)
        if len(old) + len(new) > _MOST_ROWS_PLACED_SINGLY:
            self.rows = sorted(self.by_id.values(), key=_order)
            return
        self.rows = self.rows.copy()  # a caller may be going through the old list
        for row in old:
            del self.rows[bisect_left(self.rows, _order(row), key=_order)]
        for row in new:
            insort(self.rows, row, key=_order)

    def _row(self, owner: Owner) -> Name | None:
        counts: Counter[str] = Counter()
        numbers = self._moved_to(owner)
        counts.update(self.mention(number).text for number in numbers)
        for part in self._parts(owner):
            if own := self._uncorrected(part).tolist():
                counts[part.spelling.text] += len(own)
                numbers += own
        if isinstance(owner, Group):
            if not numbers:
                return None
            name, entity_type = owner.heading
            name = name if name in counts else counts.most_common(1)[0][0]
            entity = self._ids[owner]
            if self.is_taken(entity):
                entity = new_id(name, entity_type, self.is_taken)
            decision = Decision(entity, name, entity_type)
        elif owner in self._decisions and (numbers or _is_kept(self._decisions[owner])):
            decision = self._decisions[owner]
            counts.update(dict.fromkeys(decision.spellings, 0))
        else:
            return None
        numbers.sort()
        confidences = list(map(self._store.confidence.__getitem__, numbers))
        commonest_first = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
        return Name(
            decision.name,
            decision.type,
            len(numbers),
            {decision.name: 0} | dict(commonest_first),
            len(set(map(self._store.document.__getitem__, numbers))),
            round(sum(confidences) / max(1, len(numbers)), 4),
            self.mention(numbers[confidences.index(max(confidences))]) if numbers else None,
            decision.entity,
            decision.status,
            {**decision.columns, **self._added_columns.get(decision.entity, {})},
        )


def _is_kept(decision: Decision) -> bool:
    """Whether its row holds a person's work, and so stays though it has no mentions."""
    has_work = decision.status or decision.not_names or decision.judged_mentions or decision.edges
    return bool(has_work or decision.is_vouched_for or any(decision.columns.values()))


def _order(row: Name) -> tuple[bool, int, str, str, str]:
    return row.status == REJECTED, -row.count, row.name.casefold(), row.type, row.entity
