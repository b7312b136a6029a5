"""
Adds tiny models in today's archive format to fixtures/formats, each with what it finds.
Run it once for each new format version; it leaves existing fixtures alone.

    ./run python tools/make_format_fixtures.py [NAME...]
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import _jsonnet
from allennlp.common import Params

import crossling_ner
from crossling_ner.locations import CONFIGS, DATA_VARIABLE, SAMPLE, VECTORS_VARIABLE
from crossling_ner.recipes.quiet_training import train_quietly
from crossling_ner.training.archive_parts import ARCHIVE_FORMAT

FOLDER = Path(__file__).parent.parent / "fixtures" / "formats"
TEXT = "Laut Uwe Rehberg schneit es in Bad Tölz. Dr. Zorvik arbeitet bei Nordwerft AG."
MODELS = {
    "paper": """
        (import 'lib/paper.libsonnet').experiment(
          'de', ['nl'], ['decoder'], hidden_size=8, projector_size=4, max_width=2, filters=4,
          lr=0.03, subsets={ de: { count: 200 }, nl: { count: 30 } }
        ) + { trainer+: { patience: null } }""",
    "lecture": """
        local lecture = import 'lib/lecture.libsonnet';
        lecture.network(
          { caps: lecture.caps, suffix: lecture.suffix { size: 2 }, lex: lecture.lexicon(),
            cnn: lecture.cnn { size: 2, encoder+: { num_filters: 2 } } },
          lecture.window(3, [8], 'tanh', ['lex']), lecture.crf, ['de'], dropout=0, output_dropout=0
        ) + { trainer+: { optimizer+: { lr: 0.05 } } }""",
    "maxent": """
        (import 'lib/lecture.libsonnet').maxent('de')
        + { train_data_path: 'europarl_de:count=25' }""",
    "recipe": """
        (import 'lib/recipe.libsonnet').experiment(
          ['de', 'nl'], epochs=15, train={
            de: 'europarl_de:count=200',
            nl: { path: 'conll2002_nl', count: 30, type_map: { MISC: 'EVENT' } },
          }
        ) + {
          model+: { encoder+: { hidden_size: 8 }, embedders+: {
            ngrams+: { size: 2, buckets: 1000 }, filters+: { max_width: 2, filters: 4 } } },
          trainer+: { optimizer+: { lr: 0.03, word_lr: 0.03 } },
        }""",
}

if __name__ == "__main__":
    os.environ[DATA_VARIABLE] = str(SAMPLE / "data")
    os.environ[VECTORS_VARIABLE] = str(SAMPLE / "vectors")
    FOLDER.mkdir(exist_ok=True)
    for name in sys.argv[1:] or MODELS:
        archive = FOLDER / f"archive-{ARCHIVE_FORMAT}-{name}.tar.gz"
        if archive.exists():
            continue
        settings = json.loads(_jsonnet.evaluate_snippet(str(CONFIGS / name), MODELS[name]))
        with tempfile.TemporaryDirectory() as folder:
            shutil.move(train_quietly(Params(settings), Path(folder), name), archive)
        entities = crossling_ner.load(archive).tag(TEXT).to_json()["entities"]
        expected = json.dumps({"text": TEXT, "entities": entities}, ensure_ascii=False, indent=1)
        archive.with_suffix("").with_suffix(".json").write_text(expected + "\n", encoding="utf-8")
