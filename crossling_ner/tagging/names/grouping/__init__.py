"""Which mentions are one entity, as far as the collection itself shows."""

from crossling_ner.tagging.names.grouping.groups import Doubt, Group, Part, group_mentions

__all__ = ["Doubt", "Group", "Part", "group_mentions"]
