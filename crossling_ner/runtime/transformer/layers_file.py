"""
The file of a transformer's lower layers and tokenizer. It is a safetensors file, with the weights
in 16 bits, whose name is the start of their SHA-256.
"""

import hashlib
import json
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from crossling_ner.errors import UserError, shorten
from crossling_ner.locations import TRANSFORMERS_VARIABLE, transformers_root
from crossling_ner.runtime.tensors import Tensors, checksum, read_tensors
from crossling_ner.runtime.transformer.forward import Shape, Transformer
from crossling_ner.runtime.transformer.reading import WordReader
from crossling_ner.safe_writing import written_aside
from crossling_ner.text.pieces import UnigramSplitter
from crossling_ner.vectors.table import as_entry

LAYERS_FORMAT = 1
HOW_TO_GET = (
    "run `crossling-ner download`, or with no connection `crossling-ner download --from FOLDER`"
)

_FORMAT_KEY = "crossling_ner_layers"
_CHECKSUM = re.compile("[0-9a-f]{16}")
_RULES, _PIECES, _SCORES = "tokenizer.rules", "tokenizer.pieces", "tokenizer.scores"
_SPACE = "▁"


class MissingLayers(UserError):
    """A model reads a transformer that is not on this machine."""


def layers_path(name: str) -> Path:
    """Where the layers lie whose checksum is `name`."""
    if not (isinstance(name, str) and _CHECKSUM.fullmatch(name)):
        raise UserError(f"expected a transformer's checksum, got {shorten(repr(name))}")
    return transformers_root() / f"{name}.safetensors"


def require_layers(name: str) -> Path:
    """`layers_path`, which must exist."""
    if not (path := layers_path(name)).is_file():
        raise MissingLayers(
            f"needs the transformer's layers {name}, which are not in {path.parent}; {HOW_TO_GET}, "
            f"or set {TRANSFORMERS_VARIABLE} to the folder that has {path.name}"
        )
    return path


def with_tokenizer(weights: Tensors, tokenizer: dict[str, Any]) -> Tensors:
    """All that the file holds, from the `weights` and the JSON of a Unigram `tokenizer`."""
    model = dict(tokenizer["model"])
    pieces, scores = zip(*model.pop("vocab"), strict=True)
    rules = as_entry(tokenizer | {"model": model})
    return {**weights, _RULES: rules, _PIECES: as_entry(pieces), _SCORES: np.array(scores)}


def checksum_of(tensors: Tensors, shape: Shape) -> str:
    """Each release of `tokenizers` spells the same rules its own way, so they are left out."""
    digest = hashlib.sha256(json.dumps(asdict(shape)).encode())
    for name in sorted(set(tensors) - {_RULES, _SCORES}):
        digest.update(f"{name} {tensors[name].shape}".encode())
        digest.update(np.ascontiguousarray(tensors[name]).data)
    return digest.hexdigest()[:16]


def write_layers(tensors: Tensors, shape: Shape, name: str) -> None:
    """Keep the `tensors` of `with_tokenizer` under their checksum `name`."""
    from safetensors import SafetensorError
    from safetensors.numpy import save_file

    path = layers_path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    facts = {_FORMAT_KEY: str(LAYERS_FORMAT), "name": name, "shape": json.dumps(asdict(shape))}
    with written_aside(path) as partial:
        try:
            save_file(dict(tensors), partial, facts | {"crc32": checksum(tensors)})
        except SafetensorError as error:
            raise UserError(f"cannot be written ({error}); make room", path) from None
        partial.chmod(0o644)  # the library's own are private, and users may share the folder


def read_layers(path: Path, name: str) -> tuple[Tensors, Shape]:
    """What the file at `path` holds, mapped and not read, once it is known to be `name`, whole."""
    try:
        # By a map of its own, so that the pages that tagging never needs are let go again.
        tensors, facts = _mapped(path)
        if int(facts[_FORMAT_KEY]) > LAYERS_FORMAT:
            raise UserError("made by a newer release; upgrade crossling_ner", path)
        if facts["name"] != name:
            raise UserError(f"holds the layers {shorten(facts['name'])}, not {name}", path)
        if facts["crc32"] != checksum(tensors):
            raise ValueError("its checksum does not match")
        return _mapped(path)[0], Shape(**json.loads(facts["shape"]))
    except (ValueError, EOFError, LookupError, TypeError, AttributeError) as error:
        reason = shorten(str(error), 80)
        raise UserError(f"damaged ({reason}); delete it, and {HOW_TO_GET}", path) from None


def open_reader(name: str) -> WordReader:
    """What reads words with the layers whose checksum is `name`."""
    tensors, shape = read_layers(require_layers(name), name)
    rules, pieces = (json.loads(tensors[key].tobytes()) for key in (_RULES, _PIECES))
    splitter = UnigramSplitter(rules, pieces, tensors[_SCORES])
    return WordReader(Transformer(tensors, shape), splitter, pieces.index(_SPACE))


def _mapped(path: Path) -> tuple[Tensors, dict[str, str]]:
    return read_tensors(np.asarray(np.memmap(path, np.uint8, "r")))
