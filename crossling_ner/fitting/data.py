"""The tagged sentences of a `fit`: their roles, their types, and what is wrong with them."""

import logging
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from crossling_ner.corpus import Sentence
from crossling_ner.corpus.checking import ENOUGH_EXAMPLES
from crossling_ner.corpus.datasets import Dataset, sharing_types
from crossling_ner.corpus.sentence import NO_NAME, check_language_name
from crossling_ner.corpus.source import Source
from crossling_ner.errors import UserError, locate
from crossling_ner.fitting.request import FitJob, Tagged

logger = logging.getLogger(__name__)

_TYPES_OF_A_BASE = ("DATE", "LOC", "ORG", "PER")


@dataclass(frozen=True)
class FitData:
    language: str
    target: Sequence[Dataset]
    """They all have the same types."""
    sources: Sequence[Dataset]
    dev: Dataset | None
    earlier_types: frozenset[str] = frozenset()
    """Those that a continued model has for the language."""
    partial: Sequence[Dataset] = ()
    """The target's sentences that are only partly marked, which nothing can be scored on."""

    @property
    def datasets(self) -> list[Dataset]:
        return [*self.target, *self.sources, *self.partial]

    @property
    def scorable(self) -> list[Sentence]:
        """What can be held out: the target's sentences, or with no target the first source's."""
        return [s for dataset in self.target or self.sources[:1] for s in dataset.sentences]

    @property
    def scored_language(self) -> str:
        return self.language if self.dev else self.datasets[0].language

    @property
    def scored_types(self) -> frozenset[str]:
        """The types that the model will give in the scored language."""
        own = [dataset for dataset in self.datasets if dataset.language == self.scored_language]
        return self.earlier_types.union(*(dataset.types for dataset in own or self.datasets))

    def mentions(self) -> Counter[str]:
        """How many names of each type the target's sentences have."""
        own = [*self.target, *self.partial]
        counts = Counter(span.type for d in own for s in d.sentences for span in s.spans)
        del counts[NO_NAME]
        return counts

    def without(self, held_out: Collection[int]) -> list[Dataset]:
        """The datasets without these positions of `scorable`, which are the first of all."""
        remaining, start = [], 0
        for dataset in self.datasets:
            kept = [s for n, s in enumerate(dataset.sentences, start) if n not in held_out]
            remaining.append(replace(dataset, sentences=kept))
            start += len(dataset.sentences)
        return remaining


def read_data(job: FitJob, earlier_types: Collection[str] = ()) -> FitData:
    """Read, check and describe the job's sentences. See `FitData` for `earlier_types`."""
    files = [_read(tagged, check_language_name(job.language)) for tagged in job.target]
    types = job.types or frozenset(earlier_types).union(*(f.types | f.found_types for f in files))
    complete = [file for file in files if not file.is_partial]
    partial = [file for file in files if file.is_partial]
    if extra := frozenset().union(*(file.found_types for file in partial)) - set(types):
        raise UserError(f"{min(extra)} is not one of the types {_listed(types)}; add it to them")
    if partial and not complete:  # the model's types are those of its datasets
        complete = [Dataset(job.language, partial[0].path, [], frozenset())]
    data = FitData(
        job.language,
        sharing_types(complete, types),
        [_read(tagged, language) for language, tagged in job.sources],
        _read(job.dev, job.language) if job.dev else None,
        frozenset(earlier_types),
        [replace(file, types=file.types & set(types)) for file in partial],
    )
    _check_amounts(job, data)
    if data.dev:
        _check_dev(data.dev, data.scored_types)
    _describe(data)
    _warn_of_types(job, data)
    return data


def _read(tagged: Tagged, language: str) -> Dataset:
    if isinstance(tagged, Source):
        return Dataset.read(tagged, language)
    if tagged.complete_for is not None:
        return Dataset(
            language, tagged.name, tagged.sentences, tagged.complete_for, is_partial=True
        )
    types = frozenset(span.type for sentence in tagged.sentences for span in sentence.spans)
    return Dataset(language, tagged.name, tagged.sentences, types)


