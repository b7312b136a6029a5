"""Splitting raw text into sentences and tokens that remember where they were."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, filterfalse, repeat
from operator import add
from typing import NamedTuple

from crossling_ner.text.apostrophes import leaves_quote_open, with_final_apostrophe
from crossling_ner.text.blocks import LONGEST_CHUNK, Block, blocks, blocks_of_text
from crossling_ner.text.cutting import LONGEST_SENTENCE, next_cut
from crossling_ner.text.rules import INSIDE, SplittingRules
from crossling_ner.text.sentence_ends import SentenceEnds, Stop, is_closer, stops_among
from crossling_ner.text.words import WordSplitter

__all__ = ["LONGEST_CHUNK", "LONGEST_SENTENCE", "Splitter", "TextSentence", "locate_tokens"]

_CACHED_CHUNKS = 100_000
_LONGEST_CACHED = 48  # characters; a longer chunk seldom comes again
_MOST_CLOSERS = 4


class TextSentence(NamedTuple):
    tokens: list[str]
    starts: list[int]
    """Each token's offset in the whole text, in code points."""


class _Chunk(NamedTuple):
    """What a run of characters with no space is split into."""

    tokens: Sequence[str]
    offsets: Sequence[int]
    stops: Sequence[Stop]
    is_closer: bool = False
    leaves_quote_open: bool | None = None
    unquoted: "_Chunk | None" = None
    """How it is split outside a quotation, if that differs."""


class _Pending:
    """The tokens of a paragraph that are not yet in a sentence."""

    __slots__ = ("is_quoted", "starts", "stops", "tokens")

    def __init__(self) -> None:
        self.tokens: list[str] = []
        self.starts: list[int] = []
        self.stops: list[Stop] = []
        self.is_quoted = False

    def add(self, chunk: _Chunk, start: int) -> None:
        if chunk.leaves_quote_open is not None:
            was_quoted, self.is_quoted = self.is_quoted, chunk.leaves_quote_open
            if chunk.unquoted and not was_quoted:
                chunk = chunk.unquoted
        count = len(self.tokens)
        for position, after, touches_next in chunk.stops:
            self.stops.append(Stop(count + position, count + after, touches_next))
        if chunk.is_closer and self.stops:
            # A closing mark with spaces around it, as in French, still belongs to the stop.
            last = self.stops[-1]
            if last.after == count and count - last.position <= _MOST_CLOSERS:
                self.stops[-1] = last._replace(after=count + 1)
        self.tokens += chunk.tokens
        for offset in chunk.offsets:
            self.starts.append(start + offset)

    def forget(self, count: int) -> None:
        """Drop the first `count` tokens, and every stop but one that no token follows yet."""
        self.stops = [
            stop._replace(position=stop.position - count, after=stop.after - count)
            for stop in self.stops[-1:]
            if stop.after == len(self.tokens)
        ]
        del self.tokens[:count], self.starts[:count]


