"""The files of a folder, in the same order on every machine."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath

from crossling_ner.errors import UserError

# What operating systems and editors leave beside the user's own files.
_NOT_THE_USERS = re.compile(r"\..*|~\$.*|.*~|__MACOSX|Thumbs\.db|desktop\.ini", re.I | re.S)


def files_under(folder: str, on_unreadable: Callable[[UserError], None]) -> Iterator[str]:
    """Every file in `folder` and its subfolders, by name. Links are followed, never twice."""

    def report(error: OSError) -> None:
        on_unreadable(UserError(f"cannot be read: {error.strerror}", error.filename))

    visited: set[str] = set()
    for parent, subfolders, names in os.walk(folder, onerror=report, followlinks=True):
        if (place := os.path.realpath(parent)) in visited:
            subfolders.clear()
            continue
        visited.add(place)
        subfolders[:] = _users_own(subfolders)
        for name in _users_own(names):
            path = os.path.join(parent, name)
            if not _is_brats_own(path):
                yield path


def is_users_own(name: str) -> bool:
    """Whether no part of `name`, a path within a folder, is hidden or some program's own."""
    return not any(map(_NOT_THE_USERS.fullmatch, PurePosixPath(name).parts))


def _users_own(names: list[str]) -> list[str]:
    return sorted(name for name in names if not _NOT_THE_USERS.fullmatch(name))


def _is_brats_own(path: str) -> bool:
    """brat's settings, or marks whose text is beside them and would otherwise be read twice."""
    if os.path.basename(path) in ("annotation.conf", "tools.conf", "visual.conf"):
        return True
    return path.endswith(".ann") and os.path.isfile(path.removesuffix(".ann") + ".txt")
