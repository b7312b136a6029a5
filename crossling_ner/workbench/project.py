"""A project's folder, and the SQLite file in it that holds all of the user's work."""

import json
import os
import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from crossling_ner.errors import UserError
from crossling_ner.workbench.migration import PROJECT_FORMAT, upgrade

PROJECT_FILE = "project.sqlite"

_APPLICATION_ID = int.from_bytes(b"xner", "big")
_MODELS = "models"
_PATIENCE_SECONDS = 10  # with another program that has locked the file

_PRAGMAS = (
    "foreign_keys = ON",
    # A commit is the deletion of the journal. Only EXTRA syncs that, so that a power cut keeps it.
    "synchronous = EXTRA",
    "fullfsync = ON",  # without which macOS leaves what is synced in the drive's cache
    "secure_delete = ON",  # so that a removed document cannot be read out of the file
    "trusted_schema = OFF",  # projects are passed between colleagues
)

# By SQLite's own words, since Python 3.10 does not give its codes.
_FAILURES = {
    "locked": "another program has it locked; close it, or let a backup end, and try again",
    "full": "the disk is full; make room on it and try again",
    "readonly": "it cannot be written; check that its disk has room and that you may change it",
    "unable to open": "it is out of reach; check that its disk has room and you may change it",
    "I/O error": "it cannot be written; check that its disk has room and is still connected",
}


class NotFound(UserError):
    """The project has no such sentence, file or model."""


class Conflict(UserError):
    """A change was made to something that has changed since it was last seen."""


class Project:
    """
    Threads may share one: they take turns at the file.

    :param folder: the project's folder, which is made if it is new.
    :param exclusive: refuse a project that is open in that way elsewhere, and hold this one.
    """

    def __init__(self, folder: Path, *, exclusive: bool = False) -> None:
        if folder.name == PROJECT_FILE:
            folder = folder.parent
        if folder.is_file():
            raise UserError("a file, not a project; give a name for a new folder", folder)
        path = folder / PROJECT_FILE
        self._turn = threading.RLock()
        self.folder = Path(os.path.realpath(folder))
        self.models = self.folder / _MODELS
        with ExitStack() as opened:
            try:
                _prepare_folder(folder)
                if exclusive:
                    opened.enter_context(_held(folder))
                self._connection = opened.enter_context(closing(_connect(path)))
                _bring_up_to_date(self._connection, path)
                if self.setting("identity") is None:
                    self.set_setting("identity", secrets.token_hex(8))
                self.identity: str = self.setting("identity")
                """Random. It seeds the draw of held-out sentences, and tells projects apart."""
            except sqlite3.DatabaseError as error:
                raise UserError(explain_failure(error), path) from None
            except OSError as error:
                advice = "check that the disk has room, or choose another folder"
                raise UserError(f"{error.strerror}; {advice}", error.filename or folder) from None
            self._opened = opened.pop_all()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All that is written inside is on disk when it ends, or after an error none of it."""
        with self._turn:
            if self._connection.in_transaction:
                yield
                return
            self._connection.execute("BEGIN IMMEDIATE")
            with self._connection:
                yield

    def rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self._turn:
            return self._connection.execute(query, values).fetchall()

    def row(self, query: str, *values: object) -> sqlite3.Row | None:
        return next(iter(self.rows(query, *values)), None)

    def value(self, query: str, *values: object) -> Any:
        """The first column of the first row, or None if there is no row."""
        row = self.row(query, *values)
        return None if row is None else row[0]

    def write(self, statement: str, *values: object) -> int:
        """Returns the id of the row that `statement` inserted, if it did."""
        with self._turn:
            return self._connection.execute(statement, values).lastrowid or 0

    def write_many(self, statement: str, rows: list[tuple[Any, ...]]) -> None:
        with self.transaction():
            self._connection.executemany(statement, rows)

    def setting(self, name: str) -> Any:
        return json.loads(self.value("SELECT value FROM settings WHERE name = ?", name) or "null")

    def set_setting(self, name: str, value: object) -> None:
        self.write("REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))

    def close(self) -> None:
        with self._turn:
            self._opened.close()


def explain_failure(error: sqlite3.DatabaseError) -> str:
    """What is wrong with the project's file, and what to do."""
    known = (advice for words, advice in _FAILURES.items() if words in str(error))
    return next(known, f"cannot be opened ({error}); restore it from a copy")


def _prepare_folder(folder: Path) -> None:
    """Make what is missing, and keep other users of the computer out."""
    path, models = folder / PROJECT_FILE, folder / _MODELS
    has_work = path.is_file() and path.stat().st_size > 0
    if not has_work and (model := next(models.glob("[0-9a-f]" * 8 + ".xner"), None)):
        raise UserError(
            f"{'empty' if path.exists() else 'missing'}, though the project has a model, {model}; "
            "restore the file from a copy, or choose another folder for a new project",
            path,
        )
    folder.mkdir(0o700, parents=True, exist_ok=True)
    models.mkdir(0o700, exist_ok=True)
    if not path.exists():
        path.touch(0o600)  # SQLite gives its journal the same mode
    private = [path, models]
    # A folder that holds other things too, such as the home folder, is not ours to close.
    if all(entry.name.startswith((PROJECT_FILE, _MODELS, ".")) for entry in folder.iterdir()):
        private.append(folder)
    for entry in private:
        with suppress(OSError):  # a memory stick's file system has no modes
            entry.chmod(entry.stat().st_mode & 0o700)


@contextmanager
def _held(folder: Path) -> Iterator[None]:
    # The system frees the lock of a process that is killed.
    lock = FileLock(folder / _MODELS / ".lock", thread_local=False)
    try:
        lock.acquire(timeout=0)
    except TimeoutError:
        raise UserError(
            "another `annotate` has this project open; use its page, or stop it with Ctrl-C", folder
        ) from None
    try:
        yield
    finally:
        lock.release()


def _connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(
        path, timeout=_PATIENCE_SECONDS, isolation_level=None, check_same_thread=False
    )
    connection.row_factory = sqlite3.Row
    return connection


def _bring_up_to_date(connection: sqlite3.Connection, path: Path) -> None:
    def value(query: str) -> int:
        return connection.execute(query).fetchone()[0]

    is_new = not value("SELECT count(*) FROM sqlite_master")
    if not is_new and value("PRAGMA application_id") != _APPLICATION_ID:
        raise UserError("another program's database; choose another folder for the project", path)
    version = 0 if is_new else value("PRAGMA user_version")
    if version > PROJECT_FORMAT:
        raise UserError(
            f"a project of format {version}, and this release reads up to {PROJECT_FORMAT}; "
            "upgrade crossling_ner",
            path,
        )
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
    # No write-ahead log, even if a database browser has turned one on: the one file is the whole
    # project, and may be copied at any quiet moment.
    connection.execute("PRAGMA journal_mode = DELETE")
    if version < PROJECT_FORMAT:
        with connection:
            upgrade(connection, version)
            connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
