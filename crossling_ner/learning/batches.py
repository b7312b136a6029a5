"""Drawing batches of sentences of like length."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from crossling_ner.learning.examples import Example

_LENGTH_NOISE = 0.1  # so that a sentence has other companions in each epoch


def by_language(examples: Iterable[Example]) -> dict[str, list[Example]]:
    groups = defaultdict(list)
    for example in examples:
        groups[example.language].append(example)
    return dict(groups)


def drawn_epoch(
    groups: Mapping[str, Sequence[Example]],
    repeats: Mapping[str, float],
    random: np.random.Generator,
) -> list[Example]:
    """Each language's sentences as often as `repeats` says: for 0.25, a fresh quarter of them."""
    epoch: list[Example] = []
    for language, own in groups.items():
        whole, rest = divmod(math.ceil(len(own) * repeats[language]), len(own))
        epoch += [*list(own) * whole, *(own[n] for n in random.permutation(len(own))[:rest])]
    return epoch


def shuffled_batches(
    examples: Sequence[Example], count: int, random: np.random.Generator
) -> list[list[Example]]:
    """All the `examples` in `count` batches of equally many, or fewer if they are too few."""
    lengths = np.array([len(example.tokens) for example in examples])
    order = (lengths * random.uniform(1 - _LENGTH_NOISE, 1 + _LENGTH_NOISE, len(lengths))).argsort()
    batches = np.array_split(order, min(count, len(order)))
    return [[examples[n] for n in batches[number]] for number in random.permutation(len(batches))]


def single_language_batches(
    groups: Mapping[str, Sequence[Example]],
    chances: Mapping[str, float],
    batch_tokens: int,
    random: np.random.Generator,
) -> Iterator[list[Example]]:
    """
    Endless batches, each of one language, which has fewer distinct words than a mixture.

    Args:
        groups: The sentences of each language.
        chances: How likely each language is to be drawn, up to a factor.
        batch_tokens: The mean size of a batch.
        random: Draws them.
    """
    languages, shares = list(chances), np.array(list(chances.values()))
    waiting: dict[str, list[list[Example]]] = defaultdict(list)
    while True:
        language = languages[random.choice(len(languages), p=shares / shares.sum())]
        if not waiting[language]:
            own = groups[language]
            count = math.ceil(sum(len(example.tokens) for example in own) / batch_tokens)
            waiting[language] = shuffled_batches(own, count, random)
        yield waiting[language].pop()
