"""Nearest neighbours and word translation, for seeing whether vectors are any good."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from crossling_ner.errors import UserError, shorten
from crossling_ner.files import read_lines
from crossling_ner.vectors.table import VectorTable

RANKS = (1, 5, 10)
_QUERIES_AT_A_TIME = 128


def unit_rows(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """Scale in place."""
    vectors /= np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-12)[:, None]
    return vectors


def nearest(
    words: Sequence[str], table: VectorTable, among: VectorTable, count: int
) -> Iterator[list[tuple[int, float]]]:
    """For each word, the closest rows of `among` with their cosines, the closest first."""
    if table.width != among.width:
        raise UserError(
            f"is {among.width} wide, not {table.width}; the tables must share one space",
            among.folder,
        )
    candidates = unit_rows(among.decode(slice(None)))
    count = min(count, len(candidates))
    for start in range(0, len(words), _QUERIES_AT_A_TIME):
        queries = unit_rows(table.lookup(words[start : start + _QUERIES_AT_A_TIME]))
        for cosines in queries @ candidates.T:
            best = np.argpartition(cosines, -count)[-count:]
            yield [(int(row), float(cosines[row])) for row in best[np.argsort(-cosines[best])]]


def read_word_list(path: str | Path, encoding: str | None = None) -> list[tuple[str, str]]:
    """A word and its translation on each line, split by a tab, a comma, a semicolon or a space."""
    pairs = []
    for number, text in read_lines(path, encoding):
        if not text.strip(" \t,;"):
            continue
        readings = (next(csv.reader([text[:1000]], delimiter=mark)) for mark in "\t,;")
        cells = [[cell.strip() for cell in row if cell.strip()] for row in readings]
        pair = next((row for row in (*cells, re.split(" +", text.strip())) if len(row) == 2), None)
        if pair is None:
            raise UserError(
                f"expected a word and its translation, got {shorten(text)}", path, number
            )
        pairs.append((pair[0], pair[1]))
    return pairs


@dataclass(frozen=True)
class TranslationScores:
    listed: int
    known: int
    """The listed words that have a vector, as does one of their translations."""
    precision: dict[int, float]
    """By rank: the share of the known words with a right translation that high."""

    def __str__(self) -> str:
        coverage = (
            f"coverage {self.known / self.listed:.1%} ({self.known:,} of {self.listed:,} words)"
        )
        return "\n".join(
            [coverage, *(f"precision at {k}: {p:.1%}" for k, p in self.precision.items())]
        )


def evaluate_translation(
    table: VectorTable, other: VectorTable, pairs: Sequence[tuple[str, str]]
) -> TranslationScores:
    right: dict[str, set[int]] = defaultdict(set)
    for word, translation in pairs:
        if word in table and translation in other:
            right[word].add(other.row_of(translation))
    if not right:
        raise UserError(
            "no listed pair has vectors; the list's first column is the first table's language"
        )
    hits = dict.fromkeys(RANKS, 0)
    for word, found in zip(right, nearest(list(right), table, other, max(RANKS)), strict=True):
        for rank in RANKS:
            hits[rank] += any(row in right[word] for row, _ in found[:rank])
    listed = len({word for word, _ in pairs})
    return TranslationScores(listed, len(right), {rank: n / len(right) for rank, n in hits.items()})
