"""Which decision, if any, each part of a group falls under."""

from collections import ChainMap, Counter
from collections.abc import Iterable, Iterator, MutableMapping

from crossling_ner.tagging.names.decisions import REJECTED, Decision
from crossling_ner.tagging.names.grouping import Group, Part
from crossling_ner.tagging.names.mentions import Spelling
from crossling_ner.tagging.names.spelling import folded

_STEM = 3


class Claims:
    """The decisions in force, looked up by the spellings that they speak of."""

    def __init__(self) -> None:
        self._by_key: MutableMapping[str, list[Decision]] = {}

    def add(self, decision: Decision) -> None:
        for key in keys_of(decision):
            self._by_key.setdefault(key, []).append(decision)

    def remove(self, decision: Decision) -> None:
        for key in keys_of(decision):
            self._by_key[key].remove(decision)

    def changed(self, dropped: Iterable[Decision], added: Iterable[Decision]) -> "Claims":
        """The claims as a change would leave them, to look at. These stay as they are."""
        dropped, added, other = list(dropped), list(added), Claims()
        keys = {key for decision in (*dropped, *added) for key in keys_of(decision)}
        own = {key: list(self._by_key.get(key, ())) for key in keys}
        other._by_key = ChainMap(own, self._by_key)
        for decision in dropped:
            other.remove(decision)
        for decision in added:
            other.add(decision)
        return other

    def of_group(self, group: Group) -> Iterator[tuple[Part, Decision | None]]:
        """
        A spelling that no decision names, such as a new inflection, goes where the rest of its
        group does. It never follows a rejected one, since that would hide a name.
        """
        claimants = [self._claimants(part) for part in group.parts]
        weights: Counter[str] = Counter()
        decisions = {}
        for part, own in zip(group.parts, claimants, strict=True):
            if own and not part.is_short:
                best = _likeliest(own, part, group)
                decisions[best.entity] = best
                weights[best.entity] += len(part.mentions)
        owner = decisions[weights.most_common(1)[0][0]] if weights else None
        heir = owner if owner and owner.status != REJECTED else None
        for part, own in zip(group.parts, claimants, strict=True):
            if not own:
                yield part, heir
            elif part.is_short and owner in own:
                yield part, owner
            elif part.by_context and not any(_holds_fast(d, part.spelling.text) for d in own):
                yield part, heir  # one Mrembwa has been decided, but this document has another
            else:
                yield part, _likeliest(own, part, group)

    def _claimants(self, part: Part) -> list[Decision]:
        """
        A bare surname goes where such have gone before; of two people, to neither. Nor does it go
        to a row that was only kept as it was, since it may have a row of its own.
        """
        claimants = self._speaking_of(part.spelling)
        if part.by_context or (len(claimants) == 1 and _is_judged(claimants[0])):
            return claimants
        return [d for d in claimants if part.spelling.text not in d.by_context]

    def _speaking_of(self, spelling: Spelling) -> list[Decision]:
        """Those that have the very spelling; else one that differs in case; else that heading."""
        key = folded(spelling.text) if self._by_key else ""
        if not (near := self._by_key.get(key)):
            return []
        return (
            [d for d in near if spelling.text in d.spellings]
            or [d for d in near if key in map(folded, d.spellings)]
            or [d for d in near if d.type == spelling.type and not d.mentions]
        )


def keys_of(decision: Decision) -> set[str]:
    """The folded spellings whose mentions `decision` may claim."""
    return {folded(text) for text in (decision.name, *decision.spellings)}


def _likeliest(claimants: list[Decision], part: Part, group: Group) -> Decision:
    """Of entities that share a spelling, the one that was found just so; else the latest."""
    if len(claimants) == 1:
        return claimants[0]

    def fit(decision: Decision, found_as: Spelling) -> tuple[bool, ...]:
        return (
            decision.found_as is None and decision.name == part.spelling.text,  # added by hand
            not part.is_short and found_as.type == part.spelling.type,
            found_as == group.heading,
            not _is_short_in(found_as, part.spelling.text),
            found_as.type == group.heading.type,
            found_as.text == part.spelling.text,
        )

    return max(reversed(claimants), key=lambda d: max(fit(d, each) for each in d.found_headings))


def _is_judged(decision: Decision) -> bool:
    return bool(decision.status or decision.is_vouched_for or any(decision.columns.values()))


def _holds_fast(decision: Decision, text: str) -> bool:
    """Whether a person has judged `text` as a name in its own right."""
    is_short = any(_is_short_in(heading, text) for heading in decision.found_headings)
    return _is_judged(decision) and text not in decision.by_context and not is_short


def _is_short_in(name: Spelling, text: str) -> bool:
    """Whether `text` is some of the words of `name`, or their initials."""
    heading = folded(name.text).split()
    words = folded(text).replace(".", " ").split()
    has_initials = any(len(word) == 1 for word in words) and folded(text) != folded(name.text)
    if len(words) >= len(heading) and not has_initials:
        return False
    initials = iter(word[0] for word in heading)
    is_acronym = all(letter in initials for letter in "".join(words))
    return is_acronym or all(any(w[:_STEM] in each for each in heading) for w in words)
