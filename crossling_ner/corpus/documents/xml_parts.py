"""XML, a part at a time. Nothing is fetched, and no entity that a file declares is expanded."""

import re
from collections.abc import Container, Iterator
from typing import IO
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from crossling_ner.corpus.documents import whole_files
from crossling_ner.errors import UserError
from crossling_ner.files import open_bytes

MAX_NESTING = 200
MAX_ELEMENTS_OF_A_PART = 1_000_000
MAX_ELEMENTS = 10_000_000

_BLOCK_BYTES = 1 << 18
_LONGEST_TAG = 1 << 24  # bytes; expat reads an unfinished one again with each block


class NotXmlError(UserError):
    """A file breaks XML's rules."""


def parts_of_file(path: str, names: Container[str]) -> Iterator[Element]:
    with open_bytes(path) as stream:
        yield from xml_parts(stream, path, names)


def xml_parts(stream: IO[bytes], path: str, names: Container[str]) -> Iterator[Element]:
    """
    Each outermost element that has one of `names`, with all that is inside it.
    Elements and attributes are named without their prefixes.
    """
    collector = _PartCollector(names, path)
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = collector.start
    parser.EndElementHandler = collector.end
    parser.CharacterDataHandler = collector.text

    def refuse_entity(name: str, *_: object) -> None:
        fault = f"uses the entity &{name};, which is not expanded; write its text in its place"
        raise UserError(fault, path, parser.CurrentLineNumber)

    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    size = 0
    while True:
        block = stream.read(_BLOCK_BYTES)
        size += len(block)
        whole_files.check_limit(size, whole_files.MAX_MARKUP_BYTES, "bytes of markup", path)
        try:
            parser.Parse(block, not block)
        except (expat.ExpatError, LookupError, ValueError) as error:
            reason = re.sub(r": line \d+.*", "", str(error))
            fault = f"not XML ({reason}); export it again, in UTF-8"
            raise NotXmlError(fault, path, parser.ErrorLineNumber) from None
        yield from collector.complete
        collector.complete.clear()
        if not block:
            return
        whole_files.check_limit(
            size - parser.CurrentByteIndex, _LONGEST_TAG, "bytes in a tag", path
        )


class _PartCollector:
    def __init__(self, names: Container[str], path: str) -> None:
        self.complete: list[Element] = []
        self._names = names
        self._path = path
        self._builder: TreeBuilder | None = None
        self._depth = self._depth_of_part = 0
        self._count = 0
        self._most = MAX_ELEMENTS

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        self._count += 1
        if self._depth > MAX_NESTING or self._count > self._most:
            whole_files.check_limit(self._depth, MAX_NESTING, "nested elements", self._path)
            whole_files.check_limit(self._count, MAX_ELEMENTS, "elements", self._path)
            unit = "elements in one page, paragraph or transcript"
            whole_files.check_limit(self._count, MAX_ELEMENTS_OF_A_PART, unit, self._path)
        name = name.rpartition(":")[2]
        if self._builder is None:
            if name not in self._names:
                return
            self._builder, self._depth_of_part = TreeBuilder(), self._depth
            self._most = min(MAX_ELEMENTS, self._count + MAX_ELEMENTS_OF_A_PART)
        if attributes:
            attributes = {key.rpartition(":")[2]: value for key, value in attributes.items()}
        self._builder.start(name, attributes)

    def end(self, name: str) -> None:
        if self._builder is not None:
            element = self._builder.end(name.rpartition(":")[2])
            if self._depth == self._depth_of_part:
                self.complete.append(element)
                self._builder, self._most = None, MAX_ELEMENTS
        self._depth -= 1

    def text(self, text: str) -> None:
        if self._builder is not None:
            self._builder.data(text)
