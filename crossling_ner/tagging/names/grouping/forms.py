"""Spellings that differ only in case, punctuation, spacing or accents left out: one form."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import regex
from numpy.typing import NDArray

from crossling_ner.tagging.names.families import ORGANISATION, PERSON, family_of
from crossling_ner.tagging.names.mentions import MentionStore, Spelling
from crossling_ner.tagging.names.spelling import folded

Words = tuple[str, ...]

# A hyphen before a small letter divides no words: it is an ending's, or is left from a line's end.
_JOINING_MARK = regex.compile(r"(?<=[\p{L}\p{M}])[-=¬‐](?=\p{Ll})")
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\p{Cf}]*(?:['’`:״][\p{L}\p{M}]+)*[+#]*")
# The vowel signs of Indic scripts and the tone marks of Thai are letters, and are not among these.
_ACCENT = regex.compile(r"[\u0300-\u036f]")
_HANGUL = regex.compile(r"\p{Hangul}+")
_MENTIONS_IN_A_CONTEXT = 200  # a book is read as many documents
_SHORTEST_SURE_TITLE = 6  # Mr and Mrs, or Herr and Frau, tell two people apart
_LONGEST_ACRONYM = 8
_BETWEEN_DIGITS = regex.compile(r"(?<!\d) | (?!\d)")


@dataclass(eq=False, slots=True)
class Found:
    """A spelling, with all its mentions."""

    spelling: Spelling
    mentions: NDArray[np.intp]
    weight: float
    """The sum of their confidences."""
    written: Words
    words: Words
    """`written`, folded. Both are without a title such as `President`."""
    first_in: dict[int, int]
    """The number of its first mention in each context."""
    has_title: bool
    """Whether a short title is still among its words."""
    is_acronym: bool
    fullness: int
    """More for more words, and for words than for initials."""

    @property
    def count(self) -> int:
        return len(self.mentions)

    @property
    def is_plain(self) -> bool:
        """Whether it is without a title, a hyphen from a line's end, and marks around it."""
        text = self.spelling.text
        is_whole = text.startswith(self.written[0]) and text.endswith(self.written[-1])
        return is_whole and not _JOINING_MARK.search(text)


@dataclass(eq=False, slots=True)
class Form:
    found: list[Found]
    """The one with the fullest accents first, and then the commonest."""
    count: int
    types: dict[str, float]
    """The weight of each."""
    type: str

    @property
    def words(self) -> Words:
        return self.found[0].words


def contexts_of(store: MentionStore) -> NDArray[np.intp]:
    """For each mention, the number of its document, or of its stretch of a long one."""
    documents = np.array(store.document, np.intp)
    order = np.argsort(documents, kind="stable")
    rank = np.arange(len(order)) - np.searchsorted(documents[order], documents[order])
    contexts = np.empty_like(documents)
    contexts[order] = np.cumsum(rank % _MENTIONS_IN_A_CONTEXT == 0)
    return contexts


def all_found(store: MentionStore, contexts: NDArray[np.intp]) -> Iterator[Found]:
    spelling = np.array(store.spelling, np.intp)
    weights = np.bincount(spelling, np.array(store.confidence)).round(6).tolist()
    order, ends = np.argsort(spelling, kind="stable"), np.cumsum(np.bincount(spelling)).tolist()
    titles = _titles(store, spelling)
    for each, start, end, weight in zip(store.spellings, [0, *ends], ends, weights, strict=False):
        written = tuple(_WORD.findall(_JOINING_MARK.sub("", each.text))) or (each.text,)
        has_title = False
        if len(written) > 1 and is_person(each.type):
            written, has_title = _without_title(written, titles)
        mentions = order[start:end]
        backwards = mentions[::-1]
        first_in = dict(zip(contexts[backwards].tolist(), backwards.tolist(), strict=True))
        words = tuple(map(word_key, written))
        is_acronym = _is_acronym(written, each.type)
        fullness = 0 if is_acronym else 10 * len(words) - sum(len(word) == 1 for word in words)
        yield Found(
            each, mentions, weight, written, words, first_in, has_title, is_acronym, fullness
        )


