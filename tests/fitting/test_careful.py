"""`fit --base careful`, on a tiny random transformer."""

import logging
import pickle
import random

import numpy as np
import pytest

import crossling_ner
from crossling_ner.corpus import Sentence, Span
from crossling_ner.errors import UserError
from crossling_ner.fitting import careful, careful_base
from crossling_ner.learning.examples import Example
from crossling_ner.learning.weighing import best_share, losses_by_share
from crossling_ner.locations import TRANSFORMERS_VARIABLE
from crossling_ner.runtime.cascade import Halves
from crossling_ner.runtime.mixture import (
    Mixture,
    careful_half,
    is_careful,
    joined,
    mixture_of,
    quick_half,
)
from crossling_ner.runtime.opening import network_of, open_model


def tagged(count, people=("Asha", "Juma", "Neema", "Baraka"), places=("Dodoma", "Arusha", "Moshi")):
    draws, sentences = random.Random(count), []
    for number in range(count):
        words = (draws.choice(people), "alifika", draws.choice(places), "saa", str(number))
        sentences.append(Sentence(words, (Span(0, 1, "PER"), Span(2, 3, "LOC"))))
    return sentences


UNSEEN = [Sentence(tuple(text.split())) for text in ["Leo Zawadi yuko Tanga", "na", "Mto Wami ni"]]


def fit(out, sentences, **settings):
    defaults = {"language": "swa", "base": "careful", "epochs": 1, "dev": False}
    return crossling_ner.fit(sentences, out=out, **defaults | settings)


@pytest.fixture(scope="module", autouse=True)
def short_epochs():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("crossling_ner.fitting.plan._MAX_REPEATS", 3)
        yield


