"""Surnames, initials and acronyms. What a document calls in full decides what they stand for."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from crossling_ner.tagging.names.grouping.affixes import SHORTEST_STEM, is_number
from crossling_ner.tagging.names.grouping.clusters import Clusters
from crossling_ner.tagging.names.grouping.forms import (
    Found,
    is_organisation,
    is_person,
    without_accents,
)
from crossling_ner.tagging.names.grouping.inflection import Inflection
from crossling_ner.tagging.names.grouping.kinds import Named

SHORT_FORM, ACRONYM = "a short form", "an acronym"

_MOST_WORDS = 8
_DOMINANT_SHARE = 0.8
_ENOUGH_CONTEXTS = 3
_ENOUGH_SHARE = 0.1
_TIMES_RARER = 3
_DOUBTFUL = 0.6  # a confidence
_MOST_SUGGESTED = 3
_MOST_COMPARED = 30

Choices = dict[Found, dict[int, list[Named]]]
"""For each spelling, by context, the fuller names there that it may stand for."""


class ShortForms:
    """
    Attributes:
        clusters: Joins each short form that stands for one name throughout to that name.
        in_context: What a spelling stands for in the contexts that name it in full.
        overlong: Names that were joined to a commoner one inside them, as with a title too many.
        doubts: A name, a fuller one that it may stand for, and why.
    """

    def __init__(self, names: Sequence[Named], inflection: Inflection) -> None:
        self.clusters: Clusters[Named] = Clusters()
        self.in_context: dict[Found, dict[int, Named]] = {}
        self.overlong: set[Named] = set()
        self.doubts: list[tuple[Named, Named, str]] = []
        self._same_word = lru_cache(1 << 16)(inflection.same_word)
        self._named = {found: name for name in names for found in name.found}
        self._longer: dict[str, list[Found]] = defaultdict(list)  # by each word and acronym
        self._longer_in: dict[int, list[Found]] = defaultdict(list)  # by context
        self._not_people = {
            found.words for name in names if not is_person(name.type) for found in name.found
        }
        self._keys: dict[Found, set[str]] = {}
        for found in sorted(self._named, key=lambda found: -found.count):
            if 1 < len(found.words) <= _MOST_WORDS:
                acronyms = _acronyms(found)
                self._keys[found] = {*map(_start, found.words), *acronyms}
                for key in {*found.words, *acronyms}:
                    self._longer[key].append(found)
                for context in found.first_in:
                    self._longer_in[context].append(found)
        # The longest first, so that `Samia` finds `Samia Suluhu` and `Samia Suluhu Hassan` joined.
        for name in sorted(names, key=lambda name: -name.commonest.fullness):
            if name not in self.overlong and _may_be_short(name):
                self._resolve(name)

    def _resolve(self, name: Named) -> None:
        anywhere, choices = self._candidates(name)
        if not anywhere:
            return
        votes: dict[Named, set[int]] = defaultdict(set)
        for by_context in choices.values():
            for context, fuller_names in by_context.items():
                for fuller in fuller_names:
                    votes[fuller].add(context)
        for fuller in [each for each in votes if self._is_overlong(each, name, len(votes))]:
            self.overlong.add(fuller)
            self._join(fuller, name)
            del votes[fuller], anywhere[fuller]
        contexts = len({context for found in name.found for context in found.first_in})
        usual = _usual_meaning(name, anywhere, votes, contexts)
        # Ryanair is no short form of Ryanair Sun: most documents have it alone.
        is_short = 2 * len(set().union(*votes.values())) >= contexts
        if usual or is_short or is_person(name.type):
            for found, by_context in choices.items():
                self.in_context[found] = {
                    context: fuller[0]
                    for context, fuller in by_context.items()
                    if len(fuller) == 1 and fuller[0] in votes
                }
        if usual:
            self._join(name, usual)
        else:
            likeliest = sorted(anywhere, key=lambda each: (-len(votes.get(each, ())), -each.count))
            reason = ACRONYM if name.commonest.is_acronym else SHORT_FORM
            self.doubts += [(name, fuller, reason) for fuller in likeliest[:_MOST_SUGGESTED]]

    def _candidates(self, name: Named) -> tuple[dict[Named, None], Choices]:
        """The fuller names in the whole collection, and those beside each mention."""
        anywhere: dict[Found, None] = {}
        beside: dict[Found, dict[int, list[Found]]] = {}
        for found in name.found:
            key = _letters(found) if found.is_acronym else max(found.words, key=len)
            elsewhere = self._longer.get(key, [])[:_MOST_COMPARED]
            anywhere |= dict.fromkeys(each for each in elsewhere if self._fits(found, each))
            beside[found] = dict(self._beside(found, key if found.is_acronym else _start(key)))
            anywhere |= {each: None for longer in beside[found].values() for each in longer}
        # A model's slip, or a mere title, is a last resort.
        kept = {each: None for each in anywhere if not self._is_weak(each)} or anywhere
        choices: Choices = {found: {} for found in beside}
        meanings = {self.clusters.root(self._named[each]): None for each in kept}
        for found, by_context in beside.items():
            for context, longer in by_context.items():
                if here := {self._meaning(each, context): None for each in longer if each in kept}:
                    choices[found][context] = list(here)
                    meanings |= here
        return meanings, choices

    def _beside(self, found: Found, key: str) -> Iterator[tuple[int, list[Found]]]:
        """An organisation is named in full first; a person's surname may be in the headline."""
        in_any_order = is_person(self._named[found].type) or found.is_acronym
        fits: dict[Found, bool] = {}
        for context, first in found.first_in.items():
            longer = [each for each in self._longer_in.get(context, ()) if key in self._keys[each]]
            for each in longer:
                if each not in fits:
                    fits[each] = self._fits(found, each)
            if longer := [
                each
                for each in longer
                if fits[each] and (in_any_order or each.first_in[context] < first)
            ]:
                yield context, longer

    def _fits(self, short: Found, longer: Found) -> bool:
        name, other = self._named[short], self._named[longer]
        if self.clusters.root(other) is self.clusters.root(name):
            return False
        if short.is_acronym:
            letters = _letters(short)
            either = len(letters) > 2 and not is_person(name.type) and not is_person(other.type)
            return letters in self._keys[longer] and (either or other.type == name.type)
        if not name.may_be(other.type) or short.fullness >= longer.fullness:
            return False
        if not (is_person(other.type) or is_organisation(other.type)):
            return False  # Sudan is not South Sudan
        if len(short.words) > 1 and (other in self.overlong or _is_a_relative(longer, short)):
            return False
        rest = iter(longer.words)
        return max(map(len, short.words)) > 1 and all(
            any(self._same_word(word, each) or word == each[0] for each in rest)
            for word in short.words
        )

    def _is_overlong(self, fuller: Named, name: Named, rivals: int) -> bool:
        """Whether `fuller` is `name` with a word too many. Two middle names may be two people."""
        words, theirs = name.commonest.words, fuller.commonest.words
        if not is_person(name.type) or len(words) < 2 or min(map(len, words)) == 1:
            return False
        if theirs[: -len(words)] in self._not_people:  # the president of [Kenya William Ruto]
            return True
        is_inside = all(_start(words[end]) == _start(theirs[end]) for end in (0, -1))
        return _TIMES_RARER * fuller.count <= name.count and (rivals == 1 or not is_inside)

    def _is_weak(self, longer: Found) -> bool:
        name = self._named[longer]
        is_a_slip = name.count == 1 and longer.weight < _DOUBTFUL
        return is_a_slip or name in self.overlong or (longer.has_title and len(longer.words) == 2)

    def _meaning(self, found: Found, context: int) -> Named:
        here = self.in_context.get(found, {}).get(context)
        return self.clusters.root(here or self._named[found])

    def _join(self, name: Named, into: Named) -> None:
        self.clusters.join(name, into)
        into.count += name.count


