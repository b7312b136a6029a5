"""From mentions to groups of them: forms, then inflections, then types, then short forms."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crossling_ner.tagging.names.grouping.forms import Found, all_found, contexts_of, forms_of
from crossling_ner.tagging.names.grouping.headings import Headings
from crossling_ner.tagging.names.grouping.inflection import ANOTHER_ENDING, Inflection
from crossling_ner.tagging.names.grouping.kinds import Named, split_by_type
from crossling_ner.tagging.names.grouping.near_spellings import NEARLY_THE_SAME, join_near_spellings
from crossling_ner.tagging.names.grouping.short_forms import ShortForms
from crossling_ner.tagging.names.mentions import MentionStore, Spelling

ANOTHER_TYPE = "the same spelling with another type"


class Part(NamedTuple):
    """The mentions of one spelling in one group."""

    spelling: Spelling
    mentions: NDArray[np.intp]
    is_short: bool = False
    """Whether it is there as a short form of a fuller name."""
    by_context: bool = False
    """Whether the document of each has that fuller name."""


@dataclass(eq=False, slots=True)
class Group:
    heading: Spelling
    parts: list[Part]


class Doubt(NamedTuple):
    """Two groups that may be one entity."""

    group: Group
    other: Group
    reason: str


def group_mentions(store: MentionStore) -> tuple[list[Group], list[Doubt]]:
    """Every mention is in one group, whatever the order in which the documents came."""
    contexts = contexts_of(store)
    forms = forms_of(all_found(store, contexts))
    inflection = Inflection(forms)
    near = join_near_spellings(forms, inflection.clusters)
    by_root = {root: split_by_type(own) for root, own in inflection.clusters.sets(forms).items()}
    names = [name for own in by_root.values() for name in own]
    short_forms = ShortForms(names, inflection)
    headings = Headings(names, store, inflection.is_rich)

    parts: dict[Named, list[Part]] = defaultdict(list)
    for name in names:
        for found in name.found:
            for meaning, part in _parts_by_meaning(name, found, short_forms, contexts):
                parts[meaning].append(part)
    groups = {name: _group(headings.of(name), name.type, own) for name, own in parts.items()}

    doubts = [(own[0], other, ANOTHER_TYPE) for own in by_root.values() for other in own[1:]]
    doubts += short_forms.doubts
    for pairs, reason in [(inflection.doubts, ANOTHER_ENDING), (near, NEARLY_THE_SAME)]:
        for pair in pairs:
            one, other = (by_root[inflection.clusters.root(form)][0] for form in pair)
            doubts.append((one, other, reason))
    distinct: dict[frozenset[Group], Doubt] = {}
    for *pair_of_names, reason in doubts:
        group, other_group = (groups.get(short_forms.clusters.root(n)) for n in pair_of_names)
        if group and other_group and group is not other_group:
            distinct.setdefault(frozenset((group, other_group)), Doubt(group, other_group, reason))
    return list(groups.values()), list(distinct.values())


def _group(heading: str, entity_type: str, parts: list[Part]) -> Group:
    if all(part.spelling.text != heading for part in parts):  # all those stood for another name
        heading = max(parts, key=lambda part: (not part.is_short, len(part.mentions))).spelling.text
    return Group(Spelling(heading, entity_type), parts)


def _parts_by_meaning(
    name: Named, found: Found, short_forms: ShortForms, contexts: NDArray[np.intp]
) -> Iterator[tuple[Named, Part]]:
    root = short_forms.clusters.root
    is_short = root(name) is not name and name not in short_forms.overlong
    if not (here := short_forms.in_context.get(found)):
        yield root(name), Part(found.spelling, found.mentions, is_short)
        return
    mentions = defaultdict(list)
    for number, context in zip(found.mentions, contexts[found.mentions].tolist(), strict=True):
        mentions[root(here.get(context, name)), context in here].append(number)
    for (meaning, by_context), numbers in mentions.items():
        yield meaning, Part(found.spelling, np.array(numbers), is_short or by_context, by_context)
