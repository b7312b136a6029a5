"""A name as the page shows it for a verdict."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from crossling_ner.tagging.names import Mention, Name, NameTable, Suggestion
from crossling_ner.tagging.names.linking import Entry, Linker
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
        """Its row, a few telling mentions, the rows that it may be the same as, and its links."""
        mentions = list(self._table.mentions(name, 0, _MENTIONS_CONSIDERED))
        suggestions = self._table.suggestions(name)[:_MOST_SUGGESTIONS]
        return as_row(name) | {
            "spellings": [[text, count] for text, count in name.spellings.items() if count],
            "mentions": list(map(self.mention, _most_telling(mentions))),
            "suggestions": list(map(self._suggestion, suggestions)),
            "links": [self._link(linker, name) for linker in self._linkers],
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


def as_entry(entry: Entry) -> dict[str, Any]:
    details = [f"{heading}: {value}" for heading, value in entry.columns.items() if value]
    return {"id": entry.id, "name": entry.name, "details": details[:_MOST_DETAILS]}


def _most_telling(mentions: list[Mention]) -> list[Mention]:
    """The surest first. Then other spellings, other documents, and the most doubtful."""
    if not mentions:
        return []
    counts = Counter(mention.text for mention in mentions)
    chosen = [max(mentions, key=lambda mention: (counts[mention.text], mention.confidence))]
    while len(chosen) < min(MENTIONS_SHOWN, len(mentions)):
        spellings = Counter(mention.text for mention in chosen)
        sources = {(mention.file, mention.row) for mention in chosen}
        places = {mention.place for mention in chosen}
        chosen.append(
            min(
                (mention for mention in mentions if mention.place not in places),
                key=lambda m: (
                    spellings[m.text],
                    -counts[m.text],
                    (m.file, m.row) in sources,
                    m.confidence,
                ),
            )
        )
    return chosen
