"""The states of sentences' words, each sentence computed once."""

import hashlib
import json
import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from crossling_ner.errors import UserError
from crossling_ner.locations import STATES_VARIABLE, transformers_root
from crossling_ner.runtime.packing import Floats
from crossling_ner.runtime.transformer.layers_file import open_reader, require_layers
from crossling_ner.runtime.transformer.reading import WordReader
from crossling_ner.runtime.transformer.state_store import StateStore

Words = Sequence[str]

_RECENT_BYTES = 64 << 20
_WORDS_AT_A_TIME = 600
_WORDS_IN_A_SAMPLE = 30_000
_LEAST_SPREAD = 0.001


class WordStates:
    """
    Get one from `word_states`, so that all of a process's models share it. States are rounded to
    16 bits, whether they are remembered or new.

    Args:
        checksum: Of the transformer's layers.
        layers: Those whose states are averaged, from 1.
        folder: Where every sentence's states are kept for later processes, if anywhere.
    """

    def __init__(self, checksum: str, layers: Sequence[int], folder: Path | None) -> None:
        self._checksum, self._layers = checksum, list(layers)
        self._store, self._keeps_all = StateStore(folder), folder is not None
        self._recent: OrderedDict[bytes, bytes] = OrderedDict()
        self._recent_bytes = 0
        self._locks: dict[int, threading.Lock] = {}  # a fork may have caught its parent's held

    def __call__(self, sentences: Sequence[Words]) -> Floats:
        """shape: (all the sentences' words, width)"""
        states = [each for chunk in _chunks(sentences) for each in self._of(chunk, keep=False)]
        words = sum(map(len, sentences))
        return np.frombuffer(b"".join(states), np.float16).reshape(words, -1).astype(np.float32)

    def keep(
        self,
        sentences: Iterable[Words],
        on_words: Callable[[int, int], object] = lambda done, total: None,
    ) -> None:
        """Remember `sentences` until the process ends. `on_words` is told how far that is."""
        distinct = list(dict.fromkeys(map(tuple, sentences)))
        done, total = 0, sum(map(len, distinct))
        for chunk in _chunks(distinct):
            self._of(chunk, keep=True)
            done += sum(map(len, chunk))
            on_words(done, total)

    def centre_and_spread(self, sentences: Sequence[Words]) -> tuple[Floats, Floats]:
        """Each dimension's mean and standard deviation, in a sample from all over `sentences`."""
        sample = sentences[:: 1 + sum(map(len, sentences)) // _WORDS_IN_A_SAMPLE]
        self.keep(sample)
        states = self(sample)
        return states.mean(axis=0), states.std(axis=0) + _LEAST_SPREAD

    @cached_property
    def reader(self) -> WordReader:
        reader = open_reader(self._checksum)
        if not (self._layers and set(self._layers) <= set(range(1, reader.depth + 1))):
            raise UserError(f"expected `layers` from 1 to {reader.depth}, got {self._layers}")
        return reader

    def _of(self, sentences: Sequence[Words], keep: bool) -> list[bytes]:
        keys = list(map(self._key, sentences))
        with self._locks.setdefault(os.getpid(), threading.Lock()):
            stored = {key: states for key in keys if (states := self._store.get(key))}
            others = {key: self._recent[key] for key in keys if key in self._recent}
            pairs = zip(keys, sentences, strict=True)
            if new := {key: words for key, words in pairs if not (key in stored or key in others)}:
                computed = self.reader.states(list(new.values()), self._layers)
                for key, by_layer in zip(new, computed, strict=True):
                    others[key] = by_layer.mean(axis=1).astype(np.float16).tobytes()
            if others and (keep or self._keeps_all):
                self._store.put(others)
            else:
                self._remember(others)
        return [stored.get(key) or others[key] for key in keys]

    def _key(self, words: Words) -> bytes:
        return hashlib.sha256(json.dumps([self._checksum, self._layers, words]).encode()).digest()

    def _remember(self, states: dict[bytes, bytes]) -> None:
        for key, own in states.items():
            self._recent_bytes += len(own) - len(self._recent.pop(key, b""))
            self._recent[key] = own
        while self._recent_bytes > _RECENT_BYTES:
            self._recent_bytes -= len(self._recent.popitem(last=False)[1])


def word_states(checksum: str, layers: Sequence[int]) -> WordStates:
    """This process's `WordStates`. Raises `MissingLayers` if the machine lacks the transformer."""
    require_layers(checksum)
    return _shared(checksum, tuple(layers), transformers_root(), os.environ.get(STATES_VARIABLE))


@lru_cache(maxsize=2)
def _shared(checksum: str, layers: tuple[int, ...], root: Path, folder: str | None) -> WordStates:
    return WordStates(checksum, layers, Path(folder).expanduser() if folder else None)


def _chunks(sentences: Sequence[Words]) -> Iterator[list[Words]]:
    chunk: list[Words] = []
    size = 0
    for words in sentences:
        chunk.append(words)
        size += len(words)
        if size >= _WORDS_AT_A_TIME:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
