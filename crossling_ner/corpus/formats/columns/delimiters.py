"""How the rows of a column file split into cells."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from crossling_ner.corpus.tables import unguarded

_QUOTED = re.compile(r'"((?:[^"]|"")+)"')
_SPACES = re.compile(r"[ \t]+")
_USUAL_POS = re.compile(  # Universal Dependencies' and the Penn Treebank's
    r"ADJ|ADP|ADV|AUX|[CS]CONJ|DET|INTJ|NOUN|NUM|PART|PRON|PROPN|PUNCT|SYM|VERB|X"
    r"|NNP?S?|VB[DGNPZ]?|(JJ|RB)[RS]?|PRP\$?|W(DT|P|RB)|CC|CD|DT|IN|MD|TO|UH|[.,:]"
)
_NAMES = {
    "\t": "tabs",
    ",": "commas",
    ";": "semicolons",
    "|": "bars",
    " ": "spaces",
    "/": "slashes",
    "\0": "a sheet's cells",
}


def split_on_spaces(text: str) -> list[str]:
    """Unlike `str.split`, leaves no-break and other Unicode spaces inside their tokens."""
    return _SPACES.split(text.strip(" \t"))


def all_have_pos(items: Sequence[str], separator: str) -> bool:
    """Whether `items` are each a word, its part of speech and its tag, joined by `separator`."""
    if not (items and all(item[1:].count(separator) >= 2 for item in items)):
        return False
    # One or two may by chance be words with a slash, such as `AC/DC` and `24/7`.
    is_sure = separator != "/" or len(items) > 2
    return is_sure or all(_USUAL_POS.fullmatch(item.split("/")[-2]) for item in items)


@dataclass(frozen=True)
class Delimiter:
    character: str
    quoted: bool = False
    """Whether cells may stand in quotation marks, as in CSV."""
    has_pos: bool = False
    """Whether a row's last two slashes divide it, and not only its last."""

    @property
    def is_space(self) -> bool:
        return self.character == " "

    def join(self, cells: Sequence[str]) -> str:
        """A row as a message shows it."""
        return self.character.replace("\0", " ").join(cells)

    def __str__(self) -> str:
        return _NAMES[self.character]

    def split(self, text: str) -> list[str]:
        """A row's cells without the empty ones at its end, so an empty row has none."""
        if self.character == " ":
            cells = split_on_spaces(text)
        elif self.character == "|":
            cells = text.rstrip("|").rsplit("|", 1) if text.startswith("||") else text.split("|")
        elif self.character == "/":
            cells = text.rsplit("/", 1 + self.has_pos)
        elif self.quoted and '"' in text:
            cells = self._split_quoted(text)
        else:
            cells = text.split(self.character)
        while cells and not cells[-1].strip(" \t"):
            cells.pop()
        if " " in text:
            cells = [cell.strip(" ") or cell for cell in cells]
        if self.quoted and "'" in text:
            cells = [unguarded(cell) for cell in cells]
        return cells

    def _split_quoted(self, text: str) -> list[str]:
        # Row by row, so that a lone quotation mark cannot swallow the rows after it.
        rows = csv.reader([text], delimiter=self.character, strict=True, skipinitialspace=True)
        try:
            return next(rows)
        except csv.Error:
            return text.split(self.character)


SHEET_CELLS = Delimiter("\0")
"""Joins the cells of a sheet's row into a line: no text has this character."""


def recognise_delimiter(
    texts: Sequence[str], is_tag: Callable[[str], bool], suffix: str
) -> Delimiter:
    """The delimiter under which most rows have the same number of cells, one of them a tag."""
    candidates = [
        Delimiter("\t", quoted=_has_quoted_tab_cells(texts, is_tag)),
        Delimiter(",", quoted=True),
        Delimiter(";", quoted=True),
        Delimiter("|"),
        Delimiter(" "),
        Delimiter("/", has_pos=all_have_pos(texts, "/")),
    ]
    tables = [[candidate.split(text) for text in texts] for candidate in candidates]
    scores = [_agreement([row for row in rows if any(map(is_tag, row))]) for rows in tables]
    if max(scores) < 0.2 * len(texts):
        # No tags to go by. Any mark may then be part of the text, and a slash surely is.
        scores = [_agreement(rows) for rows in tables[:-1]] + [0]
        scores = [score if score >= 0.6 * len(texts) else 0 for score in scores]
        if not any(scores):
            return candidates[suffix == ".csv"]
    # Spaces come late, and win only clearly, because they also split `New York<TAB>B-LOC`.
    good_enough = 0.6 * max(scores)
    return next(c for c, score in zip(candidates, scores, strict=True) if score >= good_enough)


def _agreement(rows: Sequence[list[str]]) -> int:
    """How many rows have the commonest width."""
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _has_quoted_tab_cells(texts: Sequence[str], is_tag: Callable[[str], bool]) -> bool:
    """Spreadsheets quote cells in tab-separated files; corpora use `"` as an ordinary token."""
    cells = (cell for text in texts if '"' in text for cell in text.split("\t") if '"' in cell)
    matches = [_QUOTED.fullmatch(cell) for cell in cells]
    contents = [match[1] for match in matches if match]
    return len(contents) == len(matches) and any(
        '"' in content or content == "," or is_tag(content) for content in contents
    )
