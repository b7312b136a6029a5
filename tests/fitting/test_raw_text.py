"""Training sees the tokens that tagging will see, and the score is the one that users get."""

import json
from itertools import product

import pytest

import crossling_ner
from crossling_ner.corpus import sentences_from_marks
from crossling_ner.fitting import training
from crossling_ner.runtime.opening import open_model


def marked(ending):
    """Texts whose names are marked without the `ending` that they carry."""
    names = ["".join(parts) for parts in product(("Ka", "Bo", "Su"), ("mal", "rin", "dev", "tup"))]
    return [(f"We saw {name}{ending} today.", [(7, 7 + len(name), "LOC")]) for name in names]


@pytest.fixture
def export(write):
    def export(pairs, name):
        rows = (json.dumps({"text": text, "label": marks}) for text, marks in pairs)
        return write("\n".join(rows), f"{name}.jsonl")

    return export


def test_the_score_is_evaluates_and_no_dev_mark_shapes_a_token(quick_fit, export, tmp_path):
    dev = export(marked("")[:4] + marked("xiq")[4:] + [("😀 Ka Bo", [(2, 3, "LOC")])], "dev")
    result = quick_fit(export(marked(""), "train"), dev=dev, epochs=6)
    assert "from their raw text, by character offsets" in result.method
    assert result.scores.to_json() == crossling_ner.evaluate(tmp_path / "out", dev).scores.to_json()
    # Training never shows "xiq", so only the names without it are within reach.
    assert 0 < result.scores.overall().correct <= 4
    assert "xiq" not in result.tagger.tag(marked("xiq")[5][0]).sentences[0].tokens


def test_rules_come_from_each_trainings_own_sentences_and_are_stored(
    quick_fit, monkeypatch, lessons
):
    def rules_for(sentences, pieces):
        taught.append(({s.raw.text for s in sentences}, real(sentences, pieces)))
        return taught[-1][1]

    taught, real = [], training.rules_for
    monkeypatch.setattr(training, "rules_for", rules_for)
    pairs = marked("lai")
    texts = [s for n, pair in enumerate(pairs) for s in sentences_from_marks(*pair, f"news{n}")]
    result = quick_fit(texts, folds=2)
    (first, _), (second, _), (final, rules) = taught
    assert not first & second and first | second == final == {text for text, _ in pairs}
    assert result.scores.overall().gold == len(pairs) and "character offsets" in result.method
    assert open_model(result.model).manifest.splitting["und"].endings == rules.endings != {}
    assert [example.tokens for example in lessons[-1].examples] == [
        result.tagger.tag(t).sentences[0].tokens for t, _ in pairs
    ]
