"""TEI: the texts with their names marked, and a list of the entities that the marks refer to."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from crossling_ner.tagging.names.exports.contents import (
    GENERATOR,
    coordinates,
    credit_for,
    filled_columns,
    published,
    without_folder,
)
from crossling_ner.tagging.names.exports.xml_writing import XmlWriter, xml_file
from crossling_ner.tagging.names.families import ORGANISATION, PERSON, PLACE, family_of
from crossling_ner.tagging.names.rows import Name
from crossling_ner.tagging.names.table import NameTable


class _Elements(NamedTuple):
    list: str
    entry: str
    name: str


_ELEMENTS = {
    PERSON: _Elements("listPerson", "person", "persName"),
    PLACE: _Elements("listPlace", "place", "placeName"),
    ORGANISATION: _Elements("listOrg", "org", "orgName"),
    None: _Elements("list", "item", "name"),
}
_PARAGRAPH_END = re.compile(r"\n\s*\n")
_ID_COLUMN = re.compile(r"link\d*|geonames")

_Source = tuple[str, int | None]
_Piece = tuple[str, Name | None]
"""A stretch of text, and the entity if it is a mention."""


def write_tei(table: NameTable, out: Path, unfinished: str = "") -> None:
    """A table that kept no texts gives the words around each mention in their place."""
    names = published(table)
    with xml_file(out) as xml, xml.block("TEI", {"xmlns": "http://www.tei-c.org/ns/1.0"}):
        _write_header(xml, out.stem, unfinished, credit_for(names))
        if names:
            with xml.block("standOff"):
                for family, elements in _ELEMENTS.items():
                    if own := [name for name in names if family_of(name.type) == family]:
                        _write_list(xml, elements, own)
        with xml.block("text"), xml.block("body"):
            _write_body(xml, table)


def _write_header(xml: XmlWriter, title: str, unfinished: str, credit: str) -> None:
    with xml.block("teiHeader"), xml.block("fileDesc"):
        with xml.line("titleStmt"):
            xml.leaf("title", f"{title}. {unfinished}" if unfinished else title)
        with xml.line("publicationStmt"):
            xml.leaf("p", "Unpublished.")
        with xml.line("sourceDesc"):
            xml.leaf(
                "p",
                f"Names found by {GENERATOR}. A person has checked those entries that have "
                'cert="high".',
            )
            if credit:
                xml.leaf("p", credit)


def _write_list(xml: XmlWriter, elements: _Elements, names: Iterable[Name]) -> None:
    with xml.block(elements.list):
        for name in names:
            is_checked = {"cert": "high"} if name.status else {}
            with xml.line(elements.entry, {"xml:id": _id(name), **is_checked}):
                xml.leaf(elements.name, name.name, _type_attribute(name))
                for variant in list(name.spellings)[1:]:
                    xml.leaf(elements.name, variant, {"type": "variant"})
                if elements.entry == "place" and (point := coordinates(name)):
                    with xml.element("location"):
                        xml.leaf("geo", f"{point[0]} {point[1]}")
                for heading, value in filled_columns(name).items():
                    if _ID_COLUMN.fullmatch(heading):
                        xml.leaf("idno", value, {"type": heading})
                    else:
                        xml.leaf("note", value, {"n": heading})


def _write_body(xml: XmlWriter, table: NameTable) -> None:
    marks: dict[_Source, list[tuple[int, int, Name]]] = defaultdict(list)
    for name, mention in table.all_mentions():
        marks[mention.file, mention.row].append((mention.start, mention.end, name))
    if files := {text.file for text in table.texts()}:
        documents = _whole_texts(table, marks)
    else:
        files, documents = {file for file, _ in marks}, _contexts(table)
    shortened: Callable[[str], str] = without_folder(files)
    if not files:
        xml.leaf("p", "")  # a body may not be empty
    for (file, row), pieces in documents:
        label = shortened(file) if row is None else f"{shortened(file)}:{row}"
        with xml.block("div", {"type": "document", "n": label}):
            for paragraph in _paragraphs(pieces):
                with xml.line("p"):
                    for text, entity in paragraph:
                        _write_piece(xml, text, entity)


def _write_piece(xml: XmlWriter, text: str, name: Name | None) -> None:
    if name is None:
        xml.text(text)
    else:
        attributes = {"ref": f"#{_id(name)}", **_type_attribute(name)}
        xml.leaf(_ELEMENTS[family_of(name.type)].name, text, attributes)


def _whole_texts(
    table: NameTable, marks: dict[_Source, list[tuple[int, int, Name]]]
) -> Iterator[tuple[_Source, list[_Piece]]]:
    for source, parts in groupby(table.texts(), key=lambda text: (text.file, text.row)):
        text, length = [], 0
        for part in parts:
            text += [" " * (part.offset - length), part.text[max(0, length - part.offset) :]]
            length = max(length, part.offset + len(part.text))
        whole, done = "".join(text), 0
        pieces: list[_Piece] = []
        for start, end, name in sorted(marks.get(source, ()), key=lambda mark: mark[:2]):
            if start >= done:
                pieces += [(whole[done:start], None), (whole[start:end], name)]
                done = end
        yield source, [*pieces, (whole[done:], None)]


def _contexts(table: NameTable) -> Iterator[tuple[_Source, list[_Piece]]]:
    for source, own in groupby(table.all_mentions(), key=lambda m: (m[1].file, m[1].row)):
        pieces: list[_Piece] = []
        for name, mention in own:
            pieces += [(mention.before, None), (mention.text, name), (mention.after + "\n\n", None)]
        yield source, pieces


def _paragraphs(pieces: Iterable[_Piece]) -> Iterator[list[_Piece]]:
    paragraphs: list[list[_Piece]] = [[]]
    for text, name in pieces:
        first, *later = [text] if name else _PARAGRAPH_END.split(text.replace("\r\n", "\n"))
        paragraphs[-1].append((first, name))
        paragraphs += [[(opening, None)] for opening in later]
    return (paragraph for paragraph in paragraphs if any(text.strip() for text, _ in paragraph))


def _id(name: Name) -> str:
    """An id that the user typed may hold what an `xml:id` cannot."""
    return re.sub(r"^[^A-Za-z]|[^A-Za-z0-9.-]", lambda odd: f"_{ord(odd[0]):x}_", name.entity)


def _type_attribute(name: Name) -> dict[str, str]:
    is_plain = name.type.upper() in ("PER", "LOC", "ORG")  # the element says as much
    return {} if is_plain else {"type": "_".join(name.type.split())}
