"""Forms of one name: with other endings, with prefixes, or with a stem that has changed."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, product
from operator import itemgetter

import regex

from crossling_ner.tagging.names.grouping.affixes import (
    SHORTEST_STEM,
    Endings,
    is_number,
    shared_length,
)
from crossling_ner.tagging.names.grouping.clusters import Clusters
from crossling_ner.tagging.names.grouping.forms import (
    Form,
    Words,
    is_person,
    without_accents,
    word_key,
)

ANOTHER_ENDING = "perhaps another ending"

_SURE = 0.8  # a mean confidence at which a form's type is believed
_NEIGHBOURS = 20  # in alphabetical order, with which a name is compared
_COMMONEST_NAMES = 50
_FEWEST_NAMES = 3
_RICH_SHARE = 0.25
_VERY_LONG_STEM = 8
_LONG_STEM = 5
_PREFIX_SHARE = 0.2
# After an apostrophe or a colon, or in small letters after capitals: Kenya's, YK:n, PiSu.
_MARKED_ENDING = regex.compile(
    r"(.{3,}?|\p{Lu}{2})(['’`:](?!\p{Lu}\p{Ll})[\p{L}\p{M}]{1,7}|(?<=\p{Lu}{2})\p{Ll}{1,4})"
)
_MARKED_PREFIX = regex.compile(
    r"(\p{Ll}{1,6}['’]?|\p{L}['’]|\p{Lu}\p{Ll}{0,5}(?=\p{Lu}))(\p{Lu}.{2,})"
)


class Inflection:
    """
    Attributes:
        clusters: Joins the forms of each name.
        doubts: Pairs that look like forms of one name, with too little to show it.
    """

    def __init__(self, forms: Sequence[Form]) -> None:
        self.clusters: Clusters[Form] = Clusters()
        self.doubts: list[tuple[Form, Form]] = []
        self._endings = Endings(_words_of(forms, every_word=True))
        self._by_words: dict[Words, Form] = {}
        for form in forms:
            for found in form.found:
                self._by_words.setdefault(found.words, form)
        one_word = {words[0]: form for words, form in self._by_words.items() if len(words) == 1}
        self._join(
            (one_word[word], one_word[other])
            for word, other in self._endings.relatives()
            if word in one_word and other in one_word
        )
        self.is_rich = self._is_rich(forms)
        """Whether names inflect so much here that an ending need not be known to be believed."""
        self._join(_with_marked_ending(forms, self._by_words))
        self._join(_with_marked_prefix(forms, self._by_words))
        self._join(_with_learned_prefix(forms, self._by_words))
        self._join(self._agreeing())
        self._join_changed_stems(one_word)

    def same_word(self, word: str, other: str) -> bool:
        """For words in whose favour there is more to say, such as an equal word beside them."""
        if word == other or self._endings.alternate(word, other):
            return True
        return self.is_rich and _start_alike(word, other)

    def _join(self, pairs: Iterable[tuple[Form, Form]]) -> None:
        for one, other in pairs:
            if _may_be_one(one, other):
                self.clusters.join(one, other)

    def _is_rich(self, forms: Sequence[Form]) -> bool:
        """Whether many of the commonest names of one word have three forms or more."""
        names = self.clusters.sets(form for form in forms if len(form.words) == 1).values()
        counted = [(sum(form.count for form in own), len(own)) for own in names]
        sizes = [size for count, size in heapq.nlargest(_COMMONEST_NAMES, counted) if count > 2]
        return sum(size > 2 for size in sizes) >= max(_FEWEST_NAMES, _RICH_SHARE * len(sizes))

    def _agreeing(self) -> Iterator[tuple[Form, Form]]:
        """Names of several words, each of which may have its own ending."""
        blocks: dict[Words, list[Words]] = defaultdict(list)
        for words in self._by_words if len(self._endings) else ():
            if len(words) > 1:
                blocks[tuple(without_accents(word)[:SHORTEST_STEM] for word in words)].append(words)
        for block in blocks.values():
            block.sort()
            for position, words in enumerate(block):
                for other in block[position + 1 : position + _NEIGHBOURS]:
                    if all(map(self.same_word, words, other)):
                        yield self._by_words[words], self._by_words[other]

    def _join_changed_stems(self, one_word: Mapping[str, Form]) -> None:
        """
        Polska and Polsce, Helsinki and Helsingin. Two stems of one name meet in documents, and
        share out the endings between them; two names, as Austria and Australia, take the same ones.
        """
        words_of: dict[Form, list[str]] = defaultdict(list)
        contexts_of: dict[Form, set[int]] = defaultdict(set)
        for word, form in one_word.items():
            words_of[self.clusters.root(form)].append(word)
            contexts_of[self.clusters.root(form)].update(*(each.first_in for each in form.found))
        words = sorted(
            ((without_accents(word), form) for word, form in one_word.items()), key=itemgetter(0)
        )
        pairs: dict[tuple[Form, Form], None] = {}
        for position, (word, form) in enumerate(words):
            for other, other_form in words[position + 1 : position + _NEIGHBOURS]:
                if other[: _LONG_STEM - 1] != word[: _LONG_STEM - 1]:
                    break
                if form.type == other_form.type and _start_alike(word, other):
                    pairs[self.clusters.root(form), self.clusters.root(other_form)] = None
        for one, another in pairs:
            if one is another or _take_the_same_endings(words_of[one], words_of[another]):
                continue
            both = words_of[one] + words_of[another]
            stem = shared_length(min(both), max(both))
            meet = not contexts_of[one].isdisjoint(contexts_of[another])
            is_long = stem >= _VERY_LONG_STEM
            if self.is_rich and (is_long or (meet and not is_person(one.type))):
                self.clusters.join(one, another)
            elif self.is_rich or stem >= _LONG_STEM:
                self.doubts.append((one, another))


def _may_be_one(form: Form, other: Form) -> bool:
    """Not if they have no type in common, and the model is sure of both."""
    if not form.types.keys().isdisjoint(other.types):
        return True
    return any(sum(each.types.values()) < _SURE * each.count for each in (form, other))


def _start_alike(word: str, other: str) -> bool:
    """Whether all but the last few letters are the same; the longer the stem, the more."""
    word, other = without_accents(word), without_accents(other)
    common, (short, long) = shared_length(word, other), sorted(map(len, (word, other)))
    if common < SHORTEST_STEM or is_number(word) or is_number(other):
        return False
    return short - common <= 1 + (common > 3) and long - common <= 3 + (common > 4)


def _take_the_same_endings(words: Sequence[str], others: Sequence[str]) -> bool:
    """Whether a word of each ends alike after they have parted."""
    for word, other in product(words, others):
        common = shared_length(word, other)
        if shared_length(word[common:][::-1], other[common:][::-1]) >= 2:
            return True
    return False


def _words_of(forms: Iterable[Form], *, every_word: bool) -> dict[str, bool]:
    words: dict[str, bool] = {}
    for form in forms:
        of_a_person = is_person(form.type)
        for found in form.found:
            for word in found.words if every_word else found.words[:1]:
                words[word] = words.get(word, True) and of_a_person
    return words


def _with_marked_ending(
    forms: Iterable[Form], by_words: dict[Words, Form]
) -> Iterator[tuple[Form, Form]]:
    """
    With no bare form, İzmir'de and İzmir'e still join, if other names show those to be endings:
    in Kipng'eno the apostrophe is a letter.
    """
    marked = [
        (form, (*found.words[:-1], word_key(match[1])), word_key(match[2]))
        for form in forms
        for found in form.found
        if (match := _MARKED_ENDING.fullmatch(found.written[-1]))
    ]
    known = {ending for _, stem, ending in marked if stem in by_words}
    first: dict[Words, Form] = {}
    for form, stem, ending in marked:
        if ending in known:
            yield form, by_words.get(stem) or first.setdefault(stem, form)


def _with_marked_prefix(
    forms: Iterable[Form], by_words: dict[Words, Form]
) -> Iterator[tuple[Form, Form]]:
    """A prefix that leaves the name its capital, as in eGoli, and that several names take."""
    by_rest: dict[Words, dict[str, Form]] = defaultdict(dict)
    for form in forms:
        for found in form.found:
            first, *others = found.written
            if first.islower() and others and found.spelling.text.startswith(f"{first}-"):
                first += others.pop(0)
            if match := _MARKED_PREFIX.fullmatch(first):
                rest = tuple(map(word_key, (match[2], *others)))
                by_rest[rest].setdefault(match[1], form)
    small = defaultdict(set)  # McDonald has no prefix, since no one writes mcDonald
    for rest, prefixed in by_rest.items():
        if rest in by_words:
            prefixed[""] = by_words[rest]
        for prefix in prefixed:
            small[prefix.lower()].add((prefix.islower(), rest))
    known = {prefix for prefix, uses in small.items() if any(is_small for is_small, _ in uses)}
    for prefixed in by_rest.values():
        own = [form for prefix, form in prefixed.items() if not prefix or prefix.lower() in known]
        yield from combinations(own, 2)


def _with_learned_prefix(
    forms: Sequence[Form], by_words: dict[Words, Form]
) -> Iterator[tuple[Form, Form]]:
    backwards = {word[::-1]: only for word, only in _words_of(forms, every_word=False).items()}
    prefixes = Endings(backwards, _PREFIX_SHARE)
    bare = dict(by_words)
    for words, form in by_words.items() if "" in prefixes else ():
        for stem, prefix in prefixes.stems(words[0][::-1]):
            if prefix and prefixes.alternate(stem, stem + prefix):
                rest = (stem[::-1], *words[1:])
                other = bare.setdefault(rest, form) if len(stem) >= _LONG_STEM else bare.get(rest)
                if other:
                    yield form, other
