"""Suggested marks: from the name lists, the latest model, and answers too new for it."""

from crossling_ner.corpus import Span
from crossling_ner.corpus.overlaps import longest_that_fit
from crossling_ner.tagging.names import NameList
from crossling_ner.tagging.passages import TaggedText
from crossling_ner.workbench.answers import confirmed_sentences, last_answer
from crossling_ner.workbench.marked_names import MarkedNames
from crossling_ner.workbench.marks import load_marks
from crossling_ner.workbench.project import Project
from crossling_ner.workbench.rounds import latest_round
from crossling_ner.workbench.settings import read_settings

_MOST_RECENT_ANSWERS = 200


class Premarker:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._list_files: list[int] = []
        self._list = NameList([])
        self._recent_answers = (0, 0)  # those after the first, up to the second
        self._recent = MarkedNames([])

    def name_list(self) -> NameList:
        """The project's lists as one. It is the same object until one is added or removed."""
        files = [
            row["id"] for row in self._project.rows("SELECT id FROM files WHERE kind = 'names'")
        ]
        if files != self._list_files:
            rows = self._project.rows("SELECT name, type FROM listed_names")
            self._list, self._list_files = NameList(map(tuple, rows)), files
        return self._list

    def suggest(self, sentence: int, text: str) -> list[Span]:
        """Of suggestions that overlap, the longest wins, and then the user's own word."""
        project, settings = self._project, read_settings(self._project)
        if not settings.assist:
            return []
        predicted = project.value("SELECT marks FROM predictions WHERE sentence = ?", sentence)
        candidates = [
            *listed_marks(self.name_list(), text),
            *self._recent_names().find(text),
            *load_marks(predicted or "[]"),
        ]
        return longest_that_fit(mark for mark in candidates if mark.type in settings.types)

    def _recent_names(self) -> MarkedNames:
        latest = latest_round(self._project)
        learned = latest.last_answer if latest and latest.trained_on else 0
        if (answers := (learned, last_answer(self._project))) != self._recent_answers:
            recent = confirmed_sentences(self._project, learned, _MOST_RECENT_ANSWERS)
            self._recent, self._recent_answers = MarkedNames(recent), answers
        return self._recent


def listed_marks(names: NameList, text: str) -> list[Span]:
    found = names.apply(TaggedText(text, [], [])).entities if len(names) else []
    return [Span(entity.start, entity.end, entity.type) for entity in found]
