"""Renaming, merging and removing a type with all that carries it, and undoing that."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from crossling_ner.corpus import Span
from crossling_ner.corpus.overlaps import first_that_fit
from crossling_ner.errors import UserError, shorten
from crossling_ner.workbench.answers import add_answer, make_current, standing_answers
from crossling_ner.workbench.marks import dump_marks, load_marks
from crossling_ner.workbench.project import Conflict, NotFound, Project
from crossling_ner.workbench.review import verdicts
from crossling_ner.workbench.settings import Settings, change_settings, check_types, read_settings


def count_uses(project: Project) -> dict[str, dict[str, int]]:
    """For each type, how many of the user's `marks` and of the `listed` names have it."""
    marks = project.rows(
        "SELECT json_extract(value, '$[2]'), count(*) FROM sentences "
        "JOIN answers ON answers.id = answer, json_each(marks) GROUP BY 1"
    )
    listed = project.rows("SELECT type, count(*) FROM listed_names GROUP BY type")
    counts = {"marks": dict(map(tuple, marks)), "listed": dict(map(tuple, listed))}
    return {
        name: {what: by_type.get(name, 0) for what, by_type in counts.items()}
        for name in read_settings(project).types
    }


def latest_change(project: Project) -> dict[str, Any] | None:
    """The change that `undo_change` would take back."""
    row = project.row("SELECT * FROM type_changes ORDER BY id DESC LIMIT 1")
    if row is None:
        return None
    merged = row["new"] in json.loads(row["types"])
    return {"id": row["id"], "old": row["old"], "new": row["new"], "merged": merged}


def change_choices(project: Project, changes: Mapping[str, Any]) -> Settings:
    """`change_settings`, by which only a type that nothing has can be dropped."""
    with project.transaction():
        before = read_settings(project).types
        uses = count_uses(project) if "types" in changes else {}
        settings = change_settings(project, changes)
        for name in before:
            if name not in settings.types:
                if any(uses[name].values()):
                    raise UserError(f"{name} has marks or listed names; remove it by itself")
                _carry_out(project, name, None, before)
        return settings


def change_type(project: Project, old: object, new: object) -> None:
    """
    :param old: one of the project's types.
    :param new: its new name; another of the types, to merge it into that; or None to remove it.
    """
    if not (isinstance(old, str) and isinstance(new, str | None)):
        raise UserError('give the "old" type, and the "new" one or null')
    with project.transaction():
        before = read_settings(project).types
        if old not in before:
            raise NotFound(f"{shorten(old)} is not a type of this project; reload the page")
        if new is not None:
            alike = (n for n in before if n != old and n.casefold() == new.casefold())
            new = next(alike, new)
        if new == old:
            return
        if new is None or new in before:
            after = [name for name in before if name != old]
        else:
            after = [new if name == old else name for name in before]
        check_types(after)
        _carry_out(project, old, new, before)
        change_settings(project, {"types": after})


def undo_change(project: Project, change: object) -> None:
    """Take back `change`, the id of the latest one. What has been answered since then stands."""
    with project.transaction():
        row = project.row("SELECT * FROM type_changes ORDER BY id DESC LIMIT 1")
        if row is None or row["id"] != change:
            raise Conflict("the types have been changed in another tab; look at them again")
        old, new, before = row["old"], row["new"], json.loads(row["types"])
        types = read_settings(project).types
        if new is not None and new not in before:
            if old in types:
                raise Conflict(f"{old} is a type again; rename or merge {new} instead")
            _retype(project, new, old)
            types = [old if name == new else name for name in types]
        else:
            _restore(project, old, new, json.loads(row["earlier"]))
            if old not in types:
                types.insert(before.index(old), old)
        project.write("DELETE FROM type_changes WHERE id = ?", row["id"])
        change_settings(project, {"types": types})


def _carry_out(project: Project, old: str, new: str | None, types: list[str]) -> None:
    earlier = _retype(project, old, new)
    is_renaming = new is not None and new not in types  # which another renaming undoes
    project.write(
        "INSERT INTO type_changes (old, new, types, earlier) VALUES (?, ?, ?, ?)",
        *(old, new, json.dumps(types), json.dumps({} if is_renaming else earlier)),
    )


