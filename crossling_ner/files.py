"""Opening users' files: compression, encoding and line ends, for every reader alike."""

import bz2
import codecs
import gzip
import hashlib
import io
import lzma
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

import webencodings

from crossling_ner.errors import UserError
from crossling_ner.limits import MAX_LINE_CHARACTERS, MAX_ZIP_BYTES, MAX_ZIP_FILES

STANDARD_INPUT = "-"
LINE_PIECE = MAX_LINE_CHARACTERS + len("\r\n")
"""The size of piece that holds any allowed line whole."""

_ENCRYPTED = 0x1  # among a zip member's flags
_UNREADABLE = (
    OSError,
    EOFError,
    lzma.LZMAError,
    zlib.error,
    zipfile.BadZipFile,
    NotImplementedError,
)
_UTF8 = "utf-8-sig"
_WIDE_OR_SHIFTED = re.compile(b"[\0-\x08\x0e-\x19\x1b]")  # UTF-16 and ISO 2022 pass for ASCII
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


class Line(NamedTuple):
    number: int
    text: str


def _mark_bad_byte(error: UnicodeError) -> tuple[str, int]:
    """Decoders work on whole buffers, so a marker is the only way to learn a bad byte's line."""
    assert isinstance(error, UnicodeDecodeError)
    return chr(0xDC00 + error.object[error.start]), error.end


codecs.register_error("crossling_ner.mark", _mark_bad_byte)


def _open_zip(path: str | Path, mode: str) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not re.search("/$|^__MACOSX/", name)]
        if len(names) != 1:
            raise UserError(f"holds {len(names)} files; unpack it and name one of them", path)
        return archive.open(names[0])


_OPENERS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": _open_zip,
}


def content_suffix(path: str | Path) -> str:
    """The suffix under any compression: `.bin` for `vectors.bin.gz`."""
    name = Path(str(path).lower())
    return Path(name.stem).suffix if name.suffix in _OPENERS else name.suffix


def is_stream(path: str | Path) -> bool:
    """Whether a path is standard input, a pipe or a device, which can be read only once."""
    if str(path) == STANDARD_INPUT:
        return True
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))


@contextmanager
def open_bytes(path: str | Path) -> Iterator[IO[bytes]]:
    """Open a file, decompressing by its suffix; `-` is standard input."""
    with reading(path):
        if str(path) == STANDARD_INPUT:
            yield sys.stdin.buffer
        else:
            with _OPENERS.get(Path(path).suffix.lower(), open)(path, "rb") as stream:
                yield stream


def decompressed(stream: IO[bytes], name: str) -> IO[bytes]:
    """An open stream without the compression that the suffix of its `name` stands for."""
    opener = _OPENERS.get(Path(name).suffix.lower())
    return opener(stream, "rb") if opener else stream


@contextmanager
def reading(path: str | Path) -> Iterator[None]:
    """Blame this file for any failure to open, read or decompress."""
    try:
        yield
    except FileNotFoundError:
        raise UserError("no such file; check the path", path) from None
    except _UNREADABLE as error:
        reason = getattr(error, "strerror", None) or error
        raise UserError(f"cannot be read: {reason}", path) from None


def open_archive(stream: IO[bytes], path: str | Path) -> zipfile.ZipFile:
    """
    Open a zip file, or a format built on one, if it unpacks within the limits.

    `zipfile` never gives more of a member than its stated size, so the statements can be trusted.
    """
    archive = zipfile.ZipFile(stream)
    members = archive.infolist()
    if len(members) > MAX_ZIP_FILES or sum(member.file_size for member in members) > MAX_ZIP_BYTES:
        raise UserError(
            f"unpacks to over the limit of {MAX_ZIP_BYTES:,} bytes in {MAX_ZIP_FILES:,} files; "
            "divide it",
            path,
        )
    if any(member.flag_bits & _ENCRYPTED for member in members):
        raise UserError("is locked with a password; unpack it first", path)
    return archive


def read_pieces(path: str | Path, encoding: str | None, size: int) -> Iterator[Line]:
    """Yield a file's text unchanged, a line at a time, or `size` characters of a longer line."""
    with open_bytes(path) as stream:
        yield from decode_pieces(stream, path, encoding, size)


