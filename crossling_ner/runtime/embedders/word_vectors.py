"""Pretrained word vectors, with what training added to them."""

import re
from collections.abc import Sequence

import numpy as np

from crossling_ner.runtime.embedders.base import WordEmbedder
from crossling_ner.runtime.packing import Floats
from crossling_ner.runtime.parts import Part
from crossling_ner.runtime.vocabulary import words_of
from crossling_ner.vectors.table import VectorTable

_DIGITS = re.compile(r"\d+")


def lookup_forms(words: Sequence[str], lowercase: bool, digits_as_zero: bool) -> Sequence[str]:
    """`words` as the settings `lowercase` and `digits_as_zero` have them looked up."""
    if digits_as_zero:
        words = [_DIGITS.sub("0", word) for word in words]
    return [word.lower() for word in words] if lowercase else words


class CorrectionRows:
    """
    A row of learned corrections for each training word; row 0, all zeros, is for the others.

    Args:
        table: The pretrained vectors, if any. Words that share an entry of it share a row.
        training_words: In the vocabulary's order.
    """

    def __init__(self, table: VectorTable | None, training_words: Sequence[str]) -> None:
        self._table = table
        entries = dict.fromkeys((table and table.find(word)) or word for word in training_words)
        self.of_entry = {entry: row for row, entry in enumerate(entries, 1)}

    def __call__(self, words: Sequence[str]) -> list[int]:
        row_of = self.of_entry.get
        if self._table is None:
            return [row_of(word) or row_of(word.lower(), 0) for word in words]
        find = self._table.find
        return [row_of(find(word) or word, 0) for word in words]


def pretrained_vectors(table: VectorTable, words: Sequence[str], norm: float | None) -> Floats:
    """The vectors of `words` in `table`, scaled to length `norm`, or zeros where it has none."""
    vectors = table.lookup(words)
    if norm:
        lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
        vectors *= (norm / np.maximum(lengths, 1e-12))[:, None]
    return vectors


class WordVectors(WordEmbedder):
    def __init__(
        self,
        part: Part,
        tables: dict[str, str | None],
        projector_size: int | None = None,
        width: int = 100,
        lowercase: bool = False,
        digits_as_zero: bool = False,
        fine_tune: bool = True,
        norm: float | None = 8.0,
        word_dropout: float = 0.0,
    ) -> None:
        name = tables[part.language]
        self._table = part.model.table(name) if name else None
        self._forms = (lowercase, digits_as_zero)
        self._norm = norm
        learned = part.model.vocabulary(words_of(part.language)) if fine_tune or not name else []
        self._rows = CorrectionRows(self._table, lookup_forms(learned, *self._forms))
        self._corrections = part.private("vectors").weight("corrections.weight")
        self._projector = None
        if projector_size:
            projector = part.shared("projector", "projector")
            self._projector = projector.weight("weight").T, projector.weight("bias")

    def __call__(self, words: Sequence[str]) -> Floats:
        words = lookup_forms(words, *self._forms)
        vectors = self._corrections[self._rows(words)]
        if self._table is not None:
            vectors += pretrained_vectors(self._table, words, self._norm)
        if self._projector is None:
            return vectors
        weight, bias = self._projector
        return vectors @ weight + bias
