"""
The embedders, with their gradients. Each is built on all the words that training will meet, so
that their letters, n-grams and pieces are worked out once, and is called with the words' numbers.

A constructor takes the embedder's `Part`, the `Lexicon`, and then the settings of its config.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from crossling_ner.learning.arrays import (
    Backward,
    Gradients,
    Noise,
    Ragged,
    kept_scales,
    max_pool,
    scattered,
    summed_by_row,
)
from crossling_ner.runtime.embedders.base import WordEmbedder
from crossling_ner.runtime.packing import Floats, Indices, Packing, pool
from crossling_ner.runtime.parts import Part
from crossling_ner.text.hashing import ngram_rows
from crossling_ner.text.spelling import PADDING, Speller
from crossling_ner.text.word_shapes import CASES, case_of
from crossling_ner.vectors.usage import NO_USAGE, Size, UsageCounts, as_in_new_text, usage_features

_WORDS_AT_A_TIME = 2048


class Lexicon(NamedTuple):
    """The words that training will meet. A word's number is its place among all of them."""

    words: Mapping[str, Sequence[str]]
    """By language."""
    usage: Mapping[str, UsageCounts]
    """By language."""

    def chunks(self) -> Iterator[Sequence[str]]:
        for words in self.words.values():
            for start in range(0, len(words), _WORDS_AT_A_TIME):
                yield words[start : start + _WORDS_AT_A_TIME]

    def language_numbers(self) -> Indices:
        """For each word, its language's place in `words`."""
        return np.arange(len(self.words)).repeat(list(map(len, self.words.values())))


Embedder = Callable[[Indices, Noise], tuple[Floats, Backward]]


class Capitalisation:
    def __init__(self, part: Part, lexicon: Lexicon, **sizes: int) -> None:
        self._part = part
        cases = (CASES.index(case_of(word)) for words in lexicon.chunks() for word in words)
        self._cases = np.fromiter(cases, np.int64)

    def __call__(self, words: Indices, noise: Noise) -> tuple[Floats, Backward]:
        cases, key = self._cases[words], "embedding.weight"

        def backward(slope: Floats) -> Gradients:
            return {self._part.prefix + key: scattered(slope, cases, len(CASES))}

        return self._part.weight(key)[cases], backward


class LanguageMarker:
    def __init__(self, part: Part, lexicon: Lexicon, **sizes: int) -> None:
        self._weights = part.model.weights
        self._keys = [
            part.in_language(name).private("markers").prefix + "weight" for name in lexicon.words
        ]
        self._languages = lexicon.language_numbers()

    def __call__(self, words: Indices, noise: Noise) -> tuple[Floats, Backward]:
        languages = self._languages[words]

        def backward(slope: Floats) -> Gradients:
            sums = scattered(slope, languages, len(self._keys))
            return {self._keys[n]: sums[n : n + 1] for n in np.unique(languages)}

        return np.vstack([self._weights[key] for key in self._keys])[languages], backward


class CharacterCnn:
    """Only each filter's best window has a gradient."""

    def __init__(
        self,
        part: Part,
        lexicon: Lexicon,
        max_width: int,
        filters: int,
        romanise: bool,
        max_characters: int = 40,
    ) -> None:
        self._part = part.child("encoder._encoder._module")
        self._filters = filters
        speller = Speller((), max_characters, romanise)
        self._spellings = Ragged(map(speller.spell, lexicon.chunks()))

    def __call__(self, words: Indices, noise: Noise) -> tuple[Floats, Backward]:
        # shape: (character, offset in the window, filter); filters lie in order of width
        weight = self._part.weight("weight")
        alphabet_size, max_width, size = weight.shape
        letters, lengths = self._spellings.take(words)
        packing = Packing(lengths)
        # Words are set apart by padding, so that no window reaches into another.
        starts = packing.starts + max_width * np.arange(len(words))
        places = np.arange(len(letters)) + (starts - packing.starts).repeat(lengths)
        spaced = np.full(len(letters) + max_width * len(words), PADDING)
        spaced[places] = letters

        scores = np.zeros((len(letters), size), np.float32)
        windows, first = places[packing.rightward], packing.steps[0]
        for offset in range(max_width):
            rows = weight[:, offset].copy()
            rows[:, : offset * self._filters] = rows[PADDING] = 0
            # A word shorter than a filter is padded to fit it once. No later window may overrun.
            scores[first] += rows[spaced[windows[first] + offset]]
            rows[PADDING, offset * self._filters :] = -np.inf
            scores[first.stop :] += rows.take(spaced[windows[first.stop :] + offset], axis=0)
        best, best_offsets = max_pool(scores, packing)

        def backward(slope: Floats) -> Gradients:
            gradient = np.zeros_like(weight)
            best_windows = best_offsets + starts[:, None]
            for offset in range(max_width):
                reaching = slice(offset * self._filters, None)
                cells = spaced[offset:].take(best_windows[:, reaching]) * size
                cells += np.arange(size)[reaching]
                sums = np.bincount(cells.ravel(), slope[:, reaching].ravel(), alphabet_size * size)
                gradient[:, offset] = sums.reshape(alphabet_size, size)
            gradient[PADDING] = 0
            return {
                self._part.prefix + "weight": gradient,
                self._part.prefix + "bias": slope.sum(0),
            }

        return best + self._part.weight("bias"), backward


