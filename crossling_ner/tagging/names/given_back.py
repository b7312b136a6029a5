"""A table of names that a person has corrected in a spreadsheet, as decisions."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from crossling_ner.corpus.tables import Row, unguarded
from crossling_ner.errors import UserError, shorten
from crossling_ner.limits import MAX_LISTED_NAME_CHARACTERS, MAX_LISTED_NAMES
from crossling_ner.tagging.names.as_written import AS_WRITTEN, AsWritten, checksum
from crossling_ner.tagging.names.decisions import CHECKED, REJECTED, Decision, merged
from crossling_ner.tagging.names.ids import ID_SHAPE, new_id
from crossling_ner.tagging.names.list_rows import cell
from crossling_ner.tagging.names.mentions import Spelling
from crossling_ner.tagging.names.name_list import UNTYPED, USUAL_TYPES
from crossling_ner.tagging.names.rows import COLUMNS
from crossling_ner.tagging.names.spelling import as_one_line, folded

_COUNT = re.compile(r"\s*\(\d+\)$")
_MENTION_IN_CONTEXT = re.compile(r"\[([^][]+)\]")
# What Excel and LibreOffice make of a heading such as `March 5`, `1/2` or `007` in a CSV file.
_CONVERTED = re.compile(r"[\d\s.,:/%+E-]+( [AP]M)?|\d+-\w{3}(-\d+)?|\w{3}-\d+")
_ROWS_ABOVE_THE_HEADER = 3


class WrittenRow(NamedTuple):
    decision: Decision
    was: Spelling | None
    """Its heading when it was written; none if a person added the row."""
    is_edited: bool
    """Whether a person has changed it since."""

    @property
    def has_new_heading(self) -> bool:
        return self.was != (self.decision.name, self.decision.type)


def is_written_table(sample: Sequence[Row]) -> bool:
    """Whether the first rows of a file are of a table that `write_names` wrote, in any release."""
    if (position := _header_position(sample)) is None:
        return False
    columns = _Columns(sample[position].cells)
    if {"text", "start", "end"} <= {heading.casefold() for heading in columns.own.values()}:
        return False  # the table of mentions
    body = [cells for _, cells in sample[position + 1 :]]
    statuses = {columns.get(cells, "status").casefold() for cells in body} - {""}
    return bool(
        columns.as_written
        or {"count", "variants", "documents"} <= columns.usual.keys()
        or any(ID_SHAPE.fullmatch(columns.get(cells, "entity")) for cells in body)
        or statuses & {CHECKED, REJECTED}
    )


def decisions_in(rows: Iterable[Row], path: str | Path) -> list[Decision]:
    """A decision for each row of a file that `is_written_table`."""
    if not (decisions := decisions_of(written_rows(rows, path))):
        raise UserError("no names in the file; check that it is the right one", path)
    return decisions


def decisions_of(rows: Iterable[WrittenRow]) -> list[Decision]:
    """A row that was given another's name and type is merged into it."""
    alike: dict[tuple[str, str, bool], list[WrittenRow]] = {}
    for row in rows:
        name, entity_type, status = row.decision.name, row.decision.type, row.decision.status
        alike.setdefault((folded(name), entity_type, status == REJECTED), []).append(row)
    decisions = []
    for same in alike.values():
        kept = [row.decision for row in same if not row.has_new_heading]
        for changed in (row.decision for row in same if row.has_new_heading):
            target = next((n for n, d in enumerate(kept) if d.name == changed.name), 0)
            kept[target : target + 1] = [merged(kept[target], changed) if kept else changed]
        decisions += kept
    return decisions


def edited_decisions(rows: Sequence[WrittenRow]) -> list[Decision]:
    """Those of `decisions_of` in which a person has changed something since it was written."""
    edited = {row.decision.entity for row in rows if row.is_edited}
    return [d for d in decisions_of(rows) if not edited.isdisjoint((d.entity, *d.absorbs))]


def written_rows(rows: Iterable[Row], path: str | Path) -> list[WrittenRow]:
    """The rows of a file that `is_written_table`, each with an id of its own."""
    rows = iter(rows)
    columns = _Columns(next(row for row in rows if _header_position([row]) == 0).cells)
    read = []
    for number, cells in rows:
        try:
            read.append(_row(cells, columns))
        except UserError as error:
            raise UserError(str(error), path, number) from None
        if len(read) > MAX_LISTED_NAMES:
            raise UserError(f"over the limit of {MAX_LISTED_NAMES:,} names; shorten it", path)
    return list(_with_one_case_of_types(_with_own_ids(read)))


def variants_in(text: str, undivided: Iterable[str] = ()) -> list[str]:
    """
    From `NAIROBI (2); Nairobi's (1)`, or from what a person typed without the counts.

    Args:
        text: The cell.
        undivided: Spellings that are known to hold a semicolon.
    """
    whole = [rf"{re.escape(each)} \(\d+\)" for each in sorted(undivided, key=len, reverse=True)]
    pieces = re.findall(rf"\s*({'|'.join([*whole, '[^;]+'])})", text)
    return [variant for piece in pieces if (variant := _COUNT.sub("", piece.strip()))]


