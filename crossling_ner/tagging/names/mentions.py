"""The places where names stand, kept so that a million of them take little memory."""

import json
import sqlite3
import weakref
from array import array
from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from crossling_ner.corpus.documents.details import Column, Details
from crossling_ner.safe_writing import storable
from crossling_ner.tagging.names.spelling import as_one_line
from crossling_ner.tagging.passages import TaggedText

NO_COLUMNS: Mapping[str, Column] = MappingProxyType({})

_CONTEXT_CHARACTERS = 80  # on each side of a mention
_UNSAVED_MENTIONS = 2000
_LONGEST_PRECEDING_WORD = 16


class Spelling(NamedTuple):
    """A name as it is written, and the type that it was found with."""

    text: str
    type: str


class Place(NamedTuple):
    """Where a mention is. Its `text` shows whether the document has changed since."""

    file: str
    row: int | None
    start: int
    end: int
    text: str


class Mention(NamedTuple):
    """One place where a name stands. `type` is the one that it was found with."""

    text: str
    type: str
    file: str
    row: int | None
    """Where a file has rows, the line of the one that `start` and `end` count in."""
    start: int
    end: int
    confidence: float
    before: str
    after: str
    columns: Mapping[str, Column] = NO_COLUMNS
    """Its document's own, such as a date, and its page, speaker and time where it has them."""

    @property
    def context(self) -> str:
        return f"{self.before}[{self.text}]{self.after}"

    @property
    def place(self) -> Place:
        return Place(self.file, self.row, self.start, self.end, self.text)


class Surroundings(NamedTuple):
    """A mention's text with what is around it, exactly as written."""

    text: str
    offset: int
    """Where `text` starts in its file or row."""


class Text(NamedTuple):
    """A document, or a part of one that starts at `offset`."""

    file: str
    row: int | None
    offset: int
    text: str


