"""Searching the documents for a name that the table lacks."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from crossling_ner.tagging.names.spelling import as_one_line
from crossling_ner.text.characters import is_attached, is_unspaced
from crossling_ner.workbench.project import Project
from crossling_ner.workbench.searching import fold

_SENTENCES_SEARCHED = 1000
_MOST_SPELLINGS = 6
_CONTEXT_CHARACTERS = 70


def missed_spellings(
    project: Project, query: str, is_in_table: Callable[[str], object]
) -> list[dict[str, Any]]:
    """
    The whole words of the documents that hold `query`, as they are written there, each with its
    `count` and one context. The very words that were typed come first, and then the commonest.
    """
    if not (sought := fold(query)):
        return []
    counts: Counter[str] = Counter()
    examples = {}
    for text, times in project.rows(
        "SELECT text, count(*) FROM sentences JOIN places ON sentence = id "
        "WHERE instr(folded, ?) GROUP BY id LIMIT ?",
        *(sought, _SENTENCES_SEARCHED),
    ):
        for start, end in _words_holding(sought, text):
            counts[spelling := as_one_line(text[start:end])] += times
            if spelling not in examples:
                examples[spelling] = _context(text, start, end)
    new = [spelling for spelling in counts if not is_in_table(spelling)]
    new.sort(key=lambda spelling: (fold(spelling) != sought, spelling.islower(), -counts[spelling]))
    return [
        {"text": text, "count": counts[text], **examples[text]} for text in new[:_MOST_SPELLINGS]
    ]


def _words_holding(sought: str, text: str) -> Iterator[tuple[int, int]]:
    letters: list[str] = []
    origins = []
    for position, character in enumerate(text):
        for letter in " " if character.isspace() else _folded(character):
            if letter != " " or letters[-1:] != [" "]:
                letters.append(letter)
                origins.append(position)
    folded, after = "".join(letters), 0
    while (first := folded.find(sought, after)) >= 0:
        after = first + len(sought)
        start, end = origins[first], origins[after - 1] + 1
        while start and _is_one_word(text[start - 1], text[start]):
            start -= 1
        while end < len(text) and _is_one_word(text[end - 1], text[end]):
            end += 1
        yield start, end


def _is_one_word(one: str, following: str) -> bool:
    """Where no spaces show a word's edges, only what was typed is taken."""
    if is_attached(following):
        return True
    return all((c.isalnum() or is_attached(c)) and not is_unspaced(c) for c in (one, following))


def _context(text: str, start: int, end: int) -> dict[str, str]:
    before, after = text[:start], text[end:]
    if len(before) > _CONTEXT_CHARACTERS:
        before = "… " + before[-_CONTEXT_CHARACTERS:].split(" ", 1)[-1]
    if len(after) > _CONTEXT_CHARACTERS:
        after = after[:_CONTEXT_CHARACTERS].rsplit(" ", 1)[0] + " …"
    return {"before": before, "after": after}


_folded = lru_cache(maxsize=2**14)(fold)
