"""Sentences' states on the disk, so that memory does not limit how many are remembered."""

import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from crossling_ner.errors import UserError
from crossling_ner.locations import STATES_VARIABLE

_FILE = "states-1.sqlite"  # a later format gets another name, since this is only a cache
_WAIT_SECONDS = 120


class StateStore:
    """In `folder`, or with `None` in a file that no other process sees and that ends with this."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        # A forked process must neither use nor close its parent's.
        self._connections: dict[int, sqlite3.Connection] = {}

    def get(self, key: bytes) -> bytes | None:
        with self._connected() as database:
            row = database.execute("SELECT states FROM sentence WHERE key = ?", (key,)).fetchone()
        return row and row[0]

    def put(self, states: Mapping[bytes, bytes]) -> None:
        with self._connected() as database, database:
            database.executemany("INSERT OR REPLACE INTO sentence VALUES (?, ?)", states.items())

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        try:
            if os.getpid() not in self._connections:
                self._connections[os.getpid()] = self._connect()
            yield self._connections[os.getpid()]
        except sqlite3.Error as error:
            raise UserError(
                f"cannot keep the transformer's states ({error}); make room on the disk, or set "
                f"{STATES_VARIABLE} to an empty folder",
                self._folder and self._folder / _FILE,
            ) from None

    def _connect(self) -> sqlite3.Connection:
        path: Path | str = ""
        if self._folder:
            self._folder.mkdir(parents=True, exist_ok=True)
            path = self._folder / _FILE
            path.touch(0o600)  # a sentence could be worked out from its states
        database = sqlite3.connect(path, _WAIT_SECONDS, check_same_thread=False)
        database.execute("CREATE TABLE IF NOT EXISTS sentence (key BLOB PRIMARY KEY, states BLOB)")
        return database
