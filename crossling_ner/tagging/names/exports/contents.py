"""What every export takes from the table."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import takewhile

from crossling_ner.tagging.names.decisions import REJECTED
from crossling_ner.tagging.names.linking.geonames import CREDIT, GEONAMES
from crossling_ner.tagging.names.rows import Name
from crossling_ner.tagging.names.table import NameTable

GENERATOR = "crossling_ner"
"""Near the top of each export, so that it is never taken for a document."""

_FOLDER = re.compile(r"[^/\\]*[/\\]")
_LATITUDE = re.compile(r"(link\d*_|)lat(?:itude)?", re.IGNORECASE)
_LONGITUDE = re.compile(r"(link\d*_|)(?:lon|lng|long|longitude)", re.IGNORECASE)


def published(table: NameTable) -> list[Name]:
    """The rows that have mentions and are not rejected."""
    return [name for name in table.names() if name.count and name.status != REJECTED]


def filled_columns(name: Name) -> dict[str, str]:
    return {heading: value for heading, value in name.columns.items() if value}


def credit_for(names: Iterable[Name]) -> str:
    """What must be said wherever `names` are published with their columns, or ""."""
    sources = (heading.partition("_")[0] for name in names for heading in filled_columns(name))
    return CREDIT if GEONAMES in sources else ""


def coordinates(name: Name) -> tuple[float, float] | None:
    """The latitude and longitude in the row's columns: a register's before those of GeoNames."""
    for cells in coordinate_cells(name):
        with suppress(ValueError):
            north, east = (
                float(cell.replace(",", ".").replace("−", "-").removesuffix("°")) for cell in cells
            )
            if abs(north) <= 90 and abs(east) <= 180:
                return north, east
    return None


def coordinate_cells(name: Name) -> list[tuple[str, str]]:
    """The latitude and longitude, as written, of each register that has either; then its own."""
    north, east = (
        {
            match[1].lower(): value
            for heading, value in reversed(filled_columns(name).items())
            if (match := pattern.fullmatch(heading.strip()))
        }
        for pattern in (_LATITUDE, _LONGITUDE)
    )
    sources = sorted({*north, *east}, key=lambda source: (not source, len(source), source))
    return [(north.get(source, ""), east.get(source, "")) for source in sources]


def without_folder(files: Iterable[str]) -> Callable[[str], str]:
    """Shortens each of `files` by the folder that they share, which names the user's account."""
    folders = {tuple(_FOLDER.findall(file)) for file in files}
    shared = takewhile(lambda level: len(set(level)) == 1, zip(*folders, strict=False))
    length = sum(len(level[0]) for level in shared)
    return lambda file: file[length:]