def _usual_meaning(
    name: Named, anywhere: Mapping[Named, None], votes: Mapping[Named, set[int]], contexts: int
) -> Named | None:
    """What `name` stands for where its context does not say, if the rest leaves little doubt."""
    if not anywhere:
        return None
    best = max(anywhere, key=lambda each: (len(votes.get(each, ())), each.count))
    beside = len(votes.get(best, ()))
    is_dominant = best.count >= _DOMINANT_SHARE * sum(each.count for each in anywhere)
    if not is_dominant or beside < _DOMINANT_SHARE * len(set().union(*votes.values())):
        return None
    if not is_person(best.type) and not name.commonest.is_acronym:
        return best if 2 * beside >= contexts else None
    if beside >= min(_ENOUGH_CONTEXTS, _ENOUGH_SHARE * contexts):
        return best
    # Where each document is a sentence, the two never meet.
    is_surname = best.commonest.words[-1] in {found.words[-1] for found in name.found}
    is_known = len(best.commonest.first_in) >= _ENOUGH_CONTEXTS
    return best if is_surname and is_known and len(anywhere) == 1 else None


def _is_a_relative(longer: Found, short: Found) -> bool:
    """As Jr or II after a name makes it another's, and so does `son of` before it."""
    *before, link = ["", *longer.written[: -len(short.words)]]
    if len(before) > 1 and link.islower() and _start(longer.words[0]) != _start(short.words[0]):
        return True
    last = longer.words[-1]
    return last != short.words[-1] and (len(last) <= 2 or is_number(last))


def _may_be_short(name: Named) -> bool:
    types = (found.spelling.type for found in name.found)
    return name.commonest.is_acronym or any(is_person(t) or is_organisation(t) for t in types)


@lru_cache(1 << 16)
def _start(word: str) -> str:
    return without_accents(word)[:SHORTEST_STEM]


def _letters(found: Found) -> str:
    return "".join(found.written)


def _acronyms(found: Found) -> set[str]:
    """Of all its words, and of those with a capital."""
    if max(map(len, found.words)) == 1:
        return set()
    firsts = "".join(word[0] for word in found.written)
    capitals = "".join(filter(str.isupper, firsts))
    return {each for each in (firsts, firsts.upper(), capitals) if len(each) > 1}
