"""The table of the names in a collection of documents, and lists of names known beforehand."""

from crossling_ner.tagging.names.decisions import (
    CHECKED,
    REJECTED,
    Decision,
    rejected_names,
    sought_names,
)
from crossling_ner.tagging.names.list_files import read_decisions, read_known_names, read_name_list
from crossling_ner.tagging.names.mentions import Mention, Place, Spelling
from crossling_ner.tagging.names.name_list import NameList
from crossling_ner.tagging.names.rows import Name, Suggestion
from crossling_ner.tagging.names.table import NameTable
from crossling_ner.tagging.names.writing import write_names

__all__ = [
    "CHECKED",
    "REJECTED",
    "Decision",
    "Mention",
    "Name",
    "NameList",
    "NameTable",
    "Place",
    "Spelling",
    "Suggestion",
    "read_decisions",
    "read_known_names",
    "read_name_list",
    "rejected_names",
    "sought_names",
    "write_names",
]
