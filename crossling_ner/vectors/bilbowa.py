"""BilBOWA: one vector space for several languages (Gouws, Bengio and Corrado 2015)."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from crossling_ner.errors import UserError
from crossling_ner.locations import data_root
from crossling_ner.vectors.plain_text import (
    LINE_END,
    EncodedText,
    encode_text,
    find_under_data_root,
)

_IDS_PER_JOB = 5_000
_WORDS_PER_PAIR = 20  # about one aligned pair for each sentence of plain text, as in the paper
_NOISE_ENTRIES = 1 << 22


@dataclass(frozen=True, kw_only=True)
class Settings:
    width: int = 100
    window: int = 5
    negatives: int = 5
    epochs: int = 15
    rate: float = 0.025
    weight: float = 30.0
    """The paper's λ."""
    clip: float = 0.1
    sample: float = 1e-4
    threads: int | None = None
    seed: int = 0


class ParallelText(NamedTuple):
    languages: tuple[str, str]
    paths: tuple[Path, Path]


class Side(NamedTuple):
    language: str
    ids: NDArray[np.int32]
    line_starts: NDArray[np.int64]


def default_parallel(languages: Sequence[str]) -> list[ParallelText]:
    """The files `parallel/de-en.de` and `parallel/de-en.en`, for every pair that has them."""
    found = []
    for pair in combinations(languages, 2):
        for stem in ("-".join(pair), "-".join(pair[::-1])):
            left, right = (find_under_data_root(f"parallel/{stem}.{language}") for language in pair)
            if left and right:
                found.append(ParallelText(pair, (left, right)))
    return found


def read_texts(
    plain: Mapping[str, Sequence[Path]],
    parallel: Sequence[ParallelText],
    *,
    min_count: int,
    max_words: int,
    lowercase: bool = True,
    encoding: str | None = None,
) -> tuple[dict[str, EncodedText], list[tuple[Side, Side]]]:
    """Each language's text, its sides of the parallel text included, and the aligned sides."""
    _check_connected(list(plain), parallel)
    paths = {language: list(files) for language, files in plain.items()}
    for text in parallel:
        for language, path in zip(*text, strict=True):
            paths[language].append(path)
    texts = {
        language: encode_text(
            files, min_count=min_count, max_words=max_words, lowercase=lowercase, encoding=encoding
        )
        for language, files in paths.items()
    }

    def side(language: str, path: Path) -> Side:
        ids = texts[language].files[paths[language].index(path)]
        return Side(language, ids, np.concatenate([[0], np.flatnonzero(ids == LINE_END) + 1]))

    aligned = []
    for text in parallel:
        left, right = map(side, *text)
        if len(left.line_starts) != len(right.line_starts):
            raise UserError(
                f"has {len(left.line_starts) - 1:,} lines but {text.paths[1]} has "
                f"{len(right.line_starts) - 1:,}; each line must translate the other's",
                text.paths[0],
            )
        aligned.append((left, right))
    return texts, aligned


def _check_connected(languages: Sequence[str], parallel: Sequence[ParallelText]) -> None:
    reached = {languages[0]}
    for _ in languages:
        reached.update(*(text.languages for text in parallel if reached & set(text.languages)))
    if apart := [language for language in languages if language not in reached]:
        stem = data_root() / "parallel" / f"{languages[0]}-{apart[0]}"
        raise UserError(
            f"no parallel text joins {apart[0]} to {languages[0]}; put it in {stem}.{languages[0]} "
            f"and {stem}.{apart[0]}, or name it with --parallel"
        )


class _Language:
    def __init__(
        self, text: EncodedText, settings: Settings, generator: np.random.Generator
    ) -> None:
        shape = (len(text.words), settings.width)
        self.vectors = (
            generator.random(shape, dtype=np.float32) - np.float32(0.5)
        ) / settings.width
        self.contexts = np.zeros(shape, dtype=np.float32)
        rarity = settings.sample * text.counts.sum() / text.counts
        self.keep = (np.sqrt(rarity) + rarity if settings.sample else rarity + 1).astype(np.float32)
        shares = np.cumsum(text.counts**0.75)
        points = (np.arange(_NOISE_ENTRIES) + 0.5) / _NOISE_ENTRIES * shares[-1]
        self.noise = np.searchsorted(shares, points).astype(np.int32)


class Learner:
    """
    A training that is cut into `jobs`, which may run on several threads, or between other work.

    Args:
        texts, aligned: As `read_texts` gives them.
        settings: Its `threads` is left to the caller.
    """

    def __init__(
        self,
        texts: Mapping[str, EncodedText],
        aligned: Sequence[tuple[Side, Side]],
        settings: Settings,
    ) -> None:
        self._settings = settings
        generator = np.random.default_rng(settings.seed)
        languages = {name: _Language(text, settings, generator) for name, text in texts.items()}
        self.vectors = {name: language.vectors for name, language in languages.items()}
        self.contexts = {name: language.contexts for name, language in languages.items()}
        chunks = [
            (languages[name], ids[start : start + _IDS_PER_JOB])
            for name, text in texts.items()
            for ids in text.files
            for start in range(0, len(ids), _IDS_PER_JOB)
        ]
        self._pairs = [
            [
                (self.vectors[s.language], s.ids, s.line_starts, languages[s.language].keep)
                for s in sides
            ]
            for sides in (aligned if settings.weight else ())
        ]
        self._chunks = [
            chunks[n] for _ in range(settings.epochs) for n in generator.permutation(len(chunks))
        ]
        self.jobs = range(len(self._chunks))
        self._states = generator.integers(2**63, size=(len(self.jobs), 1), dtype=np.uint64)

    def work(self, job: int) -> None:
        """Do one of the `jobs`. The later it is among them, the lower its rate."""
        from crossling_ner.vectors.bilbowa_kernels import train_pairs, train_text

        (language, ids), state, settings = self._chunks[job], self._states[job], self._settings
        rate = settings.rate * max(1e-4, 1 - job / len(self.jobs))
        train_text(
            language.vectors,
            language.contexts,
            ids,
            language.keep,
            language.noise,
            settings.window,
            settings.negatives,
            rate,
            state,
        )
        for left, right in self._pairs:
            count = 1 + len(ids) // (_WORDS_PER_PAIR * len(self._pairs))
            train_pairs(left, right, count, rate * settings.weight, settings.clip, state)


def bilbowa_vectors(
    texts: Mapping[str, EncodedText], aligned: Sequence[tuple[Side, Side]], settings: Settings
) -> dict[str, NDArray[np.float32]]:
    """With one thread, a seed gives the same vectors every time."""
    learner = Learner(texts, aligned, settings)
    with ThreadPoolExecutor(settings.threads or os.cpu_count()) as pool:
        done = pool.map(learner.work, learner.jobs)
        for _ in tqdm(done, "Training", len(learner.jobs), disable=None):
            pass
    return learner.vectors
