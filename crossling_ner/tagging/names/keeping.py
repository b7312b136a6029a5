"""
Keeps decisions from doing more than a person said. They speak of spellings, and a spelling such as
a surname may be in several rows, so a decision about one row can draw mentions out of another.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace

from crossling_ner.tagging.names.decisions import Decision
from crossling_ner.tagging.names.mentions import Place
from crossling_ner.tagging.names.table import NameTable


def with_the_rest_kept(
    table: NameTable, decisions: Iterable[Decision], moving: Collection[tuple[str, str]] = ()
) -> list[Decision]:
    """
    `decisions`, and after them those that keep all other mentions in their rows.

    Args:
        table: As it is before them.
        decisions: One for each entity.
        moving: Pairs of a row's id and a spelling, whose mentions are meant to leave that row.
    """
    made = {decision.entity: decision for decision in decisions}
    heirs = {gone: decision.entity for decision in made.values() for gone in decision.absorbs}

    def keep(entities: Iterable[str]) -> bool:
        """Add a decision for each of these rows that lacks one, and say whether any did."""
        rows = (table.name(e) for e in dict.fromkeys(entities) if e not in made and e not in heirs)
        kept = [table.as_decision(row) for row in rows if row]
        new = {d.entity: d for d in kept if table.decisions.get(d.entity) != d}
        made.update(new)
        return bool(new)

    keep([row.entity for d in made.values() for text in d.spellings for row in table.spelled(text)])
    # A row that is kept has spellings too, so each round may disturb rows further off.
    while strays := _strays(table, made, heirs, moving):
        if keep(strays):
            continue
        for entity, places in strays.items():  # no spelling tells these apart
            held = made.get(entity) or table.decisions[entity]
            made[entity] = replace(
                held, mentions=(*held.mentions, *places), pinned=(*held.pinned, *places)
            )
    return list(made.values())


def _strays(
    table: NameTable,
    made: dict[str, Decision],
    heirs: dict[str, str],
    moving: Collection[tuple[str, str]],
) -> dict[str, list[Place]]:
    """The mentions that would leave their rows unasked, by the ids of those rows."""
    placed = {place for d in made.values() for place in (*d.mentions, *d.not_names)}
    strays: dict[str, list[Place]] = {}
    for move in table.moves_under(made):
        home = heirs.get(move.source, move.source)
        is_meant = move.target == home or (move.source, move.spelling) in moving
        if not is_meant and (places := [place for place in move.places if place not in placed]):
            strays.setdefault(home, []).extend(places)
    return strays
