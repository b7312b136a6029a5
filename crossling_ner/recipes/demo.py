"""The paper's joint model, trained on the bundled sample."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from allennlp.common import Params

from crossling_ner.corpus.source import Source
from crossling_ner.locations import CONFIGS, DATA_VARIABLE, SAMPLE, VECTORS_VARIABLE
from crossling_ner.recipes.quiet_training import train_quietly
from crossling_ner.scoring.spans import SpanScores
from crossling_ner.tagging.archive import load_model
from crossling_ner.tagging.display import as_terminal_text
from crossling_ner.tagging.tagger import Tagger

_NEW_SENTENCES = {
    "de": "Am Freitag reiste Greta Lindhorst von Hamburg nach Porto. "
    "Dort besuchte sie die Nordwerft AG.",
    "nl": "Volgens Daan Verhoeven opent Havenwerf NV volgend jaar een kantoor in Leiden.",
}


def run_demo(out: Path, colour: bool) -> Iterator[str]:
    """Yields the report, a paragraph at a time. Points this process's data roots at the sample."""
    os.environ[DATA_VARIABLE] = str(SAMPLE / "data")
    os.environ[VECTORS_VARIABLE] = str(SAMPLE / "vectors")
    yield (
        "Training de_nl_both (German, helped by Dutch) on the bundled sample.\n"
        "The sample is a toy: a few hundred model-written, model-labelled sentences.\n"
        "Its scores say nothing of real text.\n"
    )
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        params = Params.from_file(CONFIGS / "de_nl_both.jsonnet")
        shutil.move(train_quietly(params, Path(folder), "Training"), out / "model.tar.gz")

    tagger = Tagger(load_model(out))
    test = Source("europarl_de", split="test").read().sentences
    predicted = (result.sentences[0].spans for result in tagger.tag(test, "de"))
    scores = SpanScores.of((sentence.spans for sentence in test), predicted)
    yield f"\nHeld-out German sentences of the sample:\n\n{scores.table()}\n\nNew sentences:\n\n"
    for language, text in _NEW_SENTENCES.items():
        yield from as_terminal_text([tagger.tag(text, language)], tagger.types(language), colour)
    yield f"\nTag your own text: crossling-ner tag {out / 'model.tar.gz'} FILE --language de\n"
