"""The user's verdicts on names, as the project stores them. No training changes them."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from crossling_ner.tagging.names import Decision, Spelling
from crossling_ner.workbench.project import Project


class Step(NamedTuple):
    """One thing that the user did, which can be undone."""

    id: int
    verdict: str
    """One of `judging.VERDICTS`, or `add` or `spreadsheet`."""
    name: str
    """What it was about: the row's heading before it, or the file's name."""
    entity: str


def store_verdict(project: Project, step: Step, decisions: Iterable[Decision]) -> None:
    """The step's `id` is ignored."""
    summary = json.dumps({"verdict": step.verdict, "name": step.name, "entity": step.entity})
    project.write(
        "INSERT INTO verdicts (summary, decisions) VALUES (?, ?)", summary, _dump(decisions)
    )


def last_step(project: Project) -> Step | None:
    row = project.row("SELECT id, summary FROM verdicts ORDER BY id DESC LIMIT 1")
    return Step(row["id"], **json.loads(row["summary"])) if row else None


def remove_step(project: Project, step: Step) -> None:
    project.write("DELETE FROM verdicts WHERE id = ?", step.id)


def stored_decisions(project: Project) -> list[Decision]:
    """The oldest first."""
    rows = project.rows("SELECT decisions FROM verdicts ORDER BY id")
    return [decision for (stored,) in rows for decision in _load(stored)]


def verdict_state(project: Project) -> tuple[int, int]:
    """How many steps there are, and the id of the last. Each verdict and undo changes it."""
    count, last = project.rows("SELECT count(*), max(id) FROM verdicts")[0]
    return count, last or 0


def retype(project: Project, old: str, new: str | None) -> None:
    """Follow a type's new name. With None the type is gone, and so is what was said of its rows."""

    def respelled(heading: Spelling) -> Spelling:
        return heading._replace(type=new) if new and heading.type == old else heading

    def renamed(decision: Decision) -> Decision:
        return replace(
            decision,
            type=new if new and decision.type == old else decision.type,
            found_as=decision.found_as and respelled(decision.found_as),
            also_found_as=tuple(map(respelled, decision.also_found_as)),
        )

    for step, stored in project.rows("SELECT id, decisions FROM verdicts"):
        decisions = _load(stored)
        changed = [renamed(decision) for decision in decisions if new or decision.type != old]
        if changed != decisions:
            project.write("UPDATE verdicts SET decisions = ? WHERE id = ?", _dump(changed), step)


def _dump(decisions: Iterable[Decision]) -> str:
    return json.dumps([decision.to_json() for decision in decisions])


def _load(stored: str) -> Sequence[Decision]:
    return [Decision.from_json(fields) for fields in json.loads(stored)]
