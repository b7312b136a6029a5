"""A name as the page shows it for a verdict."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from heapq import nlargest
from operator import itemgetter
from typing import Any

from crossling_ner.tagging.names import Mention, Name, NameTable, Suggestion
from crossling_ner.tagging.names.families import PLACE, family_of
from crossling_ner.tagging.names.linking import Entry, Linker
from crossling_ner.tagging.names.linking.geonames import GEONAMES
from crossling_ner.workbench.project import Project
from crossling_ner.workbench.review.collecting import Source
from crossling_ner.workbench.review.listing import as_row
from crossling_ner.workbench.sentence_view import document_name

MENTIONS_SHOWN = 5

_MENTIONS_CONSIDERED = 300
_MOST_SUGGESTIONS = 3
_MOST_DETAILS = 4


class NameViewer:
    """`documents` has the id of each document that `table` was made from."""

    def __init__(
        self,
        project: Project,
        table: NameTable,
        documents: Mapping[Source, int],
        linkers: Sequence[Linker],
    ) -> None:
        self._project = project
        self._table = table
        self._documents = documents
        self._linkers = linkers

    def name(self, name: Name) -> dict[str, Any]:
        """Its row, a few mentions, the rows that it may be the same as, and its links."""
        mentions = list(self._table.mentions(name, 0, _MENTIONS_CONSIDERED))
        suggestions = self._table.suggestions(name)[:_MOST_SUGGESTIONS]
        return as_row(name) | {
            "spellings": [[text, count] for text, count in name.spellings.items() if count],
            "mentions": list(map(self.mention, _fair_sample(mentions))),
            "suggestions": list(map(self._suggestion, suggestions)),
            "links": [self._link(linker, name) for linker in self._linkers if _suits(linker, name)],
        }

    def mention(self, mention: Mention) -> dict[str, Any]:
        sentence = self._project.value(
            "SELECT sentence FROM places WHERE document = ? AND start <= ? "
            "ORDER BY start DESC LIMIT 1",
            *(self._documents[mention.file, mention.row], mention.start),
        )
        return {
            "before": mention.before,
            "text": mention.text,
            "after": mention.after,
            "place": mention.place,
            "document": document_name(mention.file, mention.row),
            "sentence": sentence,
        }

    def _suggestion(self, suggestion: Suggestion) -> dict[str, Any]:
        _, other, reason = suggestion
        example = other.example and self.mention(other.example)
        return as_row(other) | {"reason": reason, "example": example}

    def _link(self, linker: Linker, name: Name) -> dict[str, Any]:
        link = linker.link(name)
        return {
            "column": linker.register.column,
            "id": link.id,
            "entry": link.entry and as_entry(link.entry),
            "status": link.status,
            "candidates": list(map(as_entry, link.candidates)),
        }


def _suits(linker: Linker, name: Name) -> bool:
    """Nobody looks for a person or a date in GeoNames."""
    is_place = family_of(name.type) == PLACE or bool(name.columns.get(f"{GEONAMES}_status"))
    return linker.register.column != GEONAMES or is_place


def as_entry(entry: Entry) -> dict[str, Any]:
    details = [f"{heading}: {value}" for heading, value in entry.columns.items() if value]
    return {"id": entry.id, "name": entry.name, "details": details[:_MOST_DETAILS]}


def _fair_sample(mentions: list[Mention]) -> list[Mention]:
    """
    The verdict goes to all, so those shown must stand for all: common spellings get more lines than
    rare ones, and each has both sure and doubtful mentions.
    """
    by_spelling = defaultdict(list)
    for mention in sorted(mentions, key=lambda mention: -mention.confidence):
        by_spelling[mention.text].append(mention)
    claims = [
        (len(own) ** 0.5 / (2 * line + 1), text)
        for text, own in by_spelling.items()
        for line in range(min(len(own), MENTIONS_SHOWN))
    ]
    lines = Counter(text for _, text in nlargest(MENTIONS_SHOWN, claims, key=itemgetter(0)))
    return [
        by_spelling[text][(2 * line + 1) * len(by_spelling[text]) // (2 * count)]
        for text, count in lines.items()
        for line in range(count)
    ]
