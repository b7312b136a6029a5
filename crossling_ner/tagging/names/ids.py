"""Ids for entities, made from their names, so that they do not depend on the other documents."""

import re
from collections.abc import Callable
from hashlib import blake2b
from itertools import count

from crossling_ner.tagging.names.spelling import folded

ID_SHAPE = re.compile(r"e[0-9a-f]{10}(-\d+)?")


def new_id(name: str, entity_type: str, is_taken: Callable[[str], bool]) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number."""
    key = f"{folded(name)}\n{entity_type}".encode("utf-8", "replace")
    first = "e" + blake2b(key, digest_size=5).hexdigest()
    choices = (first if number == 1 else f"{first}-{number}" for number in count(1))
    return next(entity for entity in choices if not is_taken(entity))
