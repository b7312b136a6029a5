"""When each document is from, for counting mentions over time."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

_YEAR = re.compile(r"(?<![\d.]\d)(?<!\d)(1\d{3}|20\d\d)(?!\d)")
_TWO_NUMBERS_FIRST = re.compile(r"\s*(\d\d?)[-./ ]+(\d\d?)[-./ ]+\d{2,4}")
_DATE_HEADING = re.compile(r"date|datum|year|publish|created|issued|when", re.IGNORECASE)
_NUMBER_HEADING = re.compile(r"(.*[ _])?(id|no|nr|number|page|line|words|length)", re.IGNORECASE)
_LONGEST_DATE = 40  # characters; a longer cell is a title that mentions a year
_LEAST_SHARE_OF_DATES = 0.6
_MOST_PERIODS = 120


class _Date(NamedTuple):
    year: int
    month: int | None = None
    day: int | None = None


class Timeline(NamedTuple):
    """The collection's time, in equal periods with none left out."""

    column: str
    """The documents' column that holds their dates."""
    periods: list[str]
    """Such as `1990s`, `1994`, `1994-05` or `1994-05-10`."""
    position: dict[str, int]
    """For each cell of `column` that is a date, its place among the `periods`."""


def timeline_of(documents: Iterable[Mapping[str, object]]) -> Timeline | None:
    """From the own columns of `documents`, if one of them holds dates."""
    cells: dict[str, set[str]] = defaultdict(set)
    for columns in documents:
        for heading, value in columns.items():
            if value != "" and not _NUMBER_HEADING.fullmatch(heading):
                cells[heading].add(str(value))
    for heading in sorted(cells, key=lambda heading: not _DATE_HEADING.search(heading)):
        least = _LEAST_SHARE_OF_DATES * len(cells[heading])
        dated = {
            cell for cell in cells[heading] if len(cell) <= _LONGEST_DATE and _YEAR.search(cell)
        }
        if len(dated) >= least:
            day_first = _is_day_first(dated)
            return _divided(heading, {cell: _date(cell, day_first) for cell in dated})
    return None


def _is_day_first(cells: Iterable[str]) -> bool | None:
    """How 03/04/2020 is meant, by the other dates of its column. None if they do not show it."""
    numbers = [match for cell in cells if (match := _TWO_NUMBERS_FIRST.match(cell))]
    first, second = (any(int(match[group]) > 12 for match in numbers) for group in (1, 2))
    return first if first != second else None


def _date(cell: str, day_first: bool | None) -> _Date:
    """Only the year, where the month is in another language or may be the day."""
    from dateutil import parser

    year = int(_YEAR.findall(cell)[0])
    has_numbers_first = bool(_TWO_NUMBERS_FIRST.match(cell))
    if has_numbers_first and day_first is None:
        return _Date(year)
    try:
        # What the cell does not say comes from the default, and so differs between the two.
        one, other = (
            parser.parse(
                cell, default=default, dayfirst=has_numbers_first and day_first, ignoretz=True
            )
            for default in (datetime.datetime(1, 1, 1), datetime.datetime(1, 3, 3))
        )
    except (ValueError, OverflowError):
        return _Date(year)
    if one.year != year or one.month != other.month:
        return _Date(year)
    return _Date(year, one.month, one.day if one.day == other.day else None)


def _divided(column: str, dates: Mapping[str, _Date]) -> Timeline:
    """By days, months, years or decades: the finest that all dates have and that fits a chart."""
    scales = (
        (
            lambda d: d.day and datetime.date(*d).toordinal(),
            lambda n: datetime.date.fromordinal(n).isoformat(),
        ),
        (lambda d: d.month and 12 * d.year + d.month - 1, lambda n: f"{n // 12}-{n % 12 + 1:02}"),
        (lambda d: d.year, str),
        (lambda d: d.year // 10, lambda n: f"{n}0s"),
    )
    for number_of, label in scales:
        numbers = {cell: number_of(date) for cell, date in dates.items()}
        if all(numbers.values()):
            first, last = min(numbers.values()), max(numbers.values())
            if last - first < _MOST_PERIODS:
                periods = [label(number) for number in range(first, last + 1)]
                return Timeline(column, periods, {c: n - first for c, n in numbers.items()})
    raise AssertionError("the years 1000 to 2099 have fewer decades than a chart holds")
