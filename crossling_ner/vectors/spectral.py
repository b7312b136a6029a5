"""Eigenwords: word vectors by canonical correlation analysis (Dhillon, Foster and Ungar 2015)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils.extmath import randomized_svd
from tqdm import tqdm

from crossling_ner.errors import UserError
from crossling_ner.vectors.plain_text import LINE_END, EncodedText

_LEFT, _WORD, _RIGHT = (-2, -1), (0,), (1, 2)
_IDS_AT_A_TIME = 2_000_000

Dense = NDArray[np.float32]


def spectral_vectors(
    text: EncodedText,
    *,
    width: int = 200,
    method: str = "oscca",
    context_words: int = 30_000,
    seed: int = 0,
) -> Dense:
    """
    OSCCA correlates a word with its context, two words each side. TSCCA first correlates the left
    context with the right, then the word with what those two have in common.
    """
    if width > min(len(text.words), context_words):
        raise UserError(
            f"{len(text.words)} words are too few for width {width}; "
            "give more text, or lower --width"
        )
    counts = _Counts(text, min(context_words, len(text.words)))
    if method == "oscca":
        with_context = counts.together(_WORD, _LEFT + _RIGHT) @ counts.whitening(_LEFT + _RIGHT)
    else:
        left, right = counts.whitening(_LEFT), counts.whitening(_RIGHT)
        u, _, vt = _svd(left @ counts.together(_LEFT, _RIGHT) @ right, width, seed)
        # Each canonical variate has unit variance, so this state needs no further whitening.
        with_context = np.hstack(
            [
                counts.together(_WORD, _LEFT) @ (left @ u),
                counts.together(_WORD, _RIGHT) @ (right @ vt.T),
            ]
        )
    whitening = counts.whitening(_WORD)
    return whitening @ _svd(whitening @ with_context, width, seed)[0]


def _svd(matrix: sparse.spmatrix | Dense, width: int, seed: int) -> tuple[Dense, Dense, Dense]:
    return randomized_svd(matrix, width, n_oversamples=20, n_iter=5, random_state=seed)


class _Counts:
    """
    Square-rooted counts of what stands at given offsets from a word. A context is a frequent word,
    or one symbol for all others, and none reaches across a line end.
    """

    def __init__(self, text: EncodedText, context_words: int) -> None:
        self._text = text
        self._context_words = context_words

    def together(self, rows: Sequence[int], columns: Sequence[int]) -> sparse.csr_matrix:
        total = sparse.csr_matrix((self._size(rows), self._size(columns)), dtype=np.float64)
        for ids, start in tqdm(self._chunks(), "Counting", disable=None, leave=False):
            total += self._one_hot(ids, start, rows).T.tocsr() @ self._one_hot(ids, start, columns)
        return total.sqrt().astype(np.float32)

    def whitening(self, offsets: Sequence[int]) -> sparse.dia_matrix:
        """The inverse square root of the diagonal covariance."""
        totals = np.zeros(self._size(offsets))
        for ids, start in self._chunks():
            totals += np.bincount(self._one_hot(ids, start, offsets).indices, minlength=len(totals))
        return sparse.diags((np.maximum(totals, 1) ** -0.25).astype(np.float32))

    def _chunks(self) -> list[tuple[NDArray[np.int32], int]]:
        return [
            (ids, start) for ids in self._text.files for start in range(0, len(ids), _IDS_AT_A_TIME)
        ]

    def _size(self, offsets: Sequence[int]) -> int:
        return (
            len(self._text.words) if offsets == _WORD else len(offsets) * (self._context_words + 1)
        )

    def _one_hot(
        self, ids: NDArray[np.int32], start: int, offsets: Sequence[int]
    ) -> sparse.csr_matrix:
        """A row for each position of the chunk, empty where the word there has no vector."""
        positions = np.arange(start, min(start + _IDS_AT_A_TIME, len(ids)))
        rows, columns = [], []
        for block, offset in enumerate(offsets):
            present = ids[positions] >= 0
            # A file's last id is a line end, so wrapping round stops a context at both its ends.
            for step in range(min(offset, 0), max(offset, 0) + 1):
                present &= ids.take(positions + step, mode="wrap") != LINE_END
            found = ids[positions[present] + offset]
            if offset:
                found[(found < 0) | (found > self._context_words)] = self._context_words
            rows.append(np.flatnonzero(present))
            columns.append(found + block * (self._context_words + 1))
        coordinates = (np.concatenate(rows), np.concatenate(columns))
        ones = np.ones(len(coordinates[0]), dtype=np.float32)
        return sparse.csr_matrix((ones, coordinates), shape=(len(positions), self._size(offsets)))
