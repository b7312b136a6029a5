"""The table's rows as the page lists them: chosen, in order, and with how much is checked."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from crossling_ner.errors import UserError
from crossling_ner.tagging.names import CHECKED, REJECTED, Name, NameTable
from crossling_ner.tagging.names.linking.links import DOUBTFUL
from crossling_ner.workbench.searching import fold

PAGE_OF_NAMES = 100

_VARIANTS_LISTED = 5
# However sure the model is, a common name is worth a look.
_LEAST_DOUBT = 0.01

_folded = lru_cache(maxsize=2**18)(fold)

_ORDERS: dict[str, Callable[[Name], Any]] = {
    "count": lambda name: (name.status == REJECTED, -name.count),
    "useful": lambda name: (bool(name.status), -name.count * (1 - name.confidence + _LEAST_DOUBT)),
    "confidence": lambda name: name.confidence,
    "name": lambda name: _folded(name.name),
    "type": lambda name: name.type,
    "status": lambda name: name.status,
}
_STATUSES = ("", "unchecked", CHECKED, REJECTED, "alike", DOUBTFUL)


class Selection(NamedTuple):
    query: str = ""
    """What one of its spellings must hold, whatever the case and accents."""
    type: str = ""
    status: str = ""
    """Also `unchecked`; `alike`, for a row that may be the same as another; or `doubtful`."""
    order: str = "count"
    """One of `_ORDERS`. With `-` before it, the other way round."""
    least_count: int = 0
    most_confidence: int = 100
    """Out of 100."""


def select(table: NameTable, wanted: Selection) -> list[Name]:
    if wanted.order.removeprefix("-") not in _ORDERS:
        raise UserError(f'"order" must be one of {", ".join(_ORDERS)}')
    if wanted.status not in _STATUSES:
        raise UserError(f'"status" must be one of {", ".join(_STATUSES[1:])}')
    sought = fold(wanted.query)
    found = [
        name
        for name in _with_status(table, wanted.status)
        if wanted.type in ("", name.type)
        and name.count >= wanted.least_count
        and round(100 * name.confidence) <= wanted.most_confidence
        and (not sought or any(sought in _folded(text) for text in name.spellings))
    ]
    order = _ORDERS[wanted.order.removeprefix("-")]
    return sorted(found, key=order, reverse=wanted.order.startswith("-"))


def as_row(name: Name) -> dict[str, Any]:
    keys = ("entity", "name", "type", "count", "documents", "confidence", "status")
    variants = [text for text, count in name.spellings.items() if count and text != name.name]
    return {key: getattr(name, key) for key in keys} | {"variants": variants[:_VARIANTS_LISTED]}


def how_much_is_checked(table: NameTable) -> dict[str, int]:
    """A rejected row has been checked too."""
    names = table.names()
    checked = [name.count for name in names if name.status]
    return {
        "rows": len(names),
        "checked_rows": len(checked),
        "mentions": sum(name.count for name in names),
        "checked_mentions": sum(checked),
    }


def _with_status(table: NameTable, status: str) -> Iterable[Name]:
    names = table.names()
    if status == "alike":
        alike = {name.entity for each in table.suggestions() for name in (each.name, each.other)}
        return (name for name in names if name.entity in alike)
    if status == DOUBTFUL:
        statuses = [column for column in table.own_columns if column.endswith("_status")]
        return (name for name in names if DOUBTFUL in map(name.columns.get, statuses))
    return (name for name in names if status in ("", name.status or "unchecked"))