@pytest.fixture(scope="module")
def folder(_stand_in, tmp_path_factory):
    """Of a careful model, from too few sentences to weigh its halves by."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in _stand_in.items():
            patch.setenv(name, value)
        return fit(tmp_path_factory.mktemp("careful"), tagged(12)).model.parent


def test_it_tags_and_its_card_says_what_it_needs(tiny_careful, folder, cli, write):
    assert '"PER"' in cli("tag", folder, write("Asha alifika Moshi saa 3.")).out
    card = str(pickle.loads(pickle.dumps(crossling_ner.load(folder))).card)
    assert all(part in card for part in (tiny_careful, "XLM-R", "tiny corpus", "60% of the say"))


def test_a_machine_without_the_layers_is_told_how_to_get_them(folder, monkeypatch, tmp_path, cli):
    monkeypatch.setenv(TRANSFORMERS_VARIABLE, str(tmp_path))
    with pytest.raises(UserError, match="run `crossling-ner download`"):
        crossling_ner.load(folder)
    assert cli("info", folder).status == 0
    assert crossling_ner.Tagger(quick_half(open_model(folder))).tag("Asha alifika").entities


def test_with_no_say_for_the_transformer_it_is_the_quick_model(
    tiny_careful, folder, tmp_path, monkeypatch
):
    monkeypatch.setattr(careful._HalfTraining, "weighed", lambda *_: careful._Weighing(Mixture(0)))
    unhelped = open_model(fit(tmp_path / "unhelped", tagged(12)).model)
    quick = open_model(fit(tmp_path / "quick", tagged(12), base="open").model)
    assert not is_careful(unhelped)
    for model in (unhelped, quick_half(open_model(folder))):
        assert set(model.files) == set(quick.files)
        assert all(np.array_equal(model.weights[key], w) for key, w in quick.weights.items())


def test_held_out_sentences_give_the_say_to_the_half_that_is_right(tiny_careful, folder):
    model = open_model(folder)
    quick, untaught = quick_half(model), careful_half(model)
    held_out = [Example("swa", s.tokens, s.spans, frozenset({"PER", "LOC"})) for s in tagged(9)]
    bias = "decoder.copies.0.emission.bias"
    finds_nothing = {**untaught.weights, bias: 300 * np.eye(len(untaught.weights[bias]))[0]}
    halves = Halves(quick, untaught.changed(weights=finds_nothing))
    assert best_share([losses_by_share(halves, held_out)]) == 0
    halves.quick, halves.careful = halves.careful, halves.quick
    assert best_share([losses_by_share(halves, held_out)]) > 0.8


def test_each_sentence_is_read_once_through_trial_folds_and_training(
    tiny_careful, sentences_read, tmp_path
):
    sentences, stages = tagged(24), []
    fit(tmp_path, sentences, dev=None, progress=lambda now: stages.append(now.stage))
    read = list(map(tuple, sentences_read))
    assert sorted(words for words in read if len(words) > 1) == sorted(s.tokens for s in sentences)
    assert {"Trial: reading", "Trial: weighing", "Training: weighing", "Training"} <= set(stages)


def test_only_doubtful_sentences_are_sent_on(tiny_careful, folder, sentences_read):
    model = open_model(folder)
    halves = quick_half(model), careful_half(model)
    doubts = [own.mean() for own in network_of(halves[0]).doubts(UNSEEN, "swa")]
    cascade = network_of(joined(*halves, Mixture(1, least_doubt=0.99 * float(max(doubts)))))
    sentences_read.clear()
    found, sent = cascade.find(UNSEEN, "swa"), np.argmax(doubts)
    assert sentences_read == [UNSEEN[sent].tokens]
    by_quick, by_careful = (network_of(half).find(UNSEEN, "swa") for half in halves)
    for number, (spans, confidences) in enumerate(found):
        expected = (by_careful if number == sent else by_quick)[number]
        assert (spans, confidences) == (expected.spans, pytest.approx(expected.confidences, 1e-3))


def test_until_they_are_weighed_a_script_without_capitals_leans_on_the_transformer(
    tiny_careful, folder
):
    model = open_model(folder)
    halves, unweighed = (quick_half(model), careful_half(model)), mixture_of(model)
    sentences = [Sentence(("Asha", "alifika", "Moshi")), Sentence(("አበበ", "Moshi", "ደረሰ"))]

    def found(mixture):
        return network_of(joined(*halves, mixture._replace(least_doubt=0))).find(sentences, "swa")

    expected = found(Mixture(0.6))[0], found(Mixture(0.9))[1]
    assert found(Mixture(0.6))[1] != expected[1]
    for (spans, confidences), own in zip(found(unweighed), expected, strict=True):
        assert (spans, confidences) == (own.spans, pytest.approx(own.confidences, 1e-3))


def test_a_continued_model_stays_careful(tiny_careful, folder, tmp_path):
    more = [Sentence(("Tanesco", "ni", "kampuni"), (Span(0, 1, "ORG"),))]
    result = fit(tmp_path, more, base=True, start_from=folder)
    before, after = open_model(folder), open_model(result.model)
    assert result.tagger.types() == careful_half(after).tag_set("iobes").types["swa"]
    assert (result.tagger.types(), mixture_of(after)) == (["LOC", "ORG", "PER"], mixture_of(before))


def test_it_teaches_a_quick_model_that_needs_no_transformer(
    tiny_careful, folder, cli, write, tmp_path, monkeypatch
):
    text = write("Neema alifika Moshi jana.\n\nJuma alifika Arusha leo.\n")
    target = write("Asha B-PER\nalifika O\nDodoma B-LOC\n\nJuma B-PER\nyuko O\n", "train.txt")
    options = ["--target", f"swa={target}", "--epochs", 1, "--out", tmp_path / "student"]
    assert cli("distill", folder, text, *options).status == 0
    monkeypatch.setenv(TRANSFORMERS_VARIABLE, str(tmp_path / "none"))
    card = str(crossling_ner.load(tmp_path / "student").card)
    assert "model-labelled text (swa, 2 sentences)" in card
    assert "tiny corpus" in card


def test_a_careful_student_sends_on_less_than_its_teacher(
    tiny_careful, folder, cli, write, tmp_path
):
    text = write("Neema alifika Moshi jana.\n\nJuma alifika Arusha leo.\n")
    target = write("Asha B-PER\nalifika O\nDodoma B-LOC\n\nJuma B-PER\nyuko O\n", "train.txt")
    options = ["--target", f"swa={target}", "--epochs", 1, "--out", tmp_path / "student"]
    assert cli("distill", folder, text, "--base", "careful", "--no-dev", *options).status == 0
    assert not (tmp_path / "student/scores.json").exists()
    teacher, student = (mixture_of(open_model(each)) for each in (folder, tmp_path / "student"))
    assert student.least_doubt > 10 * teacher.least_doubt > 0


def test_a_weaker_quick_half_is_believed_less():
    doubts = [careful._with_doubt(Mixture(share), 0.1).least_doubt for share in (0.3, 0.5, 0.7, 1)]
    assert doubts[0] == doubts[1] > doubts[2] > doubts[3] == 0


def test_the_base_tags_by_itself_beside_any_quick_base(tiny_careful):
    tagger = crossling_ner.load("careful+africa")
    assert "tiny corpus" in str(tagger.card)
    assert set(open_model("africa").card.corpora) < set(tagger.card.corpora)
    assert "Samia" in tagger.tag("Rais Samia Suluhu alifika Dodoma jana.").entities[0].text
    with pytest.raises(UserError, match="only on the CPU"):
        crossling_ner.load("careful", device="cuda")


def test_a_plain_fit_downloads_nothing_and_says_when_to_be_careful(tmp_path, caplog, monkeypatch):
    monkeypatch.setenv(TRANSFORMERS_VARIABLE, str(tmp_path / "transformers"))
    with caplog.at_level(logging.INFO, "crossling_ner"):
        fit(tmp_path / "out", tagged(5, ["አበበ"], ["ጎንደር"]), base=True)
    assert "Since capitals do not pick out your names, --base careful" in caplog.text
    assert not (tmp_path / "transformers").exists()


@pytest.mark.parametrize(
    ("types", "f1", "reason"),
    [("AB", 0.8, None), ("AB", None, None), ("AB", 0.0, "low"), ("ABCDEFG", 0.8, "7 types")],
)
def test_reasons_to_try_it(types, f1, reason):
    given = careful_base.reason_to_try(tagged(5), types, f1)
    assert reason in given if reason else given is None
