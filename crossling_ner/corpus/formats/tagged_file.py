"""What a format is given, and what it gives back."""

import codecs
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from functools import cached_property
from typing import IO, NamedTuple

from crossling_ner.corpus.options import ReaderOptions
from crossling_ner.corpus.shapes import MarkedText, Place, Record, Warnings
from crossling_ner.errors import UserError
from crossling_ner.files import (
    LINE_PIECE,
    Line,
    content_suffix,
    decode_pieces,
    encoding_of,
    whole_lines,
)
from crossling_ner.limits import MAX_CORPUS_CHARACTERS, MAX_MARKED_CHARACTERS

HEAD_LINES = 20_000
_HEAD_CHARACTERS = 2_000_000
_OPENING_BYTES = 65_536

Opener = Callable[[], AbstractContextManager[IO[bytes]]]


class Contents(NamedTuple):
    description: str
    """The format, as `check` names it."""
    items: Iterable[Record | MarkedText]


class NothingTaggedError(UserError):
    """A file is not a tagged file at all. In a folder, such a file is left out with a warning."""


def check_marked_size(characters: int, path: str | None) -> None:
    """Text with marks is held whole, with each word's offsets, so it has a lower limit."""
    if characters > MAX_MARKED_CHARACTERS:
        fault = f"over the limit of {MAX_MARKED_CHARACTERS:,} characters of text with marks"
        raise UserError(f"{fault}; split it", path)


class TaggedFile:
    """
    A file on disk or in a zip, which can be looked at more than once.

    Args:
        path: What messages call it.
        opener: Opens its bytes from the start, each time that it is called.
        options: The user's reader options.
        warnings: Where its format leaves warnings.
        tagged: Unless set, tags are neither needed nor read.
        neighbour: Finds the file beside this one that has the given name.
    """

    def __init__(
        self,
        path: str,
        opener: Opener,
        options: ReaderOptions,
        warnings: Warnings,
        *,
        tagged: bool = True,
        neighbour: Callable[[str], "TaggedFile | None"] = lambda name: None,
    ) -> None:
        self.path = path
        self.open = opener
        self.options = options
        self.warnings = warnings
        self.tagged = tagged
        self.neighbour = neighbour
        self.suffix = content_suffix(path)
        self.name: str | None = None
        """Its name as a document, if it is one of a folder's files."""

    def place(self, number: int | None = None, unit: str = "line") -> Place:
        return Place(self.path, number, unit)

    @cached_property
    def opening(self) -> str:
        """The start of the file, roughly decoded: enough to tell most formats apart."""
        try:
            with self.open() as stream:
                encoding = encoding_of(stream, self.options.encoding)
                text = codecs.decode(stream.read(_OPENING_BYTES), encoding, "replace")
        except (LookupError, UnicodeError, AssertionError):
            return ""  # reading it in earnest will say what is wrong with the encoding
        return text.lstrip("\ufeff") if isinstance(text, str) else ""

    @cached_property
    def head(self) -> list[Line]:
        """The first lines, from which formats that have no signature are recognised."""
        head: list[Line] = []
        size = 0
        with closing(self.lines()) as lines:  # type: ignore[type-var]
            for line in lines:
                head.append(line)
                size += len(line.text)
                if len(head) == HEAD_LINES or size > _HEAD_CHARACTERS:
                    break
        return head

    def forget_start(self) -> None:
        """Free `opening` and `head`, of which a folder's files would otherwise hold thousands."""
        vars(self).pop("opening", None)
        vars(self).pop("head", None)

    def pieces(self) -> Iterator[Line]:
        """The text unchanged: lines with their ends, and very long lines in parts."""
        size = 0
        with self.open() as stream:
            for piece in decode_pieces(stream, self.path, self.options.encoding, LINE_PIECE):
                size += len(piece.text)
                self.check_size(size)
                yield piece

    def lines(self) -> Iterator[Line]:
        return whole_lines(self.pieces(), self.path)

    def text(self) -> str:
        return "".join(text for _, text in self.pieces())

    def check_size(self, characters: int) -> None:
        """Without tags a file is streamed, and may be of any size."""
        if characters > MAX_CORPUS_CHARACTERS and self.tagged:
            message = f"over the limit of {MAX_CORPUS_CHARACTERS:,} characters; split the file"
            raise UserError(message, self.path)


class LinesAsFile(TaggedFile):
    """Lines that are decoded already, as from a pipe. `lines` are all of them, `head` included."""

    def __init__(
        self,
        path: str,
        head: Sequence[Line],
        lines: Iterable[Line],
        options: ReaderOptions,
        *,
        tagged: bool,
    ) -> None:
        super().__init__(path, self._encoded, options, Warnings(), tagged=tagged)
        self.head = list(head)
        self.opening = "".join(text[:_OPENING_BYTES] + "\n" for _, text in head[:200])
        self._lines = lines

    def lines(self) -> Iterator[Line]:
        return iter(self._lines)

    def pieces(self) -> Iterator[Line]:
        return (Line(number, text + "\n") for number, text in self.lines())

    def _encoded(self) -> AbstractContextManager[IO[bytes]]:
        return nullcontext(io.BytesIO(self.text().encode()))
