"""The card of a model that `fit` trained."""

from collections.abc import Iterator
from pathlib import Path

from crossling_ner import __version__
from crossling_ner.corpus.datasets import Dataset
from crossling_ner.corpus.provenance import known_corpora_in
from crossling_ner.fitting.result import FitResult
from crossling_ner.fitting.training import Training
from crossling_ner.locations import ARCHIVE, STORED_NAMES
from crossling_ner.runtime.card import SUBWORD_CREDIT, ModelCard, TrainingCorpus, describe_parts
from crossling_ner.runtime.careful_bases import pretrained_half
from crossling_ner.runtime.embedders.frozen_transformer import settings_in
from crossling_ner.runtime.mixture import careful_half, is_careful, mixture_of
from crossling_ner.runtime.model_file import needs_vocabulary
from crossling_ner.runtime.opening import open_model
from crossling_ner.runtime.stored import StoredModel
from crossling_ner.runtime.type_classifier import TypeClassifier
from crossling_ner.runtime.vocabulary import words_of
from crossling_ner.vectors.pretrained import DEFAULT_MODEL


def model_card(training: Training, model: StoredModel, result: FitResult) -> ModelCard:
    """It names files without their folders, which say nothing to another machine."""
    start = training.resources.earlier or training.resources.base
    return ModelCard(
        languages=model.languages,
        types=model.tag_set(model.config["tag_scheme"]).types,
        scores=result.to_json() if result.scores else None,
        corpora=list(dict.fromkeys(_corpora(training, model))),
        recipe="\n".join(_recipe(model)),
        base=start.name if start else None,
        version=__version__,
        lists=list(_word_lists(model, training)),
        credits=[SUBWORD_CREDIT] if _has_xlm_r(training) or is_careful(model) else [],
    )


def _recipe(model: StoredModel) -> Iterator[str]:
    yield f"fit, {model.recipe.epochs} epochs: {describe_parts(model.config)}"
    if is_careful(model):
        half, share = careful_half(model), mixture_of(model).careful_share
        yield f"with {share:.0%} of the say, a careful half: {describe_parts(half.config)}"
        yield f"which needs the transformer's layers {settings_in(half)[0]} on the machine"
        if TypeClassifier.within(half):
            yield "and a linear classifier of types"


def _has_xlm_r(training: Training) -> bool:
    table = training.resources.subword_table
    names = [training.job.encoder, table and table.facts.get("model")]
    return any(name and Path(name).name == Path(DEFAULT_MODEL).name for name in names)


def _word_lists(model: StoredModel, training: Training) -> Iterator[str]:
    """What someone who is sent `model` could read out of it."""
    if STORED_NAMES in model.files:
        yield "the gazetteer's names"
    if any(part["type"] == "word_vectors" for part in model.config["embedders"].values()):
        yield "the words of the word vectors"
    if needs_vocabulary(model) and any(model.vocabulary(words_of(k)) for k in model.languages):
        yield "the words of the tagged sentences"
    elif not model.recipe.from_base:
        yield f"in {ARCHIVE} alone, the words of the tagged sentences"
    if units := {unit for rules in model.manifest.splitting.values() for unit in rules.units}:
        pieces = "".join(piece for piece, _ in training.resources.pieces())
        if 2 * len(set("".join(units)) - set(pieces)) > len(set("".join(units))):
            yield "runs of letters that the tagged text often repeats"


def _corpora(training: Training, model: StoredModel) -> Iterator[TrainingCorpus]:
    """A model inherits the terms of what its base, earlier model and teacher learned from."""
    job = training.job
    for dataset in training.data.datasets:
        yield from describe_corpus(dataset) if dataset.sentences else ()
    if job.teacher and (labelled := training.model_labelled):
        yield TrainingCorpus("model-labelled text", job.language, len(labelled.sentences))
        yield from open_model(job.teacher.model).card.corpora
    if start := training.resources.start:
        yield from start.card.corpora
    if is_careful(model) and not training.resources.earlier:
        yield from pretrained_half().stored.card.corpora


def describe_corpus(dataset: Dataset, name: str | None = None) -> list[TrainingCorpus]:
    """
    With its credit and terms where they are known, even if its file was converted or cut. A file
    that is no known corpus is called `name`, by default its own.
    """
    count, path = len(dataset.sentences), Path(dataset.path)
    corpora = [
        TrainingCorpus(known.name, dataset.language, count, known.credit, known.terms)
        for known in known_corpora_in(dataset.sentences, path)
    ]
    if known_corpora_in([], path):
        return corpora
    # Any other file may hold more than was recognised in it.
    return [TrainingCorpus(name or path.resolve().name, dataset.language, count), *corpora]
