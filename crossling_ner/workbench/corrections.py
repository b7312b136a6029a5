"""Moving the user's answers to the sentences of a corrected file."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from crossling_ner.corpus import Span
from crossling_ner.workbench.answers import WITH_MARKS, record_answer
from crossling_ner.workbench.carrying import carry_marks, successors
from crossling_ner.workbench.marks import dump_marks, load_marks
from crossling_ner.workbench.project import Project


class Outcome(NamedTuple):
    """Numbers of corrected sentences."""

    confirmed: int
    to_check: int


class _Answered(NamedTuple):
    row: sqlite3.Row
    marks: list[Span]
    is_waiting: bool
    """Whether its marks came from a still earlier version, and have not been checked."""


def carry_answers_over(project: Project, old: Sequence[str], new: Sequence[str]) -> Outcome:
    """
    A changed sentence is confirmed with its earlier marks, unless the change touched a mark or may
    have added a name: then it waits for the user. Its earlier version is retired.

    :param old: the sentences of a file that has been taken out of the project, in order.
    :param new: those of the file that has taken its place.
    """
    gone, added = Counter(old) - Counter(new), Counter(new) - Counter(old)
    answered = _answered(project, gone)
    if not answered:
        return Outcome(0, 0)
    fresh = {position: text for position, text in enumerate(new) if text in added}
    outcomes: list[bool] = []
    for earlier, later in successors([text for text in gone if text in answered], fresh):
        sources = [answered[text] for text in earlier]
        outcomes += _carry(project, sources, [new[position] for position in later])
        for source in sources:
            _retire(project, source.row)
    return Outcome(sum(outcomes), len(outcomes) - sum(outcomes))


def _answered(project: Project, texts: Iterable[str]) -> dict[str, _Answered]:
    """Those that the user has answered in the page."""
    answered = {}
    for row in project.rows(
        f"""
        SELECT * FROM ({WITH_MARKS}) LEFT JOIN carried_marks ON sentence = id
        WHERE text IN (SELECT value FROM json_each(?))
            AND (status = 'confirmed' AND tagged_file IS NULL OR status = 'open' AND sentence)
        """,
        json.dumps(list(texts)),
    ):
        if row["status"] == "confirmed":
            answered[row["text"]] = _Answered(row, load_marks(row["marks"]), False)
        else:
            marks = sorted(load_marks(row["untouched"]) + load_marks(row["touched"]))
            answered[row["text"]] = _Answered(row, marks, True)
    return answered


def _carry(project: Project, sources: Sequence[_Answered], texts: Sequence[str]) -> list[bool]:
    """For each of the new `texts` that had no answer, whether it is now confirmed."""
    old = [source.row["text"] for source in sources]
    marks = [
        Span(start + offset, end + offset, name)
        for source, offset in zip(sources, _offsets(old), strict=False)
        for start, end, name in source.marks
    ]
    carried = carry_marks(" ".join(old), marks, " ".join(texts))
    given_for = [json.loads(source.row["types"]) for source in sources]
    types = [name for name in given_for[0] if all(name in each for each in given_for)]
    first = min((source.row for source in sources), key=lambda row: row["held_out"])
    outcomes = []
    for text, offset in zip(texts, _offsets(texts), strict=False):
        row = project.row("SELECT id FROM sentences WHERE text = ? AND status = 'open'", text)
        if row is None:
            continue
        untouched = _within(carried.untouched, offset, text)
        touched = _within(carried.touched, offset, text)
        # A name that the new end of a sentence has cut in two
        touched += [mark for mark in untouched if mark.start < 0 or mark.end > len(text)]
        untouched = [mark for mark in untouched if mark not in touched]
        touched = [Span(max(0, m.start), min(len(text), m.end), m.type) for m in touched]
        is_sure = not (
            touched
            or any(0 <= doubt - offset < len(text) for doubt in carried.doubts)
            or any(source.is_waiting for source in sources)
        )
        # It stays on its side of the line between learning and testing, and in its turn.
        project.write(
            "UPDATE sentences SET (lot, reserved, held_out, first_answer) = (?, ?, ?, ?) "
            "WHERE id = ?",
            *(first["lot"], first["reserved"], first["held_out"], first["first_answer"], row["id"]),
        )
        if is_sure:
            record_answer(project, row["id"], "confirmed", untouched, types)
        else:
            project.write(
                "REPLACE INTO carried_marks VALUES (?, ?, ?, ?)",
                *(row["id"], " ".join(old), dump_marks(untouched), dump_marks(sorted(touched))),
            )
        outcomes.append(is_sure)
    return outcomes


def _offsets(texts: Sequence[str]) -> list[int]:
    """Where each starts when they are joined by spaces."""
    return [0, *accumulate(len(text) + 1 for text in texts)]


def _within(marks: Iterable[Span], offset: int, text: str) -> list[Span]:
    """Those that reach into `text`, which starts at `offset`, by its own offsets."""
    moved = (Span(start - offset, end - offset, name) for start, end, name in marks)
    return [mark for mark in moved if mark.start < len(text) and mark.end > 0]


def _retire(project: Project, row: sqlite3.Row) -> None:
    """Unless another file still has the sentence."""
    if project.row(
        "SELECT 1 FROM places WHERE sentence = ? "
        "UNION ALL SELECT 1 FROM answers WHERE sentence = ? AND file LIMIT 1",
        *(row["id"], row["id"]),
    ):
        return
    if row["status"] == "confirmed":
        columns = (row[name] for name in ("text", "marks", "types"))
        project.write("REPLACE INTO retired_answers VALUES (?, ?, ?)", *columns)
    project.write("DELETE FROM answers WHERE sentence = ?", row["id"])
    project.write("DELETE FROM sentences WHERE id = ?", row["id"])
