"""Writing XML as it is made, so that a large collection need not fit in memory."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from xml.sax.saxutils import XMLGenerator
from xml.sax.xmlreader import AttributesImpl

from crossling_ner.safe_writing import written_whole
from crossling_ner.tagging.names.exports.contents import GENERATOR

_NOT_FOR_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class XmlWriter:
    """Whatever it is given as text or as an attribute's value stays text."""

    def __init__(self, file: IO[str]) -> None:
        self._generator = XMLGenerator(file, "UTF-8", short_empty_elements=True)  # type: ignore[arg-type]
        self._generator.startDocument()
        file.write(f"<!-- generator: {GENERATOR} -->\n")

    @contextmanager
    def block(self, tag: str, attributes: Mapping[str, str] | None = None) -> Iterator[None]:
        """An element of other elements, on lines of its own."""
        with self.line(tag, attributes):
            self.text("\n")
            yield

    @contextmanager
    def line(self, tag: str, attributes: Mapping[str, str] | None = None) -> Iterator[None]:
        """An element that ends its line."""
        with self.element(tag, attributes):
            yield
        self.text("\n")

    @contextmanager
    def element(self, tag: str, attributes: Mapping[str, str] | None = None) -> Iterator[None]:
        values = {key: _for_xml(value) for key, value in (attributes or {}).items()}
        self._generator.startElement(tag, AttributesImpl(values))
        yield
        self._generator.endElement(tag)

    def leaf(self, tag: str, text: str, attributes: Mapping[str, str] | None = None) -> None:
        with self.element(tag, attributes):
            self.text(text)

    def text(self, text: str) -> None:
        self._generator.characters(_for_xml(text))


@contextmanager
def xml_file(out: Path) -> Iterator[XmlWriter]:
    with written_whole(out) as file:
        yield XmlWriter(file)


def _for_xml(text: str) -> str:
    """XML cannot hold control characters, such as the form feed between a PDF's pages."""
    return _NOT_FOR_XML.sub(" ", text)
