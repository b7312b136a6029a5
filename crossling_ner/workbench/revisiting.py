"""Sentences that were confirmed before a type was added, and probably have a name of that type."""

from crossling_ner.workbench.answers import WITH_MARKS
from crossling_ner.workbench.premarking import Premarker
from crossling_ner.workbench.project import Project
from crossling_ner.workbench.settings import read_settings

MOST_OFFERED = 100
_MOST_EXAMINED = 2000


def sentences_to_revisit(project: Project, premarker: Premarker) -> dict[int, list[str]]:
    """
    Up to `MOST_OFFERED`, each with the types that it probably has. No held-out sentence is among
    them, since choosing those by what the model finds would flatter its score.
    """
    found = {}
    for row in project.rows(
        f"""
        {WITH_MARKS} WHERE sentences.status = 'confirmed' AND NOT held_out
            AND json_array_length(answers.types) < ?
        ORDER BY answers.file IS NOT NULL, first_answer LIMIT {_MOST_EXAMINED}
        """,
        len(read_settings(project).types),
    ):
        if suggested := premarker.suggest_for(row):
            found[row["id"]] = list(dict.fromkeys(mark.type for mark in suggested))
            if len(found) == MOST_OFFERED:
                break
    return found
