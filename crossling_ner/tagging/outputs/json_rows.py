"""Results as JSON Lines, in which a row's own fields are never lost."""

import logging
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from crossling_ner.corpus.writing import json_line
from crossling_ner.errors import locate
from crossling_ner.files import STANDARD_INPUT
from crossling_ner.tagging.documents import TaggedPassage

logger = logging.getLogger(__name__)

_ALWAYS_THE_MODELS = ("entities", "spans")


def as_json_lines(tagged: Iterable[TaggedPassage]) -> Iterator[str]:
    """A line for each result: its `file`, the row's own fields, then what the model found."""
    reported: set[str] = set()
    for origin, result in tagged:
        own = result.extra
        found = (replace(result, extra={}) if own else result).to_json()
        for entity in found["entities"] if origin.details.landmarks else ():
            entity |= origin.details.place_at(entity["start"])
        row = {} if origin.file == STANDARD_INPUT else {free_key("file", own): origin.file}
        for key, value in own.items():
            if _would_be_lost(key, value, found):
                new_key = free_key(key, own, "original_")
                if key not in reported:
                    reported.add(key)
                    message = f"the rows' own {key!r} is kept as {new_key!r}"
                    logger.warning(locate(message, origin.file, origin.line))
                key = new_key
            row[key] = value
        yield json_line({**row, **found})


def free_key(key: str, taken: Container[str], prefix: str = "source_") -> str:
    """`key`, with `prefix` before it as often as it takes not to be one of those `taken`."""
    while key in taken:
        key = prefix + key
    return key


def _would_be_lost(key: str, value: Any, found: Mapping[str, Any]) -> bool:
    return key in found and value is not None and (key in _ALWAYS_THE_MODELS or value != found[key])
