"""From a lattice to entities and their probabilities, for training and tagging alike."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from crossling_ner.corpus import Span
from crossling_ner.runtime.lattice import Lattice, Scores, Weights
from crossling_ner.runtime.marginals import Marginals
from crossling_ner.runtime.packing import Indices
from crossling_ner.runtime.tag_set import TagSet

METHODS = ("greedy", "beam", "viterbi")


class Found(NamedTuple):
    """A sentence's entities, and each one's marginal probability if that was asked for."""

    spans: list[Span]
    confidences: list[float]


def best_paths(lattice: Lattice, beam_size: int | None = None) -> Indices:
    """
    Viterbi's search. Returns the state at each flat position.

    Args:
        lattice: The sentences' scores.
        beam_size: Go on from only this many best states at each step; 1 is greedy search.
    """
    steps = lattice.packing.steps
    # For each step, the score of the best path into each state. shape: (states, sentences)
    best = [_pruned(lattice.first, beam_size)]
    for step in steps[1:]:
        before = best[-1][:, : step.stop - step.start]
        best.append(_pruned(lattice.best_after(before, step), beam_size))

    packed = np.empty(len(lattice.packing), dtype=np.int64)
    later = None
    for step, scores in zip(steps[::-1], best[::-1], strict=True):
        # Sentences that go on must lead into the state that was chosen next; the others end here.
        if later is not None:
            scores[:, : later.stop - later.start] += lattice.edges_into(packed[later], later)
        packed[step] = scores.argmax(axis=0)
        later = step
    return packed[lattice.packing.packed_positions()]


def _pruned(scores: Scores, beam_size: int | None) -> Scores:
    if beam_size is None or beam_size >= len(scores):
        return scores.copy()
    if beam_size == 1:
        kept = scores.argmax(axis=0)[None]
    else:
        kept = scores.argpartition(-beam_size, axis=0)[-beam_size:]
    sentences = np.arange(scores.shape[1])
    pruned = np.full_like(scores, -np.inf)
    pruned[kept, sentences] = scores[kept, sentences]
    return pruned


class Search:
    """
    Args:
        tags: The tag of each of a lattice's states. A tag may occur more than once.
        method: One of `METHODS`.
        beam_size: For the method "beam".
    """

    def __init__(self, tags: TagSet, method: str, beam_size: int | None = None) -> None:
        self.tags = tags
        self._beam_size = {"greedy": 1, "beam": beam_size, "viterbi": None}[method]
        self._type_names, self._type_of_state = np.unique(
            [tag.type for tag in tags.tags], return_inverse=True
        )
        self._continues = tags.pairs(lambda previous, tag: tag.continues(previous))

    def find(self, lattice: Lattice, language: str, confidence: bool = True) -> list[Found]:
        """
        Each sentence's entities. Those of types that `language` lacks are dropped and not
        forbidden, because training leaves the model free to see them wherever the language has O.
        """
        packing = lattice.packing
        path = best_paths(lattice, self._beam_size)
        goes_on = np.append(False, self._continues[path[:-1], path[1:]])
        goes_on[packing.starts] = False
        # Every run of tokens is an entity, or one token outside any.
        bounds = np.append(np.flatnonzero(~goes_on), len(path))
        is_entity = self._is_own_entity(language)[path[bounds[:-1]]]
        starts, ends = bounds[:-1][is_entity], bounds[1:][is_entity]
        types = self._type_of_state[path[starts]]

        found = [Found([], []) for _ in packing.lengths]
        sentences = packing.starts.searchsorted(starts, side="right") - 1
        offsets = packing.starts[sentences]
        fields = (starts - offsets, ends - offsets, self._type_names[types])
        for sentence, span in zip(
            sentences.tolist(), map(Span, *(field.tolist() for field in fields)), strict=True
        ):
            found[sentence].spans.append(span)
        if confidence and len(starts):
            states = self._type_of_state[:, None] == types
            chances = Marginals(lattice).of_spans(
                starts, ends, states, self._continues.astype(float)
            )
            for sentence, chance in zip(sentences.tolist(), chances.tolist(), strict=True):
                found[sentence].confidences.append(chance)
        return found

    def chances_of_types(
        self, lattice: Lattice, spans: Sequence[Sequence[Span]], types: Sequence[str]
    ) -> Weights:
        """
        The probability that each of the sentences' `spans`, one or more in all, is an entity of
        each of the `types`. shape: (spans, types)
        """
        pairs = zip(lattice.packing.starts, spans, strict=True)
        starts, ends = np.array([(at + s.start, at + s.end) for at, own in pairs for s in own]).T
        marginals, continues = Marginals(lattice), self._continues.astype(float)
        is_of_type = np.equal.outer(types, self._type_names[self._type_of_state])
        chances = [marginals.of_spans(starts, ends, own[:, None], continues) for own in is_of_type]
        return np.transpose(chances)

    def doubts(self, lattice: Lattice, language: str) -> list[Weights]:
        """For each token of each sentence, the probability that its likeliest tag is wrong."""
        chances = Marginals(lattice).of_states()
        # Another language's type is shown to the user as O, so doubt between the two is no doubt.
        is_entity = self._is_own_entity(language)
        likeliest = np.maximum(
            chances[is_entity].max(axis=0, initial=0), chances[~is_entity].sum(axis=0)
        )
        return np.split((1 - likeliest).clip(0, 1), lattice.packing.starts[1:])

    def _is_own_entity(self, language: str) -> np.ndarray:
        own = self.tags.types[language]
        return np.array([tag.type in own for tag in self.tags.tags])