class MentionStore:
    """
    Numbers each mention, in the order of adding. What grouping needs of them is in arrays, by that
    number; the text around them is in a temporary file.
    """

    def __init__(self) -> None:
        self.spellings: list[Spelling] = []
        self.first_values: dict[str, Column] = {}
        """Of each column that mentions carry."""
        self.spelling = array("i")
        self.document = array("i")
        self.start = array("q")
        self.end = array("q")
        self.confidence = array("d")
        self.preceding = array("i")
        """Its number in `preceding_words`: a word in small letters, else one character or none."""
        self.preceding_words: dict[str, int] = {}
        self.is_followed = array("b")
        """Whether a word comes next, and not a mark."""
        self._source = array("i")
        self._sources: list[tuple[str, int | None]] = []
        self._in_source: dict[tuple[str, int | None], tuple[int, array[int]]] = {}
        self._spelling_numbers: dict[tuple[str, str], int] = {}
        self._document_numbers: dict[tuple[str, int | None], int] = {}
        self._unsaved: list[tuple[int, str, int, str | None]] = []
        self._texts = sqlite3.connect("", check_same_thread=False)
        self._texts.execute("CREATE TABLE texts (number INTEGER PRIMARY KEY, text, start, columns)")
        self._texts.execute("CREATE TABLE whole_texts (file, row, start, text)")
        weakref.finalize(self, self._texts.close)

    def __len__(self) -> int:
        return len(self.spelling)

    def add(
        self,
        file: str,
        result: TaggedText,
        row: int | None,
        own_document: bool,
        details: Details,
    ) -> None:
        """See `NameTable.add`."""
        if not result.entities:
            return
        file, documents = storable(file), self._document_numbers
        document = documents.setdefault((file, row if own_document else None), len(documents))
        if (file, row) not in self._in_source:
            self._in_source[file, row] = len(self._sources), array("i")
            self._sources.append((file, row))
        source, in_source = self._in_source[file, row]
        own = self._stored(details.columns)
        for entity in result.entities:
            if details.landmarks:
                own = self._stored(details.at(entity.start))
            # One character more on each side shows that the text goes on.
            first = max(0, entity.start - result.offset - _CONTEXT_CHARACTERS - 1)
            around = result.text[first : entity.end - result.offset + _CONTEXT_CHARACTERS + 1]
            self._unsaved.append((len(self), storable(around), result.offset + first, own))
            in_source.append(len(self))
            self.spelling.append(self._number_of(entity.text, entity.type))
            self.document.append(document)
            self.start.append(entity.start)
            self.end.append(entity.end)
            self.confidence.append(entity.confidence)
            self._source.append(source)
            after = entity.end - result.offset
            self.is_followed.append(result.text[after : after + 2].lstrip(" ")[:1].isalpha())
            word = _last_word(around[: entity.start - result.offset - first])
            self.preceding.append(self.preceding_words.setdefault(word, len(self.preceding_words)))
        if len(self._unsaved) > _UNSAVED_MENTIONS:
            self._save()

    def keep_text(self, file: str, result: TaggedText, row: int | None) -> None:
        text = Text(storable(file), row, result.offset, storable(result.text))
        self._texts.execute("INSERT INTO whole_texts VALUES (?, ?, ?, ?)", text)

    def texts(self) -> Iterator[Text]:
        return map(Text._make, self._texts.execute("SELECT * FROM whole_texts ORDER BY rowid"))

    def mention(self, number: int, edges: tuple[int, int] | None = None) -> Mention:
        """With `edges`, it starts and ends there instead, within its `surroundings`."""
        around, offset, own = self._read(number)
        text, entity_type = self.spellings[self.spelling[number]]
        start, end = self.start[number], self.end[number]
        cut_before = start - offset > _CONTEXT_CHARACTERS
        cut_after = offset + len(around) - end > _CONTEXT_CHARACTERS
        if edges:
            start, end = edges
            text = as_one_line(around[start - offset : end - offset])
        # The bars keep the space next to the name from being lost with the others.
        before = f"{around[cut_before : start - offset]}|".split()
        after = f"|{around[end - offset : len(around) - cut_after]}".split()
        if cut_before:
            before = ["…", *(before[1:] or before)]
        if cut_after:
            after = [*(after[:-1] or after), "…"]
        return Mention(
            text,
            entity_type,
            *self._sources[self._source[number]],
            start,
            end,
            self.confidence[number],
            " ".join(before)[:-1],
            " ".join(after)[1:],
            json.loads(own) if own else NO_COLUMNS,
        )

    def surroundings(self, number: int) -> Surroundings:
        return Surroundings(*self._read(number)[:2])

    def source(self, number: int) -> tuple[str, int | None]:
        """The mention's file and row."""
        return self._sources[self._source[number]]

    def has_source(self, source: tuple[str, int | None]) -> bool:
        return source in self._in_source

    def sources(self) -> list[tuple[str, int | None]]:
        return self._sources

    def overlapping(self, source: tuple[str, int | None], start: int, end: int) -> list[int]:
        """The mentions in a file or row that lie at least partly between `start` and `end`."""
        if source not in self._in_source:
            return []
        numbers = np.frombuffer(self._in_source[source][1], np.intc)
        starts, ends = (np.frombuffer(edges, np.int64)[numbers] for edges in (self.start, self.end))
        found: list[int] = numbers[(starts < end) & (start < ends)].tolist()
        return found

    def _stored(self, columns: Mapping[str, Column]) -> str | None:
        for heading, value in columns.items():
            if self.first_values.get(heading, "") == "":
                self.first_values[heading] = value
        return storable(json.dumps(dict(columns), ensure_ascii=False)) if columns else None

    def _number_of(self, text: str, entity_type: str) -> int:
        if (number := self._spelling_numbers.get((text, entity_type))) is not None:
            return number
        spelling = storable(as_one_line(text)), entity_type
        number = self._spelling_numbers.setdefault(spelling, len(self.spellings))
        if number == len(self.spellings):
            self.spellings.append(Spelling(*spelling))
        return number

    def _save(self) -> None:
        self._texts.executemany("INSERT INTO texts VALUES (?, ?, ?, ?)", self._unsaved)
        self._unsaved.clear()

    def _read(self, number: int) -> tuple[str, int, str | None]:
        if self._unsaved:
            self._save()
        query = "SELECT text, start, columns FROM texts WHERE number = ?"
        row: tuple[str, int, str | None] = self._texts.execute(query, (number,)).fetchone()
        return row


def _last_word(text: str) -> str:
    words = text[-_LONGEST_PRECEDING_WORD:].rpartition("\n")[2].split()
    if not words:
        return ""
    return words[-1] if words[-1][-1].isalpha() and words[-1].islower() else words[-1][-1].upper()
