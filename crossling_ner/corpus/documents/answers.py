"""The answers by which a user chooses among columns or tiers."""

from collections.abc import Sequence

_MOST_COMMAS_IN_A_NAME = 10


def named_in(answer: str, choices: Sequence[str]) -> list[str]:
    """The names between the commas of an `answer`. A comma may also be within one of `choices`."""
    known = {choice.lower() for choice in choices}
    parts, names = answer.split(","), []
    while parts:
        counts = range(min(len(parts), _MOST_COMMAS_IN_A_NAME), 1, -1)
        count = next((n for n in counts if ",".join(parts[:n]).strip().lower() in known), 1)
        names.append(",".join(parts[:count]).strip())
        del parts[:count]
    return list(filter(None, names))
