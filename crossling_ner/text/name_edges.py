"""
Where a name may start or end inside a word: after a prefix, or before an ending.

Each place beside a known affix, or where the kind of character changes (`eGoli`, `n'Imo`), is
judged by a logistic regression on the letters around it. That learns only from words that hold a
name, so it answers "if this word holds a name, is this its edge?" and cuts other words as well.
The tagger decides which tokens are names, and can take a token that only looked like an affix
back into its name.
"""

import re
from collections.abc import Container, Iterator, Mapping
from functools import lru_cache
from itertools import combinations, repeat

from crossling_ner.text.characters import is_attached, is_vowel_sign, kind_of

LONGEST_AFFIX = 12
"""Characters."""

BEFORE_SIGNS = "endings may begin with a vowel sign"
"""Among the `edge_weights` only if names were marked so, as in বাংলাদেশ|ের."""

# A missing cut loses a name for certain, where a needless one only makes it harder to find.
_LEAST_LOG_ODDS = -1.5
_LONGEST_WORD = 100
_MOST_CUTS = 8  # in a word that is searched for a known name
_MARK_OR_DIGIT = re.compile(r"[\W\d]")


class NameEdges:
    """The arguments are the fields of `SplittingRules`, which `learn_name_edges` gives."""

    def __init__(
        self,
        prefixes: Mapping[str, float],
        endings: Mapping[str, float],
        edge_weights: Mapping[str, float],
        known_names: Container[str] = (),
    ) -> None:
        self._known_names = known_names
        self._prefixes, self._endings, self._weights = prefixes, endings, edge_weights
        self._longest_prefix = max(map(len, prefixes), default=0)
        self._longest_ending = max(map(len, endings), default=0)

    def cuts(self, word: str) -> list[int]:
        """The offsets at which to cut a normalised `word`."""
        small = in_small_letters(word)
        cuts = [
            place
            for place in sorted(self.candidates(word))
            if self._prefixes.get(small[:place], 0.0)
            + self._endings.get(small[place:], 0.0)
            + sum(map(self._weights.get, features(word, small, place), repeat(0.0)))
            > _LEAST_LOG_ODDS
        ]
        if cuts and len(cuts) <= _MOST_CUTS:
            parts = combinations([0, *cuts, len(word)], 2)
            names = [
                (end - start, start)
                for start, end in parts
                if small[start:end] in self._known_names
            ]
            length, start = max(names, default=(0, 0))
            return [cut for cut in cuts if not start < cut < start + length]
        return cuts

    def candidates(self, word: str) -> set[int]:
        """The offsets in a normalised `word` that are worth judging."""
        small, length = in_small_letters(word), len(word)
        if length > _LONGEST_WORD or "://" in word:
            return set()
        early = range(1, min(length, self._longest_prefix + 1))
        late = range(max(1, length - self._longest_ending), length)
        places = [place for place in early if small[:place] in self._prefixes]
        places += [place for place in late if small[place:] in self._endings]
        signs = late if BEFORE_SIGNS in self._weights else ()
        before_signs = {p for p in signs if is_vowel_sign(word[p]) and small[p:] in self._endings}
        if small[1:] != word[1:] or _MARK_OR_DIGIT.search(word):
            places += _changes_of_kind(word)
        return {place for place in places if not is_attached(word[place])} | before_signs


def in_small_letters(word: str) -> str:
    """As `str.lower`, but each letter keeps its offset."""
    return word.replace("İ", "i").lower()


def features(word: str, small: str, place: int) -> tuple[str, ...]:
    """What a `place` in a `word` is judged by: `|` is the place, `<` and `>` the word's ends."""
    left, right = "<" + small[:place], small[place:] + ">"
    kinds = f"{_kind(word[place - 1])} {_kind(word[place])}"
    return (
        kinds,
        f"{_kind(word[0])} {kinds}",
        f"{min(place, 4)} before",
        f"{min(len(word) - place, 4)} after",
        left[-1] + "|",
        left[-2:] + "|",
        left[-4:] + "|",
        "|" + right[:2],
        "|" + right[:4],
        f"{left[-1]}|{right[:3]}",
        f"{left[-3:]}|{right[0]}",
    )


def _changes_of_kind(word: str) -> Iterator[int]:
    kinds = list(map(_kind, word))
    for place in range(1, len(word)):
        is_capitalised = place == 1 and kinds[:2] == ["capital", "small"]
        if kinds[place] != kinds[place - 1] and not is_capitalised:
            yield place


@lru_cache(maxsize=65536)
def _kind(character: str) -> str:
    return (
        "capital" if character.isupper() else "small" if character.islower() else kind_of(character)
    )
