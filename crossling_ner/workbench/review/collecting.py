"""
A project's mentions, passage by passage as `crossling-ner names` has them. A confirmed sentence
gives its own marks; any other text, what the lists and the model find in it.
"""

import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from crossling_ner.corpus import Sentence
from crossling_ner.corpus.documents import Details
from crossling_ner.corpus.overlaps import first_that_fit
from crossling_ner.errors import UserError
from crossling_ner.runtime.opening import open_model
from crossling_ner.tagging.names import Decision, NameList, NameTable
from crossling_ner.tagging.names.list_files import KnownNames
from crossling_ner.tagging.passages import Entity, TaggedText
from crossling_ner.text.rules import SplittingRules
from crossling_ner.text.splitter import Splitter, TextSentence
from crossling_ner.workbench.answers import Confirmed, confirmed_sentences
from crossling_ner.workbench.project import Project
from crossling_ner.workbench.rounds import latest_round, model_of
from crossling_ner.workbench.settings import read_settings

Source = tuple[str, int | None]
"""A mention's file and row."""


class _Answered(NamedTuple):
    """A confirmed sentence where it stands in a document."""

    start: int
    end: int
    sentence: Confirmed


class Collector:
    """`give_way` is called before each document, and waits while there is more pressing work."""

    def __init__(self, project: Project, give_way: Callable[[], None]) -> None:
        self._project = project
        self._give_way = give_way
        self._model = ""
        self._splitter = Splitter(SplittingRules())

    def fill(self, table: NameTable, decisions: list[Decision]) -> dict[Source, int]:
        """Add every document to `table`, and return the id of each."""
        project, types = self._project, read_settings(self._project).types
        listed = [
            (name, kind) for name, kind in project.rows("SELECT name, type FROM listed_names")
        ]
        names = KnownNames(listed, decisions).for_a_table(types)
        answered, documents = _answered(project), {}
        self._follow_the_model()
        for document, file, line in project.rows(
            "SELECT documents.id, name || part, line FROM documents JOIN files ON files.id = file "
            "ORDER BY documents.id"
        ):
            self._give_way()
            row = project.row(
                "SELECT text, details, marks FROM documents "
                "LEFT JOIN readings ON document = id WHERE id = ?",
                document,
            )
            if row is None:  # its file has just been removed
                continue
            text, details = row["text"], Details.from_json(json.loads(row["details"]))
            found = [
                Entity(text[start:end], kind, start, end, confidence)
                for start, end, kind, confidence in json.loads(row["marks"] or "[]")
                if kind in types
            ]
            documents[file, line] = document
            for passage in self._passages(text, found, answered[document], names, line is not None):
                passage = names.apply(passage) if names else passage
                passage = _with_answers(passage, answered[document], types)
                table.add(file, passage, line, own_document=line is not None, details=details)
        return documents

    def _follow_the_model(self) -> None:
        """Its rules say where sentences end, and which endings a listed name may have."""
        latest = latest_round(self._project)
        if latest and latest.model != self._model:
            try:
                rules = open_model(model_of(self._project, latest)).manifest.splitting.values()
            except UserError:
                return  # what it has read is still good
            self._model, self._splitter = (
                latest.model,
                Splitter(next(iter(rules), SplittingRules())),
            )

    def _passages(
        self,
        text: str,
        found: list[Entity],
        answered: Sequence[_Answered],
        names: NameList,
        is_a_row: bool,
    ) -> Iterator[TaggedText]:
        """A row whole, and any other text by sentences. None ends inside a name."""
        marked = (
            range(a.start + m.start + 1, a.start + m.end)
            for a in answered
            for m in a.sentence.marks
        )
        inside_a_name = {position for stretch in marked for position in stretch}
        inside_a_name.update(n for entity in found for n in range(entity.start + 1, entity.end))
        starts = [entity.start for entity in found]

        def passage(start: int, end: int, sentences: list[TextSentence]) -> TaggedText:
            own = found[bisect_left(starts, start) : bisect_left(starts, end)]
            return TaggedText(
                text[start:end], own, [Sentence(tuple(s.tokens)) for s in sentences], start
            )

        start, held = 0, []
        for sentence in self._splitter.sentences([text]):
            held.append(sentence)
            end = sentence.starts[-1] + len(sentence.tokens[-1])
            if not (
                is_a_row or end in inside_a_name or names.may_run_on(" ".join(sentence.tokens))
            ):
                yield passage(start, end, held)
                start, held = end, []
        if held:
            yield passage(start, len(text), held)


def _answered(project: Project) -> dict[int, list[_Answered]]:
    """By document, in order."""
    answered: dict[int, list[_Answered]] = defaultdict(list)
    with project.transaction():
        confirmed = {sentence.id: sentence for sentence in confirmed_sentences(project)}
        places = project.rows(
            "SELECT document, start, id FROM sentences JOIN places ON sentence = id "
            "WHERE status = 'confirmed' ORDER BY start"
        )
    for document, start, sentence in places:
        own = confirmed[sentence]
        answered[document].append(_Answered(start, start + len(own.text), own))
    return answered


def _with_answers(
    passage: TaggedText, answered: Sequence[_Answered], types: Sequence[str]
) -> TaggedText:
    """Of a type that was added after an answer, the model's names stay in that sentence."""
    first, last = passage.offset, passage.offset + len(passage.text)
    here = answered[
        bisect_left(answered, first + 1, key=lambda a: a.end) : bisect_left(
            answered, last, key=lambda a: a.start
        )
    ]
    if not here:
        return passage
    marked = [
        Entity(sentence.text[start:end], kind, place + start, place + end, 1.0)
        for place, _, sentence in here
        for start, end, kind in sentence.marks
        if first <= place + start < last and kind in types
    ]
    unanswered = (
        entity
        for entity in passage.entities
        if not any(
            start < entity.end and entity.start < end and entity.type in sentence.types
            for start, end, sentence in here
        )
    )
    return TaggedText(passage.text, first_that_fit([*marked, *unanswered]), [], first)
