"""Splitting raw text into sentences and tokens that remember where they were."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex

from crossling_ner.text.rules import (
    ALONE,
    MARK,
    UNSPACED_SCRIPTS,
    SplittingRules,
    context,
    kind_of,
    shape,
)

LONGEST_SENTENCE = 1000
"""Tokens. Text with no sentence ends is cut here, where a name is least likely."""
LONGEST_CHUNK = 10_000
"""Characters. A longer run with no space is cut, so that memory stays flat."""

_SPACE = r"\s\u200b\ufeff\u1361\x00-\x1f"  # U+1361 is the Ethiopic word space
_CHUNK = re.compile(rf"([^{_SPACE}]{{1,{LONGEST_CHUNK}}}|\u1361{{1,2}})([^\S\u1361]*)")
_LAST_SPACE = regex.compile(r"(?r)\s(?=\S)")
_ADDRESS = regex.compile(r"(?:https?://|www\.|[\w.+-]{1,64}@(?=[\w-]+\.\w))[^<>\"]*[\w/]")
_UNSPACED_RUN = regex.compile(rf"(?:(?=[\p{{L}}\p{{M}}])[{UNSPACED_SCRIPTS}])+")
_INITIALS = regex.compile(r"(?:\p{L}\.){2,}|\p{Lu}\.")
_GRAPHEME = regex.compile(r"\X")
_SENTENCE_END = regex.compile(r"[\p{Sentence_Terminal}…]+|\u1361\u1361")
_CLOSER = regex.compile(r"[\p{Pe}\p{Pf}\p{Pi}\"']+")
_PARAGRAPH_END = regex.compile(r"\n[^\n]*\n|\r[^\r\n]*\r|[\u2029\f]")
_LONGEST_WHOLE = 24
_FIRST_UNSPACED = "\u0e00"  # Thai comes first among the scripts written without spaces


class TextSentence(NamedTuple):
    tokens: list[str]
    starts: list[int]
    """Each token's offset in the whole text, in code points."""


