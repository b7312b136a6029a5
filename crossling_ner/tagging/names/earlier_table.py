"""The table that a run is about to write over: its ids are kept, and its corrections protected."""

from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path

from crossling_ner.corpus.workbooks import check_holds_no_work
from crossling_ner.errors import UserError, shorten
from crossling_ner.tagging.names.decisions import Decision, in_force
from crossling_ner.tagging.names.given_back import edited_decisions, is_written_table, written_rows
from crossling_ner.tagging.names.ids import ID_SHAPE
from crossling_ner.tagging.names.list_rows import list_rows
from crossling_ner.tagging.names.mentions import Spelling
from crossling_ner.tagging.names.rows import CREDIT_SHEET, MENTIONS_SHEET, NAMES_SHEET
from crossling_ner.tagging.names.writing import files_for

_SAMPLE_ROWS = 20
_SECONDS_TO_COPY = 5  # two files that were copied together differ by about so much at most


def earlier_ids(out: Path, decisions: Iterable[Decision]) -> dict[Spelling, str]:
    """
    The ids of the table at `out`, if there is one, by their headings.

    Raises:
        UserError: A person has corrected that table, and `decisions` lack the corrections; or it
            may hold work that no decision can carry.
    """
    if out.suffix.lower() not in (".csv", ".xlsx") or not (out.is_file() and out.stat().st_size):
        return {}
    cure = f"give it back with --names {out} and another --out, or delete it"
    rows = list_rows(out, None)
    try:
        sample = list(islice(rows, _SAMPLE_ROWS))
        written = written_rows(chain(sample, rows), out) if is_written_table(sample) else []
    except UserError:  # it may have been saved in another encoding, or with a password
        raise UserError(f"has been changed since it was written; {cure}", out) from None
    finally:
        rows.close()  # Windows replaces no open file
    given = in_force(decisions)
    for decision in edited_decisions(written):
        if given.get(decision.entity) != decision:
            example = shorten(decision.name)
            raise UserError(f"has corrections that would be lost, as of {example}; {cure}", out)
    _check_has_no_other_work(out)
    ids = ((row.was, row.decision.entity) for row in written)
    return {was: entity for was, entity in ids if was and ID_SHAPE.fullmatch(entity)}


def _check_has_no_other_work(out: Path) -> None:
    if out.suffix.lower() == ".xlsx":
        check_holds_no_work(out, (NAMES_SHEET, MENTIONS_SHEET, CREDIT_SHEET))
        return
    _, mentions = files_for(out)
    if mentions.is_file() and mentions.stat().st_mtime > out.stat().st_mtime + _SECONDS_TO_COPY:
        raise UserError(
            f"was saved after {out.name}, and whatever you changed in it would be lost; choose "
            "another --out, or delete it",
            mentions,
        )