class Ngrams:
    def __init__(
        self, part: Part, lexicon: Lexicon, word_dropout: float = 0.0, **sizes: int
    ) -> None:
        self._key = part.prefix + "corrections.weight"
        self._table = part.weight("corrections.weight")
        self._word_dropout = word_dropout
        self._rows = Ragged(ngram_rows(words, len(self._table)) for words in lexicon.chunks())

    def __call__(self, words: Indices, noise: Noise) -> tuple[Floats, Backward]:
        scales = kept_scales(words.shape, self._word_dropout, noise)
        shown = np.flatnonzero(scales)
        vectors = np.zeros((len(words), self._table.shape[1]), np.float32)
        if not len(shown):
            return vectors, lambda slope: {}
        rows, counts = self._rows.take(words[shown])
        scales = np.divide(scales[shown], np.sqrt(counts), dtype=np.float32)[:, None]
        vectors[shown] = pool(self._table, rows, counts, np.add) * scales

        def backward(slope: Floats) -> Gradients:
            owners = np.arange(len(shown)).repeat(counts)
            return {self._key: summed_by_row(slope[shown] * scales, owners, rows)}

        return vectors, backward


class Subwords:
    """With the highest value over a word's pieces. The table itself stays as it is."""

    def __init__(self, part: Part, lexicon: Lexicon, table: str, size: int, pooling: str) -> None:
        self._part = part.child("linear")
        self._table = part.model.table(table)
        self._pieces = Ragged(map(part.model.pieces(table).rows, lexicon.chunks()))

    def __call__(self, words: Indices, noise: Noise) -> tuple[Floats, Backward]:
        pieces, counts = self._pieces.take(words)
        packing = Packing(counts)
        vectors = self._table.decode(pieces[packing.rightward])
        vectors /= 2
        scores = vectors @ self._part.weight("weight").T
        scores += self._part.weight("bias")
        best, best_offsets = max_pool(scores, packing)

        def backward(slope: Floats) -> Gradients:
            spelled = np.flatnonzero(counts)
            winners = packing.packed_positions()[
                best_offsets[spelled] + packing.starts[spelled, None]
            ]
            of_scores = np.zeros_like(scores)
            np.put_along_axis(of_scores, winners, slope[spelled], axis=0)
            return linear_gradients(self._part, vectors, of_scores)

        return best, backward


class Usage:
    def __init__(
        self, part: Part, lexicon: Lexicon, thinning_rate: float = 0.0, **others: Any
    ) -> None:
        self._part = part.child("linear")
        self._thinning_rate = thinning_rate
        usages = [lexicon.usage.get(language, NO_USAGE) for language in lexicon.words]
        self._counts = np.vstack(list(map(UsageCounts.of, usages, lexicon.words.values())))
        self._sizes = np.array([[usage.size] for usage in usages])[lexicon.language_numbers()]

    def __call__(self, words: Indices, noise: Noise) -> tuple[Floats, Backward]:
        counts = self._counts[words]
        sizes: Size = self._sizes[words]
        if noise is not None:
            counts, sizes = as_in_new_text(counts, sizes, self._thinning_rate, noise)
        features = 2 * usage_features(counts, sizes)
        vectors = np.tanh(features @ self._part.weight("weight").T + self._part.weight("bias"))
        return vectors, lambda slope: linear_gradients(
            self._part, features, slope * (1 - vectors**2)
        )


class Fixed:
    """An embedder that learns nothing, from its forward pass in each language."""

    def __init__(self, forward: Mapping[str, WordEmbedder], lexicon: Lexicon) -> None:
        self._vectors = np.vstack([forward[name](words) for name, words in lexicon.words.items()])

    def __call__(self, words: Indices, noise: Noise) -> tuple[Floats, Backward]:
        return self._vectors[words], lambda slope: {}


def linear_gradients(layer: Part, inputs: Floats, slope: Floats) -> Gradients:
    """Of the `torch.nn.Linear` at `layer`, given its `inputs` and the gradient of its output."""
    return {layer.prefix + "weight": slope.T @ inputs, layer.prefix + "bias": slope.sum(axis=0)}


LEARNING_EMBEDDERS: dict[str, Callable[..., Embedder]] = {
    "capitalisation": Capitalisation,
    "character_cnn": CharacterCnn,
    "language": LanguageMarker,
    "ngrams": Ngrams,
    "subwords": Subwords,
    "usage": Usage,
}
