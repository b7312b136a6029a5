"""When another round of learning is worth running."""

from typing import Any, NamedTuple

from crossling_ner.fitting import careful_base
from crossling_ner.workbench.modelling import careful_base_with
from crossling_ner.workbench.project import Project
from crossling_ner.workbench.review.verdicts import verdict_state
from crossling_ner.workbench.rounds import VERDICTS, Round, latest_round
from crossling_ner.workbench.settings import read_settings

FEWEST_SENTENCES = 10
FEWEST_NAMES = 5
WANTS_CAREFUL = "wants_careful"
"""A setting: the user's answer to the offer of the careful model, if they have given one."""

# A round follows when a fifth more has been confirmed, within these bounds.
_SHORTEST_STEP, _LONGEST_STEP = 10, 50
_NO_VERDICTS = (0, 0)
_NOT_HELD_OUT = "sentences.status = 'confirmed' AND held_out = 0"


class Backlog(NamedTuple):
    """How the project stands against its latest round."""

    latest: Round | None
    recipe: dict[str, Any]
    """All that would shape a model trained now, besides the sentences."""
    ready: bool
    """Whether there is enough to train on."""
    unlearned: int
    """Answers that the latest model has not learned; at least 1 if it is outdated."""
    outdated: bool
    """Whether there is no trained model of this recipe."""
    has_new_verdicts: bool
    """Whether names have been judged, or verdicts undone, since the latest model was trained."""

    @property
    def step(self) -> int:
        """How many answers are worth another round."""
        trained_on = self.latest.trained_on if self.latest else 0
        return min(_LONGEST_STEP, max(_SHORTEST_STEP, trained_on // 5))


def backlog(project: Project) -> Backlog:
    settings, latest = read_settings(project), latest_round(project)
    recipe = {
        "language": settings.language,
        "types": sorted(settings.types),
        "base": careful_base_with(settings.base) if uses_careful_base(project) else settings.base,
    }
    since, trained_on = (latest.last_answer, latest.trained_on) if latest else (0, 0)
    count, held_out, newer = project.rows(
        "SELECT count(*), total(held_out), total(answer > ?) FROM sentences "
        "WHERE status = 'confirmed'",
        since if trained_on else 0,
    )[0]
    has_enough = count - held_out >= FEWEST_SENTENCES and _has_enough_names(project)
    ready = bool(settings.language) and has_enough
    outdated = not (latest and latest.follows(recipe) and (project.models / latest.model).exists())
    unlearned = max(int(newer), abs(count - trained_on), int(outdated and ready))
    taught = latest.recipe.get(VERDICTS, _NO_VERDICTS) if latest else _NO_VERDICTS
    return Backlog(
        latest, recipe, ready, unlearned, outdated, tuple(taught) != verdict_state(project)
    )


def uses_careful_base(project: Project) -> bool:
    return bool(project.setting(WANTS_CAREFUL)) and careful_base.is_here()


def _has_enough_names(project: Project) -> bool:
    names = project.rows(
        "SELECT 1 FROM sentences CROSS JOIN answers ON answers.id = answer, json_each(marks) "
        f"WHERE {_NOT_HELD_OUT} LIMIT ?",
        FEWEST_NAMES,
    )
    return len(names) == FEWEST_NAMES
