"""Tag schemes. A scheme is only a way to write spans, so every conversion goes through spans."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from crossling_ner.corpus.sentence import Span
from crossling_ner.errors import UserError

_OPENING = frozenset("BSU")
_CLOSING = frozenset("ELSU")


class Tag(NamedTuple):
    prefix: str
    type: str

    @classmethod
    def parse(cls, label: str) -> "Tag":
        """Read a label as `str(tag)` writes it."""
        return cls(label[0], label[2:])

    def __str__(self) -> str:
        return f"{self.prefix}-{self.type}" if self.type else self.prefix

    def continues(self, previous: "Tag") -> bool:
        """Whether conlleval reads this tag as more of the previous tag's entity."""
        return (
            bool(self.type)
            and self.type == previous.type
            and self.prefix not in _OPENING
            and previous.prefix not in _CLOSING
        )


OUTSIDE = Tag("O", "")


def decode(tags: Sequence[Tag]) -> list[Span]:
    """The spans that conlleval reads in tags of any scheme, well-formed or not."""
    spans: list[Span] = []
    previous = OUTSIDE
    for position, tag in enumerate(tags):
        if tag.type:
            start = spans.pop().start if tag.continues(previous) else position
            spans.append(Span(start, position + 1, tag.type))
        previous = tag
    return spans


@dataclass(frozen=True)
class Scheme:
    """The prefixes of an entity's first, inner and last tokens, and of a one-token entity."""

    name: str
    first: str
    inner: str
    last: str
    single: str
    touching: str = ""
    """IOB1 alone: the first prefix of an entity that directly follows one of its type."""

    @property
    def prefixes(self) -> list[str]:
        return list(
            dict.fromkeys(self.first + self.inner + self.last + self.single + self.touching)
        )

    def tags_of(self, entity_type: str) -> list[Tag]:
        return [Tag(prefix, entity_type) for prefix in self.prefixes]

    def encode(self, spans: Iterable[Span], length: int) -> list[Tag]:
        tags = [OUTSIDE] * length
        for span in spans:
            tags[span.start : span.end] = self._write(span, tags)
        return tags

    def well_formed_spans(self, tags: Sequence[Tag]) -> list[Span]:
        """The spans whose tags are exactly what this scheme would write."""
        return [
            span
            for span in decode(tags)
            if list(tags[span.start : span.end]) == self._write(span, tags)
        ]

    def allows(self, previous: Tag, tag: Tag) -> bool:
        """Whether `tag` may follow `previous`. Both ends of a sentence count as `OUTSIDE`."""
        if tag.continues(previous):
            return True
        if previous.type and self.last != self.inner and previous.prefix not in _CLOSING:
            return False
        if self.touching and tag.prefix == self.touching:
            return tag.type == previous.type
        return not tag.type or tag.prefix in (self.first, self.single)

    def _write(self, span: Span, tags: Sequence[Tag]) -> list[Tag]:
        length = span.end - span.start
        prefixes = (
            self.single if length == 1 else self.first + self.inner * (length - 2) + self.last
        )
        if self.touching and span.start and tags[span.start - 1].type == span.type:
            prefixes = self.touching + prefixes[1:]
        return [Tag(prefix, span.type) for prefix in prefixes]


SCHEMES = {
    scheme.name: scheme
    for scheme in (
        Scheme("io", "I", "I", "I", "I"),
        Scheme("iob1", "I", "I", "I", "I", touching="B"),
        Scheme("iob2", "B", "I", "I", "B"),
        Scheme("iobes", "B", "I", "E", "S"),
        Scheme("bilou", "B", "I", "L", "U"),
        Scheme("bmes", "B", "M", "E", "S"),
    )
}
_OTHER_NAMES = {"bio": "iob2", "bioes": "iobes", "bioul": "bilou", "biluo": "bilou"}


def scheme_named(name: str) -> Scheme:
    key = _OTHER_NAMES.get(name.lower(), name.lower())
    if key not in SCHEMES:
        raise UserError(f"unknown tag scheme {name!r}; choose one of {', '.join(SCHEMES)}")
    return SCHEMES[key]


def recognise(sentences: Iterable[Sequence[Tag]]) -> Scheme:
    """The scheme that fits a whole file best."""
    prefixes: set[str] = set()
    opened_by = {"B": 0, "I": 0}
    for tags in sentences:
        previous = OUTSIDE
        for tag in tags:
            if tag.type:
                prefixes.add(tag.prefix)
                if tag.type != previous.type and tag.prefix in opened_by:
                    opened_by[tag.prefix] += 1
            previous = tag
    for telling, name in (("LU", "bilou"), ("M", "bmes"), ("ES", "iobes")):
        if prefixes.intersection(telling):
            return SCHEMES[name]
    if prefixes == {"I"}:
        return SCHEMES["io"]
    return SCHEMES["iob2" if opened_by["B"] >= opened_by["I"] else "iob1"]