class Splitter:
    """Splits text by one language's `rules`. Threads may share it, and it can be pickled."""

    def __init__(self, rules: SplittingRules) -> None:
        self.rules = rules
        self._words = WordSplitter(rules)
        self._ends = SentenceEnds(rules)
        self._keeps_apostrophes = rules.marks.get("a'a") == INSIDE
        self._whole: set[str] = set()
        self._chunks: dict[str, _Chunk] = {}

    def words(self, text: str) -> list[str]:
        """The tokens of `text` alone."""
        return self.tokens(text).tokens

    def tokens(self, text: str) -> TextSentence:
        """The whole of `text` as one sentence."""
        pending = _Pending()
        for block in blocks_of_text(text):
            self._read(block, pending)
            pending.is_quoted &= not block.ends_paragraph
        return TextSentence(pending.tokens, pending.starts)

    def sentences(self, pieces: Iterable[str]) -> Iterator[TextSentence]:
        """Split a text that arrives in `pieces` of any size, holding little of it at a time."""
        is_whole = isinstance(pieces, list) and len(pieces) == 1
        pending = None
        for block in blocks_of_text(*pieces) if is_whole else blocks(pieces):
            pending = pending or _Pending()
            self._read(block, pending)
            tokens, starts = pending.tokens, pending.starts
            first = 0
            for end in self._sentence_ends(pending, block.ends_paragraph):
                yield TextSentence(tokens[first:end], starts[first:end])
                first = end
            if not block.ends_paragraph:
                pending.forget(first)
                continue
            pending = None
            if tokens:
                del tokens[:first], starts[:first]
                yield TextSentence(tokens, starts)

    def _sentence_ends(self, pending: _Pending, ends_paragraph: bool) -> list[int]:
        """The positions of the tokens that begin a sentence, but for the first."""
        tokens = pending.tokens
        firsts = [0]
        decided = len(tokens) - 1
        for stop in pending.stops:
            if stop.after < len(tokens):
                _cut_long_sentence(tokens, firsts, stop.position)
                if self._ends.ends(tokens, firsts[-1], stop):
                    _cut_long_sentence(tokens, firsts, stop.after - 1)
                    firsts.append(stop.after)
            elif not ends_paragraph:
                decided = stop.position
        _cut_long_sentence(tokens, firsts, decided)
        return firsts[1:]

    def _read(self, block: Block, pending: _Pending) -> None:
        """Add a block's tokens to `pending`. Most are whole words, which no Python code visits."""
        offset, text, _, as_typed = block
        first = len(pending.tokens)
        parts = text.split(" ")
        if len(text) > LONGEST_CHUNK and max(map(len, parts)) > LONGEST_CHUNK:
            parts, places = _cut_long_chunks(parts, offset)
        else:
            places = list(accumulate(map(add, map(len, parts), repeat(1)), initial=offset))
        is_whole = str.isalnum if self._words.keeps_words_whole(text) else self._whole.__contains__
        done = 0
        for part in filterfalse(self._whole.__contains__, filterfalse(is_whole, parts)):
            position = parts.index(part, done)
            pending.tokens += parts[done:position]
            pending.starts += places[done:position]
            if part:
                pending.add(self._chunks.get(part) or self._split(part), places[position])
            done = position + 1
        pending.tokens += parts[done:]
        pending.starts += places[done : len(parts)]
        if as_typed:
            pending.tokens[first:] = [
                as_typed[start - offset : start - offset + len(token)]
                for token, start in zip(pending.tokens[first:], pending.starts[first:], strict=True)
            ]

    def _split(self, text: str) -> _Chunk:
        if self._words.is_word_and_mark(text):
            tokens = [text[:-1], text[-1]]
            chunk = _Chunk(tokens, (0, len(text) - 1), _stops_after_word(text[-1]))
        else:
            spans = self._words.spans(text)
            chunk = _chunk_of(text, spans)
            if (is_open := leaves_quote_open(text)) is not None:
                joined = with_final_apostrophe(text, spans) if self._keeps_apostrophes else spans
                unquoted = _chunk_of(text, joined) if joined != spans else None
                chunk = chunk._replace(leaves_quote_open=is_open, unquoted=unquoted)
        self._remember(text, chunk)
        return chunk

    def _remember(self, text: str, chunk: _Chunk) -> None:
        if len(text) > _LONGEST_CACHED:
            return
        if len(self._whole) + len(self._chunks) > _CACHED_CHUNKS:
            self._whole.clear()
            self._chunks.clear()
        is_plain = not (chunk.stops or chunk.is_closer) and chunk.leaves_quote_open is None
        if is_plain and chunk.tokens == [text]:
            self._whole.add(text)
        else:
            self._chunks[text] = chunk


def _cut_long_sentence(tokens: Sequence[str], firsts: list[int], position: int) -> None:
    """Add to `firsts` until the sentence that holds the token at `position` is short enough."""
    while position - firsts[-1] >= LONGEST_SENTENCE:
        firsts.append(next_cut(tokens, firsts[-1], LONGEST_SENTENCE))


def _cut_long_chunks(parts: Sequence[str], offset: int) -> tuple[list[str], list[int]]:
    """The `parts` between spaces, none over `LONGEST_CHUNK`, and where each starts."""
    short, places = [], []
    for part in parts:
        for cut in range(0, len(part), LONGEST_CHUNK):
            short.append(part[cut : cut + LONGEST_CHUNK])
            places.append(offset + cut)
        offset += len(part) + 1
    return short, places


@cache
def _stops_after_word(mark: str) -> Sequence[Stop]:
    return stops_among(["word", mark])


def _chunk_of(text: str, spans: Sequence[tuple[int, int]]) -> _Chunk:
    tokens = [text[start:end] for start, end in spans]
    closes = len(tokens) == 1 and not text.isalnum() and is_closer(tokens[0])
    return _Chunk(tokens, [start for start, _ in spans], stops_among(tokens), closes)


def locate_tokens(tokens: Sequence[str], text: str) -> list[int] | None:
    """Where each of `tokens` starts, if `text` holds them all in order."""
    starts, position = [], 0
    for token in tokens:
        start = text.find(token, position)
        if start < 0:
            return None
        starts.append(start)
        position = start + len(token)
    return starts
