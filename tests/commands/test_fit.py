"""`fit` with no base, which runs in AllenNLP."""

import json
import re
import shutil
from types import SimpleNamespace

import pytest
import torch
from allennlp.common import Params
from allennlp.models import load_archive
from allennlp.predictors import Predictor
from allennlp.training.metric_tracker import MetricTracker
from transformers import AutoModel

import crossling_ner
from crossling_ner import UserError
from crossling_ner.fitting import plan
from crossling_ner.runtime.opening import open_model
from crossling_ner.training.choosing_epoch import ChooseEpoch
from crossling_ner.training.quiet_training import ProgressDisplay, train_quietly
from tests.sample import sample


def test_fit_reports_and_leaves_a_config_that_trains(fit, tmp_path):
    run = fit("--epochs", 4, "--dev", "europarl_de")
    assert run.status == 0, run.err
    assert run.out.startswith("Scores on the 60 dev sentences")
    rows = [line.split()[0] for line in run.out.splitlines()[3:8]]
    assert rows == ["LOC", "MISC", "ORG", "PER", "all"]
    out = tmp_path / "out"
    train_quietly(Params.from_file(out / "fit.jsonnet"), tmp_path / "again", "Again")
    again = json.loads((tmp_path / "again/metrics.json").read_text())["best_validation_f1"]
    assert again == json.loads((out / "scores.json").read_text())["f1"] > 0


def test_fit_leaves_pytorchs_random_numbers_alone_and_ends_no_process(german, tmp_path):
    settings = {"out": tmp_path / "out", "subwords": None, "epochs": 1, "dev": False}
    with pytest.raises(UserError, match="not available here"):
        crossling_ner.fit(german, device="cuda:99", **settings)
    with pytest.raises(UserError, match="over the limit") as raised:
        crossling_ner.fit([("Ada left", [(0, 3, f"T{n}")]) for n in range(300)], **settings)
    assert not isinstance(raised.value, SystemExit)
    before = torch.get_rng_state()
    assert crossling_ner.fit(german, **settings).model == tmp_path / "out/model.tar.gz"
    assert torch.equal(torch.get_rng_state(), before)


def test_a_model_of_ample_data_is_continued_as_one(german, tmp_path, monkeypatch):
    monkeypatch.setattr(plan, "_AMPLE_TOKENS", 100)
    monkeypatch.setattr(plan, "_AMPLE_WORDS", 50)
    settings = {"language": "de", "epochs": 1, "dev": False}
    first = crossling_ner.fit(german, vectors={"de": "de.imported"}, out=tmp_path / "a", **settings)
    second = crossling_ner.fit(german, start_from=first.model, out=tmp_path / "b", **settings)
    for stored in map(open_model, (first.model, second.model)):
        assert stored.recipe.is_ample and stored.manifest.mentions_agree
        assert set(stored.config["embedders"]) == {"filters", "capitals", "language", "words"}


def test_a_model_from_a_base_is_exported_for_allennlp(cli, german, tmp_path):
    result = crossling_ner.fit(german, language="de", out=tmp_path / "out", epochs=1, dev=False)
    assert cli("export", tmp_path / "out", "--out", tmp_path / "model.tar.gz").status == 0
    predictor = Predictor.from_archive(load_archive(tmp_path / "model.tar.gz"))
    text = "Laut Uwe Rehberg schneit es in Bad Tölz."
    expected = [pytest.approx(e, abs=1e-3) for e in result.tagger.tag(text).to_json()["entities"]]
    assert predictor.predict(text)["entities"] == expected != []


@pytest.mark.parametrize(
    ("scores", "earliest", "kept"),
    [
        ([0, 0, 0], 1, 3),
        ([0.2, 0.5, 0.5, 0.4], 1, 3),
        ([0.9, 0.5, 0.6, 0.4], 2, 3),
        ([0.9, 0.5, 0.1], 3, 3),
    ],
)
def test_the_last_of_the_best_late_epochs_is_kept(scores, earliest, kept):
    tracker, callback = MetricTracker("+f1"), ChooseEpoch("", earliest)
    for epoch, f1 in enumerate(scores):
        tracker.add_metrics({"f1": f1})
        callback.on_epoch(SimpleNamespace(_metric_tracker=tracker), {}, epoch)
    assert tracker.best_epoch + 1 == kept


def test_each_language_keeps_its_own_types_and_options(fit, tmp_path):
    dutch = 'conll2002_nl:type_map={"MISC": "EVENT", "ORG": null}'
    run = fit("--source", dutch, "--dev", "europarl_de", "--vectors", "nl=nl.imported")
    assert run.out.startswith("Scores on the 60 dev sentences")
    tagger = crossling_ner.load(tmp_path / "out")
    assert tagger.types("de") == ["LOC", "MISC", "ORG", "PER"]
    assert tagger.types("nl") == ["EVENT", "LOC", "PER"]
    found = {e.type for result in tagger.tag(sample("europarl_de"), "nl") for e in result.entities}
    assert found and found <= {"EVENT", "LOC", "PER"}


def test_folds_score_every_sentence_once_then_fit_on_all(fit, tmp_path):
    assert "2-fold cross-validation" in fit("--folds", 2, "--epochs", 1).out
    scores = json.loads((tmp_path / "out/scores.json").read_text())
    assert scores["gold"] == sum(len(s.spans) for s in sample("europarl_de", "train")[:60])
    assert scores["interval"][0] <= scores["f1"] <= scores["interval"][1]
    assert len((tmp_path / "out/inputs/train1.de.jsonl").read_text().splitlines()) == 60


