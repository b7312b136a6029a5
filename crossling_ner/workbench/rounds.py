"""What each round of learning leaves in the project."""

import json
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from crossling_ner.workbench.marks import dump_marks
from crossling_ner.workbench.modelling import Prediction
from crossling_ner.workbench.project import Project

VERDICTS = "verdicts"
"""In a round's recipe: how the verdicts on the table of names stood when it was trained."""
IS_CAREFUL = "is_careful"
"""In a round's recipe: whether the careful model did better than the quick one, and was kept."""

_ABOUT_HALF = (0.4, 0.6)
_NEVER_READ = "id NOT IN (SELECT sentence FROM predictions)"
# A sentence may have been removed with its file while the model was at work.
_IF_STILL_THERE = "FROM sentences WHERE id = ?"


class Round(NamedTuple):
    """A row of the table `rounds`, where schema.sql explains each field."""

    id: int
    last_answer: int
    trained_on: int
    confirmed: int
    recipe: dict[str, Any]
    model: str
    seconds: float

    def follows(self, recipe: Mapping[str, Any]) -> bool:
        """Whether it was trained by `recipe`. The verdicts and the outcome may differ."""
        ignored = dict.fromkeys([VERDICTS, IS_CAREFUL])
        return {**self.recipe, **ignored} == {**recipe, **ignored}


def all_rounds(project: Project, most: int = -1) -> list[Round]:
    """The latest `most`, oldest first. Each had more sentences than the one before."""
    rows = project.rows("SELECT * FROM rounds ORDER BY confirmed DESC, id DESC LIMIT ?", most)
    return [Round(**{**row, "recipe": json.loads(row["recipe"])}) for row in reversed(rows)]


def latest_round(project: Project) -> Round | None:
    return next(iter(all_rounds(project, 1)), None)


def half_round(project: Project, later: Round, held_out: Collection[int]) -> Round | None:
    """
    A round that `later` can fairly be compared with: by the same recipe, on about half as many
    sentences, and tried on all the `held_out` ones.
    """
    fewest, most = (share * later.confirmed for share in _ABOUT_HALF)
    alike = [r for r in all_rounds(project) if fewest <= r.confirmed <= most]
    for earlier in sorted(alike, key=lambda r: abs(2 * r.confirmed - later.confirmed)):
        if earlier.follows(later.recipe) and trial_of(project, earlier.id).keys() >= set(held_out):
            return earlier
    return None


def trial_of(project: Project, number: int) -> dict[int, Prediction]:
    """What the scored model of round `number` found. Format 1 kept no confidences; they are 0."""
    rows = project.rows("SELECT sentence, marks FROM trials WHERE round = ?", number)
    return {
        key: [(start, end, kind, sum(rest)) for start, end, kind, *rest in json.loads(marks)]
        for key, marks in rows
    }


def model_of(project: Project, learned: Round) -> str:
    """What `crossling_ner.load` opens for that round."""
    return str(project.models / learned.model) if learned.trained_on else learned.model


def store_round(
    project: Project,
    finished: Round,
    trials: Mapping[int, Prediction],
    picks: Mapping[int, Prediction],
) -> None:
    """
    Make `finished`, whose `id` is ignored, the latest round: all at once or not at all.

    :param trials: what its scored model finds in each sentence that it may be scored on.
    :param picks: what its kept model finds in the sentences to be marked next, best first.
    """
    with project.transaction():
        project.write("DELETE FROM rounds WHERE confirmed >= ?", finished.confirmed)
        number = _insert(project, finished, trials)
        project.write("DELETE FROM picks")
        project.write_many(
            f"INSERT INTO picks (sentence) SELECT id {_IF_STILL_THERE}", [(key,) for key in picks]
        )
        store_predictions(project, number, picks)


def store_earlier_round(project: Project, earlier: Round, trials: Mapping[int, Prediction]) -> None:
    """Like `store_round`, for one that has no model and comes just before the latest."""
    with project.transaction():
        project.write(
            "DELETE FROM rounds WHERE confirmed >= ? "
            "AND confirmed < (SELECT max(confirmed) FROM rounds)",
            earlier.confirmed,
        )
        _insert(project, earlier, trials)


def _insert(project: Project, finished: Round, trials: Mapping[int, Prediction]) -> int:
    columns = finished._asdict() | {"id": None, "recipe": json.dumps(finished.recipe)}
    number = project.write("INSERT INTO rounds VALUES (?, ?, ?, ?, ?, ?, ?)", *columns.values())
    project.write_many(
        f"INSERT INTO trials SELECT ?, id, ? {_IF_STILL_THERE}",
        [(number, dump_marks(marks), key) for key, marks in trials.items()],
    )
    return number


def store_predictions(project: Project, number: int, found: Mapping[int, Prediction]) -> None:
    """Keep what the model of round `number` has `found` in each sentence."""
    project.write_many(
        f"REPLACE INTO predictions SELECT id, ?, ? {_IF_STILL_THERE}",
        [(number, dump_marks(marks), key) for key, marks in found.items()],
    )


def unread_on_screen(project: Project) -> dict[int, str]:
    """The sentences that the page shows when it has no picks, if no model has read them."""
    first_by_lot = "sentences WHERE status = 'open' AND reserved = 0 ORDER BY lot LIMIT 20"
    rows = project.rows(f"SELECT id, text FROM (SELECT * FROM {first_by_lot}) WHERE {_NEVER_READ}")
    return {row["id"]: row["text"] for row in rows}


def unread_sentences(project: Project, number: int, most: int) -> dict[int, str]:
    """Sentences that the model of round `number` has yet to read, the longest unread first."""
    rows = project.rows(
        f"SELECT id, text FROM sentences WHERE {_NEVER_READ} LIMIT ?", most
    ) or project.rows(
        "SELECT id, text FROM predictions JOIN sentences ON id = sentence "
        "WHERE round < ? ORDER BY round LIMIT ?",
        *(number, most),
    )
    return {row["id"]: row["text"] for row in rows}


def share_read(project: Project, number: int) -> float:
    """How much of the project the model of round `number` has read, from 0 to 1."""
    total = project.value("SELECT count(*) FROM sentences")
    read = project.value("SELECT count(*) FROM predictions WHERE round = ?", number)
    return read / total if total else 1.0
