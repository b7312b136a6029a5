"""A row of the table, and a suggestion that two rows are one."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from crossling_ner.tagging.names.mentions import Mention

NAMES_SHEET = "names"
MENTIONS_SHEET = "mentions"
CREDIT_SHEET = "credit"
COLUMNS = (
    *("name", "type", "count", "variants", "documents", "confidence", "example"),
    *("entity", "status"),
)
MENTION_COLUMNS = (
    *("name", "type", "text", "file", "row", "start", "end", "confidence", "context"),
    "entity",
)


@dataclass(frozen=True, slots=True)
class Name:
    """A row of the table: one entity."""

    name: str
    type: str
    count: int
    spellings: dict[str, int]
    """How often each was found: `name` first, then its variants. A person's own may be 0."""
    documents: int
    """How many files mention it. Each row of a table or of JSON is a document of its own."""
    confidence: float
    """The mean over its mentions."""
    example: Mention | None
    """The mention of which the model is surest. A row that a person keeps may have no mentions."""
    entity: str = ""
    """Its id."""
    status: str = ""
    """`checked`, `rejected` or empty."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The user's own."""

    @property
    def variants(self) -> str:
        """The other spellings with their counts, as in `NAIROBI (2); Nairobi's (1)`."""
        others = list(self.spellings.items())[1:]
        return "; ".join(f"{text} ({count})" for text, count in others)


class Suggestion(NamedTuple):
    """`name` may be the same entity as `other`, but the collection does not show it for sure."""

    name: Name
    other: Name
    reason: str
    """A few words for the user, such as `a short form`."""