def test_vectors_subwords_and_lists_are_archived_and_continued(
    fit, write, tmp_path, transformer, vectors_root
):
    vectors, places = write("Köln 1 0\nin 0 1\n", "de.vec"), write("Köln\nBad Tölz\n", "places")
    extras = (
        "--vectors",
        f"de={vectors}",
        "--subwords",
        transformer,
        "--gazetteer",
        f"LOC={places}",
    )
    assert fit(*extras, out="first").status == 0
    model = shutil.move(tmp_path / "first/model.tar.gz", tmp_path)
    for folder in (tmp_path / "first", vectors_root):
        shutil.rmtree(folder)
    places.unlink()

    dates = write("am O\nMontag B-DATE\nin O\nKöln B-LOC\n\nŻory B-LOC\nam O\nFreitag B-DATE\n")
    more = ("--dev", dates, "--gazetteer", f"DATE={write('Montag', 'days')}")
    run = fit("--from", model, *more, target=f"de={dates}")
    assert run.status == 0, run.err
    old, new = crossling_ner.load(model), crossling_ner.load(tmp_path / "out")
    assert new.types() == ["DATE", "LOC", "MISC", "ORG", "PER"]
    listed = new.model.embedders.parts["gazetteer"]["de"]._names.listed
    assert listed == {"DATE": ["Montag"], "LOC": ["Köln", "Bad Tölz"]}
    weights = (t.model.encoder["de"].rightward.weight_hh_l0.flatten() for t in (old, new))
    assert torch.cosine_similarity(*weights, dim=0) > 0.9


def test_a_continued_model_takes_a_new_languages_vectors_of_its_own_width(fit, write, tmp_path):
    narrow, wide = write("Köln 1 0\nin 0 1\n", "narrow.vec"), write("in 1 0 2\n", "wide.vec")
    assert fit("--vectors", f"de={narrow}", "--epochs", 1, out="first").status == 0
    start = ("--from", tmp_path / "first", "--epochs", 1)
    target = "nl=" + str(write("in O\nGent B-LOC\n\nin O\nLuik B-LOC\n"))
    refused = fit(*start, "--vectors", f"nl={wide}", target=target, out="refused")
    assert refused.status == 1 and "2 wide, but those for nl are 3" in refused.err
    assert fit(*start, "--vectors", f"nl={narrow}", target=target).status == 0
    assert crossling_ner.load(tmp_path / "out").languages == ["nl", "de"]


def test_of_two_tables_for_one_language_the_one_left_out_is_named(fit, write):
    first, second = write("Köln 1 0\nin 0 1\n", "first.vec"), write("in 1 0 2\n", "second.vec")
    run = fit("--vectors", f"de={first}", "--vectors", f"de={second}", "--epochs", 1)
    assert run.status == 0 and "first.vec is left out; `vectors join`" in run.err


def test_an_interrupted_run_resumes_and_a_model_is_never_overwritten_unasked(
    fit, tmp_path, monkeypatch
):
    def interrupt(self, trainer, inputs, outputs, metrics, epoch, *arguments, **options):
        if epoch == 1:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(ProgressDisplay, "on_batch", interrupt)
        assert fit("--no-dev").status == 130
    assert "unfinished run with other data or settings" in fit("--seed", 2).err
    resumed = fit("--no-dev")
    assert resumed.status == 0 and "epoch 2/2" in resumed.err and "epoch 1/2" not in resumed.err

    model = (tmp_path / "out/model.tar.gz").read_bytes()
    assert "add --force" in fit().err
    assert (tmp_path / "out/model.tar.gz").read_bytes() == model
    assert fit("--force", "--epochs", 1, "--no-dev").status == 0
    assert (tmp_path / "out/model.tar.gz").read_bytes() != model


@pytest.mark.parametrize(
    ("content", "arguments", "fault"),
    [
        ("a O\n\nb O\n", (), "no entities to learn from"),
        ("a B-X\nb O\n", (), "one sentence is too few"),
        ("a B-X\n\nb O\n", ("--folds", 3), "--folds must be from 2 to 2"),
        ("a B-X\n\nb O\n", ("--vectors", "fr=x"), "--vectors names fr"),
        ("a B-X\n\nb O\n", ("--source", "train.txt"), "lacks a name before it"),
        ("a B-X\n\nb O\n", ("--gazetteer", "X=absent"), "absent: no such file"),
    ],
)
def test_mistakes(fit, write, content, arguments, fault):
    run = fit(*arguments, target=f"xx={write(content)}")
    assert run.status == 1 and fault in run.err


def test_an_encoder_is_fine_tuned_and_archived_whole(fit, tmp_path, transformer):
    own = shutil.copytree(transformer, tmp_path / "my.encoder")
    assert "cannot load the transformer" in fit("--encoder", tmp_path / "absent").err
    run = fit("--encoder", own, "--epochs", 4, "--dev", "europarl_de")
    assert run.status == 0, run.err
    shutil.rmtree(own)
    tagger = crossling_ner.load(tmp_path / "out")
    tuned = tagger.model.embedders.parts["transformer"]["de"].network
    weights = [
        network.encoder.layer[0].output.dense.weight
        for network in (tuned, AutoModel.from_pretrained(transformer))
    ]
    assert 0 < (weights[0] - weights[1]).abs().max() < 0.005
    log = (tmp_path / "out/training.log").read_text()
    scored = float(re.findall(r'"best_validation_f1": ([\d.]+)', log)[-1])
    assert scored == json.loads((tmp_path / "out/scores.json").read_text())["f1"] > 0

    # The folder that the transformer came from is gone, and continuing does not need it.
    run = fit("--from", tmp_path / "out/model.xner", "--epochs", 1, out="continued")
    assert run.status == 0, run.err
    assert str(tmp_path).encode() not in (tmp_path / "continued/model.xner").read_bytes()
