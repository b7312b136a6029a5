import importlib.util
import json
import shutil

import pytest
from allennlp.models import load_archive
from allennlp.predictors import Predictor

import crossling_ner
from crossling_ner.locations import CONFIGS, DATA_VARIABLE, VECTORS_VARIABLE
from crossling_ner.scoring.spans import SpanScores
from tests.sample import sample
from tests.training_tools import build, config, tensors, train

NAMES = sorted(
    str(path.relative_to(CONFIGS).with_suffix("")) for path in CONFIGS.rglob("*.jsonnet")
)
OURS = [name for name in NAMES if name != "baselines/crf_tagger"]
THREE_LANGUAGES = (
    "paper.experiment('es', ['en', 'nl'], vectors=null, select_on='target', repeats={nl: 0.25},"
    " subsets={en: {fraction: 0.1}},"
    " decoder={type: 'transition', search: 'beam', constrained: true})"
)
WITHOUT_VECTORS = (
    THREE_LANGUAGES,
    "de_nl_joint_vectors",
    "lecture/blstm",
    "lecture/blstm_cnn",
    "baselines/byte_to_span",
)
KINDS = [
    "de",
    "es",
    "de_en_filters",
    "de_es_decoder",
    "de_nl_all",
    "de_nl_joint_vectors",
    "paper.experiment('de', vectors=['imported', 'bilbowa-de-en'])",
    "paper.experiment('de') + {model+: {encoder+: {type: 'gru', bidirectional: true}}}",
    "paper.experiment('de', ['nl'], schedule='sgd')",
    THREE_LANGUAGES,
    *(name for name in OURS if name.startswith(("lecture/", "baselines/"))),
]


@pytest.mark.parametrize("name", [name for name in OURS if "maxent" not in name])
def test_every_config_builds_and_gives_a_loss(name, transformer, tiny_careful):
    settings = config(name, sentences=4)
    embedders = settings["model"].get("embedders", {})
    embedders.get("transformer", {})["pretrained"] = str(transformer)
    embedders.get("states", {}).update(checksum=tiny_careful, layers=[2])
    model, instances = build(settings)
    assert 0 < model(**tensors(instances, model))["loss"] < float("inf")


@pytest.mark.parametrize("name", KINDS)
def test_each_kind_trains_saves_and_reloads_without_its_data(name, tmp_path, monkeypatch):
    settings = config(name, sentences=64, epochs=15 if name in WITHOUT_VECTORS else 3)
    if "sgd" not in name:
        settings["data_loader"].get("batch_sampler", {}).update(batch_size=8)
    language = settings["model"]["languages"][0]
    test = settings["test_data_path"][language]
    sentences = sample(test["path"])
    archive = shutil.move(train(settings, tmp_path / "run"), tmp_path)
    metrics = json.loads((tmp_path / "run/metrics.json").read_text())
    shutil.rmtree(tmp_path / "run")
    for variable in (DATA_VARIABLE, VECTORS_VARIABLE):
        monkeypatch.setenv(variable, str(tmp_path / "gone"))

    results = crossling_ner.load(archive).tag(sentences)
    scores = SpanScores.of((s.spans for s in sentences), (r.sentences[0].spans for r in results))
    assert scores.overall().f1 == metrics["test_f1"] == metrics[f"test_f1_{language}"] > 0
    predictor = Predictor.from_archive(load_archive(archive))
    for sentence, result in zip(sentences, results, strict=True):
        assert predictor.predict_json(sentence.to_json())["spans"] == result.to_json()["spans"]


def test_a_joint_model_opens_in_pytorch_too(tagger):
    assert tagger.model.languages == ["de", "nl"]


@pytest.mark.skipif(not importlib.util.find_spec("allennlp_models"), reason="needs `baselines`")
def test_crf_tagger_trains_on_our_reader(tmp_path, monkeypatch):
    importlib.import_module("allennlp_models.tagging")
    archive = train(config("baselines/crf_tagger", sentences=64), tmp_path / "run")
    assert "test_f1-measure-overall" in json.loads((tmp_path / "run/metrics.json").read_text())
    monkeypatch.setenv(VECTORS_VARIABLE, str(tmp_path / "gone"))
    assert load_archive(archive).model.vocab.get_vocab_size("labels") > 4


@pytest.mark.parametrize(
    ("variable", "command"),
    [
        (DATA_VARIABLE, "crossling-ner data download europarl_de"),
        (VECTORS_VARIABLE, "crossling-ner vectors import SOURCE --language de"),
    ],
)
def test_a_missing_corpus_or_table_stops_the_run(tmp_path, monkeypatch, variable, command):
    monkeypatch.setenv(variable, str(tmp_path / "gone"))
    with pytest.raises(SystemExit, match=command):
        train(config("de"), tmp_path / "run")
    assert not list(tmp_path.rglob("*.th"))
