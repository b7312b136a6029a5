"""Finding the entries of a register that a spelling may stand for."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from enum import IntEnum

from crossling_ner.tagging.names.linking.word_forms import (
    SHORTEST_STEM,
    Inflections,
    Words,
    shared_start,
    words_of,
)

_QUALIFIER = re.compile(r"\s*[(\[].*[)\]]\s*$")
_MOST_NAMES_COMPARED = 100  # that share a word; one as common as John picks out nobody
_NEIGHBOURS = 8  # in the alphabet, among which a word that is spelled nearly so is sought
_LEAST_SIMILARITY = 0.8


class Likeness(IntEnum):
    """How a spelling is like a name in the register, from the least to the most."""

    SIMILAR = 1
    """Nearly the same letters, or its initials."""
    PART = 2
    """One is a part of the other."""
    FULL_PART = 3
    """That part has two words or more, as a person's name has without a title or a middle name."""
    INFLECTED = 4
    SAME = 5


class NameIndex:
    """`entries` are each one's names, the main one first. An entry is known by its position."""

    def __init__(self, entries: Sequence[Sequence[str]]) -> None:
        self._names: list[tuple[int, Words]] = []
        self._by_letters: dict[str, list[int]] = defaultdict(list)
        self._by_word: dict[str, list[int]] = defaultdict(list)
        self._by_initials: dict[str, list[int]] = defaultdict(list)
        for position, entry in enumerate(entries):
            names = (form for name in entry for form in _forms(name))
            for words in dict.fromkeys(filter(None, map(words_of, names))):
                self._by_letters["".join(words)].append(position)
                for word in set(words):
                    self._by_word[word].append(len(self._names))
                self._names.append((position, words))
            capitals = [word[0] for word in entry[0].split() if word[0].isupper()]
            if len(capitals) > 1:
                self._by_initials["".join(capitals)].append(position)
        self._words = sorted(self._by_word)

    def matches(self, spelling: str, inflections: Inflections) -> dict[int, Likeness]:
        """The entries that are like `spelling`."""
        words = words_of(spelling)
        if same := self._by_letters.get("".join(words)):
            return dict.fromkeys(same, Likeness.SAME)
        found = dict.fromkeys(
            self._by_initials.get(spelling.replace(".", ""), ()), Likeness.SIMILAR
        )
        alike = [self._words_like(word, inflections) for word in words]
        sharing = [
            [n for word in each for n in self._by_word[word][:_MOST_NAMES_COMPARED]]
            for each in alike
        ]
        for numbers in sorted(filter(None, sharing), key=len)[:2]:
            for position, theirs in map(self._names.__getitem__, numbers):
                if likeness := _likeness(words, alike, theirs):
                    found[position] = max(likeness, found.get(position, likeness))
        return found

    def starting_with(self, typed: str, most: int) -> list[int]:
        """Up to `most` entries with a word for each that the user has `typed`, or begun to type."""
        words = words_of(typed)
        longest = max(words, key=len, default="")
        found = dict.fromkeys(self._by_letters.get("".join(words), ()))
        for position in range(bisect_left(self._words, longest), len(self._words)):
            if len(found) >= most or not (longest and self._words[position].startswith(longest)):
                break
            for entry, theirs in map(self._names.__getitem__, self._by_word[self._words[position]]):
                if all(any(their.startswith(word) for their in theirs) for word in words):
                    found[entry] = None
        return list(found)[:most]

    def _words_like(self, word: str, inflections: Inflections) -> dict[str, Likeness]:
        alike = {}
        if len(word) > SHORTEST_STEM:
            middle = bisect_left(self._words, word)
            for other in self._words[max(0, middle - _NEIGHBOURS) : middle + _NEIGHBOURS]:
                if _is_similar(word, other):
                    alike[other] = Likeness.SIMILAR
        alike |= {
            form: Likeness.INFLECTED for form in inflections.forms(word) if form in self._by_word
        }
        return alike | ({word: Likeness.SAME} if word in self._by_word else {})


def _forms(name: str) -> Iterator[str]:
    """Registers write `Nyerere, Julius (1922-1999)` for `Julius Nyerere`."""
    yield name
    if "," in name or name.endswith((")", "]")):
        yield (plain := _QUALIFIER.sub("", name))
        first, _, rest = plain.partition(",")
        yield f"{rest.partition(',')[0]} {first}"


def _is_similar(word: str, other: str) -> bool:
    """Whether they share a stem, or differ by a slip."""
    stem = len(shared_start(word, other))
    if stem < SHORTEST_STEM:
        return False
    if stem > SHORTEST_STEM and stem >= len(other) - 2 and len(word) - stem <= 5:
        return True
    shorter, both = min(len(word), len(other)), len(word) + len(other)
    may_be_near = 2 * shorter >= _LEAST_SIMILARITY * both
    return may_be_near and SequenceMatcher(None, word, other).ratio() >= _LEAST_SIMILARITY


def _likeness(words: Words, alike: Sequence[dict[str, Likeness]], theirs: Words) -> Likeness | None:
    """`alike` has, for each of `words`, the register's words that are like it."""
    unmatched, levels, initials = list(theirs), [], 0
    for word, like in zip(words, alike, strict=True):
        if their := max(filter(like.__contains__, unmatched), key=like.__getitem__, default=None):
            levels.append(like[their])
        elif len(word) == 1 and (their := next((t for t in unmatched if t[0] == word), None)):
            initials += 1
        if their:
            unmatched.remove(their)
    matched = len(levels) + initials
    if not levels or matched < min(len(words), len(theirs)):
        return None
    if len(words) == len(theirs) and not initials:
        is_in_order = all(their in like for their, like in zip(theirs, alike, strict=True))
        return min(*levels, Likeness.INFLECTED if is_in_order else Likeness.FULL_PART)
    if min(levels) == Likeness.SIMILAR:
        return None
    return Likeness.FULL_PART if matched > 1 else Likeness.PART
