"""
The careful bases: the package's careful half beside a quick base. "careful" has the default one,
and "careful+africa" or "careful+FILE" another.
"""

import os
from functools import lru_cache
from pathlib import Path

from crossling_ner.errors import UserError
from crossling_ner.locations import BUNDLED, CAREFUL_HALF_VARIABLE, MANIFEST
from crossling_ner.runtime.bases import DEFAULT_BASE, BaseModel
from crossling_ner.runtime.model_file import read_model_file
from crossling_ner.runtime.transformer.fetching import Published

CAREFUL = "careful"
PUBLISHED_ENTRY = "transformer"
"""Of a careful half's manifest: the fields of `Published`."""
_BUNDLED_HALF = BUNDLED / "bases" / "careful-half.xner"


def quick_base_within(name: str) -> str | None:
    """The quick base of the careful base `name`, or `None` if it names no careful base."""
    kind, _, quick = name.partition("+")
    return (quick or DEFAULT_BASE) if kind == CAREFUL else None


def pretrained_half() -> BaseModel:
    """The package's careful half, unless the environment names another."""
    return _half_at(Path(os.environ.get(CAREFUL_HALF_VARIABLE) or _BUNDLED_HALF))


@lru_cache(maxsize=1)
def _half_at(path: Path) -> BaseModel:
    if not path.is_file():
        raise UserError("the careful base is missing; install crossling_ner again", path)
    return BaseModel(read_model_file(path))


def its_transformer(half: BaseModel) -> Published:
    """What a pretrained `half` reads."""
    return Published(**half.stored.json(MANIFEST)[PUBLISHED_ENTRY])
