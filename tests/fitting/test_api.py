"""`crossling_ner.fit` as a library."""

import logging
import random
import sys

import numpy as np
import pytest

import crossling_ner
from crossling_ner import UserError
from crossling_ner.corpus import ReaderOptions, Sentence, Span
from crossling_ner.fitting.inputs import tagged_inputs
from crossling_ner.locations import VECTORS_VARIABLE
from crossling_ner.runtime.opening import open_model
from tests.sample import sample

PAIRS = [("Ada left", [(0, 3, "PER")]), ("Ben came", [(0, 3, "PER")])]


def state_of_the_process():
    loggers = [logging.getLogger(name) for name in (None, "allennlp", "crossling_ner")]
    return (
        [(logger.level, logger.propagate, list(logger.handlers)) for logger in loggers],
        (sys.stdout, sys.stderr, sys.excepthook),
        (random.getstate(), np.random.get_state()[1].tolist()),
    )


def test_fit_leaves_the_caller_alone_and_reports_through_the_callback(quick_fit, capfd, caplog):
    def progress(report):
        reports.append(report)
        print("out", end="")
        print("err", end="", file=sys.stderr)
        logging.getLogger("caller").info("logged")

    reports = []
    caplog.set_level(logging.INFO)
    before = state_of_the_process()
    quick_fit(PAIRS, epochs=2, progress=progress)
    assert state_of_the_process() == before
    assert capfd.readouterr() == ("out" * len(reports), "err" * len(reports))
    assert {record.name.split(".")[0] for record in caplog.records} == {"caller", "crossling_ner"}
    assert list(dict.fromkeys(report.stage for report in reports)) == ["Trial", "Training"]
    shares = [report.share for report in reports if report.stage == "Training"]
    assert shares == sorted(shares) and (shares[-1], reports[-1].epoch) == (1, 2)


def test_the_model_has_a_card_and_no_path_of_this_machine(quick_fit, write, tmp_path):
    target = write("Köln B-LOC\n\nin O\nBonn B-LOC\n", "mine.txt")
    result = quick_fit(
        [f"de={target}", Sentence(["in", "Ulm"], [(1, 2, "LOC")])],
        sources=["conll2002_nl:count=3"],
        dev=target,
        vectors={"de": write("Köln 1 0\nin 0 1\n", "de.vec")},
        gazetteers={"LOC": write("Ulm\n", "places")},
    )
    assert result.model == tmp_path / "out/model.xner"
    card = crossling_ner.load(result.model).card
    assert card.languages == ["de", "nl"] and card.scores["f1"] == result.to_json()["f1"]
    assert [(c.name, c.language, c.sentences) for c in card.corpora[:3]] == [
        ("mine.txt", "de", 2),
        ("the given target", "de", 1),
        ("conll2002_nl", "nl", 3),
    ]
    assert card.corpora[2].terms == "research use only"
    assert "INCOMPLETE" in str(card) and "XLM-R" in str(card)
    assert str(tmp_path).encode() not in (tmp_path / "out/model.xner").read_bytes()

    continued = quick_fit(target, start_from=result.model, out=tmp_path / "next").tagger
    assert continued.languages == ["de", "nl"]
    assert "research use only" in [corpus.terms for corpus in continued.card.corpora]


def test_a_converted_corpus_keeps_its_terms_on_the_card(quick_fit, cli, tmp_path):
    assert (
        cli("convert", "conll2002_nl", "--to", "jsonl", "--out", tmp_path / "a.jsonl").status == 0
    )
    card = quick_fit(f"{tmp_path / 'a.jsonl'}:count=40", dev=False).tagger.card
    assert [(corpus.name, corpus.terms) for corpus in card.corpora[:2]] == [
        ("a.jsonl", None),
        ("conll2002_nl", "research use only"),
    ]


def test_without_dev_every_sentence_is_trained_on(quick_fit, lessons):
    result = quick_fit(PAIRS, dev=False, types=["PER", "CLAN"])
    assert result.scores is None and str(result).startswith("No scores")
    assert result.tagger.types("any language") == ["CLAN", "PER"]
    assert [len(lesson.examples) for lesson in lessons] == [2]


def test_sentences_in_memory_come_in_several_forms():
    items = [PAIRS[0], ["Ada left", {"entities": [[0, 3, "PER"]]}]]
    items.append(Sentence(["Ada", "left"], [[np.int64(0), 1, "PER"]]))
    [(_, tagged)] = tagged_inputs(iter(items), "target", ReaderOptions())
    assert tagged.sentences == 3 * [Sentence(("Ada", "left"), (Span(0, 1, "PER"),))]


@pytest.mark.parametrize(
    ("target", "settings", "fault"),
    [
        ([], {}, "nothing to learn from"),
        ({"text": "Ada"}, {}, "expected a path or a list as `target`"),
        ([PAIRS[0], None], {}, r"target\[1\]: expected a path, a Sentence or"),
        ([("Ada", [(0, 9, "PER")])], {}, r"target\[0\]: "),
        ([Sentence(("a",), (Span(0, 2, "X"),))], {}, "not within the tokens"),
        (PAIRS, {"types": ["LOC"]}, "PER is not one of the types LOC"),
        (PAIRS, {"types": "PER,LOC"}, "expected a list of names"),
        (PAIRS, {"sources": ["some.txt"]}, "a source needs its language"),
        (PAIRS, {"epochs": 0}, "--epochs of 1 or more"),
        (PAIRS, {"folds": 2, "dev": PAIRS}, "give only one"),
        (PAIRS, {"device": "mps"}, "cannot train on 'mps'; use --device cpu or cuda"),
    ],
)
def test_mistakes_leave_no_folder(quick_fit, tmp_path, target, settings, fault):
    with pytest.raises(UserError, match=fault):
        quick_fit(target, **settings)
    assert not (tmp_path / "out").exists()


def test_too_many_types_are_refused(quick_fit):
    many = [("Ada left", [(0, 3, f"T{n}")]) for n in range(300)]
    with pytest.raises(UserError, match="over the limit"):
        quick_fit(many)


def test_the_default_fit_improves_on_its_base_in_one_small_file(tmp_path, monkeypatch):
    monkeypatch.setenv(VECTORS_VARIABLE, str(tmp_path / "empty"))
    german, test = sample("europarl_de", "train")[:60], "europarl_de:test"
    result = crossling_ner.fit(german, out=tmp_path / "out", dev=False)
    f1s = [crossling_ner.evaluate(m, test).scores.overall().f1 for m in ("open", result.model)]
    assert f1s[1] > max(0.85, f1s[0] + 0.05)
    assert [path.name for path in (tmp_path / "out").glob("[!.]*")] == ["model.xner"]
    assert result.model.stat().st_size <= 40_000_000 and not (tmp_path / "empty").exists()
    assert open_model(result.model).recipe.from_base


def test_the_same_seed_gives_the_same_file(quick_fit):
    files = [quick_fit(PAIRS, dev=False, force=True, seed=n).model.read_bytes() for n in (1, 1, 2)]
    assert [file == files[0] for file in files] == [True, True, False]
