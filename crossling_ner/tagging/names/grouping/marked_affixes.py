"""Endings and prefixes that the spelling itself sets off, by an apostrophe or by letter case."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

import regex

from crossling_ner.tagging.names.grouping.forms import Form, Words, word_key

# After an apostrophe or a colon, or in small letters after capitals: Kenya's, YK:n, PiSu.
_MARKED_ENDING = regex.compile(
    r"(.{3,}?|\p{Lu}{2})(['’`:](?!\p{Lu}\p{Ll})[\p{L}\p{M}]{1,7}|(?<=\p{Lu}{2})\p{Ll}{1,4})"
)
_MARKED_PREFIX = regex.compile(
    r"(\p{Ll}{1,6}['’]?|\p{L}['’]|\p{Lu}\p{Ll}{0,5}(?=\p{Lu}))(\p{Lu}.{2,})"
)


def with_marked_ending(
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


def with_marked_prefix(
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
