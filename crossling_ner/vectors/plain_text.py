"""Plain text as word ids, which take four bytes a word."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from crossling_ner.errors import UserError
from crossling_ner.files import read_lines
from crossling_ner.locations import DATA_VARIABLE, data_root
from crossling_ner.text.rules import SplittingRules
from crossling_ner.text.splitter import Splitter

LINE_END = -1
RARE = -2
# The vocabulary that vectors are made for, unless the user says otherwise.
MIN_COUNT = 5
MAX_WORDS = 300_000

_IDS_AT_A_TIME = 1 << 20


@dataclass(frozen=True)
class EncodedText:
    words: list[str]
    """From the most frequent down."""
    counts: NDArray[np.int64]
    files: list[NDArray[np.int32]]
    """Each file's ids, with `RARE` for a word not in `words` and `LINE_END` after every line."""


def encode_text(
    paths: Sequence[str | Path],
    *,
    min_count: int,
    max_words: int,
    lowercase: bool = True,
    encoding: str | None = None,
) -> EncodedText:
    splitter = Splitter(SplittingRules())
    first_seen: dict[str, int] = {}

    def ids_of(path: str | Path) -> NDArray[np.int32]:
        ids = array("i")
        for _, text in tqdm(
            read_lines(path, encoding), f"Reading {Path(path).name}", unit=" lines", disable=None
        ):
            tokens = splitter.words(text.lower() if lowercase else text)
            ids.extend([first_seen.setdefault(token, len(first_seen)) for token in tokens])
            ids.append(LINE_END)
        if not ids:
            raise UserError("the file is empty; check that it is the right one", path)
        return np.frombuffer(ids, np.int32)

    files = [ids_of(path) for path in paths]
    counts = np.zeros(len(first_seen), dtype=np.int64)
    for block in _blocks(files):
        counts += np.bincount(block[block >= 0], minlength=len(counts))
    kept = np.argsort(-counts, kind="stable")[: min(max_words, int((counts >= min_count).sum()))]
    if len(kept) < 2:
        raise UserError(
            f"hardly a word occurs {min_count} times; give more text, or lower --min-count",
            paths[0],
        )

    final_id = np.full(len(counts) + 1, RARE, dtype=np.int32)
    final_id[kept] = np.arange(len(kept))
    final_id[LINE_END] = LINE_END
    for block in _blocks(files):
        block[:] = final_id[block]
    spellings = list(first_seen)
    return EncodedText([spellings[index] for index in kept], counts[kept], files)


def _blocks(files: Sequence[NDArray[np.int32]]) -> Iterator[NDArray[np.int32]]:
    for ids in files:
        for start in range(0, len(ids), _IDS_AT_A_TIME):
            yield ids[start : start + _IDS_AT_A_TIME]


def find_under_data_root(name: str) -> Path | None:
    """`text/de.txt`, say, or a compressed copy of it."""
    paths = (data_root() / (name + suffix) for suffix in ("", ".gz", ".bz2", ".xz", ".zip"))
    return next((path for path in paths if path.is_file()), None)


def default_text(language: str) -> Path:
    name = f"text/{language}.txt"
    if path := find_under_data_root(name):
        return path
    raise UserError(
        f"no such file; put plain text there, set {DATA_VARIABLE}, or name a file",
        data_root() / name,
    )
