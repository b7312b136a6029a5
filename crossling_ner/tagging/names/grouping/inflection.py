"""Forms of one name: with other endings, with prefixes, or with a stem that has changed."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from crossling_ner.tagging.names.grouping.affixes import (
    SHORTEST_STEM,
    Endings,
)
from crossling_ner.tagging.names.grouping.changed_stems import changed_stems, start_alike
from crossling_ner.tagging.names.grouping.clusters import Clusters
from crossling_ner.tagging.names.grouping.forms import (
    Form,
    Words,
    is_person,
    without_accents,
)
from crossling_ner.tagging.names.grouping.marked_affixes import (
    with_marked_ending,
    with_marked_prefix,
)

ANOTHER_ENDING = "perhaps another ending"

_SURE = 0.8  # a mean confidence at which a form's type is believed
_NEIGHBOURS = 20  # in alphabetical order, with which a name is compared
_COMMONEST_NAMES = 50
_FEWEST_NAMES = 3
_RICH_SHARE = 0.25
_LONG_STEM = 5
_PREFIX_SHARE = 0.2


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
        self._join(self._with_learned_ending(one_word))
        self.is_rich = self._is_rich(forms)
        """Whether names inflect so much here that an ending need not be known to be believed."""
        if self.is_rich:
            self._endings.is_lenient = True
            self._join(self._with_learned_ending(one_word))
        self._join(with_marked_ending(forms, self._by_words))
        self._join(with_marked_prefix(forms, self._by_words))
        self._join(_with_learned_prefix(forms, self._by_words))
        self._join(self._agreeing())
        for one, other, is_sure in changed_stems(one_word, self.clusters, self.is_rich):
            if is_sure:
                self.clusters.join(one, other)
            else:
                self.doubts.append((one, other))

    def same_word(self, word: str, other: str) -> bool:
        """For words in whose favour there is more to say, such as an equal word beside them."""
        if word == other or self._endings.alternate(word, other):
            return True
        return self.is_rich and start_alike(word, other)

    def _join(self, pairs: Iterable[tuple[Form, Form]]) -> None:
        for one, other in pairs:
            if _may_be_one(one, other):
                self.clusters.join(one, other)

    def _with_learned_ending(self, one_word: Mapping[str, Form]) -> Iterator[tuple[Form, Form]]:
        for word, other in self._endings.relatives():
            if word in one_word and other in one_word:
                yield one_word[word], one_word[other]

    def _is_rich(self, forms: Sequence[Form]) -> bool:
        """Whether many of the commonest names of one word have three forms or more."""
        # Where an apostrophe shows each ending, there is no need to guess at one.
        plain = (form for form in forms if len(form.words) == 1 and "'" not in form.words[0])
        names = self.clusters.sets(plain).values()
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


def _may_be_one(form: Form, other: Form) -> bool:
    """Not if they have no type in common, and the model is sure of both."""
    if not form.types.keys().isdisjoint(other.types):
        return True
    return any(sum(each.types.values()) < _SURE * each.count for each in (form, other))


def _words_of(forms: Iterable[Form], *, every_word: bool) -> dict[str, bool]:
    words: dict[str, bool] = {}
    for form in forms:
        of_a_person = is_person(form.type)
        for found in form.found:
            for word in found.words if every_word else found.words[:1]:
                words[word] = words.get(word, True) and of_a_person
    return words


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
