"""Names that the user knows, which are then found whatever the model makes of them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

import regex

from crossling_ner.corpus import Sentence, Span
from crossling_ner.corpus.name_index import NameIndex
from crossling_ner.corpus.overlaps import first_that_fit, longest_that_fit
from crossling_ner.tagging.names.spelling import as_one_line, folded
from crossling_ner.tagging.passages import Entity, TaggedText
from crossling_ner.text.characters import UNSPACED_SCRIPTS
from crossling_ner.text.divided_words import whole_words, with_divisions_hidden
from crossling_ner.text.normalising import case_says_nothing
from crossling_ner.text.splitter import locate_tokens

USUAL_TYPES = ("PER", "LOC", "ORG", "DATE", "MISC")
UNTYPED = "NAME"
"""The type of a name that is listed without one, where the model does not give it one either."""

# A name starts and ends at the edge of a word, of a mark, or of a letter where there are no spaces.
_PIECE = regex.compile(
    rf"(?P<word>(?:[[\w\p{{Cf}}]--[{UNSPACED_SCRIPTS}\u200b\ufeff]])+)|(?![\s\u200b\u1361])\X",
    regex.V1,
)
_SENTENCE_MARK = regex.compile(r"\p{Sentence_Terminal}")
_SENTENCE_START = regex.compile(r"(?<=(?:\A|\p{Sentence_Terminal})\W{0,9})")
_EMPTY_LINE = regex.compile(r"\n\s*\n")
_SURNAME_FIRST = regex.compile(r"(?P<surname>[^,\d]+),\s*(?P<given>[^,\d]+)")
_MOST_CLUES = 1000  # with more, looking for each takes longer than matching does
_FAIRLY_SURE = 0.4  # chosen on the dev sets of five MasakhaNER languages


class _Listed(NamedTuple):
    types: tuple[str, ...]
    needs_capital: bool


class NameList:
    """
    Letter case, spacing and the way a letter is typed do not matter, with one exception: a single
    word that is listed with a capital is not sought in small letters, where it may be an ordinary
    word. `Sangwa, Petro` also finds `Petro Sangwa`.

    Args:
        names: Pairs of a name and its type, or `None` to leave the type to the model.
        not_names: Spellings that a person has rejected. What the model finds so is left out.
        keep_not_names: Leave those in, unless a listed name overlaps them.
        known_types: The model's. A listed type that differs from one only in case becomes that.
    """

    def __init__(
        self,
        names: Iterable[tuple[str, str | None]],
        not_names: Iterable[str] = (),
        *,
        keep_not_names: bool = False,
        known_types: Iterable[str] = (),
    ) -> None:
        self._listed: dict[str, _Listed] = {}
        self._not_names = {folded(text) for text in not_names}
        self._keep_not_names = keep_not_names
        self._before_a_stop: set[str] = set()
        self._clues: set[str] = set()  # each name's longest piece
        spelled = {known.casefold(): known for known in (*USUAL_TYPES, *known_types)}
        for name, given in names:
            types = (spelled.setdefault(given.casefold(), given),) if given else ()
            self._add(name, types)
            if "," in name and (parts := _SURNAME_FIRST.fullmatch(name.strip())):
                self._add(f"{parts['given']} {parts['surname']}", types)
        self._index = NameIndex(self._listed)
        self._longest_before_a_stop = max(map(len, self._before_a_stop), default=0)

    def __len__(self) -> int:
        return len(self._listed) + len(self._not_names)

    @property
    def types(self) -> list[str]:
        """Every type that the list can add to a result."""
        choices = {listed.types for listed in self._listed.values()}
        return sorted({types[0] if types else UNTYPED for types in choices})

    def may_run_on(self, sentence: str) -> bool:
        """Whether `sentence` may have been ended inside a listed name, as at `St.` in St. Mary."""
        if not self._before_a_stop:
            return False
        _, keys = _pieces(sentence[-2 * self._longest_before_a_stop :])
        return any("".join(keys[n:]).lstrip() in self._before_a_stop for n in range(len(keys)))

    def apply(self, result: TaggedText, *, keep_tokens: bool = False) -> TaggedText:
        """
        `result` with each listed name as an entity of confidence 1, in place of any it overlaps.
        But it does not break a longer name around it, of which the model is fairly sure.

        A token is divided where a name ends inside it. With `keep_tokens`, such a name is left out.
        """
        found, rejected = result.entities, []
        if self._not_names:
            rejected = [e for e in found if folded(as_one_line(e.text)) in self._not_names]
            found = [entity for entity in found if entity not in rejected] if rejected else found
        if not rejected and not self._may_be_in(result.text):
            return result
        tokens = [token for sentence in result.sentences for token in sentence.tokens]
        starts = locate_tokens(tokens, result.text) or []
        places = [(start, start + len(token)) for start, token in zip(starts, tokens, strict=False)]
        listed = list(self._matches(result, places, keep_tokens))
        if not listed and not rejected:
            return result
        sure = [entity for entity in found if entity.confidence >= _FAIRLY_SURE]
        chosen = longest_that_fit(
            match for match in listed if not _would_break(match, sure, result)
        )
        entities = first_that_fit([*chosen, *found, *(rejected if self._keep_not_names else ())])
        sentences = list(_sentences_with(entities, result, places)) if places else result.sentences
        return replace(result, entities=entities, sentences=sentences)

    def _add(self, name: str, types: tuple[str, ...]) -> None:
        _, keys = _pieces(name)
        if not (key := "".join(keys)):
            return
        if (held := self._listed.get(key)) is None:
            self._listed[key] = _Listed(types, len(keys) == 1 and name.strip()[0].isupper())
        elif types and types[0] not in held.types:
            self._listed[key] = held._replace(types=held.types + types)
        if len(self._clues) <= _MOST_CLUES:
            self._clues.add(max(map(str.lstrip, keys), key=len))
        stops = (n for n, key in enumerate(keys[:-1], 1) if _SENTENCE_MARK.match(key))
        self._before_a_stop.update("".join(keys[:stop]) for stop in stops)

    def _may_be_in(self, text: str) -> bool:
        """A quick test that most sentences fail."""
        if len(self._clues) > _MOST_CLUES:
            return True
        text = " ".join(map(folded, whole_words(text).split())) if self._clues else ""
        return any(clue in text for clue in self._clues)

    def _matches(
        self, result: TaggedText, places: Sequence[tuple[int, int]], whole_tokens: bool
    ) -> Iterator[Entity]:
        text, offset = result.text, result.offset
        edges = {edge for place in places for edge in place}
        found = {(e.start - offset, e.end - offset): e.type for e in result.entities}
        stretches, keys = _pieces(text, sorted(edges))
        caseless = cache(lambda: case_says_nothing([text]))
        for first, after, listed in self._index.find(keys):
            start, end = stretches[first][0], stretches[after - 1][1]
            name, found_type = text[start:end], found.get((start, end))
            maybe_a_word = listed.needs_capital and name.islower() and not caseless()
            if (maybe_a_word and not found_type) or _EMPTY_LINE.search(whole_words(name)):
                continue
            if not whole_tokens or (start in edges and end in edges):
                if listed.types and found_type not in listed.types:
                    found_type = listed.types[0]
                yield Entity(name, found_type or UNTYPED, offset + start, offset + end, 1.0)


def _would_break(match: Entity, entities: Sequence[Entity], result: TaggedText) -> bool:
    """Whether `match` is only a part of one of `entities`, which are in order."""
    position = bisect_right(entities, match.start, key=attrgetter("start")) - 1
    if position < 0 or (whole := entities[position]).end < match.end:
        return False
    if whole.end > match.end:
        return True
    added = whole.text[: match.start - whole.start]
    # Models often take a sentence's first word for part of the name after it, by its capital. That
    # is believed before one plain word (South Sudan), but not before a name that stands out anyway.
    stands_out = len(match.text.split()) > 1 or (match.text.isupper() and not added.isupper())
    is_one_capital_word = added.istitle() and len(added.split()) == 1
    opens = _SENTENCE_START.match(result.text, whole.start - result.offset)
    return bool(added) and not (stands_out and is_one_capital_word and opens)


def _pieces(text: str, token_edges: Sequence[int] = ()) -> tuple[list[tuple[int, int]], list[str]]:
    """
    The words and marks of `text`, cut further where the tokens part an ending from its word.

    Returns where each lies, and its folded text: after a space if that is all that parts it from
    the word before.
    """
    stretches, keys = [], []
    after_a_word = False
    text = with_divisions_hidden(text)
    for match in _PIECE.finditer(text):
        is_word = match.lastgroup == "word"
        space = " " if is_word and after_a_word else ""
        for start, end in _cut(match.start(), match.end(), token_edges):
            if key := folded(text[start:end]):
                stretches.append((start, end))
                keys.append(space + key)
                space = ""
        after_a_word = is_word
    return stretches, keys


def _cut(start: int, end: int, edges: Sequence[int]) -> Iterable[tuple[int, int]]:
    """The stretch from `start` to `end`, divided at those of the sorted `edges` that lie inside."""
    inside = edges[bisect_right(edges, start) : bisect_left(edges, end)]
    return pairwise([start, *inside, end]) if inside else ((start, end),)


def _sentences_with(
    entities: Sequence[Entity], result: TaggedText, places: Sequence[tuple[int, int]]
) -> Iterator[Sentence]:
    """The result's sentences with `entities` as their spans, and joined where one runs across."""
    marks = [Span(e.start - result.offset, e.end - result.offset, e.type) for e in entities]
    edges = [edge for mark in marks for edge in mark[:2]]
    mark_starts = edges[::2]
    unread_places, next_mark = iter(places), 0
    own: list[tuple[int, int]] = []
    for sentence in result.sentences:
        own += [part for _ in sentence.tokens for part in _cut(*next(unread_places), edges)]
        last = bisect_left(mark_starts, own[-1][1]) - 1 if own else -1
        if last >= 0 and marks[last].end > own[-1][1]:
            continue  # the sentence ends inside an entity
        starts, spans = [start for start, _ in own], []
        while own and next_mark < len(marks) and marks[next_mark].end <= own[-1][1]:
            start, end, entity_type = marks[next_mark]
            spans.append(
                Span(bisect_right(starts, start) - 1, bisect_left(starts, end), entity_type)
            )
            next_mark += 1
        tokens = tuple(result.text[start:end] for start, end in own)
        if tokens == sentence.tokens:
            yield replace(sentence, spans=tuple(spans))
        else:
            yield Sentence(tokens, tuple(spans), document=sentence.document)
        own = []
