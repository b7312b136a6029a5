"""
The text of a Word document.

All text is read but for what is known not to be shown. Libraries go the other way, and so lose
whatever stands in an element that they do not know.
"""

import logging
import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from crossling_ner.corpus.documents.building import LINE_BREAK, LOWERED, RAISED, finished, prose_of
from crossling_ner.corpus.documents.contents import Prose, TextSource
from crossling_ner.corpus.documents.mail import paragraphs_of_message
from crossling_ner.corpus.documents.packages import Package, open_package
from crossling_ner.corpus.documents.web_pages import paragraphs_of_page, web_text
from crossling_ner.corpus.documents.whole_files import check_limit
from crossling_ner.errors import locate, shorten

logger = logging.getLogger(__name__)

MAX_EMBEDDING = 5
"""Documents within documents."""

_NOT_SHOWN = frozenset(["del", "moveFrom", "rt", "pPr", "rPr", "sdtPr"])
_CHARACTERS = {
    "tab": "\t",
    "ptab": "\t",
    "br": LINE_BREAK,
    "cr": LINE_BREAK,
    "noBreakHyphen": "-",
}
_UNICODE_SYMBOL = re.compile(r"(?!00[01]|D[89A-F]|E|F[0-8]|FFF)[0-9A-F]{4}", re.IGNORECASE)
_FONT_OF_SIGNS = re.compile(r"symbol|dings|dingbats|sorts|marlett", re.IGNORECASE)
_EMBEDDING = {"altChunk": "id", "OLEObject": "id", "objectEmbed": "id", "relIds": "dm"}
_OFF = ("0", "false", "off")
# Word's older ruby is a field, whose instruction holds the reading and then the text.
_RUBY_FIELD = re.compile(
    r"\s*EQ\b.{0,200}?\\o(?:\\a\w)?\(\\s\\(?:up|do) ?\d+\([^)]*\)[,;]([^)]*)\)"
)


def read_word(source: TextSource) -> Prose:
    """The paragraphs, tables, shapes, embedded parts and notes of a .docx, changes accepted."""
    with open_package(source.path, "a Word document; save it again as .docx") as package:
        return prose_of(_document(package), source.path)


def _document(package: Package) -> Iterator[str]:
    check_limit(package.depth, MAX_EMBEDDING, "documents within documents", package.path)
    main = _related(package, _relations(package, ""), "officeDocument", "word/document.xml")
    relations = _relations(package, main)
    styles_part = _related(package, relations, "styles", "word/styles.xml")
    styles = package.elements(styles_part, ["style"]) if styles_part in package else ()
    by_id = {style.get("styleId", ""): style.find("rPr") for style in styles}
    yield from _Part(package, main, by_id).paragraphs()
    for kind in ("footnotes", "endnotes"):
        if (notes := _related(package, relations, kind, f"word/{kind}.xml")) in package:
            yield from _Part(package, notes, by_id).paragraphs()


