"""What a model's vocabulary holds, and how its files are read without AllenNLP."""

import json
import re
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

CHARACTERS = "characters"
LABELS = "labels"
POS = "pos"
NOT_PADDED = "non_padded_namespaces"

Namespaces = Callable[[str], list[str]]
"""Gives a namespace's own tokens in order, without padding or the unknown token."""

_UNKNOWN_TOKEN = "@@UNKNOWN@@"
_NEEDS_ESCAPE = re.compile(r"[\r\n]|@@")


def words_of(language: str) -> str:
    return f"{language}_words"


def types_of(language: str) -> str:
    return f"{language}_type_labels"  # the ending keeps AllenNLP from adding padding


def escape(token: str) -> str:
    """Vocabulary files lose line ends and reserve `@@...@@`, so such tokens are stored as JSON."""
    if _NEEDS_ESCAPE.search(token):
        return "@@" + json.dumps(token).replace("@", r"\u0040")
    return token


def unescape(token: str) -> str:
    return json.loads(token[2:]) if token.startswith('@@"') else token


def namespace_file(namespace: str, tokens: Iterable[str]) -> dict[str, NDArray[np.uint8]]:
    """A model's file for a `namespace` of these `tokens`, with no padding, under its name."""
    text = "".join(f"{escape(token)}\n" for token in tokens)
    return {f"vocabulary/{namespace}.txt": np.frombuffer(text.encode(), np.uint8)}


def parse_namespace(text: str) -> list[str]:
    """The tokens in the `text` of one of AllenNLP's vocabulary files."""
    lines = text.replace("\r\n", "\n").split("\n")[:-1]
    return [unescape(line) for line in lines if line != _UNKNOWN_TOKEN]
