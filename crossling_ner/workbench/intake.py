"""Adding files to a project, and taking them out again."""

import hashlib
import itertools
import json
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from crossling_ner.corpus import Span
from crossling_ner.errors import UserError
from crossling_ner.workbench.answers import find_sentence, record_answer
from crossling_ner.workbench.choosing import draw_lot
from crossling_ner.workbench.dividing import divide
from crossling_ner.workbench.marks import load_marks
from crossling_ner.workbench.project import NotFound, Project
from crossling_ner.workbench.searching import fold
from crossling_ner.workbench.settings import adopt_types, read_settings
from crossling_ner.workbench.uploads import StoredDocument, Upload, read_upload

MAX_PROJECT_SENTENCES = 500_000
MAX_PROJECT_NAMES = 500_000


def list_files(project: Project, kind: str) -> list[dict[str, Any]]:
    rows = project.rows("SELECT id, kind, name, size FROM files WHERE kind = ? ORDER BY id", kind)
    return [dict(row) for row in rows]


def add_file(project: Project, upload: Upload) -> list[str]:
    """Add all of a file or none of it, and return what the user should be told about it."""
    kind, name = upload.kind, upload.name
    items, notes = read_upload(upload)
    digest = hashlib.sha256(json.dumps(items).encode()).hexdigest()
    twin = "SELECT name FROM files WHERE kind = ? AND digest = ?"
    # Dividing is the slow part, and other requests need not wait for it.
    divided = _divided(items, name) if kind == "documents" else []
    with project.transaction():
        if earlier := project.value(twin, kind, digest):
            return [f"{name}: left out, because it holds the same as {earlier}"]
        types = read_settings(project).types
        file = project.write(
            "INSERT INTO files (kind, name, digest, size) VALUES (?, ?, ?, ?)",
            *(kind, _free_name(project, kind, name), digest, sum(map(len, divided)) or len(items)),
        )
        if kind == "documents":
            _add_documents(project, file, items, divided)
        elif kind == "names":
            _add_names(project, file, items)
        elif kept := _add_tagged(project, file, items):
            notes.append(
                f"{name}: {kept:,} of its sentences keep the different marks they had first"
            )
        _check_size(project, "sentences", MAX_PROJECT_SENTENCES, "sentences", name)
        _check_size(project, "listed_names", MAX_PROJECT_NAMES, "listed names", name)
        if added := read_settings(project).types[len(types) :]:
            notes.append(f"{name}: added to your types: {', '.join(added)}")
    return notes


def remove_file(project: Project, kind: str, file: int) -> None:
    """Sentences that the user has answered in the page stay, with their answers."""
    with project.transaction():
        if not project.row("SELECT 1 FROM files WHERE kind = ? AND id = ?", kind, min(file, 2**62)):
            raise NotFound("that file is not in the project; reload the page")
        project.write("DELETE FROM files WHERE id = ?", file)
        project.write("DELETE FROM answers WHERE file = ?", file)
        if kind == "tagged":
            project.write(
                """
                UPDATE sentences SET status = 'open', answer = 0, first_answer = 0
                WHERE answer AND answer NOT IN (SELECT id FROM answers)
                """
            )
        project.write(
            "DELETE FROM sentences WHERE id NOT IN (SELECT sentence FROM places) "
            "AND id NOT IN (SELECT sentence FROM answers)"
        )


def _divided(documents: Sequence[StoredDocument], name: str) -> list[list[tuple[int, str]]]:
    room, divided = MAX_PROJECT_SENTENCES, []
    for _, text, *_ in documents:
        divided.append(list(itertools.islice(divide(text), room + 1)))
        room -= len(divided[-1])
        if room < 0:
            raise _too_many(MAX_PROJECT_SENTENCES, "sentences", name)
    if not any(divided):
        raise UserError("no words in the file; check that it is the right one", name)
    return divided


def _add_documents(
    project: Project,
    file: int,
    documents: Sequence[StoredDocument],
    divided: Sequence[Sequence[tuple[int, str]]],
) -> None:
    for stored, sentences in zip(documents, divided, strict=True):
        document = project.write(
            "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?)", file, *stored
        )
        places = [(document, start, _sentence_id(project, words)) for start, words in sentences]
        project.write_many("INSERT INTO places VALUES (?, ?, ?)", places)


def _add_names(project: Project, file: int, names: Sequence[tuple[str, str]]) -> None:
    own = adopt_types(project, (entity_type for _, entity_type in names))
    rows = [(file, name, own[entity_type]) for name, entity_type in names]
    project.write_many("INSERT INTO listed_names VALUES (?, ?, ?)", rows)


def _add_tagged(project: Project, file: int, sentences: Sequence[tuple[str, list[Span]]]) -> int:
    """Returns how many were already confirmed with other marks, which stand."""
    own = adopt_types(project, (mark.type for _, marks in sentences for mark in marks))
    kept = 0
    for text, given in sentences:
        marks = [mark._replace(type=own[mark.type]) for mark in given]
        row = find_sentence(project, _sentence_id(project, text))
        if row["status"] == "confirmed":
            kept += load_marks(row["marks"]) != marks
            continue
        project.write(
            "UPDATE sentences SET held_out = reserved WHERE id = ? AND NOT answer", row["id"]
        )
        record_answer(
            project, row["id"], "confirmed", marks, list(dict.fromkeys(own.values())), file
        )
    return kept


def _sentence_id(project: Project, text: str) -> int:
    known = project.value("SELECT id FROM sentences WHERE text = ?", text)
    return known or project.write(
        "INSERT INTO sentences (text, folded, lot, reserved) VALUES (?, ?, ?, ?)",
        *(text, folded := fold(text), *draw_lot(project, folded)),
    )


def _free_name(project: Project, kind: str, name: str) -> str:
    """Two files of one name would count as one document in the table of names."""
    path = PurePosixPath(name)
    numbered = (str(path.with_stem(f"{path.stem} ({n})")) for n in itertools.count(2))
    taken = "SELECT 1 FROM files WHERE kind = ? AND name = ?"
    return next(n for n in itertools.chain([name], numbered) if not project.row(taken, kind, n))


def _check_size(project: Project, table: str, limit: int, what: str, name: str) -> None:
    # The highest id is a bound that costs nothing, unlike a count.
    over = (project.value(f"SELECT max(rowid) FROM {table}") or 0) > limit
    if over and project.value(f"SELECT count(*) FROM {table}") > limit:
        raise _too_many(limit, what, name)


def _too_many(limit: int, what: str, name: str) -> UserError:
    return UserError(
        f"takes the project over its limit of {limit:,} {what}; add a part, "
        "and later give the whole to `crossling-ner names` with the model",
        name,
    )