class _Columns:
    """Where each column is, however they have been moved about."""

    def __init__(self, header: Sequence[str]) -> None:
        self.usual: dict[str, int] = {}
        self.as_written: list[int] = []
        self.own: dict[int, str] = {}
        for position, heading in enumerate(header):
            key = heading.casefold()
            if key.startswith(AS_WRITTEN):
                self.as_written.append(position)
            elif key in COLUMNS and key not in self.usual:
                self.usual[key] = position
            elif heading:
                is_taken = key in self.usual or heading in self.own.values()
                self.own[position] = f"{heading} ({position + 1})" if is_taken else heading
        self._headed = {*self.usual.values(), *self.as_written, *self.own}

    def get(self, cells: Sequence[str], heading: str) -> str:
        return cell(cells, self.usual.get(heading))

    def own_cells(self, cells: Sequence[str]) -> dict[str, str]:
        """A cell under no heading is kept too."""
        unheaded = {
            n: f"column {n + 1}" for n, c in enumerate(cells) if c and n not in self._headed
        }
        return {heading: cell(cells, n) for n, heading in (self.own | unheaded).items()}


def _header_position(rows: Sequence[Row]) -> int | None:
    for position, (_, cells) in enumerate(rows[: _ROWS_ABOVE_THE_HEADER + 1]):
        if {"name", "type"} <= {heading.casefold() for heading in cells}:
            return position
    return None


def _row(cells: Sequence[str], columns: _Columns) -> WrittenRow:
    name, entity_type = as_one_line(columns.get(cells, "name")), columns.get(cells, "type")
    entity, status = columns.get(cells, "entity"), columns.get(cells, "status").casefold()
    if status not in ("", CHECKED, REJECTED):
        raise UserError(
            f"the status {shorten(columns.get(cells, 'status'))} is not known; write {CHECKED} or "
            f"{REJECTED}, or leave it empty, and keep notes in a column of your own"
        )
    if not name:
        raise UserError(f"this row has no name; give it one, and the status {REJECTED} if need be")
    own, written = columns.own_cells(cells), _as_written(cells, columns)
    undivided = written.more.get("undivided", ()) if written else ()
    spellings = variants_in(unguarded(columns.get(cells, "variants")), undivided)
    if written:
        was, decision = written.heading, written.decision(entity)
        own = {heading: written.restored(heading, text) for heading, text in own.items()}
        if name == f"'{was.text}" or (_CONVERTED.fullmatch(name) and re.search(r"\d", was.text)):
            name = was.text
        unclaimed = written.more.get("unclaimed", ())
        is_edited = checksum(status, spellings, own) != written.more.get("cells", 0)
        spellings = [text for text in (was.text, *spellings) if text not in unclaimed]
    else:
        was, decision = None, Decision(entity, name, entity_type or UNTYPED)
        # Only its example shows how a row was spelled before its heading was changed.
        example = _MENTION_IN_CONTEXT.findall(columns.get(cells, "example"))
        spellings = [name, *spellings, *(example if len(example) == 1 else ())]
        is_edited = bool(columns.as_written or status or any(own.values()))
    if len(name) > MAX_LISTED_NAME_CHARACTERS and not (was and name == was.text):
        raise UserError(f"over the limit of {MAX_LISTED_NAME_CHARACTERS} characters; shorten it")
    decision = replace(
        decision,
        name=name,
        type=entity_type or decision.type,
        status=status,
        spellings=tuple(dict.fromkeys(spellings)),
        columns=own,
    )
    return WrittenRow(decision, was, is_edited or bool(was and was != (name, decision.type)))


def _as_written(cells: Sequence[str], columns: _Columns) -> AsWritten | None:
    if not (text := "".join(cell(cells, position) for position in columns.as_written)):
        return None
    try:
        return AsWritten.parse(text)
    except ValueError:
        raise UserError(
            f"the cell under {AS_WRITTEN} has been changed; undo that, or empty the cell"
        ) from None


def _with_own_ids(rows: list[WrittenRow]) -> list[WrittenRow]:
    """A row that was copied and then changed is a new one, and has only what was typed into it."""
    holders: dict[str, WrittenRow] = {}
    for row in sorted(rows, key=lambda row: row.has_new_heading):
        holders.setdefault(row.decision.entity, row)
    taken = set(holders)
    result = []
    for row in rows:
        decision, holder = row.decision, holders[row.decision.entity]
        if not decision.entity or holder is not row:
            entity = new_id(decision.name, decision.type, taken.__contains__)
            taken.add(entity)
            if decision.entity and holder.was == row.was:
                typed = (s for s in decision.spellings if s not in holder.decision.spellings)
                heading = decision.name, decision.type, decision.status
                decision = Decision("", *heading, (decision.name, *typed), None, decision.columns)
                row = row._replace(was=None, is_edited=True)
            row = row._replace(decision=replace(decision, entity=entity))
        result.append(row)
    return result


def _with_one_case_of_types(rows: list[WrittenRow]) -> Iterator[WrittenRow]:
    known = (*USUAL_TYPES, *(row.was.type for row in rows if row.was))
    spelled = {entity_type.casefold(): entity_type for entity_type in known}
    for row in rows:
        entity_type = spelled.setdefault(row.decision.type.casefold(), row.decision.type)
        if entity_type != row.decision.type and row.has_new_heading:
            row = row._replace(decision=replace(row.decision, type=entity_type))
        yield row
