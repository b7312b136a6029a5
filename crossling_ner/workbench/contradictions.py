"""Names that the user has marked in one way here and in another there."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from crossling_ner.corpus import Span
from crossling_ner.workbench.answers import Confirmed
from crossling_ner.workbench.marked_names import MarkedNames
from crossling_ner.workbench.marks import overlap

_EXAMPLES = 3


class _Reading(NamedTuple):
    type: str | None
    """None where the words were left unmarked."""
    instead: str | None = None
    """What was marked, if it has other edges than the name."""


def contradictions(sentences: Sequence[Confirmed]) -> list[dict[str, Any]]:
    """
    Each has the `name` and its `readings`, the rarest first since that is the likeliest slip. A
    reading has a `type`, the words marked `instead`, a `count` and some `examples`.
    A name inside a longer one, as a town in its university's name, contradicts nothing.
    """
    names = MarkedNames(sentences)
    uses: dict[str, dict[_Reading, list[tuple[Confirmed, Span]]]] = defaultdict(dict)
    for sentence in sentences:
        for name, reading, span in _readings(sentence, names):
            uses[name].setdefault(reading, []).append((sentence, span))
    disputed = [(name, readings) for name, readings in uses.items() if len(readings) > 1]
    disputed.sort(key=lambda pair: -sum(map(len, pair[1].values())))
    return [
        {
            "name": name,
            "readings": [
                {**reading._asdict(), "count": len(places), "examples": _examples(places)}
                for reading, places in sorted(readings.items(), key=lambda pair: len(pair[1]))
            ],
        }
        for name, readings in disputed
    ]


def _readings(sentence: Confirmed, names: MarkedNames) -> Iterator[tuple[str, _Reading, Span]]:
    """Each of the `names` in the sentence, with how it is marked there and the span to show."""
    text = sentence.text
    for mark in sentence.marks:
        yield text[mark.start : mark.end], _Reading(mark.type), mark
    for found in names.find(text):
        name = text[found.start : found.end]
        touching = [mark for mark in sentence.marks if overlap(found, mark)]
        if not touching:
            if found.type in sentence.types:  # otherwise the user was never asked
                yield name, _Reading(None), found
        elif (mark := touching[0]).start > found.start or mark.end < found.end:
            yield name, _Reading(mark.type, text[mark.start : mark.end]), mark


def _examples(places: Sequence[tuple[Confirmed, Span]]) -> list[dict[str, Any]]:
    return [
        {"sentence": sentence.id, "text": sentence.text, "start": span.start, "end": span.end}
        for sentence, span in places[:_EXAMPLES]
    ]
