"""What the user has said of each sentence. Only confirmed sentences are data."""

import json
import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from crossling_ner.corpus import Span
from crossling_ner.errors import UserError
from crossling_ner.workbench.marks import check_marks, dump_marks, load_marks
from crossling_ner.workbench.project import Conflict, NotFound, Project
from crossling_ner.workbench.settings import read_settings

STATUSES = ("confirmed", "skipped", "open")

WITH_MARKS = """
    SELECT sentences.*, coalesce(answers.marks, '[]') AS marks,
        coalesce(answers.types, '[]') AS types, answers.file AS tagged_file
    FROM sentences LEFT JOIN answers ON answers.id = sentences.answer
"""


class Confirmed(NamedTuple):
    id: int
    text: str
    marks: list[Span]
    held_out: bool
    types: tuple[str, ...] = ()
    """Those that the answer was given for. A name of any other type may stand unmarked."""


class Tally(NamedTuple):
    """Numbers of distinct sentences. `held_out` are among the `confirmed`."""

    confirmed: int
    held_out: int
    skipped: int
    open: int


def find_sentence(project: Project, sentence: int) -> sqlite3.Row:
    """The sentence's row, with the `marks`, `types` and `tagged_file` of its answer."""
    row = project.row(f"{WITH_MARKS} WHERE sentences.id = ?", sentence)
    if row is None:
        raise NotFound("that sentence is not in the project; its file may have been removed")
    return row


def answer(
    project: Project,
    sentence: int,
    status: object,
    marks: object,
    revision: object,
    shown_types: object = None,
) -> int:
    """
    Store the user's answer, and return its revision once it is on disk.

    :param status: one of `STATUSES`; `open` takes an answer back. Skipping a confirmed sentence
        leaves it as it is.
    :param marks: `[start, end, type]` for each name. They are kept only if confirmed.
    :param revision: that of the sentence as the user saw it. If it has had another answer since,
        nothing is stored and `Conflict` is raised, unless the two answers agree.
    :param shown_types: those that the user was looking for; by default, all of the project's.
    """
    if status not in STATUSES or type(revision) is not int:
        raise UserError(f'give a "status" ({", ".join(STATUSES)}) and the sentence\'s "revision"')
    if not isinstance(shown_types, list | None):
        raise UserError('"types" must list the types that the sentence was checked for')
    with project.transaction():
        row = find_sentence(project, sentence)
        types = read_settings(project).types
        checked = check_marks(marks, row["text"], types) if status == "confirmed" else []
        sought = [*(types if shown_types is None else shown_types), *(m.type for m in checked)]
        given_for = [name for name in types if name in sought] if status == "confirmed" else []
        stored = (row["status"], load_marks(row["marks"]), set(json.loads(row["types"])))
        if (status, checked, set(given_for)) == stored:
            return row["answer"]
        if revision != row["answer"]:
            raise Conflict("this sentence has been answered in another tab; look at it again")
        if (row["status"], status) == ("confirmed", "skipped"):
            return row["answer"]
        return record_answer(project, sentence, str(status), checked, given_for)


def record_answer(
    project: Project,
    sentence: int,
    status: str,
    marks: Sequence[Span],
    types: Sequence[str],
    file: int | None = None,
) -> int:
    """Like `answer`, without its checks. `file` is the tagged file that the answer comes from."""
    revision = add_answer(project, sentence, status, marks, types, file)
    make_current(project, sentence, revision)
    return revision


def add_answer(
    project: Project,
    sentence: int,
    status: str,
    marks: Sequence[Span],
    types: Sequence[str],
    file: int | None,
) -> int:
    """Store an answer that does not count until `make_current` is given the id returned."""
    return project.write(
        "INSERT INTO answers (sentence, status, marks, types, file) VALUES (?, ?, ?, ?, ?)",
        *(sentence, status, dump_marks(marks), json.dumps(list(types), ensure_ascii=False), file),
    )


def make_current(project: Project, sentence: int, revision: int) -> None:
    project.write(
        """
        UPDATE sentences SET status = (SELECT status FROM answers WHERE id = ?), answer = ?,
            first_answer = CASE first_answer WHEN 0 THEN ? ELSE first_answer END
        WHERE id = ?
        """,
        *(revision, revision, revision, sentence),
    )


def standing_answers(project: Project) -> list[sqlite3.Row]:
    """
    The confirmed rows of `answers` that are the last word on their sentence of the user, or of a
    tagged file. One that is not current becomes so when the file that stands in its way is removed.
    """
    return project.rows(
        "SELECT * FROM answers WHERE status = 'confirmed' "
        "AND id IN (SELECT max(id) FROM answers GROUP BY sentence, file) ORDER BY id"
    )


def confirmed_sentences(project: Project, after: int = 0, most: int = -1) -> list[Confirmed]:
    """In the order of their answers: the latest `most` of those since the answer `after`."""
    rows = project.rows(
        f"{WITH_MARKS} WHERE sentences.status = 'confirmed' AND answer > ? "
        "ORDER BY answer DESC LIMIT ?",
        *(after, most),
    )
    return [
        Confirmed(
            row["id"],
            row["text"],
            load_marks(row["marks"]),
            bool(row["held_out"]),
            tuple(json.loads(row["types"])),
        )
        for row in reversed(rows)
    ]


def last_answer(project: Project) -> int:
    return project.value("SELECT max(id) FROM answers") or 0


def tally(project: Project) -> Tally:
    conditions = (
        "status = 'confirmed'",
        "status = 'confirmed' AND held_out = 1",
        "status = 'skipped'",
        "status = 'open'",
    )
    return Tally(*(project.value(f"SELECT count(*) FROM sentences WHERE {c}") for c in conditions))
