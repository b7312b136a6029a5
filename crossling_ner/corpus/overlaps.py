"""Entities that lie inside or across one another, which one row of tags cannot show."""

from collections.abc import Callable, Iterable
from itertools import filterfalse, pairwise
from typing import Protocol, TypeVar

from crossling_ner.corpus.options import ReaderOptions
from crossling_ner.corpus.sentence import Span
from crossling_ner.corpus.shapes import Mark, Place, Warnings
from crossling_ner.errors import shorten


class Stretch(Protocol):
    """Anything that lies from `start` up to `end`, in tokens or in characters."""

    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


AnyStretch = TypeVar("AnyStretch", bound=Stretch)
Entity = TypeVar("Entity", Mark, Span)


def first_that_fit(candidates: Iterable[AnyStretch]) -> list[AnyStretch]:
    """
    Each of `candidates` that overlaps none that was kept before it, in the order of the text.

    Args:
        candidates: The most wanted first. None may be empty.
    """
    candidates = list(candidates)
    offset = min((candidate.start for candidate in candidates), default=0)
    taken = bytearray(max((candidate.end for candidate in candidates), default=0) - offset)
    kept = []
    for candidate in candidates:
        start, end = candidate.start - offset, candidate.end - offset
        if taken.find(1, start, end) < 0:
            taken[start:end] = b"\1" * (end - start)
            kept.append(candidate)
    return sorted(kept, key=lambda candidate: candidate.start)


def longest_that_fit(candidates: Iterable[AnyStretch]) -> list[AnyStretch]:
    """`first_that_fit`, where the longer of two wins, and of two as long the one given first."""
    return first_that_fit(sorted(candidates, key=lambda candidate: candidate.start - candidate.end))


def without_overlaps(
    entities: Iterable[Entity],
    name_of: Callable[[Entity], str],
    place: Place,
    options: ReaderOptions,
    warnings: Warnings,
) -> list[Entity]:
    """
    The entities in order, without repeats, and without those that `type_map` drops.

    Args:
        entities: Marks in a text, or spans of a sentence.
        name_of: Gives an entity's words, for messages.
        place: Where the text or sentence is.
        options: Overlaps are refused unless `nested` keeps the longer ("outer") or the shorter
            ("inner") of each pair. Of two as long, the first is kept.
        warnings: Told of each entity that `nested` drops.
    """
    distinct: dict[tuple[int, int, str], Entity] = {}
    for entity in entities:
        if new_type := (options.type_map or {}).get(entity.type, entity.type):
            distinct.setdefault((entity.start, entity.end, new_type), entity)
    ordered = sorted(distinct.values(), key=lambda entity: (entity.start, -entity.end))
    clash = next(((a, b) for a, b in pairwise(ordered) if b.start < a.end), None)
    if clash is None:
        return ordered
    if not options.nested:
        names = " and ".join(f"{each.type} {shorten(name_of(each))}" for each in clash)
        raise place.at(getattr(clash[1], "line", None)).error(
            f"the entities {names} overlap; delete one, or keep the outer or the inner ones "
            "with `nested` (--nested outer)"
        )

    sign = -1 if options.nested == "outer" else 1
    ordered.sort(key=lambda entity: sign * (entity.end - entity.start))
    kept = first_that_fit(ordered)
    message = (
        "dropped {count} overlapping entities, such as {example}, "
        f"to keep the {options.nested} ones"
    )
    for entity in filterfalse(set(kept).__contains__, ordered):
        warnings.add(message, place.at(getattr(entity, "line", None)), name_of(entity))
    return kept
