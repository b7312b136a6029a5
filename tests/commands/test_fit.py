import json
import re
import shutil

import pytest
import torch
from allennlp.common import Params
from transformers import AutoModel

import crossling_ner
from crossling_ner.fitting import plan
from crossling_ner.training.quiet_training import ProgressDisplay, train_quietly
from crossling_ner.vectors import subwords
from crossling_ner.vectors.pretrained import CannotLoad
from tests.training_tools import sample


def test_fit_holds_data_out_reports_and_leaves_a_config_that_trains(fit, tmp_path):
    run = fit("--epochs", 4)
    assert run.status == 0, run.err
    assert run.out.startswith("Scores on the 9 held-out sentences")
    assert [line.split()[0] for line in run.out.splitlines()[3:8]] == [
        "LOC",
        "MISC",
        "ORG",
        "PER",
        "all",
    ]
    assert len(run.err.splitlines()) == 5
    out = tmp_path / "out"
    held_out, kept = (
        set((out / "inputs" / n).read_text().splitlines()) for n in ("dev.jsonl", "train1.de.jsonl")
    )
    assert (len(held_out), len(kept), held_out & kept) == (9, 51, set())

    train_quietly(Params.from_file(out / "fit.jsonnet"), tmp_path / "again", "Again")
    again = json.loads((tmp_path / "again/metrics.json").read_text())["best_validation_f1"]
    assert again == json.loads((out / "scores.json").read_text())["f1"] > 0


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
        assert fit().status == 130
    assert "unfinished run with other data or settings" in fit("--seed", 2).err
    resumed = fit()
    assert resumed.status == 0 and "epoch 2/2" in resumed.err and "epoch 1/2" not in resumed.err

    model = (tmp_path / "out/model.tar.gz").read_bytes()
    assert "add --force" in fit().err
    assert (tmp_path / "out/model.tar.gz").read_bytes() == model
    assert fit("--force", "--epochs", 1).status == 0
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


def test_no_source_drowns_a_small_target(monkeypatch):
    monkeypatch.undo()
    repeats = plan.schedule({"swa": 5000, "en": 200_000, "yor": 50_000})["repeats"]
    assert repeats == {"swa": 3, "en": 0.075, "yor": 0.3}


def test_without_the_subword_table_fit_names_the_offline_switch(
    cli, german, tmp_path, monkeypatch, vectors_root
):
    def load(offline, progress):
        attempts.append(offline)
        raise CannotLoad("no connection")

    attempts = []
    monkeypatch.setattr(subwords, "load_default_embeddings", load)
    arguments = ("fit", "--target", f"de={german}", "--out", tmp_path, "--epochs", 1)
    assert "add --offline" in cli(*arguments).err
    run = cli(*arguments, "--offline")
    assert run.status == 0 and "goes on without it" in run.err
    assert attempts == [False, True]


def test_sources_alone_tag_a_language_that_they_lack(cli, tmp_path, transformer, vectors_root):
    sources = ("--source", "conll2002_nl:count=90", "--source", "conll2003_en:count=90")
    run = cli("fit", *sources, "--subwords", transformer, "--epochs", 3, "--out", tmp_path)
    assert "They are of nl; a new language will score far lower" in run.out, run.err
    tagged = cli("tag", tmp_path, "europarl_de:test", "--language", "de").out
    (tmp_path / "tagged.jsonl").write_text(tagged, encoding="utf-8")
    scores = cli("score", "europarl_de:test", tmp_path / "tagged.jsonl", "--json").out
    assert json.loads(scores)["f1"] > 0.3


def test_an_encoder_is_fine_tuned_and_archived_whole(fit, tmp_path, transformer):
    own = shutil.copytree(transformer, tmp_path / "my.encoder")
    assert "cannot load the transformer" in fit("--encoder", tmp_path / "absent").err
    run = fit("--encoder", own, "--epochs", 4)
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
