"""Rotating one language's vectors into another's space (orthogonal Procrustes)."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import orthogonal_procrustes

from crossling_ner.errors import UserError
from crossling_ner.vectors.similarity import unit_rows
from crossling_ner.vectors.table import VectorTable

_MOST_IDENTICAL_PAIRS = 20_000


def standardise(table: VectorTable) -> NDArray[np.float32]:
    """All rows, at unit length around a zero mean, so that two spaces differ by a rotation."""
    vectors = unit_rows(table.decode(slice(None)))
    vectors -= vectors.mean(axis=0)
    return unit_rows(vectors)


def identical_strings(table: VectorTable, reference: VectorTable) -> list[tuple[str, str]]:
    """Numbers, names and loans that both languages spell alike, from the most frequent down."""
    theirs = set(reference.row_words())
    return [(word, word) for word in table.row_words() if word in theirs][:_MOST_IDENTICAL_PAIRS]


def rotate(
    table: VectorTable,
    reference: VectorTable,
    reference_vectors: NDArray[np.float32],
    translations: Iterable[tuple[str, str]],
) -> tuple[NDArray[np.float32], int]:
    """The table's rows in the reference's space, and how many of the word pairs were usable."""
    if table.width != reference.width:
        raise UserError(
            f"is {table.width} wide but {reference.folder.name} is {reference.width}; "
            "only tables of one width can be aligned",
            table.folder,
        )
    pairs = [
        (table.row_of(a), reference.row_of(b))
        for a, b in translations
        if a in table and b in reference
    ]
    if len(pairs) < table.width:
        raise UserError(
            f"only {len(pairs)} word pairs are in both tables, and width {table.width} needs as "
            f"many; give a longer --word-list, with this table's language first",
            table.folder,
        )
    rows, reference_rows = np.array(pairs).T
    vectors = standardise(table)
    rotation, _ = orthogonal_procrustes(vectors[rows], reference_vectors[reference_rows])
    return vectors @ rotation, len(pairs)
