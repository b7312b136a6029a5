"""Bringing a project's file to today's format, from nothing or from an earlier one."""

import json
import sqlite3
from collections import defaultdict
from pathlib import Path

from crossling_ner.workbench.marks import dump_marks

PROJECT_FORMAT = 2

_SCHEMA = Path(__file__).with_name("schema.sql")
_COLUMNS_OF_FORMAT_2 = """
    ALTER TABLE files ADD batch TEXT NOT NULL DEFAULT '';
    ALTER TABLE documents ADD part TEXT NOT NULL DEFAULT '';
    ALTER TABLE documents ADD details TEXT NOT NULL DEFAULT '{}';
    ALTER TABLE answers ADD types TEXT NOT NULL DEFAULT '[]';
"""


def upgrade(connection: sqlite3.Connection, version: int) -> None:
    """
    Begins a transaction and leaves it for the caller to commit, so a failure changes nothing.

    :param version: the file's format, or 0 if it is new.
    """
    columns = _COLUMNS_OF_FORMAT_2 if version == 1 else ""
    connection.executescript(f"BEGIN IMMEDIATE; {columns} {_SCHEMA.read_text('utf-8')}")
    if version == 1:
        _infer_types_of_answers(connection, _renew_choices(connection))
        _gather_readings(connection)
    connection.execute(f"PRAGMA user_version = {PROJECT_FORMAT}")


def _renew_choices(connection: sqlite3.Connection) -> list[str]:
    """Nothing is downloaded now, and learning always starts from a base. Returns the types."""
    row = connection.execute("SELECT value FROM settings WHERE name = 'choices'").fetchone()
    if row is None:
        return ["PER", "LOC", "ORG"]
    choices = json.loads(row[0])
    choices.pop("download", None)
    if not choices.get("base"):
        choices.pop("base", None)
    connection.execute("REPLACE INTO settings VALUES ('choices', ?)", [json.dumps(choices)])
    return choices["types"]


def _gather_readings(connection: sqlite3.Connection) -> None:
    """Format 1 read single sentences. Its findings fill the table until a model reads again."""
    found: dict[int, list[tuple]] = defaultdict(list)
    for document, place, marks in connection.execute(
        "SELECT document, start, marks FROM places JOIN predictions USING (sentence) "
        "ORDER BY document, start"
    ):
        found[document] += [(place + m[0], place + m[1], *m[2:]) for m in json.loads(marks)]
    rows = ((document, dump_marks(marks)) for document, marks in found.items())
    connection.executemany("INSERT INTO readings VALUES (?, 0, ?)", rows)


def _infer_types_of_answers(connection: sqlite3.Connection, types: list[str]) -> None:
    """
    Format 1 did not say which types an answer was given for. A type that a round of training
    lacked came late, and counts from its first mark in the page after that round. A tagged file
    speaks for the types that it has.
    """
    lacked_until: dict[str, int] = {}
    for last_answer, recipe in connection.execute("SELECT last_answer, recipe FROM rounds"):
        for name in set(types) - set(json.loads(recipe).get("types", types)):
            lacked_until[name] = max(last_answer, lacked_until.get(name, 0))
    answers = [
        (number, file, {mark[2] for mark in json.loads(marks)})
        for number, file, marks in connection.execute(
            "SELECT id, file, marks FROM answers WHERE status = 'confirmed' ORDER BY id"
        )
    ]
    of_file: dict[int | None, set[str]] = defaultdict(set)
    for _, file, marked in answers:
        of_file[file] |= marked
    in_use = set(types) - set(lacked_until)
    for number, file, marked in answers:
        if file is None:
            in_use |= {name for name in marked if number > lacked_until.get(name, 0)}
        given_for = in_use | marked if file is None else of_file[file]
        connection.execute(
            "UPDATE answers SET types = ? WHERE id = ?",
            (json.dumps([name for name in types if name in given_for], ensure_ascii=False), number),
        )
