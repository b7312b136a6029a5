"""Safetensors files, whose arrays are used where they lie. The library would copy each one."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

Tensors = Mapping[str, NDArray[Any]]

_HEADER_START = 8
_TYPES = {"BOOL": "?"} | {
    f"{kind}{8 * size}": f"<{kind.lower()}{size}" for kind in "FIU" for size in (1, 2, 4, 8)
}


def looks_like_tensors(path: Path) -> bool:
    """Whether the file at `path` starts as a safetensors file does."""
    with path.open("rb") as file:
        return file.read(_HEADER_START + 2)[_HEADER_START:] == b'{"'


def read_metadata(path: Path) -> dict[str, str]:
    """The metadata of the file at `path`, without reading its arrays."""
    with path.open("rb") as file:
        size = int.from_bytes(file.read(_HEADER_START), "little")
        return json.loads(file.read(min(size, path.stat().st_size))).get("__metadata__", {})


def checksum(tensors: Tensors) -> str:
    """A CRC-32 of the names, shapes and values of `tensors`."""
    crc = 0
    for name, array in sorted(tensors.items()):
        crc = isal_zlib.crc32(f"{name} {array.dtype.str} {array.shape}".encode(), crc)
        crc = isal_zlib.crc32(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data, crc)
    return f"{crc:08x}"


def read_tensors(content: NDArray[np.uint8]) -> tuple[dict[str, NDArray[Any]], dict[str, str]]:
    """The arrays in a file's `content`, by name, and its metadata."""
    data_start = _HEADER_START + int.from_bytes(content[:_HEADER_START].tobytes(), "little")
    header = json.loads(content[_HEADER_START:data_start].tobytes())
    metadata = header.pop("__metadata__", {})
    data = content[data_start:]
    if max((entry["data_offsets"][1] for entry in header.values()), default=0) != len(data):
        raise EOFError("the file is not whole")
    tensors = {
        name: data[slice(*entry["data_offsets"])]
        .view(_TYPES[entry["dtype"]])
        .reshape(entry["shape"])
        for name, entry in header.items()
    }
    return tensors, metadata


def tensor_bytes(tensors: Tensors, metadata: dict[str, str] | None = None) -> bytes:
    """The content of a file of `tensors` and `metadata`."""
    from safetensors.numpy import save  # only writing needs it

    arrays = {name: np.require(array, requirements="C") for name, array in tensors.items()}
    content = save(arrays, metadata)
    # The library writes the metadata in a random order, and equal models should be equal files.
    end = _HEADER_START + int.from_bytes(content[:_HEADER_START], "little")
    header = json.loads(content[_HEADER_START:end])
    in_order = json.dumps(header, sort_keys=True, ensure_ascii=False, separators=(",", ":"))
    padded = in_order.encode().ljust(end - _HEADER_START)
    return b"".join([content[:_HEADER_START], padded, memoryview(content)[end:]])
