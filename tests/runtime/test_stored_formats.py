"""What any release stored still opens, on either install. These fixtures are never rewritten."""

import json

import pytest

import crossling_ner
from crossling_ner.runtime.bases import BASE_FORMAT
from crossling_ner.runtime.manifest import ARCHIVE_FORMAT
from crossling_ner.runtime.model_file import MODEL_FILE_FORMAT
from crossling_ner.vectors.table import FORMAT_VERSION, VectorTable
from tests.paths import FIXTURES

FORMATS = FIXTURES / "formats"
KINDS = ("paper", "lecture", "maxent", "recipe")
ARCHIVES = [
    *(f"archive-1-{kind}.tar.gz" for kind in KINDS),
    *(f"archive-{version}-fit.tar.gz" for version in range(2, ARCHIVE_FORMAT + 1)),
]
MODEL_FILES = [f"model-{version}-fit.xner" for version in range(1, MODEL_FILE_FORMAT + 1)]


def stored_result(name):
    stored = json.loads((FORMATS / f"{name.partition('.')[0]}.json").read_bytes())
    assert stored["entities"]
    # This stored result has a sentence end at the text's "Dr.", which moves maxent's confidence.
    margin = 2e-3 if name == "archive-1-maxent.tar.gz" else 1e-3
    return stored["text"], [pytest.approx(entity, abs=margin) for entity in stored["entities"]]


@pytest.mark.parametrize("name", ARCHIVES + MODEL_FILES)
def test_models_find_what_they_found_when_written(name):
    text, expected = stored_result(name)
    assert crossling_ner.load(FORMATS / name).tag(text).to_json()["entities"] == expected


@pytest.mark.parametrize("version", range(1, BASE_FORMAT + 1))
def test_bases_find_what_they_found_and_can_be_started_from(version, tmp_path):
    stored, base = json.loads((FORMATS / f"base-{version}.json").read_bytes()), f"base-{version}"
    # Format 1 was trained on a table of which the package now has a quantised copy.
    margin = 0.05 if version == 1 else 1e-3
    expected = [pytest.approx(entity, abs=margin) for entity in stored["entities"]]
    tagged = crossling_ner.load(FORMATS / f"{base}.xner").tag(stored["text"])
    assert tagged.to_json()["entities"] == expected != []
    result = fit_once(tagged, tmp_path, base=FORMATS / f"{base}.xner")
    assert result.tagger.tag(stored["text"]).sentences[0].spans == tagged.sentences[0].spans


def test_a_released_model_from_a_base_can_be_continued_and_then_lists_no_words(tmp_path):
    text, _ = stored_result(MODEL_FILES[0])
    tagged = crossling_ner.load(FORMATS / MODEL_FILES[0]).tag(text)
    result = fit_once(tagged, tmp_path, start_from=FORMATS / MODEL_FILES[0])
    assert result.tagger.tag(text).entities[0].text == tagged.entities[0].text
    assert b"schneit" in (FORMATS / MODEL_FILES[0]).read_bytes()
    assert b"schneit" not in result.model.read_bytes()


def fit_once(tagged, out, **settings):
    marks = [(entity.start, entity.end, entity.type) for entity in tagged.entities]
    return crossling_ner.fit([(tagged.text, marks)], out=out, epochs=1, dev=False, **settings)


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_tables(version):
    table = VectorTable(FORMATS / f"table-{version}")
    assert table.lookup(["KITE", "año"]).tolist() == [[0.5, -0.25, 1, 0], [-0.5, 0.375, 0.25, -1]]
