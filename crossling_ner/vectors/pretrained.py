"""Taking a Hugging Face transformer apart: its tokenizer, its input embeddings and the rest."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from crossling_ner.errors import UserError, shorten

TOKENIZER_FILE = "tokenizer.json"


class CannotLoad(UserError):
    """A transformer is neither here nor to be downloaded."""


class Pretrained(NamedTuple):
    tokenizer: bytes
    pieces: list[str]
    embeddings: NDArray[np.float32]
    network: Any


def load_pretrained(model: str, *, offline: bool = False) -> Pretrained:
    """`model` is a hub name or a folder. With `offline`, only what is already here is read."""
    from transformers import AutoModel, AutoTokenizer
    from transformers.utils import logging as transformers_logging

    transformers_logging.set_verbosity_error()
    options = {"local_files_only": offline, "trust_remote_code": False}
    try:
        tokenizer = AutoTokenizer.from_pretrained(model, **options).backend_tokenizer
        network = AutoModel.from_pretrained(model, **options).float()
        embeddings = network.get_input_embeddings().weight.detach().numpy()
    except (OSError, ValueError, AttributeError) as error:
        raise CannotLoad(
            f"cannot load the transformer {model} ({shorten(str(error), 120)}); check the name and "
            "the connection, and use Python 3.11 or 3.12, whose transformers reads safetensors"
        ) from None
    pieces = [
        tokenizer.id_to_token(n) or f"<unused {n}>" for n in range(tokenizer.get_vocab_size())
    ]
    rules = _for_both_stacks(tokenizer.to_str()).encode()
    return Pretrained(rules, pieces, embeddings[: len(pieces)], network)


def _for_both_stacks(rules: str) -> str:
    """Spell the tokenizer's settings so that tokenizers 0.12, on the stock stack, reads them."""
    rules = rules.replace(',"byte_fallback":false', "").replace(',"ignore_merges":false', "")
    return rules.replace('"prepend_scheme":"always","split":true', '"add_prefix_space":true')
