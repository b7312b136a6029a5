"""What release 0.1.0 offered still imports, and the two installs stay in step."""

import configparser
import importlib
import json
import re

import pytest

import crossling_ner
from crossling_ner.experiments.suite import Suite
from tests.paths import FIXTURES, ROOT

RELEASED = {
    "corpus": "Corpus ReaderOptions Sentence Span read_corpus",
    "corpus.layouts": "Layout Record recognise_layout",
    "corpus.source": "Source shuffled_positions",
    "corpus.writing": "write_corpus",
    "corpus.catalogue": "CORPORA",
    "corpus.schemes": "SCHEMES",
    "commands.main": "main",
    "data.reader": "CrosslingReader",
    "models.base": "SpanTagger",
    "modules.decoders.base": "Decoder",
    "modules.decoders.search": "Found Search",
    "modules.embedders.base": "Embedder WordEmbedder ContextEmbedder",
    "modules.maxent.lexicon": "Memory",
    "modules.tag_set": "TagSet",
    "recipes.continuing": "ContinueFrom",
    "recipes.fit": "fit",
    "recipes.fit_job": "FitJob FitResult Teacher",
    "recipes.quiet_training": "ProgressDisplay train_quietly",
    "recipes.suggest": "suggest",
    "scoring.spans": "SpanScores",
    "tagging.archive": "load_model",
    "tagging.passages": "Entity Passage TaggedText",
    "tagging.predictor": "CrosslingPredictor",
    "tagging.spacy_component": "make_entity_recognizer",
    "tagging.tagger": "Tagger",
    "vectors.bilbowa": "Settings bilbowa_vectors",
    "vectors.table": "VectorTable",
}


@pytest.mark.parametrize("module", RELEASED)
def test_a_released_import_path(module):
    imported = importlib.import_module(f"crossling_ner.{module}")
    assert [name for name in RELEASED[module].split() if not hasattr(imported, name)] == []


def test_each_suite_keeps_its_released_runs():
    for suite, names in json.loads((FIXTURES / "released-runs.json").read_bytes()).items():
        assert set(names.split()) - {run.name for run in Suite(suite).runs} == set()


def test_the_manual_lists_every_public_name():
    page = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    for name in crossling_ner.__all__:
        assert getattr(crossling_ner, name).__doc__
        assert re.search(rf"`{name}[`(]", page)


def test_the_full_install_has_all_that_the_lite_one_needs():
    tomllib = pytest.importorskip("tomllib")
    lite = tomllib.loads((ROOT / "lite/pyproject.toml").read_text())["project"]
    full = configparser.ConfigParser()
    full.read(ROOT / "setup.cfg")
    assert set(lite["dependencies"]) <= set(full["options"]["install_requires"].splitlines())
    assert set(lite["optional-dependencies"]) <= set(full["options.extras_require"])
