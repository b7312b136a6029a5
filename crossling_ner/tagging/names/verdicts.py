"""
What a reviewer can say of a row. Each verdict returns the decisions that it comes to, and changes
nothing: store them, and give them to `NameTable.decide`. The first is about the resulting row.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from crossling_ner.errors import UserError, shorten
from crossling_ner.limits import MAX_LISTED_NAME_CHARACTERS
from crossling_ner.tagging.names.decisions import CHECKED, REJECTED, Decision, merged
from crossling_ner.tagging.names.keeping import with_the_rest_kept
from crossling_ner.tagging.names.mentions import Place, Spelling
from crossling_ner.tagging.names.rows import Name
from crossling_ner.tagging.names.spelling import as_one_line, folded
from crossling_ner.tagging.names.table import NameTable

_Item = TypeVar("_Item")


def right(table: NameTable, name: Name) -> list[Decision]:
    return with_the_rest_kept(table, [replace(table.as_decision(name), status=CHECKED)])


def not_a_name(table: NameTable, name: Name) -> list[Decision]:
    return with_the_rest_kept(table, [replace(table.as_decision(name), status=REJECTED)])


def unchecked(table: NameTable, name: Name) -> list[Decision]:
    """Take away the row's status, and keep all else."""
    return with_the_rest_kept(table, [replace(table.as_decision(name), status="")])


def another_type(table: NameTable, name: Name, entity_type: str) -> list[Decision]:
    """The row is merged into one that has its heading and that type, as in a spreadsheet."""
    return _headed(table, replace(table.as_decision(name), type=entity_type, status=CHECKED))


def another_heading(table: NameTable, name: Name, heading: str) -> list[Decision]:
    """The row is merged into one that has its type and that heading, as in a spreadsheet."""
    return _headed(table, replace(table.as_decision(name), name=_typed(heading), status=CHECKED))


def own_columns(table: NameTable, name: Name, columns: Mapping[str, str]) -> list[Decision]:
    """Set some of the user's own columns."""
    held = table.as_decision(name)
    return with_the_rest_kept(table, [replace(held, columns={**held.columns, **columns})])


def same_as(table: NameTable, name: Name, other: Name) -> list[Decision]:
    """Merge `name` into `other`, whose id, heading and type stay."""
    both = merged(table.as_decision(other), table.as_decision(name))
    return with_the_rest_kept(table, [replace(both, status=CHECKED)])


def not_same_as(table: NameTable, name: Name, other: Name) -> list[Decision]:
    """Turn down a suggestion."""
    held = table.as_decision(name)
    return with_the_rest_kept(
        table, [replace(held, apart_from=_with(held.apart_from, [other.entity]))]
    )


def other_edges(table: NameTable, name: Name, found: str, text: str) -> list[Decision]:
    """
    The mentions that are spelled `found` should be `text`, which is longer or shorter, wherever
    the document has that. They join the row that has `text`; or this row takes it as its heading.
    """
    text, held = _typed(text), table.as_decision(name)
    others = [row for row in table.spelled(text) if row.status != REJECTED]
    if others:
        held = table.as_decision(max(others, key=lambda row: (row.type == name.type, row.count)))
    elif folded(text) not in folded(found):
        # Where the longer text is not there, the mention stays what it was, in its own row.
        contexts = (m.before + m.text + m.after for m in table.mentions(name))
        if all(text in context for context in contexts):
            held = replace(held, name=text)
        else:
            held = Decision(table.unused_id(text, name.type), text, name.type)
    elif found == name.name:
        held = replace(held, name=text)
    edges, spellings = _with(held.edges, [(found, text)]), _with(held.spellings, [text])
    return with_the_rest_kept(
        table, [replace(held, status=CHECKED, edges=edges, spellings=spellings)]
    )


