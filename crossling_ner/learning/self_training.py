"""Training on a model's own labels for untagged text."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle

import numpy as np

from crossling_ner.corpus import Sentence, Span
from crossling_ner.learning.examples import Example
from crossling_ner.learning.voting import Marked, Name, Votes
from crossling_ner.runtime.network import Network
from crossling_ner.runtime.search import Found

_SWAP_RATE = 0.4
_WEIGHT_OF_A_TAGGED_SENTENCE = 3
_TOKENS_IN_A_PART = 20_000  # about as many as an epoch takes
_SENTENCES_AT_A_TIME = 256
_NEAR_IN_LENGTH = 100  # sentences on each side, in order of length


class SelfTraining:
    """
    Once the text is labelled, its sentences take the place of some of the tagged ones. A name's
    mentions are first made to agree with each other. Throughout, some names in the tagged sentences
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
        self._tagged: list[Marked] = [
            (e.tokens, e.spans, [1] * len(e.spans), _WEIGHT_OF_A_TAGGED_SENTENCE) for e in tagged
        ]
        self._language = tagged[0].language
        self._text = [Sentence(tuple(tokens)) for tokens in sorted(text, key=len)]
        self._share = share
        self._random = random
        self._parts = max(1, round(sum(len(s.tokens) for s in self._text) / _TOKENS_IN_A_PART))
        self._turns = cycle(range(self._parts))
        self._marked: dict[Name, Marked] = {}
        self._labelled: list[Example] = []
        self._names = Votes(self._tagged).names_by_type()

    def label(self, network: Network) -> None:
        """Have `network` label the next part of the text. The earlier parts still vote."""
        part = self._text[next(self._turns) :: self._parts]
        found: list[Found] = []
        for start in range(0, len(part), _SENTENCES_AT_A_TIME):
            found += network.find(part[start : start + _SENTENCES_AT_A_TIME], self._language)
        for sentence, (spans, confidences) in zip(part, found, strict=True):
            self._marked[sentence.tokens] = (sentence.tokens, spans, confidences, 1)
        votes = Votes([*self._tagged, *self._marked.values()])
        types = frozenset(network.tags.types[self._language])
        self._labelled = [
            Example(self._language, sentence.tokens, votes.agreed(sentence.tokens, spans), types)
            for sentence, (spans, _) in zip(part, found, strict=True)
        ]
        self._names = votes.names_by_type()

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


def with_swapped_names(
    example: Example, names: Mapping[str, Sequence[Name]], rate: float, random: np.random.Generator
) -> Example:
    """Each entity of `example` becomes, at this `rate`, any of the `names` of its type."""
    tokens: list[str] = []
    spans, copied = [], 0
    for start, end, entity_type in example.spans:
        name = example.tokens[start:end]
        if (others := names.get(entity_type)) and random.random() < rate:
            name = others[int(random.integers(len(others)))]
        tokens += example.tokens[copied:start]
        spans.append(Span(len(tokens), len(tokens) + len(name), entity_type))
        tokens += name
        copied = end
    return example._replace(tokens=(*tokens, *example.tokens[copied:]), spans=tuple(spans))
