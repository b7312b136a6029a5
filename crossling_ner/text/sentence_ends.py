"""Whether a stop ends its sentence. In doubt not: a long sentence costs less than a cut name."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from crossling_ner.text import abbreviations
from crossling_ner.text.characters import MARK, is_pause, is_small, is_stop, is_unspaced, kind_of
from crossling_ner.text.normalising import normalise
from crossling_ner.text.rules import SplittingRules

# Marks that are typed for a script's own stop, after a word of that script.
_TYPED_STOP = regex.compile(
    r"\p{Greek}\p{M}*;|\p{Armenian}:|\p{Ethiopic}::"
    r"|[\p{Devanagari}\p{Bengali}\p{Gurmukhi}\p{Oriya}]\|{1,2}"
)
_TYPED_MARKS = frozenset(";\u037e:|")
_CLOSER = regex.compile(r"[\p{Pe}\p{Pf}]+")
_QUOTE = regex.compile(r"[\p{Pi}\"']+")  # opens in some languages and closes in others
_DOTS_ONLY_ABBREVIATE = regex.compile(r"\p{Line_Break=Complex_Context}")


class Stop(NamedTuple):
    """A token that may end a sentence. Both numbers are positions among tokens."""

    position: int
    after: int
    """Past the quotation marks and brackets that close behind it."""
    touches_next: bool
    """No space comes before the token at `after`."""


def stops_among(tokens: Sequence[str]) -> tuple[Stop, ...]:
    """The stops among the `tokens` of a run without spaces."""
    stops = []
    for position, token in enumerate(tokens):
        if token in _TYPED_MARKS or (not token.isalnum() and is_stop(token)):
            after = position + 1
            while after < len(tokens) and _closes(tokens, after):
                after += 1
            stops.append(Stop(position, after, after < len(tokens)))
    return tuple(stops)


@lru_cache(maxsize=4096)
def is_closer(token: str) -> bool:
    """Whether `token` is a closing bracket or quotation mark."""
    return _CLOSER.fullmatch(token) is not None


def _closes(tokens: Sequence[str], position: int) -> bool:
    opens = position + 1 < len(tokens) and kind_of(tokens[position + 1][0]) != MARK
    return is_closer(tokens[position]) or (not opens and bool(_QUOTE.fullmatch(tokens[position])))


class SentenceEnds:
    def __init__(self, rules: SplittingRules) -> None:
        self._abbreviations = rules.recogniser(rules.abbreviations)
        self._last_words = rules.recogniser(rules.last_words)
        self._first_words = rules.recogniser(rules.first_words)

    def ends(self, tokens: Sequence[str], first: int, stop: Stop) -> bool:
        """Whether the sentence that began at `tokens[first]` ends at `stop`. A token follows it."""
        mark, following = tokens[stop.position], normalise(tokens[stop.after])
        before = tokens[max(first, stop.position - 2) : stop.position]
        if mark in _TYPED_MARKS and not _is_typed_stop(before, mark):
            return False
        if not following[0].isalnum() and _carries_on(following, mark):
            return False
        in_small_letters = is_small(following[0])
        if in_small_letters and not "".join(tokens[first : stop.after]).islower():
            return False
        is_quoted = stop.after > stop.position + 1
        if is_quoted and _asks_or_exclaims(mark[-1]):
            # "Where?" she asked. With no capital to tell by, the sentence goes on.
            return not following[0].isalpha() or following[0].isupper()
        if mark != "." or not before:
            return True
        word = normalise(before[-1])
        if _DOTS_ONLY_ABBREVIATE.match(word[-1]):
            return False
        if stop.touches_next and not _begins_without_space(word, following):
            return False
        if is_quoted:
            return True
        is_first = stop.position == first + 1
        case_is_uniform = in_small_letters or (word.isupper() and following.isupper())
        return not self._is_abbreviation(word, following, is_first, case_is_uniform)

    def _is_abbreviation(
        self, word: str, following: str, is_first: bool, case_is_uniform: bool
    ) -> bool:
        key = abbreviations.key(word)
        if key in self._last_words or (
            following.istitle() and following.lower() in self._first_words
        ):
            return False
        if key in self._abbreviations:
            return True
        if is_unspaced(word[-1]):
            return False  # a token there is a syllable, whatever the word's length
        if is_first and len(word) <= 4 and (word.isdigit() or word[0].isupper()):
            return True  # a title or a number, as one word seldom makes a sentence
        return abbreviations.looks_abbreviated(word, case_is_uniform)


def _is_typed_stop(before: Sequence[str], mark: str) -> bool:
    text = "".join(before)
    if text.isascii():
        return False
    ending = normalise(text + mark)[-3:]
    return any(_TYPED_STOP.fullmatch(ending, start) for start in range(len(ending)))


def _carries_on(following: str, mark: str) -> bool:
    return following == mark or is_stop(following) or is_pause(following)


def _begins_without_space(word: str, following: str) -> bool:
    """Whether a space was only left out after a full stop, as in `yesterday.Today`."""
    if is_unspaced(word[-1]):
        return is_unspaced(following[0])
    return following.istitle() or (kind_of(following[0]) == MARK and _opens(following[0]))


def _opens(mark: str) -> bool:
    return unicodedata.category(mark) in ("Ps", "Pi") or mark in '"¿¡'


@lru_cache(maxsize=256)
def _asks_or_exclaims(mark: str) -> bool:
    name = unicodedata.name(mark, "")
    return "QUESTION" in name or "EXCLAMATION" in name
