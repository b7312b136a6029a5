"""The zip files that Word and OpenDocument files are."""

import io
import zipfile
import zlib
from collections.abc import Container, Iterator
from contextlib import contextmanager
from typing import IO
from xml.etree.ElementTree import Element

from crossling_ner.corpus.documents import whole_files
from crossling_ner.corpus.documents.xml_parts import NotXmlError, xml_parts
from crossling_ner.errors import UserError
from crossling_ner.files import open_archive, open_bytes

_DAMAGE = (NotXmlError, KeyError, EOFError, NotImplementedError, zipfile.BadZipFile, zlib.error)


class Package:
    """The parts of a zip file. What is unpacked of it, and of those inside it, has one limit."""

    def __init__(self, stream: IO[bytes], path: str, outer: "Package | None" = None) -> None:
        self.path = path
        self.depth: int = outer.depth + 1 if outer else 0
        self._outermost: Package = outer._outermost if outer else self
        self._unpacked = 0
        self._archive = open_archive(stream, path)
        # Part names have no letter case, and some Windows programs write them with backslashes.
        self._members = {m.filename.replace("\\", "/").lower(): m for m in self._archive.infolist()}

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._members

    def read(self, name: str) -> bytes:
        with self._open(name) as stream:
            return stream.read()

    def elements(self, name: str, tags: Container[str]) -> Iterator[Element]:
        """The outermost elements with one of `tags` in the part `name`."""
        with self._open(name) as stream:
            yield from xml_parts(stream, self.path, tags)

    def inner(self, name: str) -> "Package":
        return Package(io.BytesIO(self.read(name)), self.path, self)

    def _open(self, name: str) -> IO[bytes]:
        member = self._members[name.lower()]
        self._outermost._unpacked += member.file_size
        limit = whole_files.MAX_MARKUP_BYTES
        whole_files.check_limit(self._outermost._unpacked, limit, "unpacked bytes", self.path)
        return self._archive.open(member)


@contextmanager
def open_package(path: str, what_it_should_be: str) -> Iterator[Package]:
    with open_bytes(path) as stream:
        try:
            yield Package(stream, path)
        except (*_DAMAGE, ValueError):
            fault = f"is damaged, locked with a password, or not {what_it_should_be}"
            raise UserError(fault, path) from None
