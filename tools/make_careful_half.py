"""
Trains the bundled careful half. It reads the corpora that tools/make_bases.py does, and downloads
XLM-R. It takes about an hour of one core, and docs/models.md describes it.

    ./run python tools/make_careful_half.py OUT.xner
"""

import copy
import random
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from make_bases import GIVEN_TYPES, credits_of, open_corpora, source_of

from crossling_ner import __version__
from crossling_ner.corpus.datasets import Dataset
from crossling_ner.corpus.sentence import ANY_LANGUAGE
from crossling_ner.fitting.from_base import examples_of, types_by_language
from crossling_ner.learning.careful_half import untrained_half
from crossling_ner.learning.pretraining import Pretraining
from crossling_ner.learning.starting import Outfit, fitted_out
from crossling_ner.locations import CONFIG
from crossling_ner.runtime.bases import as_base
from crossling_ner.runtime.card import SUBWORD_CREDIT, ModelCard, TrainingCorpus, describe_parts
from crossling_ner.runtime.careful_bases import PUBLISHED_ENTRY
from crossling_ner.runtime.embedders.frozen_transformer import LAYERS, XLM_R
from crossling_ner.runtime.model_file import write_model_file
from crossling_ner.runtime.stored import StoredModel
from crossling_ner.runtime.transformer.fetching import Published, download_layers
from crossling_ner.runtime.transformer.states import word_states
from crossling_ner.vectors.pretrained import DEFAULT_MODEL, DEFAULT_REVISION
from crossling_ner.vectors.table import as_entry
from crossling_ner.workflows.base_building import for_any_language

NAME, VERSION = "careful-half", "1"
TRANSFORMER = Published(
    repository=DEFAULT_MODEL,
    revision=DEFAULT_REVISION,
    sizes={"config.json": 615, "tokenizer.json": 9_096_718, "model.safetensors": 1_115_567_652},
    sha256={
        "config.json": "d66ed8cd4f2a93b358c245e50736fa389ed4f35c0bae7aad0b32abb20c62b579",
        "tokenizer.json": "a898ea75433890f6610f4e470b8ebeb0c21dce5c8dd61f892eb09eb5919d2e2c",
        "model.safetensors": "6fd4797bc397c3b8b55d6bb5740366b57e6a3ce91c04c77f22aafc0c128e6feb",
    },
    layers=8,
    checksum=XLM_R,
)
EMBEDDER = {"checksum": XLM_R, "layers": list(LAYERS), "size": 256, "dropout": 0.1}
SETTINGS = {"dropout": 0.25, "output_dropout": 0.15, "caseless_rate": 0.25, "loss_per": "token"}
EPOCHS = 10
DROPOUT_IN_FIT = 0.3

# The transformer is slow, so each corpus gives few words, and mostly sentences with a name.
WORDS, WORDS_WITH_DATES, WORDS_WITH_MANY_TYPES, WORDS_MODEL_LABELLED = 13_500, 21_000, 60_000, 7500
MANY_TYPES = ("eng_wnut17", "fin_turku", "kaz_kaznerdfine", "ron_ronec", "tur_wikiner")
SHARE_OF_NAMELESS = 0.35
LANGUAGES_LEFT_OUT = ("ara", "deu", "heb", "nep")  # which the docs score
CORPORA_LEFT_OUT = ("fra_newseye", "kaz_kaznerd", "nno_norne", "srp_uner", "zho_unersimp")
# So that it meets languages that the transformer reads badly.
MODEL_LABELLED = (
    *("bem_ntrex", "ewe_ntrex", "gaz_flores", "kik_flores", "lin_flores", "mlg_ntrex"),
    *("nya_ntrex", "run_flores", "sna_ntrex", "som_ntrex", "tir_ntrex", "xho_ntrex"),
)


def samples() -> Iterator[Dataset]:
    """Dev sentences come first, since no quick base has learned from them."""
    for name, row in open_corpora().items():
        is_model_labelled = row.get("labels") == "automatic"
        is_left_out = row["language"] in LANGUAGES_LEFT_OUT or name in CORPORA_LEFT_OUT
        if is_left_out or (is_model_labelled and name not in MODEL_LABELLED):
            continue
        train = Path(row["path"])
        dev = train.with_name(train.name.replace("train", "dev"))
        parts = [Dataset.read(source_of(row | {"path": str(path)}), name) for path in (dev, train)]
        words = WORDS_MODEL_LABELLED if is_model_labelled else WORDS
        if "DATE" in parts[1].types:
            words = WORDS_WITH_DATES
        yield sample_of(parts, WORDS_WITH_MANY_TYPES if name in MANY_TYPES else words)


def sample_of(parts: Sequence[Dataset], words: int) -> Dataset:
    """From a corpus's first part, and then from the next."""
    kept = []
    for part in parts:
        draws = random.Random(0)
        for sentence in sorted(part.sentences, key=lambda _: draws.random()):
            if words > 0 and (draws.random() < SHARE_OF_NAMELESS or sentence.spans):
                kept.append(sentence)
                words -= len(sentence.tokens)
    return replace(parts[-1], sentences=kept)


def trained_on(datasets: list[Dataset]) -> StoredModel:
    examples, types = list(examples_of(datasets)), types_by_language(datasets)
    sentences = [example.tokens for example in examples]
    word_states(XLM_R, LAYERS).keep(sentences)
    untrained = untrained_half(set().union(*types.values()), EMBEDDER, sentences, seed=1)
    outfit = Outfit(
        languages=list(types), types=types, tag_scheme="iobes", settings=SETTINGS, thinning_rate=0.5
    )
    start = fitted_out(untrained, outfit, examples, seed=1)
    training = Pretraining(start, examples, (), EPOCHS, seed=1)
    for epoch in range(EPOCHS):
        print(f"epoch {epoch + 1}: loss {training.run_epoch(epoch, lambda _: None):.3f}")
    model = for_any_language(training.model, GIVEN_TYPES)
    return as_shipped(model)


def as_shipped(model: StoredModel) -> StoredModel:
    config = copy.deepcopy(model.config)
    config["embedders"]["states"]["dropout"] = DROPOUT_IN_FIT
    return model.changed(
        files={**model.files, CONFIG: as_entry({"model": config})},
        weights={key: weight.astype(np.float16) for key, weight in model.weights.items()},
    )


def card_of(model: StoredModel, datasets: list[Dataset]) -> ModelCard:
    credits = credits_of(open_corpora())
    corpora = [
        TrainingCorpus(
            "/".join(Path(dataset.path).parts[-2:]),
            dataset.language,
            len(dataset.sentences),
            credits[dataset.language].credit,
            credits[dataset.language].terms,
        )
        for dataset in datasets
    ]
    return ModelCard(
        languages=[ANY_LANGUAGE],
        types=model.tag_set("iobes").types,
        corpora=corpora,
        recipe=f"the base {NAME} {VERSION}, {EPOCHS} epochs: {describe_parts(model.config)}",
        version=__version__,
        lists=[],
        credits=[SUBWORD_CREDIT],
    )


if __name__ == "__main__":
    if not TRANSFORMER.is_here:
        download_layers(TRANSFORMER, lambda here, total: None)
    sampled = list(samples())
    half = trained_on(sampled)
    base = as_base(half, NAME, VERSION, card_of(half, sampled).to_json())
    write_model_file(base.changed(**{PUBLISHED_ENTRY: asdict(TRANSFORMER)}), Path(sys.argv[1]))
