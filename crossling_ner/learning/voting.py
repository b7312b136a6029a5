"""What a text's mentions of each name say of it, taken together."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from crossling_ner.corpus import Span
from crossling_ner.corpus.overlaps import longest_that_fit
from crossling_ner.corpus.sentence import NO_NAME

Name = tuple[str, ...]
Marked = tuple[Name, Sequence[Span], Sequence[float], float]
"""A sentence's tokens, its entities, the model's confidence in each, and the sentence's weight."""

_LONGEST_SOUGHT = 4  # tokens
# Of the places where a name's words stand, the share in which they were taken for a name.
_SHARE_TO_KEEP, _SHARE_TO_SPREAD = 0.2, 0.4
_VOTES_TO_BE_LENT = 0.9  # one sure mention, or several doubtful ones


class Votes:
    """Counts the mentions in these `sentences`."""

    def __init__(self, sentences: Sequence[Marked]) -> None:
        self._by_name: dict[Name, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for tokens, spans, confidences, weight in sentences:
            for (start, end, entity_type), confidence in zip(spans, confidences, strict=True):
                self._by_name[tokens[start:end]][entity_type] += weight * confidence
        self._first_words = {name[0] for name in self._by_name}
        self._places: dict[Name, float] = Counter()  # type: ignore[assignment]
        for tokens, spans, _, weight in sentences:
            for start, end in self._stretches(tokens):
                # A part of a longer name says nothing of whether it is one by itself.
                if not any(a <= start and end <= b and end - start < b - a for a, b, _ in spans):
                    self._places[tokens[start:end]] += weight

    def agreed(self, tokens: Name, spans: Iterable[Span]) -> tuple[Span, ...]:
        """
        The `spans` of one of the sentences, less those that are seldom a name elsewhere, and with
        the missed ones that often are. Each has the type that most of its mentions have.
        """
        kept = [(a, b) for a, b, _ in spans if self._share(tokens[a:b]) > _SHARE_TO_KEEP]
        missed = [
            Span(start, end, "")
            for start, end in self._stretches(tokens)
            if self._share(tokens[start:end]) > _SHARE_TO_SPREAD
            and not any(start < b and a < end for a, b in kept)
        ]
        kept += [(start, end) for start, end, _ in longest_that_fit(missed)]
        typed = (Span(start, end, self._type(tokens[start:end])) for start, end in sorted(kept))
        return tuple(span for span in typed if span.type != NO_NAME)

    def names_by_type(self) -> dict[str, list[Name]]:
        """The names whose votes are enough to use them in other sentences."""
        names = defaultdict(list)
        for name, own in self._by_name.items():
            if max(own.values()) > _VOTES_TO_BE_LENT and self._type(name) != NO_NAME:
                names[self._type(name)].append(name)
        return names

    def _stretches(self, tokens: Name) -> Iterator[tuple[int, int]]:
        """Where the words of any name stand among `tokens`."""
        for start in (n for n, token in enumerate(tokens) if token in self._first_words):
            ends = range(start + 1, min(len(tokens), start + _LONGEST_SOUGHT) + 1)
            yield from ((start, end) for end in ends if tokens[start:end] in self._by_name)

    def _share(self, name: Name) -> float:
        return sum(self._by_name[name].values()) / max(1, self._places[name])

    def _type(self, name: Name) -> str:
        return max(self._by_name[name], key=self._by_name[name].__getitem__)