def decode_pieces(
    stream: IO[bytes], path: str | Path, encoding: str | None, size: int
) -> Iterator[Line]:
    """`read_pieces` for a stream that is open already. `path` names it in messages."""
    try:
        encoding = encoding_of(stream, encoding)
        text = io.TextIOWrapper(stream, encoding, "crossling_ner.mark", "")
    except LookupError:
        fault = f"unknown encoding {encoding!r}; try utf-8 or latin-1"
        raise UserError(fault, path, cause="encoding") from None
    number, beyond_ascii = 1, 0
    try:
        while piece := text.readline(size):
            if bad := _NOT_TEXT.search(piece):
                raise _bad_byte(bad.group(), encoding, beyond_ascii, path, number)
            beyond_ascii += not piece.isascii()
            yield Line(number, piece)
            number += piece.endswith(("\n", "\r"))
    except UnicodeError as error:
        raise UserError(f"{error}; check the `encoding` option", path, number) from None
    finally:
        if not text.closed:
            text.detach()  # the caller owns the stream, which may be standard input


def encoding_of(stream: IO[bytes], named: str | None) -> str:
    """
    The codec for `stream`: its byte-order mark's, else the `named` one, else UTF-8. What is named
    for a whole folder must not garble the UTF-8 files in it, so those stay UTF-8.
    """
    named = codecs.lookup(named or "utf-8").name
    start = _peek(stream)
    marked = webencodings.decode(start[:3], "ascii")[1].name
    if marked.startswith("utf-16") and not named.startswith("utf-32"):  # whose mark starts alike
        return "utf-16"
    return _UTF8 if "utf-8" in (marked, named) or _is_utf8(stream, start) else named


def _peek(stream: IO[bytes]) -> bytes:
    if hasattr(stream, "peek"):
        return bytes(stream.peek(4))
    start = stream.read(4)
    stream.seek(-len(start), io.SEEK_CUR)
    return start


def _is_utf8(stream: IO[bytes], start: bytes) -> bool:
    """A pipe is judged by its `start`, since it cannot be read twice."""
    decoder = codecs.getincrementaldecoder("utf-8")()
    is_pipe = not stream.seekable() or (sys.platform == "win32" and stream is sys.stdin.buffer)
    position = 0 if is_pipe else stream.tell()
    try:
        if is_pipe:
            return not decoder.decode(start).isascii()
        while block := stream.read(1 << 20):
            if decoder.decode(block).isascii() and _WIDE_OR_SHIFTED.search(block):
                return False
        return decoder.decode(b"", final=True) == ""
    except UnicodeDecodeError:
        return False
    finally:
        if not is_pipe:
            stream.seek(position)


def read_lines(path: str | Path, encoding: str | None = None) -> Iterator[Line]:
    """Yield lines without their ends. Only LF, CR LF and CR end a line."""
    return whole_lines(read_pieces(path, encoding, LINE_PIECE), path)


def whole_lines(pieces: Iterable[Line], path: str | Path) -> Iterator[Line]:
    """The lines in pieces of size `LINE_PIECE`, without their ends."""
    for number, piece in pieces:
        text = piece.rstrip("\r\n")
        if len(text) > MAX_LINE_CHARACTERS:
            raise UserError(
                f"line is over the limit of {MAX_LINE_CHARACTERS:,} characters; split it",
                path,
                number,
            )
        # Joining files with `cat` leaves a byte-order mark at each seam.
        yield Line(number, text.removeprefix("\ufeff"))


def _bad_byte(
    marker: str, encoding: str, beyond_ascii: int, path: str | Path, line: int
) -> UserError:
    """`beyond_ascii` counts the earlier lines that have other letters."""
    fault = (
        f"byte 0x{ord(marker) & 0xFF:02X} is not {'UTF-8' if encoding == _UTF8 else encoding} text"
    )
    if encoding == _UTF8 and beyond_ascii > 1:  # one short line may be UTF-8 by chance
        # Any other encoding would garble them, so none is advised.
        fault += ", though the lines before it are"
        return UserError(f"{fault}; type this line again, and save the file as UTF-8", path, line)
    cure = (
        "save the file as UTF-8, or name its encoding with the `encoding` option "
        "(--encoding latin-1, cp1252, utf-16-le)"
    )
    return UserError(f"{fault}; {cure}", path, line, cause="encoding")


def sha256_of(path: str | Path) -> str:
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()