class Splitter:
    def __init__(self, rules: SplittingRules) -> None:
        self._marks = rules.marks
        self._whole = frozenset(rules.whole)
        self._unspaced_words = frozenset(rules.unspaced_words)
        self._longest_unspaced = max(map(len, rules.unspaced_words), default=1)
        self._split_chunk = lru_cache(maxsize=50_000)(self._split)

    def words(self, text: str) -> list[str]:
        """The tokens alone, which is quicker."""
        return [token for chunk, _ in _CHUNK.findall(text) for token in self._split_chunk(chunk)]

    def tokens(self, text: str) -> TextSentence:
        """The whole text as one sentence."""
        whole = TextSentence([], [])
        for sentence in self.sentences([text]):
            whole.tokens.extend(sentence.tokens)
            whole.starts.extend(sentence.starts)
        return whole

    def sentences(self, pieces: Iterable[str]) -> Iterator[TextSentence]:
        """Split a text that arrives in pieces of any size, holding little of it at a time."""
        tokens: list[str] = []
        starts: list[int] = []
        ended = False
        for offset, block in _blocks(pieces):
            for match in _CHUNK.finditer(block):
                chunk, space = match.groups()
                start = offset + match.start()
                plain = chunk.isalnum() and (chunk.isascii() or max(chunk) < _FIRST_UNSPACED)
                if plain and not ended and space == " " and len(tokens) < LONGEST_SENTENCE:
                    tokens.append(chunk)
                    starts.append(start)
                    continue
                for token in (chunk,) if plain else self._split_chunk(chunk):
                    if ended:
                        touches = start == starts[-1] + len(tokens[-1])
                        if not (_is_end(token) or (touches and _CLOSER.fullmatch(token))):
                            ended = False
                            if not (token[0].islower() or token in ",;"):
                                yield TextSentence(tokens, starts)
                                tokens, starts = [], []
                    tokens.append(token)
                    starts.append(start)
                    start += len(token)
                    ended = ended or (not plain and _is_end(token))
                    if len(tokens) > LONGEST_SENTENCE:
                        cut = _natural_cut(tokens)
                        yield TextSentence(tokens[:cut], starts[:cut])
                        tokens, starts = tokens[cut:], starts[cut:]
                if space != " " and _PARAGRAPH_END.search(space):
                    yield TextSentence(tokens, starts)
                    tokens, starts, ended = [], [], False
        if tokens:
            yield TextSentence(tokens, starts)

    def _split(self, chunk: str) -> tuple[str, ...]:
        """The tokens of a run without spaces; joined, they are the run again."""
        cuts = {0, len(chunk)}
        if not chunk.isalnum():
            cuts |= self._cuts_at_marks(chunk)
        for run in _UNSPACED_RUN.finditer(chunk):
            cuts.update(self._cuts_in_unspaced(chunk, *run.span()))
        return tuple(chunk[start:end] for start, end in pairwise(sorted(cuts)))

    def _cuts_at_marks(self, chunk: str) -> set[int]:
        # Graphemes, so that an emoji keeps its modifiers.
        marks = [g.span() for g in _GRAPHEME.finditer(chunk) if kind_of(g[0][0]) == MARK]
        cuts: set[int] = set()
        for start, end in marks:
            before, mark, after = chunk[start - 1 : start], chunk[start], chunk[end : end + 1]
            outcome = self._marks.get(context(before, mark, after), ALONE)
            # Beside another mark, as in `"Hello,"`, only the side with a letter can hold on.
            if outcome[0] == "|" or (before and kind_of(before) == MARK):
                cuts.add(start)
            if outcome[1] == "|" or (after and kind_of(after) == MARK):
                cuts.add(end)
        kept = [address.span() for address in _ADDRESS.finditer(chunk)]
        for start, end in kept + list(self._known_tokens(chunk, sorted(cuts | {0, len(chunk)}))):
            cuts.difference_update(range(start + 1, end))
            cuts.update((start, end))
        return cuts

    def _known_tokens(self, chunk: str, cuts: list[int]) -> Iterator[tuple[int, int]]:
        """The longest runs of pieces that the corpus has as one token, from the left."""
        taken = 0
        for index, start in enumerate(cuts):
            if start < taken:
                continue
            ends = [end for end in cuts[index + 2 : index + 12] if end - start <= _LONGEST_WHOLE]
            for end in reversed(ends):
                text = chunk[start:end]
                if shape(text) in self._whole or _INITIALS.fullmatch(text):
                    yield start, end
                    taken = end
                    break

    def _cuts_in_unspaced(self, chunk: str, start: int, end: int) -> Iterator[int]:
        while start < end:
            yield start
            ends = range(min(end, start + self._longest_unspaced), start + 1, -1)
            known = next((e for e in ends if chunk[start:e] in self._unspaced_words), None)
            start = known or _GRAPHEME.match(chunk, start, end).end()
        yield end


def locate_tokens(tokens: Sequence[str], text: str) -> list[int] | None:
    """Where each token starts, if the text holds them all in order."""
    starts, position = [], 0
    for token in tokens:
        start = text.find(token, position)
        if start < 0:
            return None
        starts.append(start)
        position = start + len(token)
    return starts


@lru_cache(maxsize=4096)
def _is_end(token: str) -> bool:
    return _SENTENCE_END.fullmatch(token) is not None


def _natural_cut(tokens: list[str]) -> int:
    """After the last mark, or else between two lower-case words, where no name is likely."""
    late = range(len(tokens) - 1, len(tokens) // 2, -1)
    after_mark = (n for n in late if tokens[n - 1] in ",;:")
    in_plain_words = (n for n in late if tokens[n - 1].islower() and tokens[n].islower())
    return next(after_mark, None) or next(in_plain_words, late[0])


def _blocks(pieces: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Re-cut pieces just before a word, so that no token or paragraph break is divided."""
    offset, held = 0, ""
    for piece in pieces:
        held += piece
        space = _LAST_SPACE.search(held)
        cut = space.end() if space else 0
        if len(held) - cut > 2 * LONGEST_CHUNK:
            cut += (len(held) - cut) // LONGEST_CHUNK * LONGEST_CHUNK
        if cut:
            yield offset, held[:cut]
            offset, held = offset + cut, held[cut:]
    yield offset, held
