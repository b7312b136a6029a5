"""One table from several of a language, with each word's vectors side by side."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from crossling_ner.vectors.importing import Vectors
from crossling_ner.vectors.similarity import unit_rows
from crossling_ner.vectors.table import VectorTable


def join_tables(tables: Sequence[VectorTable]) -> Vectors:
    """
    The words of all `tables`. Each table's part of a vector has length 1, so that none outweighs
    another, or is zeros where it lacks the word. Words that share a row in every table still do.
    """
    words = list(dict.fromkeys(chain.from_iterable(table.words for table in tables)))
    joined_rows: dict[tuple[int, ...], int] = {}
    rows = []
    for word in words:
        own_rows = tuple(table.row_of(word) if word in table else -1 for table in tables)
        rows.append(joined_rows.setdefault(own_rows, len(joined_rows)))
    parts = []
    for table, own in zip(tables, np.array(list(joined_rows)).T, strict=True):
        part = unit_rows(table.decode(own))
        part[own < 0] = 0
        parts.append(part)
    return Vectors(words, np.hstack(parts), rows)
