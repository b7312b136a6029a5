"""
Which place of GeoNames a row is. Of those with its name, a large one is likelier than a small one,
and one near the other places in its documents is far likelier than one that is not.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crossling_ner.tagging.names.decisions import REJECTED
from crossling_ner.tagging.names.families import PLACE, family_of
from crossling_ner.tagging.names.linking.choosing import MOST_CANDIDATES, MOST_SPELLINGS, Candidates
from crossling_ner.tagging.names.linking.geonames import TOWN, on_the_globe
from crossling_ner.tagging.names.linking.matching import Likeness
from crossling_ner.tagging.names.linking.register import Entry, Register
from crossling_ner.tagging.names.linking.word_forms import Inflections, words_of
from crossling_ner.tagging.names.rows import Name
from crossling_ner.tagging.names.table import NameTable

# A candidate's weight is `_by_size`, times these.
_BY_LIKENESS = {
    Likeness.SAME: 1.0,
    Likeness.INFLECTED: 0.1,
    Likeness.FULL_PART: 0.005,
    Likeness.PART: 0.001,
    Likeness.SIMILAR: 0.001,
}
_BY_A_TOWNS_OTHER_NAME = 0.25
_IN_THE_SAME_COUNTRY = 20
_NEAR = 400
_NEAR_KILOMETRES = 200
_UNLISTED = 1000
"""The weight of its being a place that GeoNames lacks here: a village, a river, a region."""
_SURE = 0.8
_MOST_COMPARED = 12  # candidates of a row
_MOST_MENTIONS = 40  # of a row, whose documents are looked at
_MOST_NEIGHBOURS = 30  # in one document
_EARTH_KILOMETRES = 6371

_Source = tuple[str, int | None]


class _Places(NamedTuple):
    """A row's candidates."""

    entries: list[Entry]
    weights: NDArray[np.float64]
    is_close: NDArray[np.bool_]
    """Whether each is spelled so like the row that it may be taken without asking."""
    points: NDArray[np.float64]
    """Zero for an area, which nothing is near."""
    countries: NDArray[np.str_]


class PlaceChooser:
    def __init__(self, register: Register, table: NameTable, inflections: Inflections) -> None:
        self._register = register
        self._table = table
        self._inflections = inflections
        self._places: dict[str, _Places] = {}
        self._in_document: dict[_Source, list[str]] = defaultdict(list)
        for name in table.names():
            if name.status != REJECTED and (places := self._by_spelling(name)):
                self._places[name.entity] = places
                for source in {(mention.file, mention.row) for mention in table.mentions(name)}:
                    self._in_document[source].append(name.entity)

    def candidates(self, name: Name) -> Candidates:
        places = self._by_spelling(name)
        if places is None:
            return Candidates([], False)
        mentions = self._table.mentions(name, 0, _MOST_MENTIONS)
        sources = Counter((mention.file, mention.row) for mention in mentions)
        nearness = np.array([self._nearness(places, name.entity, source) for source in sources])
        if not sources:
            nearness = np.ones((1, len(places.entries)))
        # A document with no other places leans on those that have some.
        weights = places.weights * np.sqrt(nearness * nearness.mean(0))
        chances = (weights / (weights.sum(1, keepdims=True) + _UNLISTED)).mean(0)
        ranked = np.argsort(-chances, kind="stable")[:MOST_CANDIDATES]
        is_sure = chances[ranked[0]] >= _SURE and places.is_close[ranked[0]]
        return Candidates([places.entries[n] for n in ranked], bool(is_sure))

    def _nearness(self, places: _Places, entity: str, source: _Source) -> NDArray[np.float64]:
        """By how much the document's other places favour each of `places`."""
        neighbours = self._in_document.get(source, [])[:_MOST_NEIGHBOURS]
        others = [self._places[other] for other in neighbours if other != entity]
        if not others:
            return np.ones(len(places.entries))
        chances = np.concatenate([o.weights / (o.weights.sum() + _UNLISTED) for o in others])
        points = np.concatenate([other.points for other in others])
        countries = np.concatenate([other.countries for other in others])
        is_near = places.points @ points.T > np.cos(_NEAR_KILOMETRES / _EARTH_KILOMETRES)
        is_compatriot = places.countries[:, None] == countries
        near, compatriots = (np.minimum(1, each @ chances) for each in (is_near, is_compatriot))
        return 1 + _NEAR * near**2 + _IN_THE_SAME_COUNTRY * compatriots**2

    def _by_spelling(self, name: Name) -> _Places | None:
        if family_of(name.type) != PLACE:
            return None
        entries = self._register.entries
        weights: dict[int, float] = defaultdict(float)
        close = set()
        spellings = list(name.spellings.items())[:MOST_SPELLINGS]
        for number, (spelling, count) in enumerate(spellings):
            share = max(count / max(1, name.count), 1.0 if number == 0 else 0.0)
            words = words_of(spelling)
            for position, like in self._register.index.matches(spelling, self._inflections).items():
                entry = entries[position]
                weight = share * _BY_LIKENESS[like] * _by_size(entry)
                if entry.type == TOWN and words_of(entry.name.rpartition(" (")[0]) != words:
                    weight *= _BY_A_TOWNS_OTHER_NAME
                weights[position] = max(weight, weights[position])
                if like >= Likeness.INFLECTED:
                    close.add(position)
        ranked = sorted(weights, key=lambda position: -weights[position])[:_MOST_COMPARED]
        if not ranked:
            return None
        found = [entries[position] for position in ranked]
        latitude, longitude, countries = (
            np.array([entry.columns[key] for entry in found])
            for key in ("latitude", "longitude", "country")
        )
        is_town = np.array([[entry.type == TOWN] for entry in found])
        return _Places(
            found,
            np.array([weights[position] for position in ranked]),
            np.array([position in close for position in ranked]),
            on_the_globe(latitude.astype(float), longitude.astype(float)) * is_town,
            countries,
        )


def _by_size(entry: Entry) -> float:
    """A town ten times as large is written of more often, but not ten times as often."""
    return max(1000, int(entry.columns["population"])) ** 0.75
