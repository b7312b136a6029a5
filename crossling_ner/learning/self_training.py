"""Training on a model's own labels for untagged text."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle

import numpy as np

from crossling_ner.corpus import Sentence, Span
from crossling_ner.corpus.sentence import NO_NAME
from crossling_ner.learning.examples import Example
from crossling_ner.runtime.network import Network
from crossling_ner.runtime.search import Found

Name = tuple[str, ...]
Votes = Mapping[Name, Counter[str]]

_SWAP_RATE = 0.4
_VOTES_OF_A_TAGGED_MENTION = 3
_VOTES_TO_BE_LENT = 0.9  # one sure mention, or several doubtful ones
_TOKENS_IN_A_PART = 20_000  # about as many as an epoch takes
_SENTENCES_AT_A_TIME = 256
_NEAR_IN_LENGTH = 100  # sentences on each side, in order of length


class SelfTraining:
    """
    Once the text is labelled, its sentences take the place of some of the tagged ones. Each name
    gets the type that most of its mentions have. Throughout, some names in the tagged sentences
    are swapped for others of their type, so that the model reads their context too.

    Args:
        tagged: The target's sentences.
        text: The tokens of untagged sentences in its language.
        share: Of the tagged sentences in an epoch, how many make room.
        random: Draws them.
    """

    def __init__(
        self,
        tagged: Sequence[Example],
        text: Iterable[Sequence[str]],
        share: float,
        random: np.random.Generator,
    ) -> None:
        self._tagged = tagged
        self._language = tagged[0].language
        self._text = [Sentence(tuple(tokens)) for tokens in sorted(text, key=len)]
        self._share = share
        self._random = random
        self._parts = max(1, round(sum(len(s.tokens) for s in self._text) / _TOKENS_IN_A_PART))
        self._turns = cycle(range(self._parts))
        self._found: dict[Sentence, Found] = {}
        self._labelled: list[Example] = []
        self._names = names_by_type(count_votes(tagged, ()))

    def label(self, network: Network) -> None:
        """Have `network` label the next part of the text. The earlier parts still vote."""
        part = self._text[next(self._turns) :: self._parts]
        found: list[Found] = []
        for start in range(0, len(part), _SENTENCES_AT_A_TIME):
            found += network.find(part[start : start + _SENTENCES_AT_A_TIME], self._language)
        pairs = list(zip(part, found, strict=True))
        self._found.update(pairs)
        votes = count_votes(self._tagged, self._found.items())
        types = frozenset(network.tags.types[self._language])
        self._labelled = [
            Example(self._language, s.tokens, with_voted_types(s.tokens, each.spans, votes), types)
            for s, each in pairs
        ]
        self._names = names_by_type(votes)

    def varied(self, example: Example) -> Example:
        """What to train on in place of `example`."""
        if example.language != self._language:
            return example
        if self._labelled and self._random.random() < self._share:
            return self._labelled_of_length(len(example.tokens))
        return with_swapped_names(example, self._names, _SWAP_RATE, self._random)

    def _labelled_of_length(self, length: int) -> Example:
        """Of about that length, so that an epoch is as long as was planned."""
        place = bisect_left(self._labelled, length, key=lambda example: len(example.tokens))
        end = bisect_left(self._labelled, length + 1, key=lambda example: len(example.tokens))
        near = max(0, place - _NEAR_IN_LENGTH), min(len(self._labelled), end + _NEAR_IN_LENGTH)
        return self._labelled[self._random.integers(*near)]


def count_votes(tagged: Iterable[Example], found: Iterable[tuple[Sentence, Found]]) -> Votes:
    """For each name, the weight of each type in the `tagged` sentences and in those `found`."""
    votes: dict[Name, Counter] = defaultdict(Counter)
    for example in tagged:
        for start, end, entity_type in example.spans:
            votes[example.tokens[start:end]][entity_type] += _VOTES_OF_A_TAGGED_MENTION
    for sentence, (spans, confidences) in found:
        for (start, end, entity_type), confidence in zip(spans, confidences, strict=True):
            votes[sentence.tokens[start:end]][entity_type] += confidence
    return votes


def with_voted_types(tokens: Name, spans: Iterable[Span], votes: Votes) -> tuple[Span, ...]:
    """The `spans` among `tokens`, each of the type that has most of its name's `votes`."""
    return tuple(
        Span(start, end, votes[tokens[start:end]].most_common(1)[0][0]) for start, end, _ in spans
    )


def names_by_type(votes: Votes) -> dict[str, list[Name]]:
    """The names whose `votes` are enough to use them in other sentences."""
    names = defaultdict(list)
    for name, own in votes.items():
        entity_type, weight = own.most_common(1)[0]
        if weight > _VOTES_TO_BE_LENT and entity_type != NO_NAME:
            names[entity_type].append(name)
    return names


def with_swapped_names(
    example: Example, names: Mapping[str, Sequence[Name]], rate: float, random: np.random.Generator
) -> Example:
    """Each entity of `example` becomes, at this `rate`, any of the `names` of its type."""
    tokens: list[str] = []
    spans, copied = [], 0
    for start, end, entity_type in example.spans:
        name = example.tokens[start:end]
        if (others := names.get(entity_type)) and random.random() < rate:
            name = others[random.integers(len(others))]
        tokens += example.tokens[copied:start]
        spans.append(Span(len(tokens), len(tokens) + len(name), entity_type))
        tokens += name
        copied = end
    return example._replace(tokens=(*tokens, *example.tokens[copied:]), spans=tuple(spans))
