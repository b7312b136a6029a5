"""
Adds a tiny archive, model file, base and table in today's formats to fixtures/formats.
Run it once for each new format version; it leaves existing fixtures alone.

    ./run python tools/make_format_fixtures.py
"""

import json
import os
import shutil
import string
import tempfile
from itertools import accumulate
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer, models, pre_tokenizers

import crossling_ner
from crossling_ner.corpus import Sentence, sentences_from_marks
from crossling_ner.corpus.source import Source
from crossling_ner.fitting.api import fit_job
from crossling_ner.fitting.request import FitJob, InMemory
from crossling_ner.fitting.untagged import UntaggedText
from crossling_ner.learning.untrained import BASE_EMBEDDERS, untrained_base
from crossling_ner.locations import (
    ARCHIVE,
    BUNDLED_SUBWORDS,
    DATA_VARIABLE,
    MODEL_FILE,
    SAMPLE,
    VECTORS_VARIABLE,
)
from crossling_ner.runtime.bases import BASE_FORMAT, as_base
from crossling_ner.runtime.manifest import ARCHIVE_FORMAT
from crossling_ner.runtime.model_file import MODEL_FILE_FORMAT, write_model_file
from crossling_ner.vectors.pretrained import for_both_stacks
from crossling_ner.vectors.table import (
    FORMAT_VERSION,
    as_entry,
    read_entries,
    write_entries,
    write_table,
)
from crossling_ner.vectors.table_pieces import DEFAULT_TABLE, TOKENIZER_FILE
from crossling_ner.workflows.base_building import BaseJob, build_base

FOLDER = Path(__file__).parent.parent / "fixtures" / "formats"
TEXT = "Laut Uwe Rehberg schneit es in Kölnssa. SEIT FREITAG SCHNEIT ES IN BREMEN."
ENDING = "ssa"
TINY = """{
  model+: { caseless_rate: 0.2, encoder+: { hidden_size: 8 }, embedders+: {
    ngrams+: { size: 2, buckets: 1000 }, filters+: { max_width: 2, filters: 4 },
    subwords+: { size: 4 }, usage+: { size: 4 } } },
  trainer+: { optimizer+: { lr: 0.03, word_lr: 0.03 } },
}"""
TINY_EMBEDDERS = {
    "capitals": {},
    "filters": {"max_width": 2, "filters": 4},
    "ngrams": {"size": 2, "buckets": 1000},
    "subwords": {"size": 8},
    "usage": {"size": 4},
}
TINY_TABLE = {
    "table.json": as_entry({"format": FORMAT_VERSION}),
    "words.json": as_entry(["kite", "año"]),
    "codes.npy": np.array([[0, 1], [1, 0]], np.uint8),
    "centroids.npy": np.array([[[1, -0.5], [-0.5, 0.375]], [[0.25, -1], [2, 0]]], np.float32),
    "scales.npy": np.array([0.5, 1], np.float16),
}


def write_tiny_subword_table(folder: Path) -> None:
    pieces = ["<unk>", "▁", "▁in", "berg", "burg", *string.ascii_letters]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 0))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    vectors = np.random.default_rng(0).normal(size=(len(pieces), 4))
    rules = for_both_stacks(tokenizer.to_str()).encode()
    write_table(folder, pieces, vectors, files={TOKENIZER_FILE: rules})


def as_raw_text(sentence: Sentence) -> list[Sentence]:
    """Places get an ending that is not part of the name, so that the rules have one to store."""
    places = {span.end - 1 for span in sentence.spans if span.type == "LOC"}
    words = [token + ENDING * (n in places) for n, token in enumerate(sentence.tokens)]
    starts = list(accumulate((len(word) + 1 for word in words), initial=0))
    marks = [
        (starts[start], starts[end - 1] + len(sentence.tokens[end - 1]), name)
        for start, end, name in sentence.spans
    ]
    return sentences_from_marks(" ".join(words), marks)


def write_tiny_base(path: Path) -> None:
    embedders = {name: BASE_EMBEDDERS[name] | sizes for name, sizes in TINY_EMBEDDERS.items()}
    untrained = untrained_base({"PER"}, read_entries(BUNDLED_SUBWORDS), 1, embedders, hidden_size=8)
    start = path.with_name("untrained.xner")
    write_model_file(as_base(untrained, "untrained", "1", untrained.card.to_json()), start)
    build_base(BaseJob(corpora=[("de", Source("europarl_de"))], epochs=150, start=str(start)), path)


def add_model(written: Path, fixture: str) -> None:
    """Keep the model with what it finds."""
    if (FOLDER / fixture).exists():
        return
    shutil.copyfile(written, FOLDER / fixture)
    entities = crossling_ner.load(FOLDER / fixture).tag(TEXT).to_json()["entities"]
    expected = json.dumps({"text": TEXT, "entities": entities}, ensure_ascii=False, indent=1)
    (FOLDER / f"{fixture.partition('.')[0]}.json").write_text(expected + "\n", encoding="utf-8")


def main(scratch: Path) -> None:
    os.environ[DATA_VARIABLE] = str(SAMPLE / "data")
    os.environ[VECTORS_VARIABLE] = str(scratch)
    write_tiny_subword_table(scratch / DEFAULT_TABLE)
    sentences = [
        raw for each in Source("europarl_de").read().sentences for raw in as_raw_text(each)
    ]
    job = FitJob(
        language="de",
        target=[InMemory("the sample", sentences)],
        text=UntaggedText([str(SAMPLE / "data/text/de.txt.gz")]),
        epochs=6,
        scored=False,
        changes=TINY,
    )
    fit_job(job, scratch / "fit")
    for written, fixture in (
        (ARCHIVE, f"archive-{ARCHIVE_FORMAT}-fit.tar.gz"),
        (MODEL_FILE, f"model-{MODEL_FILE_FORMAT}-fit.xner"),
    ):
        add_model(scratch / "fit" / written, fixture)
    write_tiny_base(scratch / "tiny.xner")
    add_model(scratch / "tiny.xner", f"base-{BASE_FORMAT}.xner")
    if not (table := FOLDER / f"table-{FORMAT_VERSION}").exists():
        write_entries(TINY_TABLE, table)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
