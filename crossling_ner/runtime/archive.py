"""
Reading AllenNLP's archive, packed or not, from a stranger. Unlike `load_archive`, this writes
nothing, unpickles nothing, evaluates no Jsonnet and imports nothing that the archive names.
"""

import io
import tarfile
from pathlib import Path, PurePosixPath
from typing import Any, cast

import numpy as np
from isal import igzip, isal_zlib  # three times as quick as gzip
from numpy.typing import NDArray

from crossling_ner.errors import UserError, shorten
from crossling_ner.limits import MAX_ARCHIVE_BYTES, MAX_ARCHIVE_FILES
from crossling_ner.locations import CONFIG, MANIFEST, PORTABLE_WEIGHTS, TABLES
from crossling_ner.runtime.stored import StoredModel, blaming, is_safe_name
from crossling_ner.runtime.tensors import read_tensors

# isal's stubs declare its error as an instance.
_DAMAGE = (
    *(tarfile.TarError, igzip.BadGzipFile, EOFError, KeyError, ValueError),
    cast(type[Exception], isal_zlib.error),
)
_PICKLED_WEIGHTS = "weights.th"


def read_archive(path: Path) -> StoredModel:
    """The model in the `model.tar.gz` at `path`, held in memory."""
    files: dict[str, NDArray[Any]] = {}
    size = 0
    try:
        with igzip.open(path) as stream, tarfile.open(fileobj=stream, mode="r:") as members:
            for count, member in enumerate(members):
                size += _checked_size(members, member, path)
                if size > MAX_ARCHIVE_BYTES or count > MAX_ARCHIVE_FILES:
                    limit = f"{MAX_ARCHIVE_BYTES >> 30} GB or {MAX_ARCHIVE_FILES:,} files"
                    raise UserError(f"refused: unpacks to over the limit of {limit}", path)
                name = str(PurePosixPath(member.name))
                if name != _PICKLED_WEIGHTS and (content := members.extractfile(member)):
                    files[name] = _entry(name, content.read())
            # gzip checks its checksum only on reaching the end.
            while stream.read(1 << 20):
                pass
    except _DAMAGE as error:
        raise UserError(f"damaged, or not a model ({error}); copy it again", path) from None
    except MemoryError:
        raise UserError("does not fit in this machine's memory", path) from None
    return _model_of(files, path)


def read_unpacked(folder: Path) -> StoredModel:
    """The model in `folder`, which is an unpacked archive or a finished training's directory."""
    paths = [folder / name for name in (CONFIG, MANIFEST, PORTABLE_WEIGHTS)]
    paths += [path for name in ("vocabulary", TABLES) for path in (folder / name).rglob("*")]
    with blaming(folder):
        files = {
            path.relative_to(folder).as_posix(): _file_entry(path)
            for path in paths
            if path.is_file()
        }
    return _model_of(files, folder)


def _checked_size(members: tarfile.TarFile, member: tarfile.TarInfo, path: Path) -> int:
    # A hard link is how tar stores a file twice; its content is read from inside the archive.
    is_plain = member.isfile() or member.isdir() or member.islnk()
    if not (is_plain and is_safe_name(member.name)):
        raise UserError(f"refused: {shorten(member.name)} is not a plain file inside it", path)
    return (members.getmember(member.linkname) if member.islnk() else member).size


def _entry(name: str, content: bytes) -> NDArray[Any]:
    if name.endswith(".npy"):
        return np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
    return np.frombuffer(content, np.uint8)


def _file_entry(path: Path) -> NDArray[Any]:
    # Read and not mapped, so that a later change of the file cannot reach a loaded model.
    return np.load(path) if path.suffix == ".npy" else np.fromfile(path, np.uint8)


def _model_of(files: dict[str, NDArray[Any]], path: Path) -> StoredModel:
    if MANIFEST not in files or PORTABLE_WEIGHTS not in files:
        raise UserError(
            f"not a crossling_ner model, having no {MANIFEST} and {PORTABLE_WEIGHTS}; "
            "train it from a config built on lib/parts.libsonnet",
            path,
        )
    with blaming(path):
        weights, _ = read_tensors(files.pop(PORTABLE_WEIGHTS))
    return StoredModel(path, files, weights)
