"""A sentence as the page shows it."""

import json
from typing import Any

from crossling_ner.workbench.answers import find_sentence
from crossling_ner.workbench.marks import load_marks
from crossling_ner.workbench.premarking import Premarker
from crossling_ner.workbench.project import Project
from crossling_ner.workbench.settings import read_settings

_NEIGHBOUR_CHARACTERS = 200


def view_sentence(project: Project, premarker: Premarker, sentence: int) -> dict[str, Any]:
    """
    Its text, answer and suggestions, whether a model has `read` it, its neighbours, the sentences
    answered before and after it, and the marks that were `carried` over from an earlier version.
    """
    row = find_sentence(project, sentence)
    is_answered = row["status"] != "open"
    in_order = "SELECT id FROM sentences WHERE +status != 'open' AND (first_answer, id)"
    turn = (row["first_answer"], sentence) if is_answered else (2**62, 0)
    previous = (
        f"{in_order} < (?, ?) AND first_answer > 0 ORDER BY first_answer DESC, id DESC LIMIT 1"
    )
    following = f"{in_order} > (?, ?) ORDER BY first_answer, id LIMIT 1"
    unchecked = [t for t in read_settings(project).types if t not in json.loads(row["types"])]
    carried = None if row["status"] == "confirmed" else _carried(project, sentence)
    return {
        "id": sentence,
        "text": row["text"],
        "status": row["status"],
        "revision": row["answer"],
        "marks": load_marks(row["marks"]),
        "unchecked_types": unchecked if row["status"] == "confirmed" else [],
        "suggestions": [] if carried else premarker.suggest_for(row),
        "carried": carried,
        "held_out": bool(row["held_out"]),
        "read": bool(project.row("SELECT 1 FROM predictions WHERE sentence = ?", sentence)),
        "previous": project.value(previous, *turn),
        "following": project.value(following, *turn),
        **_surroundings(project, sentence),
    }


def _carried(project: Project, sentence: int) -> dict[str, Any] | None:
    row = project.row("SELECT * FROM carried_marks WHERE sentence = ?", sentence)
    if row is None:
        return None
    marks = {name: load_marks(row[name]) for name in ("untouched", "touched")}
    return {"earlier_text": row["earlier_text"], **marks}


def document_name(file: str, line: int | None) -> str:
    return file if line is None else f"{file}:{line}"


def _surroundings(project: Project, sentence: int) -> dict[str, str]:
    place = project.row(
        "SELECT document, start, name || part, line FROM places JOIN documents "
        "ON documents.id = document JOIN files ON files.id = file WHERE sentence = ? LIMIT 1",
        sentence,
    )
    if place is None:
        return {"document": "", "before": "", "after": ""}
    beside = "SELECT text FROM places JOIN sentences ON id = sentence WHERE document = ? AND start"
    before = project.value(f"{beside} < ? ORDER BY start DESC LIMIT 1", *place[:2]) or ""
    after = project.value(f"{beside} > ? ORDER BY start LIMIT 1", *place[:2]) or ""
    if len(before) > _NEIGHBOUR_CHARACTERS:
        before = "… " + before[-_NEIGHBOUR_CHARACTERS:].split(" ", 1)[-1]
    if len(after) > _NEIGHBOUR_CHARACTERS:
        after = after[:_NEIGHBOUR_CHARACTERS].rsplit(" ", 1)[0] + " …"
    return {"document": document_name(*place[2:]), "before": before, "after": after}
