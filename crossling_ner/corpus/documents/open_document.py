"""The text of an OpenDocument file, as LibreOffice writes it."""

import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from crossling_ner.corpus.documents.building import LINE_BREAK, LOWERED, RAISED, finished, prose_of
from crossling_ner.corpus.documents.contents import Prose, TextSource
from crossling_ner.corpus.documents.packages import Package, open_package
from crossling_ner.corpus.documents.xml_parts import parts_of_file
from crossling_ner.files import content_suffix

_NOT_SHOWN = frozenset(
    """
    tracked-changes annotation note-citation ruby-text number desc binary-data master-styles
    script
    """.split()  # noqa: SIM905
)
_SHAPES = frozenset(["frame", "custom-shape", "rect", "ellipse", "g"])
_PARTS = _NOT_SHOWN | {"style", "p", "h"}
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": LINE_BREAK}
_SPACES = re.compile(r"[ \t\r\n]+")
_RAISED_POSITION = re.compile(r"super|[1-9]")


def read_open_document(source: TextSource) -> Prose:
    """The paragraphs, tables, frames and notes of an .odt or .fodt, changes accepted."""
    if content_suffix(source.path) in (".fodt", ".xml"):
        return prose_of(_Body().paragraphs(parts_of_file(source.path, _PARTS)), source.path)
    with open_package(source.path, "an OpenDocument text; save it again as .odt") as package:
        return prose_of(_Body().paragraphs(_parts(package)), source.path)


def _parts(package: Package) -> Iterator[Element]:
    if "styles.xml" in package:
        yield from package.elements("styles.xml", ["style"])
    yield from package.elements("content.xml", _PARTS)


class _Body:
    def __init__(self) -> None:
        self._hidden_styles: set[str | None] = set()
        self._raised_styles: set[str | None] = set()
        self._notes: list[str] = []

    def paragraphs(self, parts: Iterable[Element]) -> Iterator[str]:
        for part in parts:
            if part.tag == "style":
                self._note_style(part)
            else:
                found: list[str] = []
                self._read(part, [], found)
                yield from found
        yield from self._notes

    def _note_style(self, style: Element) -> None:
        for properties in style.iterfind("text-properties"):
            if properties.get("display") == "none":
                self._hidden_styles.add(style.get("name", ""))
            if _RAISED_POSITION.match(properties.get("text-position", "")):
                self._raised_styles.add(style.get("name", ""))

    def _read(self, element: Element, line: list[str], paragraphs: list[str]) -> None:
        """Add to the `line` of the paragraph around `element`, or to the finished `paragraphs`."""
        tag, style = element.tag, element.get("style-name")
        if tag in _NOT_SHOWN or style in self._hidden_styles:
            return
        if tag in _CHARACTERS:
            line.append(_CHARACTERS[tag])
        elif tag in ("p", "h"):
            own: list[str] = []
            frames: list[str] = []
            self._read_inside(element, own, frames)
            paragraphs += [finished("".join(own)), *frames]
        elif tag == "note" or tag in _SHAPES:
            self._read_inside(element, [], self._notes if tag == "note" else paragraphs)
        elif style in self._raised_styles:
            line.append(RAISED)
            self._read_inside(element, line, paragraphs)
            line.append(LOWERED)
        else:
            self._read_inside(element, line, paragraphs)

    def _read_inside(self, element: Element, line: list[str], paragraphs: list[str]) -> None:
        line.append(_SPACES.sub(" ", element.text or ""))
        for child in element:
            self._read(child, line, paragraphs)
            line.append(_SPACES.sub(" ", child.tail or ""))
