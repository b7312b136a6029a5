"""A model's files, wherever they were stored."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import Any

from numpy.typing import NDArray

from crossling_ner.corpus.schemes import scheme_named
from crossling_ner.errors import UserError, shorten
from crossling_ner.locations import CONFIG, MANIFEST, PORTABLE_WEIGHTS, TABLES
from crossling_ner.runtime.card import ModelCard
from crossling_ner.runtime.manifest import Manifest
from crossling_ner.runtime.recipe import Recipe
from crossling_ner.runtime.tag_set import TagSet
from crossling_ner.runtime.tensors import tensor_bytes
from crossling_ner.runtime.vocabulary import parse_namespace
from crossling_ner.vectors.table import Entries, VectorTable, as_entry, write_entries
from crossling_ner.vectors.table_pieces import TablePieces

# Training alone reads the first two, and loading sets the others anew.
_NOT_READ = ("initializer", "regularizer", "stored", "stored_names")
_DEFAULT_SCHEME = "iobes"

IN_MEMORY = Path("<model>")
"""The path of a model that lies in no file."""


def table_name(path: str) -> str:
    """What a model calls the table that its config found at `path`, on any system."""
    return PureWindowsPath(path).name


def table_prefix(path: str) -> str:
    """What the names of that table's files start with, among a model's."""
    return f"{TABLES}/{table_name(path)}/"


def table_files(name: str, entries: Entries) -> dict[str, NDArray[Any]]:
    """A table's `entries` as the files of a model that calls it `name`."""
    return {table_prefix(name) + file: content for file, content in entries.items()}


def is_safe_name(name: str) -> bool:
    """Whether a file of this `name` would lie inside the folder that it is unpacked into."""
    path = PureWindowsPath(name)
    return not path.anchor and ".." not in path.parts


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Whatever is wrong with the files of the model at `path`, the cure is the same."""
    try:
        yield
    except UserError as error:
        if error.path == path:
            raise
        raise UserError(str(error), path) from None
    except MemoryError:
        raise UserError("does not fit in this machine's memory", path) from None
    except Exception as error:
        reason = shorten(f"{type(error).__name__}: {error}", 200)
        raise UserError(
            f"damaged, or from a newer release ({reason}); copy it again, or upgrade", path
        ) from error


def _settings(part: Any) -> Any:
    if not isinstance(part, Mapping):
        return part
    kept = {key: value for key, value in part.items() if key not in _NOT_READ}
    if "embedders" in part:
        kept["embedders"] = {name: _settings(each) for name, each in part["embedders"].items()}
    return kept


class StoredModel:
    """
    Args:
        path: Where it came from, for messages.
        files: As an archive names them, without the weights.
        weights: By PyTorch's state-dict key.
    """

    def __init__(self, path: Path, files: Entries, weights: Mapping[str, NDArray[Any]]) -> None:
        self.path = path
        self.files = files
        self.weights = weights
        self._tables: dict[str, VectorTable] = {}
        self._pieces: dict[str, TablePieces] = {}
        with blaming(path):
            self.manifest = Manifest.from_json(self.json(MANIFEST))
            self.config: dict[str, Any] = _settings(self.json(CONFIG)["model"])
            """The `model` of its AllenNLP config."""

    def __reduce__(self) -> tuple[Any, ...]:
        return StoredModel, (self.path, dict(self.files), dict(self.weights))

    @property
    def languages(self) -> list[str]:
        return self.config["languages"]

    @cached_property
    def card(self) -> ModelCard:
        if self.manifest.card:
            return self.manifest.card
        with blaming(self.path):
            types = self.tag_set(_DEFAULT_SCHEME).types  # which no scheme changes
            return ModelCard.of_config(self.json(CONFIG), types, self.json(MANIFEST).get("version"))

    @property
    def recipe(self) -> Recipe:
        return self.manifest.recipe or Recipe.of_unrecorded(self.config)

    def changed(
        self,
        *,
        files: Entries | None = None,
        weights: Mapping[str, NDArray[Any]] | None = None,
        **manifest: Any,
    ) -> "StoredModel":
        """
        A model that lies in no file, and shares with this one the tables that stay the same.

        Args:
            files: In place of all of its files.
            weights: In place of all of its weights.
            manifest: Entries of its manifest to set, as JSON values.
        """
        files = dict(self.files if files is None else files)
        if manifest:
            files[MANIFEST] = as_entry(json.loads(files[MANIFEST].tobytes()) | manifest)
        model = StoredModel(IN_MEMORY, files, self.weights if weights is None else weights)
        for folder, table in self._tables.items():
            if files.get(f"{folder}codes.npy") is self.files[f"{folder}codes.npy"]:
                model._tables[folder] = table
                model._pieces |= {k: v for k, v in self._pieces.items() if k == folder}
        return model

    def json(self, name: str) -> Any:
        """The value in the JSON file `name`."""
        return json.loads(self.files[name].tobytes())

    def vocabulary(self, namespace: str) -> list[str]:
        """A namespace's own tokens in order; none if the model lacks it."""
        content = self.files.get(f"vocabulary/{namespace}.txt")
        return [] if content is None else parse_namespace(content.tobytes().decode())

    def tag_set(self, scheme: str) -> TagSet:
        return TagSet.of(self.vocabulary, scheme_named(scheme), self.languages)

    def table(self, path: str) -> VectorTable:
        """The model's own copy of the table that its config calls `path`."""
        folder = table_prefix(path)
        if folder not in self._tables:
            own = {n.removeprefix(folder): v for n, v in self.files.items() if n.startswith(folder)}
            self._tables[folder] = VectorTable(folder.rstrip("/"), own)
        return self._tables[folder]

    def pieces(self, path: str) -> TablePieces:
        """The tokenizer of that table, which all the languages share."""
        folder = table_prefix(path)
        if folder not in self._pieces:
            self._pieces[folder] = TablePieces(self.table(path))
        return self._pieces[folder]

    def unpack(self, folder: Path) -> None:
        """Write the files into `folder`, as they lie in an archive."""
        write_entries(self.files, folder)
        (folder / PORTABLE_WEIGHTS).write_bytes(tensor_bytes(self.weights))
