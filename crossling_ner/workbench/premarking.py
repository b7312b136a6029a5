"""Suggested marks: from the name lists, the latest model, and answers too new for it."""

import json
import sqlite3

import regex

from crossling_ner.corpus import Sentence, Span
from crossling_ner.corpus.overlaps import longest_that_fit
from crossling_ner.tagging.names import NameList
from crossling_ner.tagging.passages import TaggedText
from crossling_ner.workbench.answers import confirmed_sentences, last_answer
from crossling_ner.workbench.marked_names import MarkedNames, inside_word
from crossling_ner.workbench.marks import load_marks, overlap
from crossling_ner.workbench.project import Project
from crossling_ner.workbench.rounds import latest_round
from crossling_ner.workbench.settings import own_spelling, read_settings

_MOST_RECENT_ANSWERS = 200

# A word's stem has at least four letters, and an ending at most five and fewer than the stem.
_SHORTEST_STEM, _LONGEST_ENDING = 4, 5
_WORD = regex.compile(r"\w+|\S")
_LETTER = regex.compile(r".[\p{M}--\p{InSC=Vowel_Dependent}]*", regex.V1)


class Premarker:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._list_made_from: object = None
        self._list = NameList([])
        self._recent_answers = (0, 0)  # those after the first, up to the second
        self._recent = MarkedNames([])

    def name_list(self) -> NameList:
        """The project's lists as one. It is the same object until they change."""
        project = self._project
        made_from = tuple(
            project.rows(
                "SELECT count(*), max(id), (SELECT count(*) || ' ' || max(id) FROM type_changes) "
                "FROM files WHERE kind = 'names'"
            )[0]
        )
        if made_from != self._list_made_from:
            rows = project.rows("SELECT name, type FROM listed_names")
            self._list, self._list_made_from = NameList(map(tuple, rows)), made_from
        return self._list

    def suggest_for(self, sentence: sqlite3.Row) -> list[Span]:
        """
        For a row of `find_sentence`. A confirmed one gets only the types that came after its
        answer. A held-out one gets nothing, or the model would be scored on its own suggestions.
        Of suggestions that overlap, the longest wins, and then the user's own word.
        """
        project, settings, text = self._project, read_settings(self._project), sentence["text"]
        wanted = set(settings.types) - set(json.loads(sentence["types"]))
        if sentence["held_out"] or not (settings.assist and wanted):
            return []
        predicted = project.value(
            "SELECT marks FROM predictions WHERE sentence = ?", sentence["id"]
        )
        candidates = [
            *listed_marks(self.name_list(), text, with_endings=True),
            *self._recent_names().find(text),
            *(
                mark if mark.type in settings.types else self._respelled(mark)
                for mark in load_marks(predicted or "[]")
            ),
        ]
        marks = load_marks(sentence["marks"])
        return longest_that_fit(
            mark
            for mark in candidates
            if mark.type in wanted and not any(overlap(mark, own) for own in marks)
        )

    def _respelled(self, mark: Span) -> Span:
        """A base says PER, whatever the user calls a person."""
        return mark._replace(type=own_spelling(self._project, mark.type) or "")

    def _recent_names(self) -> MarkedNames:
        latest = latest_round(self._project)
        learned = latest.last_answer if latest and latest.trained_on else 0
        if (answers := (learned, last_answer(self._project))) != self._recent_answers:
            recent = confirmed_sentences(self._project, learned, _MOST_RECENT_ANSWERS)
            self._recent, self._recent_answers = MarkedNames(recent), answers
        return self._recent


def listed_marks(names: NameList, text: str, *, with_endings: bool = False) -> list[Span]:
    """`with_endings`, a name is also found before a few more letters, and marked without them."""
    if not len(names):
        return []
    found = names.apply(TaggedText(text, [], [])).entities
    if with_endings:
        divided = TaggedText(text, [], [Sentence(tuple(_stems_and_endings(text)))])
        stems = (e for e in names.apply(divided).entities if not inside_word(text, e.start))
        found = longest_that_fit([*found, *stems])
    return [Span(entity.start, entity.end, entity.type) for entity in found]


def _stems_and_endings(text: str) -> list[str]:
    """The words of `text`, cut before each letter that may begin an ending."""
    tokens = []
    for word in _WORD.findall(text):
        letters = _LETTER.findall(word)
        stem = max(_SHORTEST_STEM, len(letters) - _LONGEST_ENDING, len(letters) // 2 + 1)
        tokens += ["".join(letters[:stem]), *letters[stem:]]
    return tokens
