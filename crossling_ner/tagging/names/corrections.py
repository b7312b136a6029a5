"""The single mentions that a decision changes: exceptions, and those with other edges."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import NamedTuple

from crossling_ner.corpus.overlaps import first_that_fit
from crossling_ner.tagging.names.decisions import Decision
from crossling_ner.tagging.names.mentions import MentionStore, Place
from crossling_ner.tagging.names.spelling import as_one_line
from crossling_ner.tagging.passages import Entity, TaggedText
from crossling_ner.text.characters import is_attached, is_unspaced


class Correction(NamedTuple):
    entity: str | None
    """What the mention is; `None` if it is no name, or is now inside another mention."""
    edges: tuple[int, int] | None = None
    is_exception: bool = False
    """Whether it was made for this very mention, and so outranks one for all that are alike."""


def corrections_of(
    decision: Decision, store: MentionStore, spelled: Callable[[str], Iterable[int]]
) -> dict[int, Correction]:
    """By the number of the mention. `spelled` gives the numbers of the mentions of a spelling."""
    corrections: dict[int, Correction] = {}
    for found, right in decision.edges:
        pattern = re.compile(r"\s+".join(map(re.escape, right.split())), re.IGNORECASE)
        for number in spelled(found):
            if number not in corrections and (edges := _edges_near(pattern, number, store)):
                for other in store.overlapping(store.source(number), *edges):
                    corrections[other] = Correction(None)
                corrections[number] = Correction(decision.entity, edges)
    for place in decision.not_names:
        corrections |= dict.fromkeys(_mentions_at(place, store), Correction(None, None, True))
    for place in decision.mentions:
        entity: str | None = decision.entity
        for number in _mentions_at(place, store):
            corrections[number] = Correction(entity, (place.start, place.end), True)
            entity = None  # a model may have found it in two pieces
    return corrections


class DecidedPlaces:
    """The single mentions that people have vouched for, which a later model may miss."""

    def __init__(self, decisions: Iterable[Decision]) -> None:
        self._by_source: dict[tuple[str, int | None], dict[Place, str]] = defaultdict(dict)
        for decision in decisions:
            for place in decision.judged_mentions:
                self._by_source[_file_name(place.file), place.row][place] = decision.type

    def added_to(self, result: TaggedText, file: str, row: int | None) -> TaggedText:
        """`result`, with those of them that its text has and its entities lack."""
        if not self._by_source or not (places := self._by_source.get((_file_name(file), row))):
            return result
        entities = list(result.entities)
        for place, entity_type in places.items():
            start, end = place.start - result.offset, place.end - result.offset
            if start >= 0 and as_one_line(text := result.text[start:end]) == place.text:
                entities.append(Entity(text, entity_type, place.start, place.end, 1.0))
        return replace(result, entities=first_that_fit(entities))


def _file_name(file: str) -> str:
    return PureWindowsPath(file).name  # which knows both kinds of slash


def _edges_near(
    pattern: re.Pattern[str], number: int, store: MentionStore
) -> tuple[int, int] | None:
    """Where `pattern` overlaps the mention. It is not taken from inside a neighbouring word."""
    text, offset = store.surroundings(number)
    start, end = store.start[number] - offset, store.end[number] - offset
    for match in pattern.finditer(text):
        outer_edges = [edge for edge in match.span() if not start <= edge <= end]
        overlaps = match.start() < end and start < match.end()
        if overlaps and not any(_is_inside_a_word(text, edge) for edge in outer_edges):
            return offset + match.start(), offset + match.end()
    return None


def _is_inside_a_word(text: str, position: int) -> bool:
    pair = text[position - 1 : position + 1] if position else ""
    return len(pair) == 2 and all(
        (c.isalnum() or is_attached(c)) and not is_unspaced(c) for c in pair
    )


def _mentions_at(place: Place, store: MentionStore) -> Iterator[int]:
    """None where the text is no longer what it was. The file's folder may have been moved."""
    sources = [(place.file, place.row)]
    if not store.has_source(sources[0]):
        name = _file_name(place.file)
        sources = [
            (file, row)
            for file, row in store.sources()
            if row == place.row and file.endswith(name) and _file_name(file) == name
        ]
    for source in sources:
        for number in store.overlapping(source, place.start, place.end):
            text, offset = store.surroundings(number)
            there = text[max(0, place.start - offset) : place.end - offset]
            if as_one_line(there) == place.text:
                yield number
