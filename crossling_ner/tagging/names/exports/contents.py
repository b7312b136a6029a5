"""What every export takes from the table."""

import re
from collections.abc import Callable, Iterable
from itertools import takewhile

from crossling_ner.tagging.names.decisions import REJECTED
from crossling_ner.tagging.names.rows import Name
from crossling_ner.tagging.names.table import NameTable

GENERATOR = "crossling_ner"
"""Near the top of each export, so that it is never taken for a document."""

_FOLDER = re.compile(r"[^/\\]*[/\\]")
_COORDINATES = {
    "latitude": (re.compile(r"(link\d*_)?lat(itude)?", re.IGNORECASE), 90),
    "longitude": (re.compile(r"(link\d*_)?(lon|lng|long|longitude)", re.IGNORECASE), 180),
}


def published(table: NameTable) -> list[Name]:
    """The rows that have mentions and are not rejected."""
    return [name for name in table.names() if name.count and name.status != REJECTED]


def filled_columns(name: Name) -> dict[str, str]:
    return {heading: value for heading, value in name.columns.items() if value}


def coordinates(name: Name) -> tuple[float, float] | None:
    """The latitude and longitude in the row's columns: a register's before those of GeoNames."""
    linked_first = sorted(filled_columns(name).items(), key=lambda c: not c[0].startswith("link"))
    found = []
    for heading, limit in _COORDINATES.values():
        cell = next((value for key, value in linked_first if heading.fullmatch(key.strip())), "")
        try:
            degrees = float(cell.replace(",", ".").replace("−", "-").removesuffix("°"))
        except ValueError:
            return None
        if not abs(degrees) <= limit:
            return None
        found.append(degrees)
    return found[0], found[1]


def without_folder(files: Iterable[str]) -> Callable[[str], str]:
    """Shortens each of `files` by the folder that they share, which names the user's account."""
    folders = {tuple(_FOLDER.findall(file)) for file in files}
    shared = takewhile(lambda level: len(set(level)) == 1, zip(*folders, strict=False))
    length = sum(len(level[0]) for level in shared)
    return lambda file: file[length:]
