"""Remembering words without listing them, since people pass their models on."""

import hashlib
import re
from collections.abc import Container, Iterable

FEWEST_MENTIONS = 3
"""A word with fewer leaves no entry in a model."""

# Few enough of these are possible that a hash could be undone by trying them all.
_NUMBER_OR_ADDRESS = re.compile(r"\d{5}|\d\D+\d+\D+\d|.@|://")


def word_hash(word: str) -> str:
    """What a model files `word` under. Stored models depend on it."""
    return hashlib.blake2b(word.encode("utf-8", "surrogatepass"), digest_size=4).hexdigest()


def may_be_kept(word: str, mentions: float) -> bool:
    """Whether a model may hold the hash of a `word` that its text has so many `mentions` of."""
    return mentions >= FEWEST_MENTIONS and not _NUMBER_OR_ADDRESS.search(word)


class HashedWords(Container[str]):
    """The words that have these `hashes`, which can be recognised but not listed."""

    def __init__(self, hashes: Iterable[str]) -> None:
        self._hashes = frozenset(hashes)

    def __contains__(self, word: object) -> bool:
        return bool(self._hashes) and word_hash(str(word)) in self._hashes