def _check_amounts(job: FitJob, data: FitData) -> None:
    scorable, first = data.scorable, data.datasets[0].path
    has_marks = any(dataset.found_types for dataset in data.partial)
    # For a continued model, sentences with no entity are corrections.
    if not data.earlier_types and not (has_marks or any(sentence.spans for sentence in scorable)):
        raise UserError("no entities to learn from; tag some, or check `tag_column`", first)
    if len(scorable) < 2 and job.scored and not data.dev:
        raise UserError("one sentence is too few to hold some out; are empty lines missing?", first)
    if job.folds and job.folds > len(scorable):
        raise UserError(f"--folds must be from 2 to {len(scorable)}, the number of sentences")


def _check_dev(dev: Dataset, trained: frozenset[str]) -> None:
    found = dev.found_types
    if not found:
        _warn("has no entities, so its scores say nothing; tag some, or check `tag_column`", dev)
        return
    if not found & trained:
        raise UserError(
            f"has {_listed(found)}, but training has {_listed(trained)}; "
            f"give them the same names, as in --type-map '{_renaming(found, trained)}'",
            dev.path,
        )
    if extra := found - trained:
        _warn(f"training lacks its {_listed(extra)}, so each of those counts as missed", dev)
    if absent := trained - dev.types:
        _warn(f"has no {_listed(absent)}, so each that the model finds counts as wrong", dev)


def _describe(data: FitData) -> None:
    for dataset in (dataset for dataset in data.datasets if dataset.sentences):
        count, types = f"{len(dataset.sentences):,}", _listed(dataset.types) or "no entities"
        logger.info(
            "%s: %s sentences with %s from %s", dataset.language, count, types, dataset.path
        )


def _warn_of_types(job: FitJob, data: FitData) -> None:
    own = data.scored_types
    for source in data.sources:
        if not source.types & own:
            _warn(f"none of its types is one of {_listed(own)}; `type_map` can rename them", source)
    for file in data.target if job.types is None else ():
        others = data.earlier_types.union(*(d.found_types for d in data.target if d is not file))
        if others and file.found_types and not file.found_types & others:
            _warn(
                f"has only {_listed(file.found_types)}, so it teaches that its other words are no "
                f"{_listed(others)}; if that is not so, rename its types with `type_map`, give it "
                f"as --source {job.language}=FILE, or with --from name its own --types",
                file,
            )
    taught = data.earlier_types.union(*(dataset.found_types for dataset in data.datasets))
    if untaught := own - taught:
        logger.warning("No sentence has a %s, so the model will find none", _listed(untaught))
    known = data.earlier_types.union(_TYPES_OF_A_BASE, *(d.found_types for d in data.sources))
    few = {k: n for k, n in data.mentions().items() if n < ENOUGH_EXAMPLES and k not in known}
    if few:
        logger.warning(
            "Too few examples to be found often: %s. Tag %d or more of each, or join them with "
            "other types",
            ", ".join(f"{name} ({few[name]})" for name in sorted(few)),
            ENOUGH_EXAMPLES,
        )
    for name, names_file in job.gazetteers:
        if name not in own:
            message = (
                f"the model will never give {name}, which no tagged sentence has; the list serves "
                f"only as a hint for {_listed(own)}"
            )
            logger.warning(locate(message, names_file))


def _warn(message: str, dataset: Dataset) -> None:
    logger.warning(locate(message, dataset.path))


def _listed(types: Iterable[str]) -> str:
    return ", ".join(sorted(types))


def _renaming(wrong: Collection[str], right: Collection[str]) -> str:
    """An example of a `type_map`, with two names that begin alike if there are any."""
    pairs = sorted((old, new) for old in wrong for new in right)
    old, new = next((p for p in pairs if p[0][0].casefold() == p[1][0].casefold()), pairs[0])
    return f'{{"{old}": "{new}"}}'
