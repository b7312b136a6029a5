"""Keeping the lower layers of a transformer that lies in Hugging Face's files."""

import json
import re
from pathlib import Path

import numpy as np

from crossling_ner.errors import UserError, shorten
from crossling_ner.runtime.tensors import Tensors, read_tensors
from crossling_ner.runtime.transformer.forward import PIECE_VECTORS, Shape
from crossling_ner.runtime.transformer.layers_file import checksum_of, with_tokenizer, write_layers
from crossling_ner.text.pieces import is_plain_unigram
from crossling_ner.vectors.pretrained import for_both_stacks

FILES = SETTINGS, TOKENIZER, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"

_KIND = ("xlm-roberta", "gelu", "absolute")
_KEPT = re.compile(r"(?:roberta\.)?(embeddings\.\w+\.(?:weight|bias)|encoder\.layer\.(\d+)\..+)")


def import_layers(folder: Path, layers: int, expected: str | None = None) -> str:
    """
    Keep a transformer's first `layers` for all models, and return their checksum.

    Args:
        folder: Has the `FILES` of XLM-R, or of a transformer of its kind.
        layers: How many.
        expected: Any other checksum is refused.
    """
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise UserError(f"has no {missing[0]}; it must hold {', '.join(FILES)}", folder)
    try:
        shape = _shape(json.loads((folder / SETTINGS).read_bytes()), layers)
        tokenizer = json.loads((folder / TOKENIZER).read_bytes())
        tokenizer["model"].setdefault("type", "Unigram")  # XLM-R's own file leaves it unsaid
        if not is_plain_unigram(tokenizer):
            raise ValueError("its tokenizer is of another kind")
        compact = json.dumps(tokenizer, separators=(",", ":"))
        weights = _lower_weights(folder / WEIGHTS, layers)
        tensors = with_tokenizer(weights, json.loads(for_both_stacks(compact)))
    except (ValueError, EOFError, LookupError, TypeError, AttributeError) as error:
        reason = shorten(str(error), 80)
        raise UserError(f"not a whole XLM-R ({reason}); copy its files again", folder) from None
    name = checksum_of(tensors, shape)
    if expected not in (None, name):
        raise UserError(
            f"its layers have the checksum {name}, not {expected}; "
            "give the transformer as it was published, not one that was trained further",
            folder,
        )
    write_layers(tensors, shape, name)
    return name


def _shape(settings: dict, layers: int) -> Shape:
    positions = settings.get("position_embedding_type", "absolute")
    if (settings["model_type"], settings["hidden_act"], positions) != _KIND:
        raise ValueError(f"it is a {settings['model_type']}, or has other settings")
    if settings["num_hidden_layers"] < layers:
        raise ValueError(f"it has fewer than {layers} layers")
    return Shape(
        layers=layers,
        heads=settings["num_attention_heads"],
        epsilon=settings["layer_norm_eps"],
        opening=settings["bos_token_id"],
        closing=settings["eos_token_id"],
        first_position=settings["pad_token_id"] + 1,
    )


def _lower_weights(path: Path, layers: int) -> Tensors:
    tensors, _ = read_tensors(np.asarray(np.memmap(path, np.uint8, "r")))
    matches = filter(None, map(_KEPT.fullmatch, tensors))
    kept = {m[1]: tensors[m[0]].astype(np.float16) for m in matches if int(m[2] or 0) < layers}
    if PIECE_VECTORS not in kept:
        raise ValueError("it has no vectors of pieces")
    return kept
