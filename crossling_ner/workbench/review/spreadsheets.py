"""A table that was downloaded, corrected and given back."""

from dataclasses import replace
from pathlib import Path

from crossling_ner.tagging.names import CHECKED, Decision, NameTable, read_decisions
from crossling_ner.tagging.names.given_back import edited_decisions, written_rows
from crossling_ner.tagging.names.keeping import with_the_rest_kept
from crossling_ner.tagging.names.linking.links import NONE, is_link_column
from crossling_ner.tagging.names.list_rows import list_rows
from crossling_ner.workbench.project import Project
from crossling_ner.workbench.settings import adopt_types


def corrections_in(
    path: Path, encoding: str | None, held: list[Decision], links: list[str]
) -> list[Decision] | None:
    """
    What the table at `path` adds to the decisions `held`, or None if it is no such table.

    A row that nobody has touched since it was written takes back no verdict given meanwhile.
    `links` are the columns of the project's registers.
    """
    if (decisions := read_decisions(path, encoding)) is None:
        return None
    rows = written_rows(list_rows(path, encoding), path)
    edited = {decision.entity for decision in edited_decisions(rows)}
    decided = {entity for each in held for entity in (each.entity, *each.absorbs)}
    return [
        decision
        for decision in decisions
        if decision.entity in edited
        or (decision.entity not in decided and _holds_work(decision, links))
    ]


def with_project_types(project: Project, decisions: list[Decision]) -> list[Decision]:
    """Types that the project lacks are added to it."""
    own = adopt_types(project, (decision.type for decision in decisions))
    return [replace(decision, type=own[decision.type]) for decision in decisions]


def with_other_rows_kept(table: NameTable, corrections: list[Decision]) -> list[Decision]:
    """Only a spelling that was cut from a row of the spreadsheet, or typed into one, may move."""
    moving = set()
    for decision in corrections:
        rows = filter(None, map(table.name, (decision.entity, *decision.absorbs)))
        had = {text for row in rows for text in table.as_decision(row).spellings}
        changed = had.symmetric_difference(decision.spellings)
        moving |= {(row.entity, text) for text in changed for row in table.spelled(text)}
    return with_the_rest_kept(table, corrections, moving)


def _holds_work(decision: Decision, links: list[str]) -> bool:
    """Whether it has what a person did before the table was written, perhaps elsewhere."""
    is_corrected = decision.mentions or decision.not_names or decision.edges or decision.apart_from
    has_cells = any(
        value in (CHECKED, NONE) if is_link_column(heading, links) else value
        for heading, value in decision.columns.items()
    )
    return bool(decision.status or decision.is_vouched_for or is_corrected or has_cells)
