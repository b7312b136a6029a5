"""The rows of JSON Lines, of a JSON array or of indented objects, read one at a time."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from crossling_ner.errors import UserError
from crossling_ner.files import Line
from crossling_ner.limits import MAX_JSON_RECORD_CHARACTERS

ARRAY_OF_ROWS = re.compile(r'\[\s*(?![\s"])')
"""Among tagged rows, `["text", {...}]` is no array of rows: it is a row itself."""

_ANY_ARRAY = re.compile(r"\[")
_SPACE = re.compile(r"[\s\ufeff]*")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_INDENTED = re.compile(r"[\[{] *[\r\n]")
_BLOCK_CHARACTERS = 2**16
_DECODER = json.JSONDecoder()


class JsonValue(NamedTuple):
    value: Any
    line: int
    record: int | None = None
    """Its number, if it is in an array, which may be one long line."""


class NotJsonError(UserError):
    """A row is not JSON."""


def json_values(
    pieces: Iterable[Line], path: str, *, strings_are_rows: bool = False
) -> Iterator[JsonValue | NotJsonError]:
    """
    Each item of the arrays in `pieces`, and each value outside of one.

    The fault of a row that has a line to itself is yielded, since the next row can be read.
    Any other is raised.
    """
    window, count = _Window(pieces, path), 0
    while window.next_character():
        line = window.line
        if not window.enter(_ANY_ARRAY if strings_are_rows else ARRAY_OF_ROWS):
            try:
                yield JsonValue(window.value("write one whole object on each line"), line)
            except NotJsonError as error:
                if not window.skip_row():
                    raise
                yield error
            continue
        while (character := window.next_character()) != "]":
            if not character:
                fault = "not JSON (the array never ends); export it again"
                raise NotJsonError(fault, path, window.line)
            count, line = count + 1, window.line
            yield JsonValue(window.value("correct it or export it again"), line, count)
            if window.next_character() == ",":
                window.advance(1)
        window.advance(1)


class _Window:
    """A window on the text that grows until it holds the next value whole."""

    def __init__(self, pieces: Iterable[Line], path: str) -> None:
        self._path = path
        self._pieces = iter(pieces)
        self._fault_ahead: UserError | None = None
        self._text = ""
        self._position = 0
        self.line = 1

    def advance(self, characters: int) -> None:
        end = self._position + characters
        self.line += self._line_ends(self._position, end)
        self._position = end

    def next_character(self) -> str:
        """Skip spaces and look at what follows, which is nothing at the end."""
        while True:
            self.advance(len(_SPACE.match(self._text, self._position)[0]))  # type: ignore[index]
            if self._position < len(self._text) or not self._read_more():
                return self._text[self._position : self._position + 1]

    def enter(self, array: re.Pattern[str]) -> bool:
        """Step into an array, if one starts here as `array` says."""
        if self._text[self._position] == "[" and len(self._text) - self._position < 100:
            self._read_more()
        is_array = array.match(self._text, self._position) is not None
        self.advance(is_array)
        return is_array

    def skip_row(self) -> bool:
        """Go to the end of the line, unless an indented value starts here."""
        if _INDENTED.match(self._text, self._position):
            return False
        self.advance(len(_REST_OF_LINE.match(self._text, self._position)[0]))  # type: ignore[index]
        return True

    def value(self, cure: str) -> Any:
        """The next value. `cure` is the advice to give if it is not JSON."""
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._position)
            except json.JSONDecodeError as error:
                # Only a fault on the window's last line can be the window's own doing.
                if self._text.find("\n", error.pos, -1) < 0 and self._read_more():
                    continue
                line = self.line  # a row that is cut short goes wrong only in the rows after it
                if _INDENTED.match(self._text, self._position):
                    line += self._line_ends(self._position, error.pos)
                raise NotJsonError(f"not JSON ({error.msg}); {cure}", self._path, line) from None
            except (ValueError, RecursionError):
                fault = f"not JSON (too large or too deeply nested); {cure}"
                raise NotJsonError(fault, self._path, self.line) from None
            self.advance(end - self._position)
            return value

    def _read_more(self) -> bool:
        """At least double what is unread, so that a long value is not parsed many times."""
        pieces = [self._text[self._position :]]
        unread, added = len(pieces[0]), 0
        if unread > MAX_JSON_RECORD_CHARACTERS:
            fault = f"a record is over the limit of {MAX_JSON_RECORD_CHARACTERS:,} characters"
            raise UserError(f"{fault}; divide it", self._path, self.line)
        wanted = min(max(unread, _BLOCK_CHARACTERS), MAX_JSON_RECORD_CHARACTERS - unread)
        try:
            for number, piece in self._pieces:
                if not (self._text or added):
                    self.line = number  # a pipe's lines go on from before its last pause
                pieces.append(piece)
                added += len(piece)
                if added > wanted:
                    break
        except UserError as error:
            self._fault_ahead = error  # the rows before a bad byte are still read
        if self._fault_ahead and not added:
            raise self._fault_ahead
        self._text, self._position = "".join(pieces), 0
        return added > 0

    def _line_ends(self, start: int, end: int) -> int:
        count = self._text.count
        return count("\n", start, end) + count("\r", start, end) - count("\r\n", start, end)
