"""The type of a name in all its forms: usually one, whatever types the model gave its mentions."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from crossling_ner.tagging.names.grouping.forms import Form, Found

_SURE = 0.9
_MANY_MENTIONS = 10
_FAIR_SHARE = 0.25


@dataclass(eq=False, slots=True)
class Named:
    """A name in all its forms, before short forms are looked at."""

    type: str
    found: list[Found]
    """The commonest first."""
    count: int

    @property
    def commonest(self) -> Found:
        return self.found[0]

    def may_be(self, entity_type: str) -> bool:
        if entity_type == self.type:
            return True
        so = sum(each.count for each in self.found if each.spelling.type == entity_type)
        return so >= _FAIR_SHARE * sum(each.count for each in self.found)


def split_by_type(forms: Iterable[Form]) -> list[Named]:
    """
    The likeliest type takes all, and comes first. Another stays apart only if the model is sure of
    it and gives it often, as to Washington the town beside Washington the man.
    """
    found = [each for form in forms for each in form.found]
    if len(found) == 1:
        return [Named(found[0].spelling.type, found, found[0].count)]
    found.sort(key=lambda each: (-each.count, each.spelling))
    weights: dict[str, float] = defaultdict(float)
    counts: Counter[str] = Counter()
    for each in found:
        weights[each.spelling.type] += each.weight
        counts[each.spelling.type] += each.count

    def stays_apart(entity_type: str) -> bool:
        count = counts[entity_type]
        is_often = count * (10 if count >= _MANY_MENTIONS else 3) > counts.total()
        return is_often and weights[entity_type] >= _SURE * count

    main, *others = sorted(weights, key=lambda entity_type: (-weights[entity_type], entity_type))
    members: dict[str, list[Found]] = {each: [] for each in (main, *filter(stays_apart, others))}
    for each in found:
        members.get(each.spelling.type, members[main]).append(each)
    return [Named(kind, own, sum(each.count for each in own)) for kind, own in members.items()]
