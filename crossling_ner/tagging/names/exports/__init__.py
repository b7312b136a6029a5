"""The table in the forms that other programs take: a web page, TEI, a map and a network."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from crossling_ner.tagging.names.exports.html_index import write_index
from crossling_ner.tagging.names.exports.map import write_geojson
from crossling_ner.tagging.names.exports.network import write_graphml
from crossling_ner.tagging.names.exports.tei import write_tei

if TYPE_CHECKING:
    from crossling_ner.tagging.names.table import NameTable

EXPORTS: dict[str, Callable[["NameTable", Path, str], None]] = {
    ".html": write_index,
    ".xml": write_tei,
    ".geojson": write_geojson,
    ".graphml": write_graphml,
}
"""
The writer for each suffix. It takes the table, the file, which appears only when it is complete,
and a note for its readers if the table is unfinished, or else "".
"""
