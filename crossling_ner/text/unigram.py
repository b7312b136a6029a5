"""SentencePiece's search for a text's likeliest pieces, on many texts at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]

_UNKNOWN_PENALTY = 10.0  # SentencePiece's
_LEADING_BITS = 19
_LATER_BITS = np.uint64(64 - _LEADING_BITS)


def _code_points(texts: Sequence[str]) -> tuple[NDArray[np.uint32], Indices]:
    """Those of all `texts`, end to end and each plus one, and how many each text has."""
    joined = "".join(texts).encode("utf-32-le", "surrogatepass")
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    return np.frombuffer(joined, "<u4") + np.uint32(1), lengths


class UnigramModel:
    """
    Pieces are found by a 64-bit hash of their characters, which NumPy can work out for every
    substring of a batch at once. A dictionary of them would take longer to build than to use.

    Args:
        pieces: By id; none is empty.
        scores: Their log probabilities.
        unknown: The id that stands for characters that no piece has.
    """

    def __init__(self, pieces: Sequence[str], scores: NDArray[np.float64], unknown: int) -> None:
        codes, lengths = _code_points(pieces)
        self._longest = int(lengths.max())
        # A hash is the sum of each character times the random number of its offset.
        self._multipliers = np.random.PCG64(0).random_raw(self._longest) | np.uint64(1)
        starts = lengths.cumsum() - lengths
        hashes = np.zeros(len(pieces), np.uint64)
        longer = np.arange(len(pieces))
        for offset, multiplier in enumerate(self._multipliers):
            longer = longer[lengths[longer] > offset]
            hashes[longer] += codes[starts[longer] + offset].astype(np.uint64) * multiplier
        self._ids = hashes.argsort()
        self._hashes = np.append(hashes[self._ids], ~np.uint64(0))
        # Where the hashes that begin with each number of bits begin: quicker than a binary search.
        counts = np.bincount((hashes >> _LATER_BITS).view(np.int64), minlength=2**_LEADING_BITS)
        self._firsts = np.append(0, counts[:-1].cumsum()).astype(np.int32)
        self._scores = scores
        self._unknown = unknown
        self._unknown_score = scores.min() - _UNKNOWN_PENALTY

    def split(self, texts: Sequence[str]) -> tuple[Indices, Indices]:
        """The pieces of all `texts`, end to end, and how many each has. No text may be empty."""
        codes, lengths = _code_points(texts)
        starts = lengths.cumsum() - lengths
        offsets = np.arange(len(codes)) - starts.repeat(lengths)
        ids, scores = self._pieces_ending_at(codes.astype(np.uint64), offsets)
        sizes = _best_sizes(scores, starts, lengths)

        # From each text's last character back, mark where the chosen pieces end.
        is_end = np.zeros(len(codes), dtype=bool)
        ends = starts + lengths - 1
        while len(ends):
            is_end[ends] = True
            ends = (ends - sizes[ends])[sizes[ends] <= offsets[ends]]
        ends = np.flatnonzero(is_end)
        pieces = ids[ends, -sizes[ends]]
        # Unknown characters in a row are one piece.
        is_unknown = pieces == self._unknown
        repeats = is_unknown & np.append(False, is_unknown[:-1]) & (sizes[ends] <= offsets[ends])
        owners = starts.searchsorted(ends[~repeats], side="right") - 1
        return pieces[~repeats], np.bincount(owners, minlength=len(texts))

    def _pieces_ending_at(
        self, codes: NDArray[np.uint64], offsets: Indices
    ) -> tuple[Indices, NDArray[np.float64]]:
        """Each substring's id and score. shape: (last character, size from the longest down)"""
        longest = min(self._longest, int(offsets.max()) + 1)
        ids = np.full((len(codes), longest), self._unknown)
        scores = np.full(ids.shape, -np.inf)
        scores[:, -1] = self._unknown_score
        hashes = np.zeros(len(codes), np.uint64)
        for size in range(1, longest + 1):
            hashes = np.roll(hashes, 1) + codes * self._multipliers[size - 1]
            ends = np.flatnonzero(offsets >= size - 1)
            places = self._places_of(hashes[ends])
            is_piece = self._hashes[places] == hashes[ends]
            found = self._ids[places[is_piece]]
            ids[ends[is_piece], -size], scores[ends[is_piece], -size] = found, self._scores[found]
        return ids, scores

    def _places_of(self, hashes: NDArray[np.uint64]) -> NDArray[np.int32]:
        """For each of these, the place of the first piece whose hash is no lower, or the last."""
        places = self._firsts[(hashes >> _LATER_BITS).view(np.int64)]
        behind = np.flatnonzero(self._hashes[places] < hashes)
        while len(behind):
            places[behind] += 1
            behind = behind[self._hashes[places[behind]] < hashes[behind]]
        return places.clip(max=len(self._ids) - 1)


def _best_sizes(scores: NDArray[np.float64], starts: Indices, lengths: Indices) -> Indices:
    """Viterbi's search: for each character, the size of the last piece on the best way to it."""
    longest = scores.shape[1]
    order = np.argsort(-lengths)
    running = len(lengths) - np.bincount(lengths).cumsum()[:-1]
    # Each text's best total after each of its characters, behind a margin as wide as a piece.
    totals = np.zeros((len(lengths), longest + len(running)))
    sizes = np.empty(len(scores), dtype=np.int64)
    for offset, count in enumerate(running):
        characters = starts[order[:count]] + offset
        candidates = totals[:count, offset : offset + longest] + scores[characters]
        best = candidates.argmax(axis=1)  # the longest wins a tie, as in the library
        totals[:count, offset + longest] = candidates[np.arange(count), best]
        sizes[characters] = longest - best
    return sizes
