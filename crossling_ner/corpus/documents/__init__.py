"""Untagged text from the files that people have: Word, PDF, OCR, transcripts, tables and more."""

from crossling_ner.corpus.documents.contents import TextSource
from crossling_ner.corpus.documents.details import Details, Landmark
from crossling_ner.corpus.documents.reading import Document, read_documents
from crossling_ner.corpus.documents.walking import FileWalk, OpenFile, why_not_read

__all__ = [
    "Details",
    "Document",
    "FileWalk",
    "Landmark",
    "OpenFile",
    "TextSource",
    "read_documents",
    "why_not_read",
]