def _is_acronym(written: Words, entity_type: str) -> bool:
    """UN, U.N. or PiS. A person's name in capitals is a headline's."""
    letters = "".join(written)
    if len(written) not in (1, len(letters)) or not 1 < len(letters) <= _LONGEST_ACRONYM:
        return False
    is_a_headline = is_person(entity_type) and len(letters) > 3
    return not is_a_headline and 2 * sum(map(str.isupper, letters)) > len(letters)


def _titles(store: MentionStore, spelling: NDArray[np.intp]) -> set[str]:
    """The words that stand in small letters before the names of people, more than once."""
    of_people = np.array([is_person(each.type) for each in store.spellings], bool)[spelling]
    preceding = np.array(store.preceding, np.intp)[of_people]
    counts = np.bincount(preceding, minlength=len(store.preceding_words))
    return {word for word, n in store.preceding_words.items() if counts[n] > 1 and len(word) > 1}


def _without_title(written: Words, titles: set[str]) -> tuple[Words, bool]:
    """The rest of a person's name, and whether a title had to stay."""
    if all(map(str.islower, written)):
        return written, False
    count = 0
    while count < len(written) - 1 and (
        written[count].islower() or written[count].lower() in titles
    ):
        count += 1
    if count and len(written) - count == 1 and len(written[count - 1]) < _SHORTEST_SURE_TITLE:
        return written[count - 1 :], True
    return written[count:], False


@lru_cache(1 << 16)
def word_key(word: str) -> str:
    """Korean's syllables are taken apart, so that its stems are as long as others."""
    key = folded(word)
    return key if key.isascii() else _HANGUL.sub(lambda m: unicodedata.normalize("NFD", m[0]), key)


def forms_of(found: Iterable[Found]) -> list[Form]:
    """In an order that does not depend on that of the documents."""
    alike: dict[str, dict[frozenset[tuple[int, str]], list[Found]]] = defaultdict(dict)
    for each in sorted(found, key=lambda each: (-each.count, each.spelling)):
        letters, accents = _take_off_accents(_BETWEEN_DIGITS.sub("", " ".join(each.words)))
        alike[letters].setdefault(accents, []).append(each)
    forms = []
    for by_accents in alike.values():
        for members in _join_accents(by_accents):
            types: dict[str, float] = {}
            for each in members:
                types[each.spelling.type] = types.get(each.spelling.type, 0) + each.weight
            count = sum(each.count for each in members)
            forms.append(Form(members, count, types, max(types, key=types.__getitem__)))
    return forms


@lru_cache(1 << 16)
def without_accents(text: str) -> str:
    return text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFD", text))


def _join_accents(by_accents: dict[frozenset[tuple[int, str]], list[Found]]) -> list[list[Found]]:
    """Each joins its fullest spelling. Ògún and Ògùn stay apart, and then Ogun joins neither."""
    fullest: dict[frozenset[tuple[int, str]], list[Found]] = {}
    apart = []
    for accents in sorted(by_accents, key=len, reverse=True):
        fuller = [other for other in fullest if accents <= other]
        if len(fuller) == 1:
            fullest[fuller[0]] += by_accents[accents]
        elif fuller:
            apart.append(by_accents[accents])
        else:
            fullest[accents] = by_accents[accents]
    return [*fullest.values(), *apart]


def _take_off_accents(text: str) -> tuple[str, frozenset[tuple[int, str]]]:
    """The bare letters, and each accent with the position of its letter."""
    if text.isascii():
        return text, frozenset()
    text = unicodedata.normalize("NFD", text)
    accents = ((match.start() - n, match[0]) for n, match in enumerate(_ACCENT.finditer(text)))
    return _ACCENT.sub("", text), frozenset(accents)


def is_person(entity_type: str) -> bool:
    return family_of(entity_type) == PERSON


def is_organisation(entity_type: str) -> bool:
    return family_of(entity_type) == ORGANISATION
