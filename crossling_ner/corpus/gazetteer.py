"""Lists of names by type, and where they match in a sentence."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import regex

from crossling_ner.corpus.name_index import NameIndex
from crossling_ner.corpus.overlaps import first_that_fit
from crossling_ner.corpus.sentence import Sentence, Span
from crossling_ner.errors import UserError, shorten
from crossling_ner.files import content_suffix, read_lines
from crossling_ner.limits import MAX_LISTED_NAME_CHARACTERS, MAX_LISTED_NAMES
from crossling_ner.text.characters import UNSPACED_SCRIPTS
from crossling_ner.text.normalising import normalise

FOLDS = 10
_EVERY_FOLD = (1 << FOLDS) - 1

# Finer than any corpus's tokens, so that a name matches however the text was split.
_PIECE = regex.compile(rf"[\w--[{UNSPACED_SCRIPTS}]]+|\S", regex.V1)

Pieces = tuple[str, ...]
_Uses = dict[tuple[str, bool], int]  # the folds, by type and by whether the name is whole


class Match(NamedTuple):
    span: Span
    exact: bool

    @property
    def start(self) -> int:
        return self.span.start

    @property
    def end(self) -> int:
        return self.span.end


@lru_cache(maxsize=65536)
def _pieces(text: str) -> Pieces:
    # A stored model was trained on these matches, so this folding is part of its format.
    return tuple(_PIECE.findall(normalise(text).casefold().replace("’", "'")))


def _key(pieces: Pieces) -> str:
    return "".join(f"{piece}\n" for piece in pieces)


def fold_of(position: int, total: int) -> int:
    """Folds are unbroken stretches, because neighbouring sentences share their names."""
    return position * FOLDS // total


class Gazetteer:
    """
    Matching ignores letter case. A partial match is a name's beginning or end that covers at least
    half of it. Each name remembers the folds of the training data that it came from.
    """

    def __init__(self, names: Mapping[str, Iterable[str]] | None = None) -> None:
        self.names: dict[str, dict[str, None]] = defaultdict(dict)
        self._folds: dict[str, _Uses] = {}
        self._index: NameIndex[_Uses] | None = None
        for entity_type, listed in (names or {}).items():
            for name in listed:
                self.add(name, entity_type)

    def add(self, name: str, entity_type: str, folds: int = _EVERY_FOLD) -> None:
        self.names[entity_type][name] = None
        self._index = None
        whole = _pieces(name)
        for size in range((len(whole) + 1) // 2, len(whole) + 1):
            for part in {whole[:size], whole[len(whole) - size :]}:
                uses = self._folds.setdefault(_key(part), {})
                key = (entity_type, size == len(whole))
                uses[key] = uses.get(key, 0) | folds

    def add_tagged(self, sentences: Sequence[Sentence]) -> None:
        for position, sentence in enumerate(sentences):
            for span in sentence.spans:
                if len(name := sentence.name(span)) <= MAX_LISTED_NAME_CHARACTERS:
                    self.add(name, span.type, 1 << fold_of(position, len(sentences)))

    def matches(self, tokens: Sequence[str], held_out: int | None = None) -> list[Match]:
        """
        Matches of one type never overlap: exact ones win, then longer, then earlier.
        Names known from the fold `held_out` alone are left out.
        """
        visible = _EVERY_FOLD if held_out is None else _EVERY_FOLD ^ (1 << held_out)
        self._index = self._index or NameIndex(self._folds)
        pieces = [_key(_pieces(token) or (token,)) for token in tokens]
        candidates: dict[str, list[Match]] = defaultdict(list)
        for start, end, uses in self._index.find(pieces):
            for (entity_type, exact), folds in uses.items():
                if folds & visible:
                    candidates[entity_type].append(Match(Span(start, end, entity_type), exact))
        return sorted(
            match
            for of_one_type in candidates.values()
            for match in first_that_fit(
                sorted(of_one_type, key=lambda match: (not match.exact, match.start - match.end))
            )
        )


def read_names(path: str | Path, encoding: str | None = None) -> list[str]:
    """One name on each line, which may be a spreadsheet's single column."""
    is_csv = content_suffix(path) == ".csv"
    names = []
    for number, text in read_lines(path, encoding):
        if len(text) > MAX_LISTED_NAME_CHARACTERS:
            limit = f"{MAX_LISTED_NAME_CHARACTERS} characters"
            raise UserError(f"over the limit of {limit}; put one name on each line", path, number)
        cells = text.split("\t")
        if is_csv and len(cells) == 1:
            cells = next(csv.reader([text], delimiter=";" if ";" in text else ","), [])
        cells = [cell.strip() for cell in cells if cell.strip()]
        if len(cells) > 1:
            fault = f"{shorten(text)} has {len(cells)} columns; keep only the column of names"
            raise UserError(fault, path, number)
        names += cells
        if len(names) > MAX_LISTED_NAMES:
            raise UserError(f"over the limit of {MAX_LISTED_NAMES:,} names; shorten it", path)
    if not names:
        raise UserError("no names in the file; check that it is the right one", path)
    return names
