"""GraphML: who occurs with whom, for Gephi."""

from array import array
from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path

import numpy as np

from crossling_ner.tagging.names.exports.contents import (
    coordinates,
    credit_for,
    filled_columns,
    published,
)
from crossling_ner.tagging.names.exports.xml_writing import XmlWriter, xml_file
from crossling_ner.tagging.names.rows import Name
from crossling_ner.tagging.names.table import NameTable

NEAR = 1000
"""Characters. By whole documents, a book would join everyone in it to everyone else."""

_MOST_NEIGHBOURS = 50  # so that a long list of names does not give their square

_NODE_ATTRIBUTES = {
    "label": "string",
    "type": "string",
    "count": "int",
    "documents": "int",
    "status": "string",
    "latitude": "double",
    "longitude": "double",
}


def write_graphml(table: NameTable, out: Path, unfinished: str = "") -> None:
    """A node for each entity, and an edge whose `weight` is how often two are near each other."""
    names = published(table)
    own = [_attribute_for(heading) for heading in table.own_columns]
    own = [heading for heading in own if heading.lower() not in _NODE_ATTRIBUTES]
    keys = {heading: heading for heading in _NODE_ATTRIBUTES}
    keys |= {heading: f"column{number}" for number, heading in enumerate(own, 1)}
    notes = {"unfinished": unfinished, "attribution": credit_for(names)}
    notes = {key: note for key, note in notes.items() if note}
    namespace = {"xmlns": "http://graphml.graphdrawing.org/xmlns"}
    with xml_file(out) as xml, xml.block("graphml", namespace):
        for heading, key in keys.items():
            _declare(xml, key, "node", heading, _NODE_ATTRIBUTES.get(heading, "string"))
        _declare(xml, "weight", "edge", "weight", "double")
        for key in notes:
            _declare(xml, key, "graph", key, "string")
        with xml.block("graph", {"edgedefault": "undirected"}):
            for key, note in notes.items():
                xml.leaf("data", note, {"key": key})
            for name in names:
                with xml.line("node", {"id": name.entity}):
                    for heading, value in _attributes(name, keys).items():
                        xml.leaf("data", str(value), {"key": keys[heading]})
            for one, other, weight in _meetings(table, names):
                with xml.line("edge", {"source": one.entity, "target": other.entity}):
                    xml.leaf("data", str(weight), {"key": "weight"})


def _declare(xml: XmlWriter, key: str, owner: str, heading: str, kind: str) -> None:
    with xml.line("key", {"id": key, "for": owner, "attr.name": heading, "attr.type": kind}):
        pass


def _attribute_for(heading: str) -> str:
    """A node's `label` is its name, so a column of the user's cannot be called that."""
    return f"own {heading}" if heading.lower() == "label" else heading


def _attributes(name: Name, keys: Mapping[str, str]) -> dict[str, object]:
    values: dict[str, object] = {"label": name.name, "type": name.type, "count": name.count}
    values |= {"documents": name.documents, "status": name.status}
    values |= zip(("latitude", "longitude"), coordinates(name) or (), strict=False)
    own = ((_attribute_for(heading), value) for heading, value in filled_columns(name).items())
    return values | {h: value for h, value in own if h in keys and h not in _NODE_ATTRIBUTES}


def _meetings(table: NameTable, names: list[Name]) -> Iterator[tuple[Name, Name, int]]:
    """Two that stay together meet anew only after `NEAR` characters."""
    numbers = {name.entity: number for number, name in enumerate(names)}
    pairs = array("q")
    for _, own in groupby(table.all_mentions(), key=lambda each: (each[1].file, each[1].row)):
        latest: dict[int, int] = {}  # where each entity last stood, the longest ago first
        met: dict[int, int] = {}
        for start, one in sorted((mention.start, numbers[name.entity]) for name, mention in own):
            latest.pop(one, None)
            recent = list(latest.items())[-_MOST_NEIGHBOURS:]
            latest = {other: place for other, place in recent if start - place <= NEAR}
            for other in latest:
                pair = min(one, other) * len(names) + max(one, other)
                if pair not in met or start - met[pair] > NEAR:
                    met[pair] = start
                    pairs.append(pair)
            latest[one] = start
    for pair, weight in zip(*np.unique(pairs, return_counts=True), strict=True):
        yield names[pair // len(names)], names[pair % len(names)], int(weight)
