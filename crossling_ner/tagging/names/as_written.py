"""
The last column of the table of names. It records each row as it was written, so that the row can be
given back: what a person has changed since, and what the other columns have no room for.

A cell is the JSON list `[name, type]`, or `[name, type, more]`. `more` may have:

    found_as, also_found_as, edges, mentions, pinned, not_names, absorbs, apart_from, by_context
                as in `Decision`
    unclaimed   spellings in the row that are there by an exception, or are only its heading
    undivided   spellings that hold a semicolon, which elsewhere parts two of them
    cells       a checksum of its status, variants and own columns
    numbers     own cells that a spreadsheet may take for numbers or formulas, as they were
"""

import json
import re
import zlib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from crossling_ner.tagging.names.decisions import Decision
from crossling_ner.tagging.names.mentions import Spelling
from crossling_ner.tagging.names.rows import Name

AS_WRITTEN = "as_written"
HEADING = f"{AS_WRITTEN} (keep this. Deleting a row decides nothing: set its status to rejected)"

_CARRIED = (
    "edges",
    "mentions",
    "pinned",
    "not_names",
    "absorbs",
    "apart_from",
    "by_context",
    "also_found_as",
)
_FRAGILE = re.compile(r"0\d+|\d{12,}|\d+[Ee]\d{1,2}|[-+=@].*", re.DOTALL)


class AsWritten(NamedTuple):
    heading: Spelling
    more: Mapping[str, Any]

    @classmethod
    def of(cls, name: Name, decision: Decision, keep_numbers: bool) -> "AsWritten":
        heading, more = Spelling(name.name, name.type), dict[str, Any]()
        more |= {key: value for key in _CARRIED if (value := getattr(decision, key))}
        if decision.found_as != heading:
            more["found_as"] = decision.found_as
        if unclaimed := [text for text in name.spellings if text not in decision.spellings]:
            more["unclaimed"] = unclaimed
        if undivided := [text for text in list(name.spellings)[1:] if ";" in text]:
            more["undivided"] = undivided
        if cells := checksum(name.status, list(name.spellings)[1:], name.columns):
            more["cells"] = cells
        numbers = {key: text for key, text in name.columns.items() if _is_fragile(text)}
        if keep_numbers and numbers:
            more["numbers"] = numbers
        return cls(heading, more)

    @classmethod
    def parse(cls, text: str) -> "AsWritten":
        """A `ValueError` if `text` is not what `str` gives."""
        try:
            name, entity_type, *more = json.loads(text)
            written = cls(Spelling(name.strip(), entity_type.strip()), dict(*more))
            written.decision("")
        except (TypeError, AttributeError, RecursionError) as error:
            raise ValueError(text) from error
        return written

    def __str__(self) -> str:
        return json.dumps([*self.heading, *filter(None, [self.more])], ensure_ascii=False)

    def decision(self, entity: str) -> Decision:
        """The row as it was, without its spellings, status and own columns."""
        stored = {key: self.more[key] for key in _CARRIED if key in self.more}
        if found_as := self.more.get("found_as", self.heading):
            stored["found_as"] = found_as
        name, entity_type = self.heading
        return Decision.from_json({**stored, "entity": entity, "name": name, "type": entity_type})

    def restored(self, column: str, text: str) -> str:
        """An own cell, with any zeros and digits that a spreadsheet has taken from it."""
        before = self.more.get("numbers", {}).get(column, text)
        if text == f"'{before}":  # a CSV file's guard against formulas, kept in a workbook
            return str(before)
        try:
            now, was = float(text.replace(",", ".")), float(before)
        except ValueError:
            return text
        is_rounded = "e" in text.lower() and abs(now - was) <= was / 100
        return before if not text.startswith("0") and (now == was or is_rounded) else text


def checksum(status: str, variants: Iterable[str], columns: Mapping[str, str]) -> int:
    """0 for a row with none of them."""
    texts = (*variants, *columns.values())
    cells = [status, *sorted(" ".join(str(text or "").split()) for text in texts)]
    return zlib.crc32("\n".join(filter(None, cells)).encode("utf-8", "replace"))


def _is_fragile(text: object) -> bool:
    return isinstance(text, str) and _FRAGILE.fullmatch(text) is not None
