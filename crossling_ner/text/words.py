"""The tokens of a chunk: a run of characters with no space in it."""

from collections.abc import Iterator
from itertools import pairwise

import regex

from crossling_ner.text.characters import (
    GRAPHEME,
    LETTERS,
    MARK,
    UNSPACED_SCRIPTS,
    is_spaced,
    is_unspaced,
    kind_of,
)
from crossling_ner.text.name_edges import NameEdges
from crossling_ner.text.normalising import UNSEEN, is_normalised, normalise
from crossling_ner.text.rules import ALONE, LONGEST_UNSPACED_WORD, SplittingRules, context, shape
from crossling_ner.text.units import UNSPACED_RUN, Units

_GRAPHEME = regex.compile(GRAPHEME)
_MARK = regex.compile(rf"(?=[^{LETTERS}\p{{N}}]){GRAPHEME}")
_WORD_PART = rf"[\w--[{UNSPACED_SCRIPTS}]]"
_ADDRESS = regex.compile(
    rf"(?:(?i:https?://|www\.)|(?:{_WORD_PART}|[.+\-]){{1,64}}@(?=[\w\-]{{1,64}}\.\w))"
    rf"[^<>\"{UNSPACED_SCRIPTS}\u3000-\u303f\uff00-\uffef]*(?:{_WORD_PART}|/)"
    r"|(?<![\w.\-])(?:[A-Za-z][A-Za-z0-9\-]{2,62}\.){1,4}[a-z]{2,4}(?![\w@])",  # a site's name
    regex.V1,
)
_SIGN_OF_ADDRESS = regex.compile(r"@|://|\.[\w]")
_LETTER = rf"[\p{{L}}--[{UNSPACED_SCRIPTS}]]\p{{M}}*"
_INITIALS = regex.compile(rf"(?:{_LETTER}\.){{2,}}|\p{{Lu}}\p{{M}}*\.", regex.V1)
# The Ethiopic full stop typed as two word spaces, and the quotation mark in a Hebrew acronym.
_NEVER_CUT = regex.compile(r"፡{2,}|[\p{Hebrew}&&\w]+[״\"][\p{Hebrew}&&\w]+", regex.V1)
_JOINERS = "\u200c\u200d"
_LONGEST_WHOLE = 24


class WordSplitter:
    def __init__(self, rules: SplittingRules) -> None:
        self._marks = rules.marks
        self._whole = rules.recogniser(rules.whole)
        self._unspaced_words = rules.recogniser(rules.unspaced_words)
        self._longest_unspaced = LONGEST_UNSPACED_WORD if rules.unspaced_words else 1
        self._units = Units(rules.units) if rules.units else None
        known_names = rules.recogniser(rules.known_names)
        edges = NameEdges(rules.prefixes, rules.endings, rules.edge_weights, known_names)
        self._name_edges = edges if rules.edge_weights else None
        self._cut_off_words = {
            mark for mark in ",.:;?!)।።፣،" if context("a", mark, "") not in rules.marks
        }

    def keeps_words_whole(self, text: str) -> bool:
        """Whether every chunk of `text` that has only letters and digits is one token."""
        return not self._name_edges and is_spaced(text)

    def is_word_and_mark(self, chunk: str) -> bool:
        """A short cut for the commonest chunk of two tokens: a plain word, then a mark."""
        return (
            len(chunk) > 2
            and chunk[-2].isalpha()
            and chunk[-1] in self._cut_off_words
            and chunk[:-1].isalnum()
            and chunk not in self._whole
            and self.keeps_words_whole(chunk)
            and is_normalised(chunk)
            and (chunk[:-1].isalpha() or shape(chunk) not in self._whole)
        )

    def spans(self, chunk: str) -> list[tuple[int, int]]:
        """
        Where each token of `chunk` starts and ends.

        The cuts are chosen in its normalised spelling, so that how it was typed changes none.
        Invisible characters lie inside tokens or between them, never at their ends.
        """
        if is_normalised(chunk) and chunk[0] not in _JOINERS:
            return list(pairwise(self._cuts(chunk)))
        unseen = {place for match in UNSEEN.finditer(chunk) for place in range(*match.span())}
        places = [place for place in range(len(chunk)) if place not in unseen]
        seen = "".join(chunk[place] for place in places)
        spelling, origins = "", {}
        for grapheme in _GRAPHEME.finditer(seen, len(seen) - len(seen.lstrip(_JOINERS))):
            origins[len(spelling)] = grapheme.start()
            spelling += normalise(grapheme[0])
        if not spelling:
            return []
        origins[len(spelling)] = len(seen)
        cuts = [origins[cut] for cut in self._cuts(spelling) if cut in origins]
        return [(places[start], places[end - 1] + 1) for start, end in pairwise(cuts)]

    def _cuts(self, chunk: str) -> list[int]:
        cuts = {0, len(chunk)}
        if not chunk.isalnum():
            self._cut_at_marks(chunk, cuts)
        runs = [] if is_spaced(chunk) else [run.span() for run in UNSPACED_RUN.finditer(chunk)]
        for start, end in runs:
            cuts.add(start)
            cuts.update(start + cut for cut in self._cuts_in_unspaced(chunk[start:end]))
        if self._name_edges:
            for start, end in pairwise(sorted(cuts)):
                if kind_of(chunk[start]) != MARK and not is_unspaced(chunk[start]):
                    cuts.update([start + cut for cut in self._name_edges.cuts(chunk[start:end])])
        return sorted(cuts)

    def _cut_at_marks(self, chunk: str, cuts: set[int]) -> None:
        for mark in _MARK.finditer(chunk):
            start, end = mark.span()
            before, after = chunk[start - 1 : start], chunk[end : end + 1]
            outcome = self._marks.get(context(before, chunk[start], after), ALONE)
            # Beside another mark, as in `"Hello,"`, only the side with a letter can hold on.
            if outcome[0] == "|" or (before and kind_of(before) == MARK):
                cuts.add(start)
            if outcome[1] == "|" or (after and kind_of(after) == MARK):
                cuts.add(end)
        kept = []
        if _SIGN_OF_ADDRESS.search(chunk):
            kept += [address.span() for address in _ADDRESS.finditer(chunk)]
        if not chunk.isascii():
            kept += [token.span() for token in _NEVER_CUT.finditer(chunk)]
        for start, end in [*kept, *self._known_tokens(chunk, sorted(cuts))]:
            cuts.difference_update(range(start + 1, end))
            cuts.update((start, end))

    def _known_tokens(self, chunk: str, cuts: list[int]) -> Iterator[tuple[int, int]]:
        """The longest runs of pieces that the corpus has as one token, from the left."""
        taken = 0
        for index, start in enumerate(cuts[:-2]):
            if start < taken:
                continue
            for end in reversed(cuts[index + 2 : index + 12]):
                if end - start <= _LONGEST_WHOLE:
                    text = chunk[start:end]
                    if shape(text) in self._whole or _INITIALS.fullmatch(text):
                        yield start, end
                        taken = end
                        break

    def _cuts_in_unspaced(self, run: str) -> list[int]:
        if self._units:
            return self._units.ends(run)
        ends = [grapheme.end() for grapheme in _GRAPHEME.finditer(run)]
        cuts, index, start = [], 0, 0
        while index < len(ends):
            longer = range(min(len(ends), index + self._longest_unspaced) - 1, index, -1)
            index = next((n for n in longer if run[start : ends[n]] in self._unspaced_words), index)
            start = ends[index]
            cuts.append(start)
            index += 1
        return cuts