def _relations(package: Package, part: str) -> dict[str, tuple[str, str]]:
    """The kind and the name of each part that `part` refers to, by its id."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", name + ".rels")
    found = {}
    for each in package.elements(listing, ["Relationship"]) if listing in package else ():
        target = posixpath.normpath(posixpath.join(folder, unquote(each.get("Target", ""))))
        found[each.get("Id", "")] = (posixpath.basename(each.get("Type", "")), target.lstrip("/"))
    return found


def _related(package: Package, relations: dict[str, tuple[str, str]], kind: str, usual: str) -> str:
    return next(
        (name for own, name in relations.values() if own == kind and name in package), usual
    )


class _Part:
    """The body, the notes or a diagram. `styles` are the run properties of each style."""

    def __init__(self, package: Package, name: str, styles: dict[str, Element | None]) -> None:
        self._package = package
        self._name = name
        self._styles = styles
        self._relations = _relations(package, name)
        self._fonts_warned_of: set[str] = set()
        self._instructions: list[list[str] | None] = []
        """For each open field, its instruction so far, or `None` once its result has begun."""

    def paragraphs(self) -> Iterator[str]:
        line: list[str] = []
        for element in self._package.elements(self._name, ("p", "altChunk")):
            boxes: list[str] = []
            if element.tag == "p":
                self._read_children(element, line, boxes)
            else:
                self._read(element, line, boxes)
            if not _runs_into_the_next(element):
                yield finished("".join(line))
                line = []
            yield from boxes
        yield finished("".join(line))

    def _read_children(self, element: Element, line: list[str], boxes: list[str]) -> None:
        for child in element:
            if child.tag not in _NOT_SHOWN:
                self._read(child, line, boxes)

    def _read(self, element: Element, line: list[str], boxes: list[str]) -> None:
        """Add to the paragraph's own `line`, and to the paragraphs of the `boxes` tied to it."""
        tag = element.tag
        if tag == "t":
            if not self._instructions or self._instructions[-1] is None:
                line.append((element.text or "").replace("\n", " "))
        elif tag == "r":
            self._read_run(element, line, boxes)
        elif tag in _CHARACTERS:
            line.append(_CHARACTERS[tag])
        elif tag == "sym":
            line.append(self._symbol(element))
        elif tag in ("fldChar", "instrText"):
            self._follow_field(element, line)
        elif tag == "p":
            own: list[str] = []
            self._read_children(element, own, boxes)
            boxes.append(finished("".join(own)))
        elif tag == "AlternateContent":  # the same shape, drawn for new and for old programs
            for choice in element:
                before = len(line) + len(boxes)
                self._read_children(choice, line, boxes)
                if len(line) + len(boxes) > before:
                    break
        elif tag == "textpath":  # WordArt
            boxes.append(element.get("string", ""))
        elif tag in _EMBEDDING:
            boxes += self._embedded(element)
        else:
            self._read_children(element, line, boxes)

    def _read_run(self, run: Element, line: list[str], boxes: list[str]) -> None:
        properties = run.find("rPr")
        if properties is None:
            self._read_children(run, line, boxes)
        elif self._setting(properties, "vanish") not in (None, *_OFF):
            self._read_children(run, [], [])  # a field may begin or end in hidden text
        elif self._setting(properties, "vertAlign") == "superscript":
            line.append(RAISED)
            self._read_children(run, line, boxes)
            line.append(LOWERED)
        else:
            self._read_children(run, line, boxes)

    def _symbol(self, element: Element) -> str:
        """Fonts from before Unicode, such as SIL's for IPA, have codes of their own for letters."""
        font, code = element.get("font", ""), element.get("char", "")
        if _FONT_OF_SIGNS.search(font):
            return " "
        if _UNICODE_SYMBOL.fullmatch(code):
            return chr(int(code, 16))
        if font not in self._fonts_warned_of:
            self._fonts_warned_of.add(font)
            fault = f"left out the symbols in the font {shorten(font)}, which is not Unicode"
            logger.warning(locate(f"{fault}; if they are letters, retype them", self._package.path))
        return " "

    def _setting(self, properties: Element, name: str) -> str | None:
        """The value of a run's own property, or else of its style's."""
        found, style = properties.find(name), properties.find("rStyle")
        if found is None and style is not None:
            inherited = self._styles.get(style.get("val", ""))
            found = None if inherited is None else inherited.find(name)
        return None if found is None else found.get("val", "on")

    def _follow_field(self, element: Element, line: list[str]) -> None:
        step = element.get("fldCharType")
        if step == "begin":
            self._instructions.append([])
        elif not self._instructions:
            return
        elif step == "separate":
            self._instructions[-1] = None
        elif step == "end":
            if ruby := _RUBY_FIELD.match("".join(self._instructions.pop() or ())):
                line.append(ruby[1])
        elif (instruction := self._instructions[-1]) is not None:
            instruction.append(element.text or "")

    def _embedded(self, element: Element) -> Iterator[str]:
        package, path = self._package, self._package.path
        _, name = self._relations.pop(element.get(_EMBEDDING[element.tag], ""), ("", ""))
        suffix = posixpath.splitext(name)[1].lower()
        if name not in package:
            return
        if suffix in (".docx", ".docm", ".dotx", ".dotm"):
            yield from _document(package.inner(name))
        elif suffix == ".xml":
            diagram = _Part(package, name, self._styles)
            diagram._relations.clear()  # or parts could embed one another without end
            yield from diagram.paragraphs()
        elif element.tag != "altChunk":
            if not element.get("ProgID", "").startswith("Equation"):
                self._say_unread(name)
        elif (content := package.read(name)).startswith(b"PK\3\4"):
            yield from _document(package.inner(name))
        elif content.lstrip().startswith(b"{\\rtf"):
            self._say_unread(name)
        elif suffix in (".mht", ".mhtml") or content.lstrip().lower().startswith(b"mime-version"):
            yield from paragraphs_of_message(content, path)
        elif suffix == ".txt":
            yield from web_text(content, None, path, str.splitlines)
        else:
            yield from paragraphs_of_page(content, path)

    def _say_unread(self, name: str) -> None:
        fault = f"left out its embedded {posixpath.basename(name)}; save that as a file of its own"
        logger.warning(locate(fault, self._package.path))


def _runs_into_the_next(paragraph: Element) -> bool:
    """A large initial is a paragraph of its own, and a paragraph's end may have been deleted."""
    properties = paragraph.find("pPr")
    if properties is None:
        return False
    frame = properties.find("framePr")
    is_initial = frame is not None and frame.get("dropCap", "none") != "none"
    return is_initial or properties.find("rPr/del") is not None
