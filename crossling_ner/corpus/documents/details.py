"""What is known of a document besides its text: its own columns, pages, speakers and times."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, NamedTuple

Column = str | int | float | bool

LANDMARK_COLUMNS = ("page", "speaker", "time")


class Landmark(NamedTuple):
    """What holds from the offset `start` in a document's text until the next landmark."""

    start: int
    page: int | None = None
    """Counted from 1 within the file."""
    speaker: str | None = None
    time: str | None = None
    """When the utterance begins, as in `00:01:02.500`."""


@dataclass(frozen=True)
class Details:
    columns: Mapping[str, Column] = field(default_factory=dict)
    """What holds for all of the document: a row's other cells, an e-mail's date and sender."""
    landmarks: tuple[Landmark, ...] = ()
    """In order of their starts."""

    def __bool__(self) -> bool:
        return bool(self.columns or self.landmarks)

    def at(self, offset: int) -> dict[str, Column]:
        """All that is known at `offset`, such as an entity's `start`, by the name of its column."""
        return {**self.columns, **self.place_at(offset)}

    def place_at(self, offset: int) -> dict[str, Column]:
        """Those of the `page`, `speaker` and `time` at `offset` that are known."""
        count = self._count_until(offset)
        known = zip(LANDMARK_COLUMNS, self.landmarks[count - 1][1:], strict=True) if count else ()
        return {name: value for name, value in known if value is not None}

    def between(self, start: int, end: int) -> "Details":
        """The same, with only the landmarks that hold somewhere from `start` to `end`."""
        if not self.landmarks:
            return self
        first = max(0, self._count_until(start) - 1)
        return Details(self.columns, self.landmarks[first : self._count_until(end)])

    def to_json(self) -> dict[str, Any]:
        return {"columns": dict(self.columns), "landmarks": list(map(list, self.landmarks))}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Details":
        landmarks = tuple(Landmark(*fields) for fields in stored.get("landmarks", ()))
        return cls(stored.get("columns", {}), landmarks)

    def _count_until(self, offset: int) -> int:
        return bisect_right(self.landmarks, offset, key=attrgetter("start"))


NO_DETAILS = Details()


def clock_time(seconds: float) -> str:
    """As `Landmark.time` is written."""
    minutes, milliseconds = divmod(round(max(0, seconds) * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
