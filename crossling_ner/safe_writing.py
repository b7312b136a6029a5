"""Writing a file so that a failure leaves the old one whole, and never half of a new one."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from crossling_ner.errors import UserError

_HELD = "is write-protected, or open in another program; close it there, or write elsewhere"


@contextmanager
def written_aside(path: Path) -> Iterator[Path]:
    """
    A place to write a file, which becomes `path` only once it is complete. It takes the permissions
    of a file that it replaces, and a link keeps pointing to it.
    """
    if path.exists() and not path.is_file():
        yield path  # a device or a pipe must not be replaced, and a folder fails by its own name
        return
    place = Path(os.path.realpath(path))
    if place.is_symlink():
        raise UserError("is a link that leads back to itself; remove it", path)
    if not place.parent.is_dir():
        raise UserError("its folder does not exist; make it first", path)
    # Not named after `path`, whose name may already be as long as a name can be.
    partial = place.with_name(f".{os.urandom(6).hex()}.partial")
    try:
        replaces = place.exists()
        partial.touch(0o600 if replaces else 0o666, exist_ok=False)
        yield partial
        if replaces:
            check_replaceable(path)
            _copy_permissions(place, partial)
        try:
            partial.replace(place)
        except PermissionError:  # on Windows, even a reader prevents it
            raise UserError(_HELD, path) from None
    except OSError as error:
        if error.errno and str(error.filename or partial) == str(partial):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        partial.unlink(missing_ok=True)


def check_replaceable(path: Path) -> None:
    """Refuse a file that is write-protected, or that another program holds, as Excel does."""
    try:
        os.close(os.open(path, os.O_WRONLY))
    except FileNotFoundError:
        pass
    except PermissionError:
        raise UserError(_HELD, path) from None


def _copy_permissions(old: Path, new: Path) -> None:
    if sys.platform == "win32":
        return  # a file inherits its folder's, and one marked read-only could not be cleared away
    status = old.stat()
    mode = stat.S_IMODE(status.st_mode)
    try:
        os.chown(new, -1, status.st_gid)
    except OSError:
        mode &= ~stat.S_IRWXG  # what one group was allowed must not pass to another
    with suppress(OSError):  # as on a memory stick, which has no modes
        new.chmod(mode)


@contextmanager
def written_whole(path: Path) -> Iterator[IO[str]]:
    """A text file that appears only once it is complete. Line ends are written as they are."""
    with (
        written_aside(path) as partial,
        # JSON can hold half an emoji, which UTF-8 cannot; this spells it as JSON did.
        partial.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file,
    ):
        yield file


def storable(text: str) -> str:
    """
    With a `?` for each character that UTF-8, and so SQLite, cannot hold: half an emoji from JSON,
    or a stray byte of a file's name.
    """
    return text if text.isascii() else text.encode("utf-8", "replace").decode()
