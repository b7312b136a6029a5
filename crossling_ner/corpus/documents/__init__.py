"""Untagged text from the files that people have: folders, Word, PDF, HTML, tables and JSON."""

from crossling_ner.corpus.documents.contents import TextSource
from crossling_ner.corpus.documents.details import Details, Landmark
from crossling_ner.corpus.documents.reading import (
    Document,
    FileWalk,
    FoundFile,
    read_documents,
    why_not_read,
)

__all__ = [
    "Details",
    "Document",
    "FileWalk",
    "FoundFile",
    "Landmark",
    "TextSource",
    "read_documents",
    "why_not_read",
]
