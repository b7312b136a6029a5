"""A compact table of word vectors."""

import json
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crossling_ner.errors import UserError

FORMAT_VERSION = 2
PRECISIONS = ("int8", "float16", "float32")

_LARGEST_FLOAT16_TABLE = 32_000_000  # values; past this, size matters more than the third digit
_ROWS_AT_A_TIME = 20_000


Entries = Mapping[str, NDArray[Any]]
"""Files by name, outside any folder: a `.npy` file as its array, any other as its bytes."""


def as_entry(value: Any) -> NDArray[np.uint8]:
    """The bytes of a JSON file that holds `value`."""
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


class VectorTable:
    """
    A folder of `table.json`, `words.json`, and the arrays `rows`, `codes` and `scales`.
    Word `i` has the vector `codes[rows[i]] * scales[rows[i]]`, so words can share a row.

    From format 2, a table with no `rows` has a row for each word, and one with `centroids` is
    product-quantised: code `j` of a row chooses stretch `j` of its vector from `centroids[j]`.

    Args:
        folder: Where the table lies.
        entries: Its files, if it lies inside a model. `folder` then only names it in messages.
    """

    def __init__(self, folder: str | Path, entries: Entries | None = None) -> None:
        self.folder = Path(folder)
        self._entries = entries
        try:
            self.facts: dict[str, Any] = self.json("table.json")
            if self.facts["format"] > FORMAT_VERSION:
                raise UserError("made by a newer release; upgrade crossling_ner", folder)
            # Read now, since an archive's folder is deleted once its model has been built.
            self.words: list[str] = self.json("words.json")
            self._codes, self._scales = self.array("codes.npy"), self.array("scales.npy")
            has_rows = self.facts["format"] == 1 or self.has("rows.npy")
            self.rows = self.array("rows.npy") if has_rows else np.arange(len(self._codes))
            self._centroids = self.array("centroids.npy") if self.has("centroids.npy") else None
            stretch = 1 if self._centroids is None else self._centroids.shape[2]
            self.width: int = self._codes.shape[1] * stretch
            if len(self.rows) != len(self.words) or self.rows.max() >= len(self._codes):
                raise ValueError("its words and rows do not match")
        except (OSError, ValueError, EOFError, LookupError, TypeError) as error:
            raise UserError(f"not a whole vector table ({error}); make it again", folder) from None

    def has(self, name: str) -> bool:
        """Whether the table has a file called `name`."""
        return (self.folder / name).exists() if self._entries is None else name in self._entries

    def json(self, name: str) -> Any:
        """The value in the table's JSON file `name`."""
        if self._entries is None:
            return json.loads((self.folder / name).read_bytes())
        return json.loads(self._entries[name].tobytes())

    def array(self, name: str) -> NDArray[Any]:
        """The table's `.npy` file `name`, mapped and not read."""
        if self._entries is None:
            return np.asarray(np.load(self.folder / name, mmap_mode="r"))
        return self._entries[name]

    @cached_property
    def _positions(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    def row_of(self, word: str) -> int:
        return int(self.rows[self._positions[self.find(word) or word]])

    def row_words(self) -> list[str]:
        """Each row's first word, which is the one that the vector was trained for."""
        names = [""] * len(self._codes)
        for word, row in zip(reversed(self.words), self.rows[::-1].tolist(), strict=True):
            names[row] = word
        return names

    def __contains__(self, word: str) -> bool:
        return self.find(word) is not None

    def find(self, word: str) -> str | None:
        """The entry that stands for a word: its exact form, else its lower case."""
        if word in self._positions:
            return word
        lower = word.lower()
        return lower if lower in self._positions else None

    def lookup(self, words: Sequence[str]) -> NDArray[np.float32]:
        """Each word's vector, or zeros where it has none."""
        get = self._positions.get
        positions = np.array([get(word, get(word.lower(), -1)) for word in words], dtype=np.int64)
        vectors = self.decode(self.rows[positions])
        vectors[positions < 0] = 0
        return vectors

    def decode(self, rows: NDArray[np.integer] | slice) -> NDArray[np.float32]:
        """The vectors in these `rows`."""
        values = self._codes[rows]
        if self._centroids is not None:
            stretches, choices, size = self._centroids.shape
            places = values + np.arange(stretches) * choices
            values = self._centroids.reshape(-1, size).take(places, axis=0).reshape(-1, self.width)
        return np.multiply(values, self._scales[rows, None], dtype=np.float32)


def read_entries(folder: Path) -> dict[str, NDArray[Any]]:
    """The files of the table in `folder`, in memory."""
    return {
        path.name: np.load(path) if path.suffix == ".npy" else np.fromfile(path, np.uint8)
        for path in folder.iterdir()
        if path.is_file()
    }


def write_entries(entries: Entries, folder: Path) -> None:
    """Write each of the `entries` as a file under `folder`."""
    for name, content in entries.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("wb") as file:
            if name.endswith(".npy"):
                np.save(file, content)
            else:
                file.write(content.data)


def refuse_to_overwrite(folder: Path, overwrite: bool) -> None:
    if folder.exists() and not (overwrite and (folder / "table.json").exists()):
        cure = (
            "it is not a table, so choose another name"
            if overwrite
            else "add --force to replace it"
        )
        raise UserError(f"already exists; {cure}", folder)


def write_table(
    folder: Path,
    words: Sequence[str],
    vectors: NDArray[np.floating],
    *,
    rows: Sequence[int] | NDArray[np.integer] | None = None,
    precision: str | None = None,
    facts: Mapping[str, Any] | None = None,
    files: Mapping[str, bytes] | None = None,
    overwrite: bool = False,
) -> VectorTable:
    """Write a table whole or not at all. `words` are distinct; `facts` say where it came from."""
    refuse_to_overwrite(folder, overwrite)
    precision = precision or ("float16" if vectors.size <= _LARGEST_FLOAT16_TABLE else "int8")
    codes = np.empty(vectors.shape, dtype=precision)
    scales = np.empty(len(vectors), dtype=np.float32)
    for start in range(0, len(vectors), _ROWS_AT_A_TIME):
        block = slice(start, start + _ROWS_AT_A_TIME)
        codes[block], scales[block] = _encode(np.asarray(vectors[block], np.float32), precision)

    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as temporary:
        staging = Path(temporary, "table")
        staging.mkdir()
        np.save(staging / "codes.npy", codes)
        np.save(staging / "scales.npy", scales)
        np.save(
            staging / "rows.npy", np.array(range(len(words)) if rows is None else rows, np.int32)
        )
        texts = {
            "words.json": list(words),
            "table.json": {"format": 1, **(facts or {})},  # it has nothing of a later format
        }
        for name, value in texts.items():
            (staging / name).write_text(json.dumps(value, ensure_ascii=False), encoding="utf-8")
        for name, content in (files or {}).items():
            (staging / name).write_bytes(content)
        if folder.exists():
            shutil.rmtree(folder)
        staging.rename(folder)
    return VectorTable(folder)


def _encode(vectors: NDArray[np.float32], precision: str) -> tuple[NDArray[Any], NDArray[Any]]:
    peaks = np.abs(vectors).max(axis=1)
    peaks[peaks < 1e-30] = 1
    if precision == "int8":
        return np.rint(vectors / peaks[:, None] * 127), peaks / 127
    # A power of two keeps every row within float16's range and loses no digit.
    scales = np.exp2(np.floor(np.log2(peaks)))
    return vectors / scales[:, None], scales
