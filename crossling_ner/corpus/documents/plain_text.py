"""Plain text, which is streamed and whose offsets are the file's own."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from crossling_ner.corpus.documents.contents import Prose, TextSource
from crossling_ner.corpus.documents.details import Details, Landmark
from crossling_ner.corpus.documents.pipes import PIECE_CHARACTERS
from crossling_ner.errors import UserError
from crossling_ner.files import Line, open_bytes, read_pieces

_FIRST_PAGE_BYTES = 100_000
_LARGEST_WITH_PAGES = 200_000_000  # bytes; all its pages' places are held at once


def read_text(source: TextSource) -> Prose:
    """Form feeds, which OCR and `pdftotext` write, divide its pages."""
    pieces = read_pieces(source.path, source.options.encoding, PIECE_CHARACTERS)
    return Prose(_in_blocks(pieces), Details(landmarks=tuple(_pages(source))))


def _pages(source: TextSource) -> Iterator[Landmark]:
    with open_bytes(source.path) as stream:
        if b"\f" not in stream.read(_FIRST_PAGE_BYTES):
            return
    if os.path.getsize(source.path) > _LARGEST_WITH_PAGES:
        return
    offset, page = 0, 1
    with suppress(UserError):  # a bad byte is reported when the text gets there
        for _, piece in read_pieces(source.path, source.options.encoding, PIECE_CHARACTERS):
            for feeds in re.finditer("\f+", piece):
                if page == 1:
                    yield Landmark(0, page)
                page += len(feeds[0])
                yield Landmark(offset + feeds.end(), page)
            offset += len(piece)


def _in_blocks(lines: Iterable[Line]) -> Iterator[str]:
    """Many lines at a time, which the splitter takes much faster than one by one."""
    block = io.StringIO(newline="")
    try:
        for _, text in lines:
            block.write(text)
            if block.tell() >= PIECE_CHARACTERS:
                yield block.getvalue()
                block = io.StringIO(newline="")
    except UserError:
        yield block.getvalue()  # all before a bad byte is still tagged
        raise
    yield block.getvalue()