def split(
    table: NameTable,
    name: Name,
    spellings: Sequence[str] = (),
    places: Sequence[Place] = (),
    *,
    heading: str | None = None,
    entity_type: str | None = None,
) -> list[Decision]:
    """
    Make a new row of a part of `name`.

    Args:
        table: The table.
        name: The row to divide.
        spellings: All its mentions that are spelled so leave it.
        places: These single mentions leave it.
        heading: Of the new row; by default the first spelling.
        entity_type: Of the new row; by default that of `name`.
    """
    if not spellings and not places:
        raise UserError("choose the spellings or mentions that are another entity")
    first = spellings[0] if spellings else places[0].text
    # A spelling alone does not say which mentions leave, if other rows have it too.
    shared = {text for text in spellings if table.spelled(text) != [name]}
    exceptions = set(table.as_decision(name).mentions)
    mentions = (mention.place for mention in table.mentions(name) if mention.text in spellings)
    places = _with(tuple(places), (p for p in mentions if p.text in shared or p in exceptions))
    heading, entity_type = _typed(heading or first), entity_type or name.type
    new = Decision(
        table.unused_id(heading, entity_type),
        heading,
        entity_type,
        CHECKED,
        tuple(spellings),
        Spelling(heading, entity_type),
        mentions=tuple(places),
        apart_from=(name.entity,),
    )
    held = _without(table.as_decision(name), places)
    kept = tuple(text for text in held.spellings if text not in spellings)
    leaving = tuple(pair for pair in held.edges if pair[1] in spellings)
    held = replace(held, spellings=kept, edges=tuple(p for p in held.edges if p not in leaving))
    if held.name in spellings and kept:
        own = max(kept, key=lambda text: name.spellings.get(text, 0))
        held = replace(held, name=own)
    if held.found_as and held.found_as.text in spellings:
        held = replace(held, found_as=held.found_as._replace(text=held.name))
    moving = {(name.entity, text) for text in spellings}
    return with_the_rest_kept(table, [replace(new, edges=leaving), held], moving)


def not_a_name_here(table: NameTable, name: Name, places: Sequence[Place]) -> list[Decision]:
    """An exception: these mentions of `name` are no name."""
    held = _without(table.as_decision(name), places)
    return with_the_rest_kept(table, [replace(held, not_names=_with(held.not_names, places))])


def another_entity_here(
    table: NameTable, name: Name, places: Sequence[Place], other: Name
) -> list[Decision]:
    """An exception: these mentions of `name` are `other`. With `name` itself, they keep to it."""
    target = _without(table.as_decision(other), places)
    target = replace(target, mentions=_with(target.mentions, places))
    if other.entity == name.entity:
        return with_the_rest_kept(table, [target])
    return with_the_rest_kept(table, [target, _without(table.as_decision(name), places)])


def missed_name(table: NameTable, text: str, entity_type: str) -> list[Decision]:
    """Add a name. `sought_names` then lists it, so that its mentions can be found."""
    text = _typed(text)
    if rows := table.spelled(text):
        row = max(rows, key=lambda row: (row.type == entity_type, row.count))
        return another_type(table, row, entity_type)
    new = Decision(table.unused_id(text, entity_type), text, entity_type, CHECKED, (text,))
    return _headed(table, new)


def _headed(table: NameTable, decision: Decision) -> list[Decision]:
    """A rejected row takes in no other, since its own mentions would then be names again."""
    heading = decision.name, decision.type
    for row in table.names():
        is_another = row.entity != decision.entity and row.status != REJECTED
        if (row.name, row.type) == heading and is_another:
            return with_the_rest_kept(
                table, [replace(merged(table.as_decision(row), decision), status=CHECKED)]
            )
    return with_the_rest_kept(table, [decision])


def _without(decision: Decision, places: Sequence[Place]) -> Decision:
    return replace(
        decision,
        mentions=tuple(place for place in decision.mentions if place not in places),
        pinned=tuple(place for place in decision.pinned if place not in places),
        not_names=tuple(place for place in decision.not_names if place not in places),
    )


def _with(held: tuple[_Item, ...], more: Iterable[_Item]) -> tuple[_Item, ...]:
    return tuple(dict.fromkeys([*held, *more]))


def _typed(text: str) -> str:
    if not text.strip() or len(text) > MAX_LISTED_NAME_CHARACTERS:
        limit = MAX_LISTED_NAME_CHARACTERS
        raise UserError(f"a name has 1 to {limit} characters, unlike {shorten(text)}")
    return as_one_line(text)
