"""The values that every part of the project exchanges."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from crossling_ner.errors import UserError

ANY_LANGUAGE = "und"
"""ISO 639's "undetermined". A model with this target tags languages that it has not seen."""

NO_NAME = "\0"
"""The type of a training span that is known to hold no name."""

_LANGUAGE = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,31}")


def check_language_name(language: str) -> str:
    """`language`, if it can name a model's files."""
    if not _LANGUAGE.fullmatch(language):
        raise UserError(f"{language!r} is no language name; use a short one such as de or swa")
    return language


class Span(NamedTuple):
    """An entity over `tokens[start:end]`."""

    start: int
    end: int
    type: str


class RawText(NamedTuple):
    """The text that a sentence's tokens were cut from."""

    text: str
    """The whole text. Its sentences all hold the same string object."""
    starts: Sequence[int]
    """Each token's offset in `text`, in code points."""


@dataclass(frozen=True, slots=True)
class Sentence:
    """Tokens and the entities among them. `spans` are in order and never overlap."""

    tokens: tuple[str, ...]
    spans: tuple[Span, ...] = ()
    pos: tuple[str, ...] | None = None
    document: int | str | None = None
    lines: Sequence[int] = field(default=(), compare=False, repr=False)
    """Each token's line in the file that it came from, for messages."""
    raw: RawText | None = field(default=None, compare=False, repr=False)
    """Set if the file marks its entities in raw text, so that the tokens are not the file's own."""
    file: str | None = field(default=None, compare=False, repr=False)
    """The file that `lines` are in, if the sentence was read from one."""

    def name(self, span: Span) -> str:
        return " ".join(self.tokens[span.start : span.end])

    def to_json(self) -> dict[str, Any]:
        row: dict[str, Any] = {
            "tokens": list(self.tokens),
            "spans": [list(span) for span in self.spans],
        }
        if self.pos is not None:
            row["pos"] = list(self.pos)
        if self.document is not None:
            row["document"] = self.document
        return row

    def slice(self, start: int, end: int) -> "Sentence":
        """The tokens from `start` to `end`, with the entities that lie wholly among them."""
        spans = tuple(
            Span(span.start - start, span.end - start, span.type)
            for span in self.spans
            if start <= span.start and span.end <= end
        )
        pos = self.pos and self.pos[start:end]
        raw = self.raw and RawText(self.raw.text, self.raw.starts[start:end])
        lines = self.lines[start:end]
        return Sentence(self.tokens[start:end], spans, pos, self.document, lines, raw, self.file)
