"""Which fields of a row, of a table or of JSON, are its text, and which are its own columns."""

from collections.abc import Container, Mapping, Sequence
from typing import Any

from crossling_ner.corpus.documents.contents import Row
from crossling_ner.corpus.documents.details import Column, Details
from crossling_ner.corpus.tables import cell_text

TEXT_HEADINGS = ("text", "sentence", "content", "body")
"""A column under one of these is the text unless another is named, the earliest here first."""

_HEADLINES = ("title", "headline", "subtitle")
_HEADLINES_IF_PROSE = ("subject", "heading", "lead", "standfirst", "summary", "abstract")
_NESTED_COLUMNS = ("data", "meta", "metadata")  # as Label Studio, Prodigy and doccano have them
_LONGEST_COLUMN = 1000  # characters; each mention gets a copy


def is_headline(heading: str, is_prose: bool) -> bool:
    """Whether a field of this name belongs to the text beside it, and is read before it."""
    return heading.lower() in _HEADLINES or (is_prose and heading.lower() in _HEADLINES_IF_PROSE)


def own_columns(fields: Mapping[str, Any], texts: Container[str]) -> Details:
    """Those of a row's `fields` that are single short values, other than its `texts`."""
    nested = (fields[key] for key in _NESTED_COLUMNS if isinstance(fields.get(key), dict))
    columns: dict[str, Column] = {}
    for group in (fields, *nested):
        for name, value in group.items():
            is_short = isinstance(value, str) and 0 < len(value) <= _LONGEST_COLUMN
            if name not in texts and (is_short or isinstance(value, int | float)):
                columns.setdefault(name, value)
    return Details(columns)


class RowTexts:
    """Makes the rows of one table. A headline that the next rows repeat is read only once."""

    def __init__(self) -> None:
        self._above: dict[str, str] = {}

    def row(
        self,
        line: int,
        fields: Mapping[str, Any],
        texts: Sequence[str],
        headlines: Sequence[str],
        language: Any,
    ) -> Row:
        """The row whose text is its `headlines` and `texts`, with empty lines between them."""
        cells = {**fields["data"], **fields} if isinstance(fields.get("data"), dict) else fields
        own = {name: cell_text(cells[name]) for name in headlines}
        new = [text for name, text in own.items() if text != self._above.get(name)]
        self._above = own
        body = "\n\n".join(cells[name] for name in texts if cells[name])
        # Some sources begin the text with its headline.
        apart = [text for text in new if text.strip() and not body.lstrip().startswith(text)]
        text = "\n\n".join(filter(None, [*apart, body]))
        details = own_columns(fields, texts)
        if headlines or len(texts) > 1:
            fields = _with_text(fields, text)
        return Row(line, fields, {"text": text, "language": language}, details=details)


def _with_text(fields: Mapping[str, Any], text: str) -> dict[str, Any]:
    """Outputs must hold the text that their offsets count in."""
    renamed = "original_text"
    while renamed in fields:
        renamed = "original_" + renamed
    kept = {renamed if name.lower() == "text" else name: cell for name, cell in fields.items()}
    return {**kept, "text": text}
