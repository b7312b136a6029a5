"""The user's projects: the folders in one place that hold a project's file."""

import os
import sqlite3
import threading
import unicodedata
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import regex

from crossling_ner.errors import UserError, shorten
from crossling_ner.workbench.bench import Workbench
from crossling_ner.workbench.project import PROJECT_FILE, NotFound, Project

PROJECTS_VARIABLE = "CROSSLING_NER_PROJECTS"
LONGEST_NAME = 60
"""Characters. Of any script, they fit the 255 bytes of a file's name."""

# Windows' rules hold everywhere, since people pass their projects on.
_FORBIDDEN = regex.compile(r'[<>:"/\\|?*\p{Cc}\p{Cs}]|^\.|\.$')
_DEVICE = regex.compile(r"(?i)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\..*)?")


def projects_folder() -> Path:
    """Not in Documents, which OneDrive and iCloud copy off the computer unasked."""
    return Path(os.environ.get(PROJECTS_VARIABLE) or "~/crossling-ner-projects").expanduser()


class ProjectList:
    """
    A context manager, which closes the projects that were opened. Threads may share one.

    :param folder: where the projects are. It is made if it is new.
    :param open_project: makes the workbench of a project's folder.
    """

    def __init__(self, folder: Path, open_project: Callable[[Path], Workbench] = Workbench) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder = folder.resolve()
        self._open_project = open_project
        self._opened: dict[str, Workbench] = {}
        self._closing = ExitStack()
        self._turn = threading.Lock()

    def __enter__(self) -> "ProjectList":
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.close()

    def describe(self) -> list[dict[str, Any]]:
        """The `name`, `confirmed` sentences and time `changed` of each, the latest first."""
        found = [
            {"name": name, "confirmed": _count_confirmed(file), "changed": file.stat().st_mtime}
            for name, file in self._files().items()
        ]
        return sorted(found, key=lambda project: -project["changed"])

    def create(self, name: object) -> str:
        """Make an empty project, and return its `name` as it is stored."""
        checked = _checked_name(name)
        with self._turn:
            if _folded(checked) in (_folded(path.name) for path in self.folder.iterdir()):
                raise UserError(f"there is already a {shorten(checked)}; choose another name")
            Project(self.folder / checked).close()
        return checked

    def open(self, name: str) -> Workbench:
        """The project of that name. It stays open, and learning, from its first use."""
        with self._turn:
            if name not in self._opened:
                if (file := self._files().get(name)) is None:
                    raise NotFound(f"there is no project {shorten(name)}; choose one from the list")
                self._opened[name] = self._closing.enter_context(self._open_project(file.parent))
            return self._opened[name]

    def _files(self) -> dict[str, Path]:
        files = {path.name: path / PROJECT_FILE for path in self.folder.iterdir()}
        return {name: file for name, file in files.items() if os.path.isfile(file)}


def _checked_name(given: object) -> str:
    name = unicodedata.normalize("NFC", " ".join(given.split())) if isinstance(given, str) else ""
    if not 0 < len(name) <= LONGEST_NAME:
        raise UserError(f"give the project a name, of at most {LONGEST_NAME} characters")
    if _FORBIDDEN.search(name):
        raise UserError(
            'a name cannot hold any of < > : " / \\ | ? *, or start or end with a full stop; '
            "leave them out"
        )
    if _DEVICE.fullmatch(name):
        raise UserError(f"Windows keeps the name {shorten(name)} for itself; choose another")
    return name


def _folded(name: str) -> str:
    """Names that are one folder on Windows or a Mac fold alike."""
    return unicodedata.normalize("NFC", name).casefold()


def _count_confirmed(file: Path) -> int | None:
    """Reads only, so that listing migrates nothing. Opening the project says what is wrong."""
    try:
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as connection:
            query = "SELECT count(*) FROM sentences WHERE status = 'confirmed'"
            return connection.execute(query).fetchone()[0]
    except sqlite3.Error:
        return None
