"""Files that make sense only whole, and so have limits that streamed files do not."""

import io
from pathlib import Path

from crossling_ner.errors import UserError
from crossling_ner.files import open_bytes, read_pieces

MAX_DOCUMENT_CHARACTERS = 200_000_000
MAX_MARKUP_BYTES = 200_000_000
"""Of a web page, of XML, and of what a Word document unpacks to."""

_BLOCK = 1 << 20


def read_whole(path: str | Path, encoding: str | None, limit: int) -> str:
    """All the text of the file at `path`, of up to `limit` bytes, with `\\n` for line ends."""
    text, size = io.StringIO(newline=None), 0
    with open_bytes(path) as stream:  # counted first, since decoding takes far longer
        while block := stream.read(_BLOCK):
            size += len(block)
            check_limit(size, limit, "bytes", path)
    for _, piece in read_pieces(path, encoding, _BLOCK):
        text.write(piece)
    return text.getvalue()


def read_bytes(path: str | Path, limit: int) -> bytes:
    """All of the file at `path`, which once decompressed may have `limit` bytes."""
    content = io.BytesIO()
    with open_bytes(path) as stream:
        while content.write(stream.read(_BLOCK)):
            check_limit(content.tell(), limit, "bytes", path)
    return content.getvalue()


def check_size(characters: int, path: str | Path) -> None:
    """Refuse the file at `path` if `characters` are more than one document may have."""
    check_limit(characters, MAX_DOCUMENT_CHARACTERS, "characters", path)


def check_limit(count: int, limit: int, unit: str, path: str | Path) -> None:
    if count > limit:
        raise UserError(f"over the limit of {limit:,} {unit} for one document; split it", path)
