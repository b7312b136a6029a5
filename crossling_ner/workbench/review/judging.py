"""What the page says of a row, as decisions."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from crossling_ner.errors import UserError, shorten
from crossling_ner.safe_writing import storable
from crossling_ner.tagging.names import Decision, Name, NameTable, Place, verdicts
from crossling_ner.tagging.names.linking import Linker
from crossling_ner.workbench.project import NotFound

VERDICTS = (
    "right",
    "reject",
    "type",
    "edges",
    "same",
    "apart",
    "split",
    "heading",
    "link",
    "reopen",
)

_FOR_A_PART = ("reject", "type", "same", "split")


def find_name(table: NameTable, entity: str) -> Name:
    if (name := table.name(entity)) is None:
        raise NotFound("the table has changed, and no longer has that name")
    return name


class Judge:
    """
    Args:
        table: It is changed by each verdict.
        types: The project's.
        linkers: One for each register.
        said: What the page sent: a `verdict`, with the `type`, `text`, `found`, `other`, `column`
            or `id` that it needs, and perhaps the `spellings` and `places` that it is limited to.
    """

    def __init__(
        self,
        table: NameTable,
        types: Sequence[str],
        linkers: Sequence[Linker],
        said: Mapping[str, Any],
    ) -> None:
        self._table = table
        self._types = types
        self._linkers = linkers
        self._said = said

    def judge(self, name: Name) -> list[Decision]:
        """Apply the verdict to `name`, or to the spellings or mentions of it that were chosen."""
        verdict = self._text("verdict")
        if verdict not in VERDICTS:
            raise UserError(f'"verdict" must be one of {", ".join(VERDICTS)}')
        spellings, places = self._chosen(name)
        if (spellings or places) and verdict not in _FOR_A_PART:
            raise UserError(f"only these can go to a part of a row: {', '.join(_FOR_A_PART)}")
        is_for_a_part = spellings or places or verdict == "split"
        steps = (
            self._of_a_part(verdict, name, spellings, places)
            if is_for_a_part
            else [self._of_a_row(verdict, name)]
        )
        made = []
        for decisions in steps:  # each sees the table as the one before has left it
            self._table.decide(decisions)
            made += decisions
        return made

    def add_name(self) -> list[Decision]:
        """Add the name `text`, which the model has missed."""
        decisions = verdicts.missed_name(self._table, self._text("text"), self._type())
        self._table.decide(decisions)
        return decisions

    def _of_a_row(self, verdict: str, name: Name) -> list[Decision]:
        table = self._table
        match verdict:
            case "right":
                return verdicts.right(table, name)
            case "reject":
                return verdicts.not_a_name(table, name)
            case "reopen":
                return verdicts.unchecked(table, name)
            case "type":
                return verdicts.another_type(table, name, self._type())
            case "heading":
                return verdicts.another_heading(table, name, self._text("text"))
            case "same":
                return verdicts.same_as(table, name, self._other(name))
            case "apart":
                return verdicts.not_same_as(table, name, self._other(name))
            case "edges":
                found = self._spelling(name, self._text("found"))
                return verdicts.other_edges(table, name, found, self._text("text"))
            case _:
                return verdicts.own_columns(table, name, self._link_columns(name))

    def _of_a_part(
        self, verdict: str, name: Name, spellings: list[str], places: list[Place]
    ) -> Iterator[list[Decision]]:
        table = self._table
        other = self._other(name) if verdict == "same" else None
        entity_type = self._type() if verdict == "type" else None
        if verdict == "reject" and not spellings:
            yield verdicts.not_a_name_here(table, name, places)
            return
        if other and not spellings:
            yield verdicts.another_entity_here(table, name, places, other)
            return
        heading = self._text("text") if "text" in self._said else None
        yield (split := verdicts.split(table, name, spellings, places, heading=heading))
        part = find_name(table, split[0].entity)
        if other:
            yield verdicts.same_as(table, part, find_name(table, other.entity))
        elif verdict == "reject":
            yield verdicts.not_a_name(table, part)
        elif entity_type and entity_type != part.type:
            yield verdicts.another_type(table, part, entity_type)

    def _chosen(self, name: Name) -> tuple[list[str], list[Place]]:
        said = {"spellings": [], "places": [], **self._said}
        if not (isinstance(said["spellings"], list) and isinstance(said["places"], list)):
            raise UserError('"spellings" and "places" must be lists')
        spellings = [self._spelling(name, text) for text in said["spellings"]]
        own = (mention.place for mention in self._table.mentions(name)) if said["places"] else ()
        places = [place for place in own if list(place) in said["places"]]
        if len(places) < len(said["places"]):
            raise NotFound("the table has changed, and this name no longer has those mentions")
        return spellings, places

    def _link_columns(self, name: Name) -> dict[str, str]:
        column, identifier = self._text("column"), self._text("id")
        linker = find_linker(self._linkers, column)
        if identifier and identifier not in linker.register.by_id:
            raise NotFound(f"the register has no entry with the id {shorten(identifier)}")
        return linker.settled(name, linker.register.by_id.get(identifier))

    def _spelling(self, name: Name, text: object) -> str:
        if not (isinstance(text, str) and text in name.spellings):
            raise NotFound(f"{shorten(str(text))} is not a spelling of {shorten(name.name)}")
        return text

    def _other(self, name: Name) -> Name:
        other = find_name(self._table, self._text("other"))
        if other.entity == name.entity:
            raise UserError("that is this very row; choose another")
        return other

    def _type(self) -> str:
        if (entity_type := self._text("type")) not in self._types:
            raise UserError(f"{shorten(entity_type)} is not a type of this project; add it first")
        return entity_type

    def _text(self, key: str) -> str:
        if not isinstance(text := self._said.get(key), str):
            raise UserError(f'give "{key}", as text')
        return storable(text)


def find_linker(linkers: Sequence[Linker], column: str) -> Linker:
    for linker in linkers:
        if linker.register.column == column:
            return linker
    raise NotFound("that register is no longer in the project")
