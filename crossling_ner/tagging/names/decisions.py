"""
What a person has decided about a row of the table. A verdict in the page and a row of a spreadsheet
that is given back are both a `Decision`.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from crossling_ner.tagging.names.mentions import Place, Spelling
from crossling_ner.tagging.names.spelling import folded

CHECKED = "checked"
REJECTED = "rejected"


@dataclass(frozen=True)
class Decision:
    """
    All that holds for one entity. It speaks of spellings and places, never of a model's results, so
    it applies to any mentions. A later decision about the same entity replaces it whole.
    """

    entity: str
    """The entity's id."""
    name: str
    type: str
    status: str = ""
    """`CHECKED`, `REJECTED` or empty."""
    spellings: tuple[str, ...] = ()
    """Mentions that are spelled so are this entity, whatever type they were found with."""
    found_as: Spelling | None = None
    """The heading and type before any person changed them. A name added by hand has none."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The user's own."""
    edges: tuple[tuple[str, str], ...] = ()
    """A mention found as the first text of a pair is the second, wherever the text has that."""
    mentions: tuple[Place, ...] = ()
    """These are this entity, however they are spelled."""
    not_names: tuple[Place, ...] = ()
    """These are no name at all."""
    absorbs: tuple[str, ...] = ()
    """The ids of the entities that were merged into this one."""
    apart_from: tuple[str, ...] = ()
    """The ids of entities that are known to be others, and so are not suggested."""
    by_context: tuple[str, ...] = ()
    """Those of its spellings, such as a surname, that it had only beside its full name."""
    also_found_as: tuple[Spelling, ...] = ()
    """The `found_as` of the entities that were merged into this one."""
    pinned: tuple[Place, ...] = ()
    """Those of its `mentions` that nobody judged: they only keep to the row that they were in."""

    @property
    def judged_mentions(self) -> list[Place]:
        """Those of its `mentions` of which a person has said so."""
        pinned = set(self.pinned)
        return [place for place in self.mentions if place not in pinned]

    @property
    def found_headings(self) -> tuple[Spelling, ...]:
        return self.found_as or Spelling(self.name, self.type), *self.also_found_as

    @property
    def is_vouched_for(self) -> bool:
        """Whether a person has said that this is a name, by checking, changing or adding it."""
        is_changed = self.found_as != (self.name, self.type) or bool(self.absorbs)
        return self.status == CHECKED or (is_changed and self.status != REJECTED)

    @property
    def sought_spellings(self) -> list[str]:
        """Its spellings, without those that `edges` says take in more than the name."""
        too_long = {found for found, right in self.edges if len(right) < len(found)}
        return [text for text in self.spellings if text not in too_long]

    def to_json(self) -> dict[str, Any]:
        """For `json.dumps`, without the fields that are empty."""
        filled = {key: value for key, value in vars(self).items() if value}
        return {"entity": self.entity, "name": self.name, "type": self.type, **filled}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Decision":
        return cls(
            stored["entity"],
            stored["name"],
            stored["type"],
            stored.get("status", ""),
            tuple(stored.get("spellings", ())),
            Spelling(*stored["found_as"]) if "found_as" in stored else None,
            dict(stored.get("columns", {})),
            tuple((found, right) for found, right in stored.get("edges", ())),
            tuple(Place(*place) for place in stored.get("mentions", ())),
            tuple(Place(*place) for place in stored.get("not_names", ())),
            tuple(stored.get("absorbs", ())),
            tuple(stored.get("apart_from", ())),
            tuple(stored.get("by_context", ())),
            tuple(Spelling(*each) for each in stored.get("also_found_as", ())),
            tuple(Place(*place) for place in stored.get("pinned", ())),
        )


def in_force(decisions: Iterable[Decision]) -> dict[str, Decision]:
    """The last decision about each entity that has not been merged away, by id, oldest first."""
    latest: dict[str, Decision] = {}
    for decision in decisions:
        for entity in (decision.entity, *decision.absorbs):
            latest.pop(entity, None)
        latest[decision.entity] = decision
    return latest


def merged(kept: Decision, absorbed: Decision) -> Decision:
    """One entity of two. Where their own columns differ, both values stay."""
    if kept == absorbed:
        return kept
    columns = dict(kept.columns)
    for heading, value in absorbed.columns.items():
        values = [*columns.get(heading, "").split("; "), *value.split("; ")]
        columns[heading] = "; ".join(dict.fromkeys(filter(None, values)))
    lists: dict[str, Any] = {
        key: tuple(dict.fromkeys(getattr(kept, key) + getattr(absorbed, key)))
        for key in ("spellings", "edges", "mentions", "pinned", "not_names", "apart_from")
    }
    outright = {t for d in (kept, absorbed) for t in d.spellings if t not in d.by_context}
    lists["by_context"] = tuple(text for text in lists["spellings"] if text not in outright)
    lists["also_found_as"] = tuple(dict.fromkeys(kept.also_found_as + absorbed.found_headings))
    gone = dict.fromkeys((*kept.absorbs, absorbed.entity, *absorbed.absorbs))
    absorbs = tuple(entity for entity in gone if entity != kept.entity)
    status = kept.status or absorbed.status
    return replace(kept, status=status, columns=columns, absorbs=absorbs, **lists)


def sought_names(decisions: Iterable[Decision]) -> list[tuple[str, str | None]]:
    """
    For a `NameList`: the spellings that a person has vouched for, so that they are found under any
    model. One that entities of two types share is left to the model.
    """
    types: dict[str, set[str]] = {}
    vouched_for: dict[str, None] = {}
    for decision in in_force(decisions).values():
        for text in decision.sought_spellings:
            kind = REJECTED if decision.status == REJECTED else decision.type
            types.setdefault(text, set()).add(kind)
            if decision.is_vouched_for:
                vouched_for[text] = None
    return [(text, types[text].pop()) for text in vouched_for if len(types[text]) == 1]


def rejected_names(decisions: Iterable[Decision]) -> list[str]:
    """For a `NameList`: the spellings that only rejected entities have."""
    latest = in_force(decisions).values()
    kept = {folded(text) for d in latest if d.status != REJECTED for text in d.spellings}
    rejected = (text for d in latest if d.status == REJECTED for text in d.spellings)
    return [text for text in rejected if folded(text) not in kept]
