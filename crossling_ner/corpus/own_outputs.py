"""
Telling a command's earlier output from the user's own files, where it lies among them.

A file of tags or a web page does not show who wrote it. So a folder that was both read and written
keeps a hidden list of the outputs' SHA-256 digests, one a line. A file that has been changed since
is the user's.
"""

import os
from contextlib import suppress
from pathlib import Path

from crossling_ner.files import sha256_of

RECORD_FILE = ".crossling-ner-outputs"


def record_output(path: Path) -> None:
    """Note that a command wrote `path`. Failing to does not undo the command's work."""
    with suppress(OSError):
        if not is_recorded_output(path):
            with _record_beside(path).open("a", encoding="ascii") as record:
                print(sha256_of(path), file=record)


def is_recorded_output(path: str | Path) -> bool:
    try:
        return (
            bool(known := _record_beside(path).read_bytes()) and sha256_of(path).encode() in known
        )
    except OSError:
        return False


def _record_beside(path: str | Path) -> Path:
    return Path(os.path.realpath(path)).with_name(RECORD_FILE)
