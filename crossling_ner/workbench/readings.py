"""
What the model finds in whole documents, which is what the table of names is made of.

A document is read in one piece, as `crossling-ner names` reads it, so that the model ends its
sentences where it learned to, and a doubtful name follows its earlier mentions.
"""

from bisect import bisect_left
from collections.abc import Mapping

from crossling_ner.workbench.marks import dump_marks
from crossling_ner.workbench.modelling import Prediction
from crossling_ner.workbench.project import Project
from crossling_ner.workbench.rounds import store_predictions

_BATCH_CHARACTERS = 100_000
_BATCH_DOCUMENTS = 500


def unread_documents(project: Project, number: int) -> dict[int, str]:
    """The next few documents that the model of round `number` has yet to read, by their ids."""
    never_read = "SELECT id FROM documents WHERE id NOT IN (SELECT document FROM readings) LIMIT ?"
    read_earlier = "SELECT document FROM readings WHERE round < ? ORDER BY round LIMIT ?"
    texts, characters = {}, 0
    with project.transaction():
        unread = project.rows(never_read, _BATCH_DOCUMENTS) or project.rows(
            read_earlier, number, _BATCH_DOCUMENTS
        )
        for (document,) in unread:
            texts[document] = project.value("SELECT text FROM documents WHERE id = ?", document)
            characters += len(texts[document])
            if characters >= _BATCH_CHARACTERS:
                break
    return texts


def store_readings(
    project: Project, number: int, texts: Mapping[int, str], found: Mapping[int, Prediction]
) -> None:
    """
    Keep what the model of round `number` has `found` in the documents that `unread_documents`
    gave as `texts`. Their sentences get their predictions from it, so nothing is read twice.
    """
    with project.transaction():
        for document, marks in found.items():
            # It may have been removed meanwhile, and its id given to another.
            still_there = "SELECT 1 FROM documents WHERE id = ? AND text = ?"
            if project.row(still_there, document, texts[document]):
                row = (document, number, dump_marks(marks))
                project.write("REPLACE INTO readings VALUES (?, ?, ?)", *row)
                store_predictions(project, number, _by_sentence(project, document, marks))


def share_of_documents_read(project: Project, number: int) -> float:
    """How many of the documents the model of round `number` has read, from 0 to 1."""
    total = project.value("SELECT count(*) FROM documents")
    read = project.value("SELECT count(*) FROM readings WHERE round = ?", number)
    return read / total if total else 1.0


def _by_sentence(project: Project, document: int, marks: Prediction) -> dict[int, Prediction]:
    starts = [mark[0] for mark in marks]
    found = {}
    for sentence, place, text in project.rows(
        "SELECT id, start, text FROM places JOIN sentences ON id = sentence WHERE document = ?",
        document,
    ):
        inside = marks[bisect_left(starts, place) : bisect_left(starts, place + len(text))]
        found[sentence] = [
            (start - place, end - place, entity_type, confidence)
            for start, end, entity_type, confidence in inside
            if end <= place + len(text)
        ]
    return found
