"""
The endings that a collection's names take, learned from the names themselves. Read backwards, the
same finds prefixes.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations

import regex

SHORTEST_STEM = 3
_LONG_STEM = 5  # two words seldom share as much by chance
_LONGEST_ENDING = 7  # code points
_USUAL_LETTERS = 4  # a longer ending is likelier a word, as in Leicestershire
_MOST_ENDINGS = 40  # of one stem; more words than that only start alike
_FEWEST_STEMS = 3
_LEAST_SHARE = 0.1
_SURE_SHARE = 0.2  # a tenth of the names in -ia have a Niger or a Tunis beside them
_NUMBER = regex.compile(r".*\d.*|[ivx]+")

Pair = tuple[str, str]


class Endings:
    """
    Two endings alternate if several stems have both, and those are a fair share of the words that
    could: by chance, few are.

    Args:
        words: Each word of a name, and whether it is only known from the names of people.
        least_share: What counts as a fair share.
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
        self._shares = dict(self._alternations(words, ending_so, least_share))
        self._partners: dict[str, set[str]] = {}
        for one, other in self._shares:
            self._partners.setdefault(one, set()).add(other)
            self._partners.setdefault(other, set()).add(one)
        self.is_lenient = False
        """Whether to believe long and rare endings, and two that only alternate with a third."""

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

    def _alternations(
        self, words: Mapping[str, bool], ending_so: Mapping[str, int], least_share: float
    ) -> Iterator[tuple[Pair, float]]:
        """Each pair of endings, with the share of the rarer one's words that have the other too."""
        counts: Counter[Pair] = Counter()
        stems_with: dict[str, set[str]] = defaultdict(set)
        for stem, endings in self._by_stem.items():
            usual = [ending for ending in endings if ending_so[ending] >= _FEWEST_STEMS]
            for ending in usual:
                stems_with[ending].add(stem)
            counts.update(
                (one, other)
                for one, other in combinations(usual, 2)
                if one[:1] != other[:1] and (len(stem) > SHORTEST_STEM or len(other) > 1)
            )
        for (one, other), count in counts.items():
            share = count / min(ending_so[one], ending_so[other])
            if count < _FEWEST_STEMS or share < least_share:
                continue
            stems = stems_with[one] & stems_with[other]
            # One stem with three prefixes is no more than one stem.
            if len({stem[-SHORTEST_STEM:] for stem in stems}) < _FEWEST_STEMS:
                continue
            # One letter may tell a woman from a man, as in Paula, unless places take it too.
            is_one_letter = len(one) <= 1 and len(other) <= 1
            if not (is_one_letter and all(words[s + one] or words[s + other] for s in stems)):
                yield (one, other), share

    def _fit(self, stem: str, one: str, other: str) -> bool:
        partners, others = self._partners.get(one), self._partners.get(other)
        if not partners or not others:
            return False
        if self.is_lenient:
            return other in partners or (len(stem) >= _LONG_STEM and bool(partners & others))
        if (share := self._shares.get((min(one, other), max(one, other)))) is None:
            return False
        letters = max(_letters_in(one), _letters_in(other))
        return letters <= 1 or (letters <= _USUAL_LETTERS and share >= _SURE_SHARE)


def _letters_in(ending: str) -> int:
    return sum(map(str.isalpha, unicodedata.normalize("NFC", ending)))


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
