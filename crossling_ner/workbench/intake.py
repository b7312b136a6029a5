"""Adding files to a project, and taking them out again."""

import hashlib
import itertools
import json
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from crossling_ner.corpus import Span
from crossling_ner.errors import UserError
from crossling_ner.workbench.answers import add_answer, find_sentence, make_current, record_answer
from crossling_ner.workbench.choosing import draw_lot
from crossling_ner.workbench.corrections import Outcome, carry_answers_over
from crossling_ner.workbench.dividing import divide
from crossling_ner.workbench.marks import load_marks
from crossling_ner.workbench.project import NotFound, Project
from crossling_ner.workbench.searching import fold
from crossling_ner.workbench.settings import adopt_types, read_settings
from crossling_ner.workbench.uploads import StoredDocument, Upload, read_upload
from crossling_ner.workbench.versions import entries_of, find_relative

MAX_PROJECT_SENTENCES = 500_000
MAX_PROJECT_NAMES = 500_000


class Receipt(NamedTuple):
    outcome: str
    """`added`; `replaced`, if it took an earlier version's place; or `same`, if it was left out."""
    notes: list[str]
    """What the user should be told."""


def list_files(project: Project, kind: str) -> list[dict[str, Any]]:
    rows = project.rows("SELECT id, kind, name, size FROM files WHERE kind = ? ORDER BY id", kind)
    return [dict(row) for row in rows]


def add_file(project: Project, upload: Upload) -> Receipt:
    """Add all of a file or none of it. It takes the place of an earlier version of itself."""
    kind, name = upload.kind, upload.name
    items, notes = read_upload(upload, read_settings(project).types)
    # Dividing is the slow part, and other requests need not wait for it.
    divided = _divided(items, name) if kind == "documents" else []
    entries = [text for part in divided for _, text in part] or [item[0] for item in items]
    digest = _digest(items)
    with project.transaction():
        if twin := project.value(
            "SELECT name FROM files WHERE kind = ? AND digest = ?", kind, digest
        ):
            return Receipt("same", [f"{name}: left out, because it holds the same as {twin}"])
        types = read_settings(project).types
        relative = find_relative(project, kind, name, entries, upload.batch)
        replaced = relative if relative and relative.is_earlier_version else None
        old_entries = entries_of(project, kind, replaced.id) if replaced else []
        if replaced:
            _take_out(project, replaced.id)
        own_name = _free_name(project, kind, name)
        file = project.write(
            "INSERT INTO files (kind, name, digest, size, batch) VALUES (?, ?, ?, ?, ?)",
            *(kind, own_name, digest, len(entries), upload.batch),
        )
        if kind == "documents":
            _add_documents(project, file, items, divided)
        elif kind == "names":
            _add_names(project, file, items)
        elif kept := _add_tagged(project, file, items):
            notes.append(
                f"{name}: {kept:,} of its sentences keep the different marks they had first"
            )
        if replaced:
            old = old_entries if kind == "documents" else []
            notes.append(
                _replacement(name, replaced.name, carry_answers_over(project, old, entries))
            )
            _forget_sentences(project, old_entries)
        elif relative and kind == "documents":
            notes.append(
                f"{name}: much of it is in {relative.name} too, and so counts twice; "
                "remove the one that you do not want"
            )
        elif own_name != name:
            notes.append(f"{name}: added as {own_name}, since a different file has its name")
        _check_size(project, "sentences", MAX_PROJECT_SENTENCES, "sentences", name)
        _check_size(project, "listed_names", MAX_PROJECT_NAMES, "listed names", name)
        if added := read_settings(project).types[len(types) :]:
            notes.append(f"{name}: added to your types: {', '.join(added)}")
    return Receipt("replaced" if replaced else "added", notes)


def remove_file(project: Project, kind: str, file: int) -> None:
    """Sentences that the user has confirmed in the page stay, with their answers."""
    with project.transaction():
        if not project.row("SELECT 1 FROM files WHERE kind = ? AND id = ?", kind, file):
            raise NotFound("that file is not in the project; reload the page")
        entries = entries_of(project, kind, file)
        _take_out(project, file)
        _forget_sentences(project, entries)


def _take_out(project: Project, file: int) -> None:
    """A sentence that the file had answered goes to the next tagged file that has it, if any."""
    unanswered = project.rows(
        "SELECT sentence FROM answers JOIN sentences ON answer = answers.id WHERE file = ?", file
    )
    project.write("DELETE FROM files WHERE id = ?", file)
    project.write("DELETE FROM answers WHERE file = ?", file)
    for (sentence,) in unanswered:
        if other := project.value(
            "SELECT id FROM answers WHERE sentence = ? ORDER BY file IS NULL, file, id DESC",
            sentence,
        ):
            make_current(project, sentence, other)
        else:
            project.write(
                "UPDATE sentences SET status = 'open', answer = 0, first_answer = 0 WHERE id = ?",
                sentence,
            )


def _forget_sentences(project: Project, texts: Sequence[str]) -> None:
    """Those of `texts` that are in no file any more, and not confirmed."""
    unused = project.rows(
        """
        SELECT id FROM sentences WHERE text IN (SELECT value FROM json_each(?))
            AND status != 'confirmed'
            AND NOT EXISTS (SELECT 1 FROM places WHERE sentence = sentences.id)
            AND NOT EXISTS (SELECT 1 FROM answers WHERE sentence = sentences.id AND +file)
        """,
        json.dumps(texts),
    )
    project.write_many("DELETE FROM answers WHERE sentence = ?", list(map(tuple, unused)))
    project.write_many("DELETE FROM sentences WHERE id = ?", list(map(tuple, unused)))


def _digest(items: Sequence[Any]) -> str:
    """As format 1 made it for a document with no details, so that it is still recognised."""
    plain = [item[:2] if item[2:] == ("", "{}") else item for item in items]
    return hashlib.sha256(json.dumps(plain).encode()).hexdigest()


def _replacement(name: str, earlier: str, carried: Outcome) -> str:
    note = f"{name}: took the place of {'its earlier version' if name == earlier else earlier}"
    if changed := carried.confirmed + carried.to_check:
        note += f"; your marks were carried over to {changed:,} changed sentence"
        note += "s" * (changed > 1)
    if carried.to_check:
        note += f", and you will be asked to check {carried.to_check:,}"
    return note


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
    types, kept = list(dict.fromkeys(own.values())), 0
    answered = set()
    for text, given in sentences:
        marks = [mark._replace(type=own[mark.type]) for mark in given]
        row = find_sentence(project, _sentence_id(project, text))
        if row["status"] == "confirmed":
            kept += load_marks(row["marks"]) != marks
            if row["id"] not in answered:
                add_answer(project, row["id"], "confirmed", marks, types, file)
        else:
            project.write(
                "UPDATE sentences SET held_out = reserved WHERE id = ? AND NOT answer", row["id"]
            )
            record_answer(project, row["id"], "confirmed", marks, types, file)
        answered.add(row["id"])
    return kept


def _sentence_id(project: Project, text: str) -> int:
    known = project.value("SELECT id FROM sentences WHERE text = ?", text)
    return known or project.write(
        "INSERT INTO sentences (text, folded, lot, reserved) VALUES (?, ?, ?, ?)",
        *(text, folded := fold(text), *draw_lot(project, folded)),
    )


def _free_name(project: Project, kind: str, name: str) -> str:
    """Two files of one name would count as one document in the table of names."""
    ending = PurePosixPath(name).suffix
    numbered = (f"{name.removesuffix(ending)} ({n}){ending}" for n in itertools.count(2))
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
