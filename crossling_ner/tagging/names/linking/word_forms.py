"""When a word of a mention is a word of a register, though it is not spelled the same."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

import regex

from crossling_ner.tagging.names.rows import Name
from crossling_ner.tagging.names.spelling import folded

Words = tuple[str, ...]

SHORTEST_STEM = 3

_LONGEST_AFFIX = 5
_FEWEST_ROWS = 2
_MOST_SPELLINGS = 12  # of a row, since they are compared in pairs
_ACCENTS = regex.compile(r"[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u0670']")
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}\u200c\u200d]+")


def words_of(name: str) -> Words:
    """Without case, accents and punctuation, in which registers and texts differ freely."""
    if name.isascii() and name.replace(" ", "").isalpha():
        return tuple(name.lower().split())  # most names, quickly
    return tuple(_WORD.findall(_ACCENTS.sub("", unicodedata.normalize("NFD", folded(name)))))


def shared_start(one: str, other: str) -> str:
    for length, (first, second) in enumerate(zip(one, other, strict=False)):
        if first != second:
            return one[:length]
    return one[: len(other)]


class Inflections:
    """
    The endings and prefixes that take each other's place within the table's own rows, such as -a
    and -y in Warszawa and Warszawy. So no rule names a language.
    """

    def __init__(self, names: Iterable[Name]) -> None:
        stems: dict[tuple[bool, str, str], set[str]] = defaultdict(set)
        for name in names:
            if len(name.spellings) > 1:
                spellings = map(words_of, list(name.spellings)[:_MOST_SPELLINGS])
                for one, other in _differing_words(spellings):
                    for is_ending, stem, affixes in _alternations(one, other):
                        stems[is_ending, affixes[0], affixes[1]].add(stem)
        self._endings: dict[str, set[str]] = defaultdict(set)
        self._prefixes: dict[str, set[str]] = defaultdict(set)
        for (is_ending, one, other), seen in stems.items():
            if len(seen) >= _FEWEST_ROWS:
                known = self._endings if is_ending else self._prefixes
                known[one].add(other)
                known[other].add(one)

    def forms(self, word: str) -> Iterator[str]:
        """What `word` would be with another ending or prefix."""
        for length in range(min(_LONGEST_AFFIX, len(word) - SHORTEST_STEM) + 1):
            cut = len(word) - length
            yield from (word[:cut] + ending for ending in self._endings.get(word[cut:], ()))
            yield from (prefix + word[length:] for prefix in self._prefixes.get(word[:length], ()))


def _differing_words(spellings: Iterable[Words]) -> Iterator[tuple[str, str]]:
    for one, other in combinations(set(spellings), 2):
        if len(one) == len(other):
            yield from ((a, b) for a, b in zip(one, other, strict=True) if a != b)


def _alternations(one: str, other: str) -> Iterator[tuple[bool, str, list[str]]]:
    """Whether the two differ in their endings or their prefixes, their stem, and those affixes."""
    for is_ending, step in ((True, 1), (False, -1)):
        stem = shared_start(one[::step], other[::step])
        affixes = sorted(word[::step][len(stem) :][::step] for word in (one, other))
        if len(stem) >= SHORTEST_STEM and max(map(len, affixes)) <= _LONGEST_AFFIX:
            yield is_ending, stem, affixes