def _retype(project: Project, old: str, new: str | None) -> dict[str, Any]:
    """Returns what `_restore` needs."""

    def renamed(marks: str) -> str:
        given = json.loads(marks)
        moved = ((*m[:2], new if m[2] == old else m[2], *m[3:]) for m in given)
        return dump_marks(mark for mark in moved if mark[2])

    earlier: dict[str, Any] = {"answers": []}
    for row in standing_answers(project):
        types = json.loads(row["types"])
        if old in types or any(mark.type == old for mark in load_marks(row["marks"])):
            kept = filter(None, dict.fromkeys(new if name == old else name for name in types))
            made = _supersede(project, row, load_marks(renamed(row["marks"])), kept)
            earlier["answers"].append((row["id"], made))
    listed = project.rows("SELECT file, name FROM listed_names WHERE type = ?", old)
    earlier["listed"] = list(map(tuple, listed))
    if new is None:
        project.write("DELETE FROM listed_names WHERE type = ?", old)
    else:
        project.write("UPDATE listed_names SET type = ? WHERE type = ?", new, old)
        # The model goes on saying the old name until it is trained again, which is soon.
        for table in ("predictions", "readings"):
            _rewrite(project, table, "marks", old, renamed)
    with _noting_changes(project, "carried_marks", earlier):
        for column in ("untouched", "touched"):
            _rewrite(project, "carried_marks", column, old, renamed)
    with _noting_changes(project, "verdicts", earlier):
        verdicts.retype(project, old, new)
    return earlier


def _restore(project: Project, old: str, new: str | None, earlier: Mapping[str, Any]) -> None:
    standing = {(row["sentence"], row["file"]): row for row in standing_answers(project)}
    for replaced, made in earlier["answers"]:
        then = project.row("SELECT * FROM answers WHERE id = ?", replaced)
        now = then and standing.get((then["sentence"], then["file"]))
        if then is None or not now:
            continue
        marks, types = load_marks(then["marks"]), json.loads(then["types"])
        if now["id"] != made:
            lost = [mark for mark in marks if mark.type == old]
            marks = _with_type_back(load_marks(now["marks"]), lost, new)
            types = dict.fromkeys([*json.loads(now["types"]), *{old} & set(types)])
        _supersede(project, now, marks, types)
    listed = [(name, old, file) for file, name in earlier["listed"]]
    if new is not None:
        rows = project.rows("SELECT rowid, file, name FROM listed_names WHERE type = ?", new)
        merged = {(file, name): rowid for rowid, file, name in rows}
        moved = [(merged.get((file, name)),) for name, _, file in listed]
        project.write_many("DELETE FROM listed_names WHERE rowid = ?", moved)
    project.write_many("INSERT INTO listed_names SELECT id, ?, ? FROM files WHERE id = ?", listed)
    for table in ("carried_marks", "verdicts"):
        _put_back(project, table, earlier.get(table, []))


def _with_type_back(marks: list[Span], lost: list[Span], merged_into: str | None) -> list[Span]:
    """The `marks` of a later answer, with those `lost` that it does not contradict."""
    if merged_into is None:
        return first_that_fit([*marks, *lost])
    earlier = {mark._replace(type=merged_into): mark for mark in lost}
    return [earlier.get(mark, mark) for mark in marks]


def _supersede(project: Project, row: sqlite3.Row, marks: list[Span], types: Iterable[str]) -> int:
    sentence = row["sentence"]
    made = add_answer(project, sentence, "confirmed", marks, list(types), row["file"])
    if project.value("SELECT answer FROM sentences WHERE id = ?", sentence) == row["id"]:
        make_current(project, sentence, made)
    return made


def _rewrite(
    project: Project, table: str, column: str, name: str, change: Callable[[str], str]
) -> None:
    having = f"SELECT {column}, rowid FROM {table} WHERE instr({column}, ?)"
    rows = [(change(marks), key) for marks, key in project.rows(having, f'"{name}"')]
    project.write_many(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", rows)


@contextmanager
def _noting_changes(project: Project, table: str, earlier: dict[str, Any]) -> Iterator[None]:
    """Adds to `earlier` the rows of `table` that are changed inside, as they were."""
    before = {tuple(row) for row in project.rows(f"SELECT * FROM {table}")}
    yield
    after = {tuple(row) for row in project.rows(f"SELECT * FROM {table}")}
    earlier[table] = list(before - after)


def _put_back(project: Project, table: str, rows: list[list[Any]]) -> None:
    """A row's first value is its key. One that has been deleted meanwhile stays so."""
    for row in rows:
        if project.row(f"SELECT 1 FROM {table} WHERE rowid = ?", row[0]):
            project.write(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(row))})", *row)
