"""Carrying marks over from a text to a corrected version of it. Knows nothing of projects."""

import heapq
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import regex

from crossling_ner.corpus import Span
from crossling_ner.corpus.overlaps import first_that_fit
from crossling_ner.text.characters import UNSPACED_SCRIPTS

_WORD = regex.compile(rf"[\w--[{UNSPACED_SCRIPTS}]]+|(?!\s)\X", regex.V1)
_RUN = 4  # letters, by whose runs a sentence's new version is looked up
_CLUES = 30
_ALIKE = 0.6


class Carried(NamedTuple):
    """Marks by the offsets of the new text."""

    untouched: list[Span]
    touched: list[Span]
    """Those whose words were changed, on the words that took their place."""
    doubts: list[int]
    """Where the change may have added a name, or has taken one away."""


def words_of(text: str) -> "list[regex.Match[str]]":
    """Words and punctuation, or letters in a script without spaces."""
    return list(_WORD.finditer(text))


def carry_marks(old: str, marks: Sequence[Span], new: str) -> Carried:
    """What becomes of the `marks` on `old` in `new`."""
    old_words, new_words = words_of(old), words_of(new)
    old_keys, new_keys = ([word[0] for word in words] for words in (old_words, new_words))
    edits = SequenceMatcher(None, old_keys, new_keys, autojunk=False).get_opcodes()
    starts, ends = ([word.span()[side] for word in old_words] for side in (0, 1))
    untouched, touched, doubts = [], [], []

    def place(word: int) -> int:
        return new_words[min(word, len(new_words) - 1)].start()

    def moved(offset: int, word: int, edit: tuple[str, int, int, int, int]) -> int:
        return offset - starts[word] + new_words[word - edit[1] + edit[3]].start()

    for mark in marks:
        first, last = bisect_right(ends, mark.start), bisect_left(starts, mark.end) - 1
        opening, closing = (next(e for e in edits if e[1] <= n < e[2]) for n in (first, last))
        start = moved(mark.start, first, opening) if opening[0] == "equal" else place(opening[3])
        if closing[0] == "equal":
            end = moved(mark.end, last, closing)
        else:
            end = new_words[closing[4] - 1].end() if closing[4] else 0
        if opening is closing and opening[0] == "equal":
            untouched.append(Span(start, end, mark.type))
        elif start < end:
            name = old[mark.start : mark.end]
            if (found := new.find(name, start, end)) >= 0 and name != old[
                starts[first] : ends[last]
            ]:
                start, end = found, found + len(name)  # it was marked without its ending
            touched.append(Span(start, end, mark.type))
        else:
            doubts.append(place(opening[3]))
    for kind, old_start, old_end, new_start, new_end in edits:
        before, after = old_words[old_start:old_end], new_words[new_start:new_end]
        if kind != "equal" and _may_be_a_name([w[0] for w in before], [w[0] for w in after]):
            doubts += [word.start() for word in after]
    kept = first_that_fit([*untouched, *touched])
    return Carried(untouched, [mark for mark in touched if mark in kept], doubts)


def _may_be_a_name(before: Sequence[str], after: Sequence[str]) -> bool:
    """Whether the words `after` are more than a mended spelling of those `before`."""
    old, new = ("".join(filter(str.isalpha, "".join(words))) for words in (before, after))
    if sum(map(str.isupper, new)) > sum(map(str.isupper, old)):
        return True
    is_slight = len(new) <= 2 or (new.islower() and len(after) <= 2)
    return not is_slight and SequenceMatcher(None, old, new).ratio() < _ALIKE


def successors(old: Sequence[str], fresh: Mapping[int, str]) -> list[tuple[list[str], list[int]]]:
    """
    Sentences of `old`, with the positions of those that they became. There are several of either
    where a corrected full stop has joined or divided sentences.

    :param old: sentences that a new version of their file lacks, in order.
    :param fresh: those that only the new version has, by their positions in it.
    """
    sought = {run for text in old for run in _runs(text)}
    holders: dict[str, list[int]] = defaultdict(list)
    for position, text in fresh.items():
        for run in _runs(text) & sought:
            holders[run].append(position)
    groups: list[tuple[list[str], list[int]]] = []
    for text in old:
        if not (positions := _successor(text, fresh, holders)):
            continue
        if groups and set(groups[-1][1]) & set(positions):
            texts, others = groups.pop()
            groups.append(([*texts, text], sorted({*others, *positions})))
        else:
            groups.append(([text], positions))
    return groups


def _successor(text: str, fresh: Mapping[int, str], holders: Mapping[str, list[int]]) -> list[int]:
    """Up to three neighbouring positions, or none if nothing there is much like `text`."""

    def joined(positions: Sequence[int]) -> str:
        return " ".join(fresh[position] for position in positions)

    runs = _runs(text)
    clues = heapq.nsmallest(_CLUES, runs & holders.keys(), lambda run: (len(holders[run]), run))
    votes = Counter(position for run in clues for position in holders[run])
    stretches = [
        range(start, start + size)
        for position, _ in votes.most_common(3)
        for size in (1, 2, 3)
        for start in range(position - size + 1, position + 1)
        if all(n in fresh for n in range(start, start + size))
    ]
    best = max(stretches, key=lambda s: _likeness(runs, _runs(joined(s))), default=range(0))
    blocks = SequenceMatcher(None, text, joined(best), autojunk=False).get_matching_blocks()
    kept = sum(block.size for block in blocks if block.size >= 3)
    return list(best) if kept >= _ALIKE * len(text) else []


def _runs(text: str) -> set[str]:
    letters = "".join(filter(str.isalnum, text)).casefold()
    return {letters[n : n + _RUN] for n in range(max(1, len(letters) - _RUN + 1))}


def _likeness(first: set[str], second: set[str]) -> float:
    return len(first & second) / len(first | second)
