"""Taking a Hugging Face transformer apart: its tokenizer, its input embeddings and the rest."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from crossling_ner.errors import UserError, shorten

TOKENIZER_FILE = "tokenizer.json"

DEFAULT_MODEL = "FacebookAI/xlm-roberta-base"
DEFAULT_REVISION = "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"

_DEFAULT_WEIGHTS = "model.safetensors"
_DEFAULT_EMBEDDINGS = "roberta.embeddings.word_embeddings.weight"


class CannotLoad(UserError):
    """A transformer is neither here nor to be downloaded."""


class Pretrained(NamedTuple):
    tokenizer: bytes
    pieces: list[str]
    embeddings: NDArray[np.float32]
    network: Any

    @property
    def revision(self) -> str | None:
        """The commit on the hub, where it is known."""
        if self.network is None:
            return DEFAULT_REVISION
        return getattr(self.network.config, "_commit_hash", None)


def load_pretrained(model: str, *, offline: bool = False) -> Pretrained:
    """`model` is a hub name or a folder. With `offline`, only what is already here is read."""
    from transformers import AutoModel, AutoTokenizer
    from transformers.utils import logging as transformers_logging

    transformers_logging.set_verbosity_error()
    options: dict[str, Any] = {"local_files_only": offline, "trust_remote_code": False}
    if model == DEFAULT_MODEL:
        options["revision"] = DEFAULT_REVISION
    try:
        tokenizer = AutoTokenizer.from_pretrained(model, **options).backend_tokenizer
        network = AutoModel.from_pretrained(model, **options).float()
        embeddings = network.get_input_embeddings().weight.detach().numpy()
    except (OSError, ValueError, AttributeError) as error:
        raise CannotLoad(
            f"cannot load the transformer {model} ({shorten(str(error), 120)}); check the name and "
            "the connection, and use Python 3.11 or 3.12, whose transformers reads safetensors"
        ) from None
    except (
        Exception
    ) as error:  # tokenizers raises a bare Exception, and each weights format its own
        raise _unreadable(model, error) from None
    return _taken_apart(tokenizer, embeddings, network)


def load_default_embeddings(*, offline: bool = False) -> Pretrained:
    """`load_pretrained` for `DEFAULT_MODEL` without its network, so it needs no PyTorch."""
    from huggingface_hub import hf_hub_download
    from safetensors import safe_open
    from tokenizers import Tokenizer

    def fetch(name: str) -> str:
        return hf_hub_download(
            DEFAULT_MODEL, name, revision=DEFAULT_REVISION, local_files_only=offline
        )

    try:
        rules, weights = fetch(TOKENIZER_FILE), fetch(_DEFAULT_WEIGHTS)
    except Exception as error:  # each release of the hub's client has errors of its own
        raise CannotLoad(
            f"cannot download {DEFAULT_MODEL} ({shorten(str(error), 120)}); "
            "check the connection, and that the disk has 1.2 GB free"
        ) from None
    try:
        tokenizer = Tokenizer.from_file(rules)
        with safe_open(weights, "np") as tensors:
            embeddings = tensors.get_tensor(_DEFAULT_EMBEDDINGS)
    except Exception as error:  # as in load_pretrained
        raise _unreadable(str(Path(rules).parents[2]), error) from None
    return _taken_apart(tokenizer, embeddings, None)


def _unreadable(model: str, error: Exception) -> CannotLoad:
    return CannotLoad(
        f"cannot read the files of {model} ({shorten(str(error), 120)}); if one was cut short, "
        "delete the model's folder and download it again; if the installed transformers is too "
        "old for them, choose another model"
    )


def _taken_apart(tokenizer: Any, embeddings: NDArray[np.float32], network: Any) -> Pretrained:
    pieces = [
        tokenizer.id_to_token(n) or f"<unused {n}>" for n in range(tokenizer.get_vocab_size())
    ]
    rules = for_both_stacks(tokenizer.to_str()).encode()
    return Pretrained(rules, pieces, embeddings[: len(pieces)], network)


def for_both_stacks(rules: str) -> str:
    """Spell the tokenizer's settings so that tokenizers 0.12, on the stock stack, reads them."""
    rules = rules.replace(',"byte_fallback":false', "").replace(',"ignore_merges":false', "")
    return rules.replace('"prepend_scheme":"always","split":true', '"add_prefix_space":true')
