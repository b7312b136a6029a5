"""The workbench's whole use of models. Each function is a job for a `Worker`'s process."""

import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from anyascii import anyascii

import crossling_ner
from crossling_ner.corpus import Sentence
from crossling_ner.fitting import careful_base
from crossling_ner.fitting.inputs import PartlyMarked
from crossling_ner.fitting.progress import Progress
from crossling_ner.locations import MODEL_FILE
from crossling_ner.runtime.bases import BUNDLED_BASES
from crossling_ner.runtime.careful_bases import CAREFUL, quick_base_within
from crossling_ner.runtime.mixture import is_careful
from crossling_ner.runtime.opening import open_model
from crossling_ner.tagging.suggesting import suggest
from crossling_ner.tagging.tagger import Tagger
from crossling_ner.workbench.worker import Report

# In a script that it has not seen, a base takes whole sentences for names, though with doubt.
_LEAST_CONFIDENCE_OF_A_BASE = 0.5
_STAGES_OF_A_CAREFUL_FIT = 4

Prediction = list[tuple[int, int, str, float]]
"""The start, end, type and confidence of each name that a model finds in a sentence."""


class Lesson(NamedTuple):
    """All that the training of one model sees."""

    examples: list[PartlyMarked]
    untagged: list[str]
    language: str
    types: list[str]
    base: str


class Jobs(NamedTuple):
    """The slow work, which tests replace."""

    train: Callable[[Lesson, Path, Path, Report], None]
    tries_base: bool = True
    """Whether the base picks and pre-marks until there is a model of the user's own."""


def train(lesson: Lesson, scratch: Path, model: Path, report: Report) -> None:
    """Write the file `model`, working in the new folder `scratch`. Nothing is downloaded."""
    stages: dict[str, int] = {}
    expected = _STAGES_OF_A_CAREFUL_FIT if is_careful_base(lesson.base) else 1

    def report_of_all_stages(progress: Progress) -> None:
        finished = stages.setdefault(progress.stage, len(stages))
        report(min(1.0, (finished + progress.share) / expected))

    crossling_ner.fit(
        lesson.examples,
        out=scratch,
        language=language_code(lesson.language),
        types=lesson.types,
        dev=False,
        text=[sentence + "\n" for sentence in lesson.untagged],  # so that none looks like a path
        base=lesson.base,
        offline=True,
        progress=report_of_all_stages,
    )
    (scratch / MODEL_FILE).replace(model)


JOBS = Jobs(train)


def read(model: str, sentences: dict[int, str]) -> dict[int, Prediction]:
    """What `model` finds in each of the `sentences`, under the same keys."""
    least = _LEAST_CONFIDENCE_OF_A_BASE if model in BUNDLED_BASES else 0.0
    results = _open(model).tag(list(sentences.values()), min_confidence=least)
    return {
        key: [(e.start, e.end, e.type, e.confidence) for e in result.entities]
        for key, result in zip(sentences, results, strict=True)
    }


def pick(model: str, sentences: dict[int, str], count: int) -> dict[int, Prediction]:
    """`read` of the `count` sentences that `model` would learn most from, best first."""
    tagger = _open(model)
    language = tagger.languages[0]
    splitter = tagger.splitter(language)
    keys = list(sentences)
    split = [Sentence(tuple(splitter.words(text))) for text in sentences.values()]
    chosen = [keys[position] for position in suggest(tagger, split, language, count)]
    return read(model, {key: sentences[key] for key in chosen})


def has_careful_half(model: str) -> bool:
    return is_careful(open_model(model))


def download_transformer(report: Report) -> None:
    careful_base.download(lambda here, total: report(here / total if total else 0.0))


def careful_base_with(quick_base: str) -> str:
    return f"{CAREFUL}+{quick_base}"


def is_careful_base(base: str | None) -> bool:
    """A stored round may have had no base."""
    return bool(base and quick_base_within(base))


def language_code(name: str) -> str:
    """A name that a model can have for the language that the user calls `name`."""
    return re.sub(r"[^a-z]", "", anyascii(name).lower())[:20] or "und"


@lru_cache(maxsize=1)
def _open(model: str) -> Tagger:
    return crossling_ner.load(model)
