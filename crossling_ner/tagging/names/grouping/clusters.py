"""Sets that can be joined."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

Item = TypeVar("Item", bound=Hashable)


class Clusters(Generic[Item]):
    def __init__(self) -> None:
        self._parent: dict[Item, Item] = {}

    def root(self, item: Item) -> Item:
        path = []
        while item in self._parent:
            path.append(item)
            item = self._parent[item]
        for passed in path[:-1]:
            self._parent[passed] = item
        return item

    def join(self, item: Item, into: Item) -> None:
        """The root of `into` stays a root."""
        item, into = self.root(item), self.root(into)
        if item is not into:
            self._parent[item] = into

    def sets(self, items: Iterable[Item]) -> dict[Item, list[Item]]:
        members = defaultdict(list)
        for item in items:
            members[self.root(item)].append(item)
        return members
