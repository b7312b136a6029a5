"""
Polska and Polsce, Helsinki and Helsingin. Two stems of one name meet in documents, and share out
the endings between them; two names, as Austria and Australia, take the same ones.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from operator import attrgetter, itemgetter

from crossling_ner.tagging.names.grouping.affixes import SHORTEST_STEM, is_number, shared_length
from crossling_ner.tagging.names.grouping.clusters import Clusters
from crossling_ner.tagging.names.grouping.forms import Form, is_person, without_accents

_NEIGHBOURS = 20  # in alphabetical order, with which a word is compared
_SHORT_STEM = 4
_VERY_LONG_STEM = 8
_TELLING_SHARE = 0.1  # of a name's mentions; fewer may be a model's slips

Paradigm = dict[str, Form]
"""The forms of a name of one word, by that word."""


def changed_stems(
    one_word: Mapping[str, Form], clusters: Clusters[Form], is_rich: bool
) -> list[tuple[Form, Form, bool]]:
    """
    Pairs that may be one name, and whether that is sure.

    Args:
        one_word: The forms of one word, by that word.
        clusters: Those that are already known to be one name.
        is_rich: Whether names inflect much. If not, no pair is sure.
    """
    paradigms: dict[Form, Paradigm] = defaultdict(dict)
    for word, form in one_word.items():
        paradigms[clusters.root(form)][word] = form
    pairs = []
    for roots in dict.fromkeys(tuple(map(clusters.root, pair)) for pair in _alike(one_word)):
        one, other = (paradigms[root] for root in roots)
        if one is other or _take_the_same_endings(one, other):
            continue
        stem = shared_length(min(one | other), max(one | other))
        if is_rich and (stem >= _VERY_LONG_STEM or _meet(one, other)):
            pairs.append((roots[0], roots[1], True))
        elif is_rich or stem > _SHORT_STEM:
            pairs.append((roots[0], roots[1], False))
    return pairs


def start_alike(word: str, other: str) -> bool:
    """Whether all but the last few letters are the same; the longer the stem, the more."""
    word, other = without_accents(word), without_accents(other)
    common, (short, long) = shared_length(word, other), sorted(map(len, (word, other)))
    if common < SHORTEST_STEM or is_number(word) or is_number(other):
        return False
    return short - common <= 1 + (common > 3) and long - common <= min(4, common - 1)


def _alike(one_word: Mapping[str, Form]) -> Iterator[tuple[Form, Form]]:
    words = [(without_accents(word), form) for word, form in one_word.items()]
    words.sort(key=itemgetter(0))
    for position, (word, form) in enumerate(words):
        for other, other_form in words[position + 1 : position + _NEIGHBOURS]:
            if other[:_SHORT_STEM] != word[:_SHORT_STEM]:
                break
            if form.type == other_form.type and start_alike(word, other):
                yield form, other_form


def _meet(one: Paradigm, other: Paradigm) -> bool:
    """Whether a document has both. For people that says nothing: they may be of one family."""
    if any(is_person(max(own.values(), key=attrgetter("count")).type) for own in (one, other)):
        return False
    here, there = (
        {context for form in own.values() for found in form.found for context in found.first_in}
        for own in (one, other)
    )
    return not here.isdisjoint(there)


def _take_the_same_endings(one: Paradigm, other: Paradigm) -> bool:
    """Whether a usual word of each ends alike after they have parted."""
    for word in _usual_words(one):
        for theirs in _usual_words(other):
            common = shared_length(word, theirs)
            if shared_length(word[common:][::-1], theirs[common:][::-1]) >= 2:
                return True
    return False


def _usual_words(paradigm: Paradigm) -> list[str]:
    enough = _TELLING_SHARE * max(form.count for form in paradigm.values())
    return [word for word, form in paradigm.items() if form.count >= enough]
