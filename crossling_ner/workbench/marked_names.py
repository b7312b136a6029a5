"""Finding the names that the user has marked again, in other sentences."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import regex

from crossling_ner.corpus import Span
from crossling_ner.corpus.name_index import NameIndex
from crossling_ner.corpus.overlaps import first_that_fit
from crossling_ner.workbench.answers import Confirmed

_WORD_CHARACTERS = regex.compile(r"\w\w")
_COMBINING = regex.compile(r"\p{M}")
_SHORTEST_INSIDE_WORDS = 3


class MarkedNames:
    """
    A name is found as whole words. It is also found joined to the letters before or after it if the
    user has marked it so, which serves for endings, prefixes and scripts without spaces alike.
    """

    def __init__(self, sentences: Iterable[Confirmed]) -> None:
        self._types: dict[str, Counter[str]] = defaultdict(Counter)
        self._after_letters: set[str] = set()
        self._before_letters: set[str] = set()
        self._before_signs: set[str] = set()
        for sentence in sentences:
            for start, end, entity_type in sentence.marks:
                name = sentence.text[start:end]
                self._types[name][entity_type] += 1
                if len(name) >= _SHORTEST_INSIDE_WORDS:
                    if inside_word(sentence.text, start):
                        self._after_letters.add(name)
                    if inside_word(sentence.text, end):
                        self._before_letters.add(name)
                    if _COMBINING.match(sentence.text, end):
                        self._before_signs.add(name)
        self._index = NameIndex(self._types)

    def find(self, text: str) -> Iterator[Span]:
        """The longest names from the left, each with the type that it was given most often."""
        longest = {
            start: Span(start, end, types.most_common(1)[0][0])
            for start, end, types in self._index.find(text)
            if self._is_name(text, start, end)
        }
        return iter(first_that_fit(longest.values()))

    def _is_name(self, text: str, start: int, end: int) -> bool:
        name = text[start:end]
        return (
            (name in self._after_letters or not inside_word(text, start))
            and (name in self._before_letters or not inside_word(text, end))
            and (name in self._before_signs or not _COMBINING.match(text, end))
        )


def inside_word(text: str, position: int) -> bool:
    return position > 0 and _WORD_CHARACTERS.match(text, position - 1) is not None
