"""How much say a careful model's two halves get, by sentences that neither has learned from."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from crossling_ner.corpus import Sentence
from crossling_ner.learning.examples import Example, allowed_tags
from crossling_ner.runtime.cascade import Halves, mixed
from crossling_ner.runtime.lattice import Weights
from crossling_ner.runtime.marginals import Marginals

SHARES = np.linspace(0, 1, 11).round(1)
"""That the careful half may get."""

_SENTENCES_AT_A_TIME = 128
_PULL_TOWARDS_EVEN = 1 / 3  # since brief training on few sentences overstates the difference


def batches_to_tag(
    examples: Sequence[Example],
) -> Iterator[tuple[Sequence[Example], list[Sentence]]]:
    """Some of the `examples` at a time, and their sentences without the marks."""
    for start in range(0, len(examples), _SENTENCES_AT_A_TIME):
        batch = examples[start : start + _SENTENCES_AT_A_TIME]
        yield batch, [Sentence(example.tokens) for example in batch]


def losses_by_share(halves: Halves, held_out: Sequence[Example]) -> Weights:
    """For each of `SHARES`, how badly the mixture does on sentences of one language."""
    losses = np.zeros(len(SHARES))
    for batch, sentences in batches_to_tag(held_out):
        search, quick, careful = halves.lattices(sentences, batch[0].language)
        is_right = allowed_tags(batch, search.tags).T
        for number, share in enumerate(SHARES):
            chances = Marginals(mixed(quick, careful, share)).of_states()
            losses[number] += np.square(1 - (chances * is_right).sum(axis=0)).sum()
    return losses


def best_share(losses: Iterable[Weights]) -> float:
    """The careful half's, from each fold's `losses_by_share`: 0 if no mixture helps."""
    best = float(SHARES[np.argmin(sum(losses))])
    return round(best + _PULL_TOWARDS_EVEN * (0.5 - best), 2) if best else 0.0
