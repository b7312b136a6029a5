"""The one way to find many names in a text. Its users differ in how they cut and fold the text."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from typing import Generic, TypeVar

Value = TypeVar("Value")


class NameIndex(Generic[Value]):
    """
    Args:
        names: What to give back for each name. The index reads it, and must be made again if a
            name is added.
    """

    def __init__(self, names: Mapping[str, Value]) -> None:
        self._names = names
        self._sorted = sorted(names)  # takes far less memory than a tree of their beginnings

    def find(self, pieces: Sequence[str]) -> Iterator[tuple[int, int, Value]]:
        """
        The start, end and value of each run of `pieces` that spells a name, by start and then end.

        Args:
            pieces: The text, cut wherever a name may start or end; a string is cut at every
                character. A space at the start of a run is not part of the name.
        """
        names, count = self._sorted, len(self._sorted)
        for start, piece in enumerate(pieces):
            run, end, position = piece.lstrip(" "), start + 1, 0
            while run and (position := bisect_left(names, run, position)) < count:
                if names[position] == run:
                    yield start, end, self._names[run]
                if end == len(pieces) or not names[position].startswith(run):
                    break
                run += pieces[end]
                end += 1
