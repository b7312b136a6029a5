"""The one way from what a caller gave, in Python or on the command line, to a job."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from crossling_ner.corpus import ReaderOptions
from crossling_ner.corpus.sentence import ANY_LANGUAGE
from crossling_ner.errors import UserError
from crossling_ner.fitting.inputs import (
    common_language,
    dev_input,
    source_inputs,
    tagged_inputs,
    with_dev,
)
from crossling_ner.fitting.request import FitJob
from crossling_ner.fitting.untagged import untagged_text
from crossling_ner.runtime.opening import open_model

File = str | os.PathLike[str]


def build_job(
    target: Any,
    options: ReaderOptions,
    *,
    language: str | None = None,
    types: Iterable[str] | None = None,
    dev: Any = None,
    sources: Any = (),
    text: Any = None,
    base: File | bool | None = FitJob.base,
    vectors: Mapping[str, File] | None = None,
    subwords: File | None = FitJob.subwords,
    encoder: File | None = None,
    gazetteers: Mapping[str, File | Sequence[File]] | None = None,
    start_from: File | None = None,
    **fields: Any,
) -> FitJob:
    """
    `crossling_ner.fit` describes the other arguments.

    Args:
        options: For the files that give none of their own.
        fields: Those of a `FitJob` that are taken as they are.
    """
    inputs = tagged_inputs(target, "target", options)
    language = language or common_language(given.language for given in inputs)
    if language is None and start_from and inputs:
        language = open_model(start_from).card.languages[0]
    if isinstance(types, str):
        raise UserError(f"expected a list of names as `types`, such as {types.split(',')}")
    job = FitJob(
        language=language or ANY_LANGUAGE,
        target=[given.tagged for given in inputs],
        types=None if types is None else sorted(types),
        scored=dev is not False,
        sources=source_inputs(sources, options),
        base=FitJob.base if base is True else os.fspath(base) if base else None,
        text=untagged_text(text, options.encoding),
        vectors={name: os.fspath(table) for name, table in (vectors or {}).items()},
        subwords=os.fspath(subwords) if subwords else None,
        encoder=os.fspath(encoder) if encoder else None,
        gazetteers=[
            (name, os.fspath(file))
            for name, files in (gazetteers or {}).items()
            for file in ([files] if isinstance(files, str | os.PathLike) else files)
        ],
        start_from=Path(start_from).expanduser() if start_from else None,
        **fields,
    )
    return with_dev(job, None if dev is False else dev_input(dev, options))
