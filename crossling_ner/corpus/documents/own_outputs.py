"""Telling this program's earlier outputs from the articles that they lie among."""

import json
import os
import re
from contextlib import suppress

from crossling_ner.corpus import tables
from crossling_ner.errors import UserError
from crossling_ner.files import content_suffix, open_bytes, read_lines

_HEAD_BYTES = 4096
_ROWS_ABOVE_A_HEADER = 3
_TABLE_HEADINGS = (
    {"name", "type", "count", "variants", "documents"},
    {"name", "type", "text", "file", "start", "end", "context"},
    {"file", "entities"},
    {"file", "found_entities"},
)
_GENERATOR = re.compile(
    rb"""generator(?:"\ content="|:\ |":\s*")crossling_ner
    | <title>Named\ entities</title>\s*<style>\s*body\ \{\ max-width:\ 48rem""",
    re.X,
)
_MARKED_SUFFIXES = (".html", ".htm", ".xml", ".tei", ".graphml", ".geojson", ".json")


def looks_like_own_output(path: str) -> bool:
    """Whether the file at `path` has the headings, fields or mark of a file of results."""
    suffix = content_suffix(path)
    with suppress(UserError, ValueError, RecursionError):  # its reader will say what is wrong
        if not os.path.isfile(path):
            return False
        if suffix in (".csv", ".tsv", *tables.SHEET_SUFFIXES):
            return _has_own_header(path)
        if suffix in (".jsonl", ".ndjson"):
            return _has_own_fields(json.loads(next(read_lines(path), (0, ""))[1]))
        if suffix in _MARKED_SUFFIXES:
            with open_bytes(path) as stream:
                return _GENERATOR.search(stream.read(_HEAD_BYTES)) is not None
    return False


def _has_own_header(path: str) -> bool:
    # The headings are ASCII, so this reads them in whatever a spreadsheet saved them again.
    for row in tables.first_rows(path, "latin-1", _ROWS_ABOVE_A_HEADER):
        headings = {tables.cell_text(cell).strip().lower() for cell in row.cells}
        if any(headings >= own for own in _TABLE_HEADINGS):
            return True
    return False


def _has_own_fields(row: object) -> bool:
    if not isinstance(row, dict) or not {"file", "tokens", "spans", "entities"} <= row.keys():
        return False
    entities = row["entities"]
    return isinstance(entities, list) and all(
        isinstance(entity, dict) and "confidence" in entity for entity in entities
    )
