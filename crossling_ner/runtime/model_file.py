"""
`model.xner`: a model in one file that opens at once. It is a safetensors file, of the weights and
of an archive's other files, with a checksum.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crossling_ner.errors import UserError, shorten
from crossling_ner.locations import ARCHIVE, CONFIG, MANIFEST, TABLES
from crossling_ner.runtime.archive import read_archive, read_unpacked
from crossling_ner.runtime.stored import StoredModel, blaming, is_safe_name, table_name
from crossling_ner.runtime.tensors import checksum, read_metadata, read_tensors, tensor_bytes
from crossling_ner.runtime.vocabulary import CHARACTERS, POS, words_of
from crossling_ner.safe_writing import written_aside
from crossling_ner.vectors.table import as_entry
from crossling_ner.vectors.table_pieces import DEFAULT_TABLE, quick_tokenizer_files

MODEL_FILE_FORMAT = 2

_FORMAT_KEY, _ARCHIVE_SIZE_KEY = "crossling_ner_model_file", "archive_size"
_CHECKSUM_KEY = "crc32"
_WEIGHTS, _FILES = "weights/", "files/"
_EMBEDDERS_WITHOUT_VOCABULARY = {
    *("capitalisation", "gazetteer", "language", "neighbours", "ngrams", "subwords"),
    *("frozen_transformer", "transformer", "usage"),
}


def read_model_file(path: Path) -> StoredModel:
    """The model in the file at `path`."""
    with blaming(path):
        # Read and not mapped, so that a later change of the file cannot reach a loaded model.
        return _parse(np.fromfile(path, np.uint8), path)


def parse_model_file(content: bytes) -> StoredModel:
    """The model in the `content` of a model file."""
    return _parse(np.frombuffer(content, np.uint8), Path("<bytes>"))


def _parse(content: NDArray[np.uint8], path: Path) -> StoredModel:
    with blaming(path):
        tensors, metadata = read_tensors(content)
        if _FORMAT_KEY not in metadata:
            raise UserError("not a crossling_ner model; give the model.xner that `fit` wrote")
        if (version := int(metadata[_FORMAT_KEY])) > MODEL_FILE_FORMAT:
            raise UserError(
                f"model file format {version} is newer than this release's {MODEL_FILE_FORMAT}; "
                "upgrade crossling_ner"
            )
        is_checked = version > 1 or _CHECKSUM_KEY in metadata
        if is_checked and metadata.get(_CHECKSUM_KEY) != checksum(tensors):
            raise UserError("damaged, since its checksum does not match; copy it again")
        files, weights = (
            {name.removeprefix(kind): t for name, t in tensors.items() if name.startswith(kind)}
            for kind in (_FILES, _WEIGHTS)
        )
        for name in files:
            if not is_safe_name(name):
                raise UserError(f"refused: {shorten(name)} is not a plain file inside it")
    return StoredModel(path, files, weights)


def is_outdated(path: Path) -> bool:
    """Whether the archive that the model file at `path` was written beside has been replaced."""
    with blaming(path):
        size = read_metadata(path).get(_ARCHIVE_SIZE_KEY)
    return size is not None and _size_of_archive_beside(path) not in (None, size)


def write_model_file(source: StoredModel | Path, destination: Path) -> None:
    """
    Write a model file, whole or not at all, and without any machine's paths.

    Args:
        source: A model, an archive, or a finished training's directory.
        destination: If an archive lies beside it already, the file stands in for that archive
            until the archive is replaced.
    """
    model = source
    if not isinstance(model, StoredModel):
        model = read_unpacked(model) if model.is_dir() else read_archive(model)
    files = {
        name: content
        for name, content in model.files.items()
        if name.startswith(("vocabulary/", f"{TABLES}/")) and not name.endswith(".lock")
    }
    if not needs_vocabulary(model):
        for namespace in (CHARACTERS, POS, *map(words_of, model.languages)):
            files.pop(f"vocabulary/{namespace}.txt", None)
    files[MANIFEST] = as_entry(model.json(MANIFEST) | {"card": model.card.to_json()})
    files[CONFIG] = as_entry({"model": _without_paths(model.config)})
    for embedder in model.config.get("embedders", {}).values():
        if isinstance(embedder, Mapping) and embedder["type"] == "subwords":
            name = table_name(embedder.get("table", DEFAULT_TABLE))
            if f"{TABLES}/{name}/table.json" in files:  # a base model comes without it
                quick = quick_tokenizer_files(model.table(name))
                files |= {f"{TABLES}/{name}/{file}": content for file, content in quick.items()}

    tensors = {_FILES + name: content for name, content in files.items()}
    tensors |= {_WEIGHTS + key: weight for key, weight in model.weights.items()}
    metadata = {_FORMAT_KEY: str(MODEL_FILE_FORMAT), _CHECKSUM_KEY: checksum(tensors)}
    if size := _size_of_archive_beside(destination):
        metadata[_ARCHIVE_SIZE_KEY] = size
    with written_aside(destination) as partial:
        partial.write_bytes(tensor_bytes(tensors, metadata))


def needs_vocabulary(model: StoredModel) -> bool:
    """Whether `model` may look up words or letters among those of its training sentences."""
    if model.manifest.format == 1 or model.config["type"] != "crossling_tagger":
        return True
    return not all(map(_does_without_vocabulary, model.config["embedders"].values()))


def _does_without_vocabulary(embedder: Any) -> bool:
    settings = embedder if isinstance(embedder, Mapping) else {"type": embedder}
    if settings["type"] == "character_cnn":
        return settings.get("romanise", False)
    return settings["type"] in _EMBEDDERS_WITHOUT_VOCABULARY


def _size_of_archive_beside(path: Path) -> str | None:
    archive = path.with_name(ARCHIVE)
    return str(archive.stat().st_size) if archive.is_file() else None


def _without_paths(part: Any) -> Any:
    """A model's or an embedder's config. What its file arguments named now lies in the model."""
    if not isinstance(part, Mapping):
        return part
    cleaned = {key: value for key, value in part.items() if key != "lists"}
    for key in ("table", "pretrained"):
        if isinstance(part.get(key), str):
            cleaned[key] = table_name(part[key])
    if isinstance(part.get("tables"), Mapping):
        cleaned["tables"] = {k: path and table_name(path) for k, path in part["tables"].items()}
    if "embedders" in part:
        cleaned["embedders"] = {k: _without_paths(each) for k, each in part["embedders"].items()}
    return cleaned
