"""The tokenizer that lies in a subword table."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crossling_ner.errors import UserError, shorten
from crossling_ner.text.pieces import (
    LibrarySplitter,
    PieceSplitter,
    UnigramSplitter,
    is_plain_unigram,
    joined,
)
from crossling_ner.vectors.table import VectorTable, as_entry

DEFAULT_TABLE = "multi.subwords"
TOKENIZER_FILE = "tokenizer.json"
_SCORES_FILE = "piece_scores.npy"


class TablePieces:
    """
    Splits words into rows of a subword table.

    Args:
        table: Made by `crossling-ner vectors subwords`.
        cached_words: How many words' pieces to remember, for training, which meets them again.
    """

    def __init__(self, table: VectorTable, cached_words: int = 0) -> None:
        if not table.has(TOKENIZER_FILE):
            raise UserError(
                "not a subword table; make one with `crossling-ner vectors subwords`", table.folder
            )
        try:
            self._splitter = _splitter_of(table)
        except Exception as error:  # `tokenizers` raises nothing narrower
            raise UserError(
                f"cannot read its tokenizer ({shorten(str(error), 120)}); upgrade `tokenizers`, "
                "or make the table again",
                table.folder,
            ) from None
        self._cached_words = cached_words
        self._cache: dict[str, list[int]] = {}

    def rows(self, words: Sequence[str]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The pieces of all `words`, end to end, and how many each word has."""
        if not self._cached_words:
            return self._splitter.split(words)
        if len(self._cache) > self._cached_words:
            self._cache.clear()
        if new := [word for word in words if word not in self._cache]:
            pieces, counts = self._splitter.split(new)
            for word, own in zip(new, np.split(pieces, counts.cumsum()[:-1]), strict=True):
                self._cache[word] = own.tolist()
        return joined([self._cache[word] for word in words])


def _splitter_of(table: VectorTable) -> PieceSplitter:
    rules = table.json(TOKENIZER_FILE)
    if table.has(_SCORES_FILE):
        return UnigramSplitter(rules, table.words, table.array(_SCORES_FILE))
    if is_plain_unigram(rules):
        pieces, scores = zip(*rules["model"]["vocab"], strict=True)
        return UnigramSplitter(rules, pieces, scores)
    return LibrarySplitter(rules)


def scored_pieces(table: VectorTable) -> Iterator[tuple[str, float]]:
    """The pieces of a subword `table` with their log probabilities, if its tokenizer has any."""
    if table.has(_SCORES_FILE):
        yield from zip(table.words, table.array(_SCORES_FILE).tolist(), strict=False)
    elif isinstance(pieces := table.json(TOKENIZER_FILE)["model"]["vocab"], list):
        yield from map(tuple, pieces)


def quick_tokenizer_files(table: VectorTable) -> dict[str, NDArray[Any]]:
    """Files that can replace the tokenizer of `table`, and spare parsing its list of pieces."""
    rules = table.json(TOKENIZER_FILE)
    if table.has(_SCORES_FILE) or not is_plain_unigram(rules):
        return {}
    pieces, scores = zip(*rules["model"].pop("vocab"), strict=True)
    if list(pieces) != table.words[: len(pieces)]:
        return {}
    return {TOKENIZER_FILE: as_entry(rules), _SCORES_FILE: np.array(scores)}
