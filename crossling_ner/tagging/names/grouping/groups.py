"""From mentions to groups of them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crossling_ner.tagging.names.mentions import MentionStore, Spelling
from crossling_ner.tagging.names.variants import group_variants


class Part(NamedTuple):
    """The mentions of one spelling in one group."""

    spelling: Spelling
    mentions: NDArray[np.intp]
    is_short: bool = False
    """Whether it is there as a short form of a fuller name."""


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
    spelling = np.array(store.spelling)
    counts = np.bincount(spelling, minlength=len(store.spellings))
    own = np.split(np.argsort(spelling, kind="stable"), np.cumsum(counts))
    mentions = dict(zip(store.spellings, own, strict=False))
    groups = [
        Group(Spelling(*group[0]), [Part(Spelling(*s), mentions[Spelling(*s)]) for s in group])
        for group in group_variants({s: len(numbers) for s, numbers in mentions.items()})
    ]
    return groups, []
