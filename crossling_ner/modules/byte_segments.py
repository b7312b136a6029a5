"""A sentence as UTF-8 bytes, cut into the segments that `byte_to_span` reads."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from crossling_ner.corpus import Sentence, Span
from crossling_ner.corpus.overlaps import first_that_fit
from crossling_ner.runtime.search import Found


class Segment(NamedTuple):
    """Its `tokens` and `names` are those that lie wholly inside it, in bytes from its start."""

    offset: int
    content: bytes
    tokens: list[tuple[int, int]]
    names: list[Span]


class Mention(NamedTuple):
    """A name that was found in a segment, in bytes from its start."""

    start: int
    end: int
    type: str
    probability: float


class ByteText:
    """The tokens of `sentence`, with a space between them."""

    def __init__(self, sentence: Sentence) -> None:
        encoded = [token.encode("utf-8", "replace") for token in sentence.tokens]
        self._content = b" ".join(encoded)
        starts = accumulate((len(token) + 1 for token in encoded), initial=0)
        self._tokens = [(s, s + len(token)) for s, token in zip(starts, encoded, strict=False)]
        self._names = [
            Span(self._tokens[start][0], self._tokens[end - 1][1], name)
            for start, end, name in sentence.spans
        ]

    def tiled(self, length: int, phase: float) -> list[Segment]:
        """For training: segments end to end, whose cuts are moved by `phase`, from 0 to 1."""
        last = max(0, len(self._content) - length)
        offsets = range(-int(phase * length), len(self._content), length)
        return [self._segment(n, length) for n in sorted({min(max(n, 0), last) for n in offsets})]

    def overlapping(self, length: int) -> list[Segment]:
        """For tagging: segments that overlap by half or more."""
        last = max(0, len(self._content) - length)
        return [self._segment(n, length) for n in [*range(0, last, length // 2), last]]

    def merge(self, found: Sequence[tuple[Segment, Sequence[Mention]]]) -> Found:
        """
        The sentence's entities, from what was `found` in each segment. A name counts only from
        the segment whose middle is nearest to it, and of two that overlap, the likelier.
        """
        first_token = {start: n for n, (start, _) in enumerate(self._tokens)}
        last_token = {end: n for n, (_, end) in enumerate(self._tokens)}
        middles = [segment.offset + len(segment.content) / 2 for segment, _ in found]
        candidates = []
        for number, (segment, mentions) in enumerate(found):
            for mention in mentions:
                start, end = segment.offset + mention.start, segment.offset + mention.end
                neighbours = middles[max(0, number - 1) : number + 2]
                middle = (start + end) / 2
                if abs(middles[number] - middle) <= min(abs(m - middle) for m in neighbours):
                    span = Span(first_token[start], last_token[end] + 1, mention.type)
                    candidates.append((mention.probability, span))
        candidates.sort()
        likeliest = {span: probability for probability, span in candidates}
        kept = first_that_fit(span for _, span in reversed(candidates))
        return Found(kept, [likeliest[span] for span in kept])

    def _segment(self, offset: int, length: int) -> Segment:
        stop = offset + length
        return Segment(
            offset,
            self._content[offset:stop],
            [(a - offset, b - offset) for a, b in self._tokens if offset <= a < b <= stop],
            [
                Span(a - offset, b - offset, name)
                for a, b, name in self._names
                if offset <= a < b <= stop
            ],
        )
