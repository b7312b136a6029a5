"""Which entry of the user's own register a row is. A wrong link is worse than a doubtful one."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from crossling_ner.tagging.names.families import PERSON, family_of
from crossling_ner.tagging.names.linking.matching import Likeness
from crossling_ner.tagging.names.linking.register import Entry, Register
from crossling_ner.tagging.names.linking.word_forms import Inflections, words_of
from crossling_ner.tagging.names.rows import Name

MOST_CANDIDATES = 5
MOST_SPELLINGS = 30

_LEAST_LEAD = 3  # times as many mentions as the next entry has


class Candidates(NamedTuple):
    entries: list[Entry]
    """The likeliest first."""
    is_sure: bool
    """Whether the first can be taken without asking."""


class EntryChooser:
    """`names` are all the table's rows, which show who else a surname may stand for."""

    def __init__(self, register: Register, names: Sequence[Name], inflections: Inflections) -> None:
        self._register = register
        self._inflections = inflections
        self._people_with: dict[str, list[Name]] = defaultdict(list)
        for name in names:
            if family_of(name.type) == PERSON and len(words := words_of(name.name)) > 1:
                for word in words:
                    self._people_with[word].append(name)

    def candidates(self, name: Name) -> Candidates:
        entries, family = self._register.entries, family_of(name.type)
        is_person = family == PERSON
        has_full_name = is_person and len(words_of(name.name)) > 1
        best: dict[int, Likeness] = {}
        support: Counter[int] = Counter()
        for spelling, count in list(name.spellings.items())[:MOST_SPELLINGS]:
            # The `Mrembwa` in the row of one Mrembwa says nothing for another.
            is_short = has_full_name and len(words_of(spelling)) < 2
            matches = self._register.index.matches(spelling, self._inflections)
            for position, likeness in matches.items():
                if is_short and " " in entries[position].name:
                    likeness = Likeness.SIMILAR
                elif _differ(family, family_of(entries[position].type)):
                    likeness = min(likeness, Likeness.PART)
                best[position] = max(likeness, best.get(position, likeness))
                if likeness >= (Likeness.FULL_PART if is_person else Likeness.INFLECTED):
                    support[position] += max(1, count) * 4**likeness
        ranked = sorted(best, key=lambda position: (-support[position], -best[position], position))
        found = [entries[position] for position in ranked[:MOST_CANDIDATES]]
        if support:
            first, second, *_ = [*(support[position] for position in ranked[:2]), 0]
            return Candidates(found, first >= _LEAST_LEAD * second)
        if is_person and not has_full_name and found:
            parts = [position for position in ranked if best[position] >= Likeness.PART]
            return Candidates(found, len(parts) == 1 and self._stands_for(name, found[0]))
        return Candidates(found, False)

    def _stands_for(self, name: Name, entry: Entry) -> bool:
        """Whether all who have the one word `name` in their full names here are `entry`."""
        words = {word for spelling in name.spellings for word in words_of(spelling)}
        people = [person for word in words for person in self._people_with.get(word, ())]
        chosen = (self.candidates(person) for person in people)
        return bool(people) and all(c.is_sure and c.entries[0] is entry for c in chosen)


def _differ(family: str | None, other: str | None) -> bool:
    return bool(family and other and family != other)
