"""Pretraining a base model on tagged files of many languages."""

import hashlib
import json
import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from crossling_ner import __version__
from crossling_ner.corpus.datasets import Dataset
from crossling_ner.corpus.provenance import known_corpora_in
from crossling_ner.corpus.sentence import ANY_LANGUAGE
from crossling_ner.corpus.source import Source
from crossling_ner.errors import UserError
from crossling_ner.fitting.card import describe_corpus
from crossling_ner.fitting.from_base import examples_of, types_by_language
from crossling_ner.fitting.progress import Progress, ProgressCallback, ignore
from crossling_ner.learning.examples import Example
from crossling_ner.learning.pretraining import Pretraining
from crossling_ner.learning.starting import Outfit, fitted_out
from crossling_ner.learning.untrained import untrained_base
from crossling_ner.locations import BUNDLED_SUBWORDS, CONFIG
from crossling_ner.runtime.bases import BaseModel, as_base
from crossling_ner.runtime.card import SUBWORD_CREDIT, ModelCard, TrainingCorpus, describe_parts
from crossling_ner.runtime.manifest import ARCHIVE_FORMAT
from crossling_ner.runtime.model_file import write_model_file
from crossling_ner.runtime.opening import open_base
from crossling_ner.runtime.stored import StoredModel
from crossling_ner.runtime.tensors import read_tensors, tensor_bytes
from crossling_ner.runtime.vocabulary import namespace_file, types_of
from crossling_ner.safe_writing import written_aside
from crossling_ner.vectors.table import as_entry, read_entries

logger = logging.getLogger(__name__)

_SETTINGS = {"dropout": 0.25, "output_dropout": 0.15, "caseless_rate": 0.25, "loss_per": "token"}
_THINNING_RATE = 0.5


@dataclass(frozen=True)
class Credit:
    credit: str | None = None
    terms: str | None = None


@dataclass(frozen=True, kw_only=True)
class BaseJob:
    corpora: Sequence[tuple[str, Source]]
    """Each with the name of its language. Files under one name share their usage counts."""
    epochs: int
    """Each is 480,000 tokens, or about one pass over corpora that are smaller."""
    credits: Mapping[str, Credit] = field(default_factory=dict)
    """For the card, by those names. A known corpus has its own."""
    model_labelled: Collection[str] = ()
    """Those of the names whose labels are a model's."""
    types: Collection[str] | None = None
    """Those that the base gives when it tags by itself; by default all."""
    start: str | None = None
    """A base to go on from."""
    subwords: bool = True
    version: str = "1"
    seed: int = 1


def build_base(job: BaseJob, out: Path, progress: ProgressCallback = ignore) -> None:
    """Train the base of `job` into the file `out`. The same call resumes an interrupted one."""
    start = open_base(job.start) if job.start else None
    if start and job.subwords != start.has_subwords:
        cure = "add" if job.subwords else "leave out"
        has = "has no" if job.subwords else "has"
        raise UserError(f"{has} subword vectors; {cure} --no-subwords", job.start)
    if unknown := set(job.credits) - {language for language, _ in job.corpora}:
        logger.warning("The credits name %s, which no --corpus does", ", ".join(sorted(unknown)))
    datasets = [Dataset.read(source, language) for language, source in job.corpora]
    if not any(dataset.found_types for dataset in datasets):
        raise UserError("no entities to learn from; check `tag_column`", datasets[0].path)
    examples = list(examples_of(datasets))
    untrained = _starting_model(job, start, datasets, examples)
    training = Pretraining(untrained, examples, job.model_labelled, job.epochs, job.seed)
    checkpoint = out.with_name(out.name + ".checkpoint")
    _train(training, job.epochs, checkpoint, _fingerprint(job, examples), progress)

    model = for_any_language(training.model, job.types)
    corpora = [c for each in datasets for c in _credited(each, job.credits.get(each.language))]
    inherited = start.stored.card.corpora if start else ()
    names = {corpus.name for corpus in corpora}
    card = ModelCard(
        languages=[ANY_LANGUAGE],
        types=model.tag_set("iobes").types,
        corpora=list(dict.fromkeys([*corpora, *(c for c in inherited if c.name not in names)])),
        recipe=f"the base {out.stem} {job.version}, {job.epochs} epochs: "
        + describe_parts(model.config),
        base=start.name if start else None,
        version=__version__,
        lists=[],
        credits=[SUBWORD_CREDIT] if job.subwords else [],
    )
    write_model_file(as_base(model, out.stem, job.version, card.to_json()), out)
    checkpoint.unlink()


def _starting_model(
    job: BaseJob, start: BaseModel | None, datasets: Sequence[Dataset], examples: Sequence[Example]
) -> StoredModel:
    types = types_by_language(datasets)
    if start:
        old = start.whole()
    else:
        table = read_entries(BUNDLED_SUBWORDS) if job.subwords else None
        old = untrained_base(set().union(*types.values()), table, job.seed)
    outfit = Outfit(
        languages=list(types),
        types=types,
        tag_scheme="iobes",
        settings=_SETTINGS,
        thinning_rate=_THINNING_RATE,
    )
    return fitted_out(old, outfit, examples, job.seed)


def _train(
    training: Pretraining, epochs: int, checkpoint: Path, job: str, progress: ProgressCallback
) -> None:
    """The `checkpoint` is resumed if it is of the `job` with this fingerprint."""
    finished = 0
    if checkpoint.is_file():
        arrays, facts = read_tensors(np.fromfile(checkpoint, np.uint8))
        if facts.get("job") != job:
            raise UserError("is of a run with other data or settings; delete it", checkpoint)
        training.resume(arrays)
        finished = int(facts["epochs"])
        logger.info("Resuming after epoch %d", finished)

    def report(done: int) -> None:
        progress(Progress("Pretraining", done, epochs * training.batches, finished, epochs))

    while finished < epochs:
        training.run_epoch(finished, report)
        finished += 1
        with written_aside(checkpoint) as partial:
            facts = {"job": job, "epochs": str(finished)}
            partial.write_bytes(tensor_bytes(training.checkpoint(), facts))
        report(finished * training.batches)


def for_any_language(model: StoredModel, types: Collection[str] | None) -> StoredModel:
    """A trained `model` with one language for all its own, which gives these `types` or all."""
    own = {f"vocabulary/{types_of(language)}.txt" for language in [*model.languages, ANY_LANGUAGE]}
    files = {name: file for name, file in model.files.items() if name not in own}
    files[CONFIG] = as_entry({"model": model.config | {"languages": [ANY_LANGUAGE]}})
    if types:
        files |= namespace_file(types_of(ANY_LANGUAGE), sorted(types))
    return model.changed(files=files, format=ARCHIVE_FORMAT)


def _fingerprint(job: BaseJob, examples: Sequence[Example]) -> str:
    settings = [job.epochs, sorted(job.model_labelled), job.start, job.subwords, job.seed]
    digest = hashlib.sha256(json.dumps(settings).encode())
    for language, tokens, spans, types in examples:
        digest.update(json.dumps([language, tokens, spans, sorted(types)]).encode())
    return digest.hexdigest()


def _credited(dataset: Dataset, given: Credit | None) -> list[TrainingCorpus]:
    """With the `given` credit, unless it is a known corpus's own file."""
    # Corpora are often a `train.txt` each, which their folders tell apart.
    name = "/".join(Path(dataset.path).resolve().parts[-2:])
    if not given or known_corpora_in([], dataset.path):
        return describe_corpus(dataset, name)
    count = len(dataset.sentences)
    return [TrainingCorpus(name, dataset.language, count, given.credit, given.terms)]
