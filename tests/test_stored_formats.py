"""What earlier releases stored still opens. These fixtures are never rewritten."""

import json

import pytest
from allennlp.models import load_archive
from allennlp.predictors import Predictor

import crossling_ner
import tests.training_tools  # noqa: F401  (registers the plugin)
from crossling_ner.training.archive_parts import ARCHIVE_FORMAT
from crossling_ner.vectors.table import FORMAT_VERSION, VectorTable
from tests.paths import FIXTURES

FORMATS = FIXTURES / "formats"


@pytest.mark.parametrize("kind", ["paper", "lecture", "maxent", "recipe"])
@pytest.mark.parametrize("version", range(1, ARCHIVE_FORMAT + 1))
def test_archives_find_what_they_found_when_written(version, kind):
    archive = FORMATS / f"archive-{version}-{kind}.tar.gz"
    stored = json.loads((FORMATS / f"archive-{version}-{kind}.json").read_bytes())
    expected = [pytest.approx(entity, abs=1e-3) for entity in stored["entities"]]
    assert crossling_ner.load(archive).tag(stored["text"]).to_json()["entities"] == expected != []
    predictor = Predictor.from_archive(load_archive(archive))
    assert predictor.predict(stored["text"])["entities"] == expected


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_tables(version):
    table = VectorTable(FORMATS / f"table-{version}")
    assert table.lookup(["KITE", "año"]).tolist() == [[0.5, -0.25, 1, 0], [-0.5, 0.375, 0.25, -1]]
