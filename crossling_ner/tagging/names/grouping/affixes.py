"""
The endings that a collection's names take, learned from the names themselves. Read backwards, the
same finds prefixes.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations

import regex

SHORTEST_STEM = 3
_LONG_STEM = 5  # two words seldom share as much by chance
_LONGEST_ENDING = 7  # code points
_MOST_ENDINGS = 40  # of one stem; more words than that only start alike
_FEWEST_STEMS = 3
_LEAST_SHARE = 0.1
_NUMBER = regex.compile(r".*\d.*|[ivx]+")

Pair = tuple[str, str]


class Endings:
    """
    Two endings alternate if several stems have both, and those are a fair share of the words that
    could: by chance, few are.

    Args:
        words: Each word of a name, and whether it is only known from the names of people.
    """

    def __init__(self, words: Mapping[str, bool], least_share: float = _LEAST_SHARE) -> None:
        ending_so: Counter[str] = Counter()
        by_stem: dict[str, list[str]] = defaultdict(list)
        for word in words:
            if not is_number(word):
                for stem, ending in _splits(word):
                    ending_so[ending] += 1
                    by_stem[stem].append(ending)
        self._by_stem = {
            stem: sorted(endings)
            for stem, endings in by_stem.items()
            if 1 < len(endings) <= _MOST_ENDINGS
        }
        stems: Counter[Pair] = Counter()
        not_of_people: set[Pair] = set()
        for stem, endings in self._by_stem.items():
            usual = [ending for ending in endings if ending_so[ending] >= _FEWEST_STEMS]
            for pair in combinations(usual, 2):
                is_telling = len(stem) > SHORTEST_STEM or len(pair[1]) > 1
                if is_telling and pair[0][:1] != pair[1][:1]:
                    stems[pair] += 1
                    if not (words[stem + pair[0]] or words[stem + pair[1]]):
                        not_of_people.add(pair)
        self._partners: dict[str, set[str]] = defaultdict(set)
        learned = [
            pair
            for pair, count in stems.items()
            if count >= max(_FEWEST_STEMS, least_share * min(map(ending_so.__getitem__, pair)))
        ]
        for one, other in learned:
            # One letter may tell a woman from a man, as in Paula, unless places take it too.
            if len(one) > 1 or len(other) > 1 or (one, other) in not_of_people:
                self._partners[one].add(other)
                self._partners[other].add(one)
        self._partners = dict(self._partners)

    def __len__(self) -> int:
        return len(self._partners)

    def __contains__(self, ending: str) -> bool:
        return ending in self._partners

    def relatives(self) -> Iterator[Pair]:
        """The pairs of the collection's words that `alternate`."""
        for stem, endings in self._by_stem.items():
            known = [ending for ending in endings if ending in self._partners]
            for one, other in combinations(known, 2):
                if self._fit(stem, one, other):
                    yield stem + one, stem + other

    def alternate(self, word: str, other: str) -> bool:
        """Whether the two are one stem with two endings that are known to alternate."""
        common = shared_length(word, other)
        return (
            common >= SHORTEST_STEM
            and not is_number(word)
            and any(
                self._fit(word[:cut], word[cut:], other[cut:])
                for cut in range(common, max(SHORTEST_STEM, common - 2) - 1, -1)
            )
        )

    def stems(self, word: str) -> Iterator[Pair]:
        """Each way to take a known ending from `word`."""
        return ((stem, ending) for stem, ending in _splits(word) if ending in self._partners)

    def _fit(self, stem: str, one: str, other: str) -> bool:
        partners, others = self._partners.get(one), self._partners.get(other)
        if not partners or not others:
            return False
        return other in partners or (len(stem) >= _LONG_STEM and not partners.isdisjoint(others))


def _splits(word: str) -> Iterator[Pair]:
    first = max(SHORTEST_STEM, len(word) - _LONGEST_ENDING)
    return ((word[:cut], word[cut:]) for cut in range(first, len(word) + 1))


def is_number(word: str) -> bool:
    return _NUMBER.fullmatch(word) is not None


def shared_length(word: str, other: str) -> int:
    """How many letters the two have in common at their start."""
    for length, (letter, theirs) in enumerate(zip(word, other, strict=False)):
        if letter != theirs:
            return length
    return min(len(word), len(other))
