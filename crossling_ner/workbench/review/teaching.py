"""What the verdicts teach the next model: sentences in which some names are known."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from crossling_ner.corpus import Span
from crossling_ner.fitting.inputs import PartlyMarked
from crossling_ner.tagging.names import Decision, NameList, Place, rejected_names, sought_names
from crossling_ner.tagging.names.decisions import REJECTED, in_force
from crossling_ner.tagging.names.spelling import as_one_line, folded
from crossling_ner.tagging.passages import Entity, TaggedText
from crossling_ner.workbench.marks import overlap
from crossling_ner.workbench.project import Project
from crossling_ner.workbench.review.verdicts import stored_decisions
from crossling_ner.workbench.settings import read_settings

MOST_EXAMPLES = 300

_SENTENCES_SEARCHED = 20_000
_EXAMPLES_OF_A_SPELLING = 2
_NO_NAME = "O"  # which no type may be called

_Marked = tuple[str, list[Span]]


def examples_from_verdicts(project: Project) -> list[PartlyMarked]:
    """
    Sentences with the names that the user has checked marked, and those rejected as `not_names`.
    Their `types` are empty, since any other name in them may stand unmarked. Those that the latest
    model got wrong come first. None is confirmed, held out or may yet be drawn for that.
    """
    decisions = list(in_force(stored_decisions(project)).values())
    if not decisions:
        return []
    types = read_settings(project).types
    known = [(text, kind) for text, kind in sought_names(decisions) if kind in types]
    known += [(text, _NO_NAME) for text in rejected_names(decisions)]
    names, spelled = NameList(known), {folded(text) for text, _ in known}
    misshapen = {folded(found) for decision in decisions for found, _ in decision.edges}
    exceptions = _exceptions(project, decisions)
    wrong: list[_Marked] = []
    right: list[_Marked] = []
    for sentence, text, predicted in project.rows(
        "SELECT id, text, marks FROM sentences LEFT JOIN predictions ON sentence = id "
        "WHERE status = 'open' AND NOT reserved AND NOT held_out "
        "ORDER BY id NOT IN (SELECT value FROM json_each(?)), lot LIMIT ?",
        *(json.dumps(list(exceptions)), _SENTENCES_SEARCHED),
    ):
        found = [
            Entity(text[m[0] : m[1]], m[2], m[0], m[1], m[3]) for m in json.loads(predicted or "[]")
        ]
        guesses = {Span(entity.start, entity.end, entity.type) for entity in found}
        marks = exceptions.get(sentence, [])
        found = [entity for entity in found if folded(as_one_line(entity.text)) not in misshapen]
        for entity in names.apply(TaggedText(text, found, [])).entities:
            mark = Span(entity.start, entity.end, entity.type)
            # A rejected spelling may be a part of a real name, unless the model found just that.
            is_known = entity.type != _NO_NAME or any(mark[:2] == guess[:2] for guess in guesses)
            is_decided = folded(as_one_line(entity.text)) in spelled
            if is_known and is_decided and not any(overlap(mark, other) for other in marks):
                marks.append(mark)
        if marks:
            (right if guesses.issuperset(marks) else wrong).append((text, sorted(marks)))
    return _spread([*wrong, *right], types)


def _spread(sentences: Iterable[_Marked], types: Collection[str]) -> list[PartlyMarked]:
    """A few for each spelling, so that the commonest names do not fill the lesson."""
    taught: Counter[tuple[str, str]] = Counter()
    examples = []
    for text, marks in sentences:
        spellings = [(text[start:end], kind) for start, end, kind in marks]
        if any(taught[spelling] < _EXAMPLES_OF_A_SPELLING for spelling in spellings):
            taught.update(spellings)
            not_names = [(start, end) for start, end, kind in marks if kind == _NO_NAME]
            examples.append(
                PartlyMarked(text, [m for m in marks if m.type in types], (), not_names)
            )
        if len(examples) == MOST_EXAMPLES:
            break
    return examples


def _exceptions(project: Project, decisions: Iterable[Decision]) -> dict[int, list[Span]]:
    """What was said of single mentions, by their sentences."""
    marks: dict[int, list[Span]] = defaultdict(list)
    for decision in decisions:
        own = _NO_NAME if decision.status == REJECTED else decision.type
        said = [(place, own) for place in decision.judged_mentions]
        for place, kind in [*said, *((place, _NO_NAME) for place in decision.not_names)]:
            for sentence, mark in _in_sentence(project, place, kind):
                if not any(overlap(mark, other) for other in marks[sentence]):
                    marks[sentence].append(mark)
    return marks


def _in_sentence(project: Project, place: Place, kind: str) -> Iterable[tuple[int, Span]]:
    rows = project.rows(
        """
        SELECT sentence, start, sentences.text FROM files
        JOIN documents ON file = files.id JOIN places ON document = documents.id
        JOIN sentences ON sentences.id = sentence
        WHERE kind = 'documents' AND ? IN (name, name || part) AND line IS ? AND start <= ?
        ORDER BY start DESC LIMIT 1
        """,
        *(place.file, place.row, place.start),
    )
    for sentence, offset, text in rows:
        mark = Span(place.start - offset, place.end - offset, kind)
        if as_one_line(text[mark.start : mark.end]) == place.text:
            yield sentence, mark
