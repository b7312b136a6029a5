"""Which sentences are scored, and which are learned from."""

import json
from dataclasses import replace
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crossling_ner.corpus import sentences_from_marks
from crossling_ner.fitting.holding_out import fold_positions, held_out_positions
from tests.sample import sample

GERMAN = sample("europarl_de", "train")[:40]


def tokens_of(lesson):
    return sorted(example.tokens for example in lesson.examples)


def test_the_score_is_a_trials_and_the_kept_model_learns_from_every_sentence(quick_fit, lessons):
    result = quick_fit(GERMAN)
    trial, final = map(tokens_of, lessons)
    held_out = [GERMAN[n] for n in held_out_positions(GERMAN, 1)]
    assert final == sorted(s.tokens for s in GERMAN) == sorted(trial + [s.tokens for s in held_out])
    assert result.scores.overall().gold == sum(len(s.spans) for s in held_out)
    assert "trial model on the 6 sentences held out" in result.method


def test_folds_score_every_sentence_once(quick_fit, lessons):
    result = quick_fit(GERMAN, folds=2)
    first, second, final = map(tokens_of, lessons)
    assert sorted(first + second) == final == sorted(s.tokens for s in GERMAN)
    assert result.scores.overall().gold == sum(len(s.spans) for s in GERMAN)
    assert result.interval[0] <= result.scores.overall().f1 <= result.interval[1]


def test_the_users_dev_sentences_stay_out_and_choose_the_epoch(quick_fit, lessons, tmp_path):
    result = quick_fit(GERMAN, dev=sample("europarl_de", "dev"), epochs=3)
    assert list(map(tokens_of, lessons)) == [sorted(s.tokens for s in GERMAN)]
    history = json.loads((tmp_path / "out/scores.json").read_bytes())["history"]
    best = max(history["dev_f1"][1:])
    assert history["dev_f1"][history["kept_epoch"] - 1] == best
    assert result.scores.overall().f1 == pytest.approx(best, abs=0.03)


def test_confidences_are_fitted_to_the_scored_sentences(quick_fit):
    def mean_confidence(dev):
        results = quick_fit(GERMAN, dev=dev, force=True).tagger.tag(sample("europarl_de"))
        return mean(entity.confidence for result in results for entity in result.entities)

    dev = sample("europarl_de", "dev")
    half_marked = [replace(s, spans=s.spans if n % 2 else ()) for n, s in enumerate(dev)]
    assert mean_confidence(half_marked) < mean_confidence(dev) - 0.15


def texts_of(lengths):
    texts = [f"Text {n} is here. " * length for n, length in enumerate(lengths)]
    return [sentence for text in texts for sentence in sentences_from_marks(text, [])]


def test_whole_texts_are_held_out_and_so_are_their_copies():
    sentences = 2 * texts_of([3] * 20)
    for part in [held_out_positions(sentences, 1), *fold_positions(sentences, 4, 1)]:
        inside = {sentences[n].raw.text for n in part}
        assert len(part) == 6 * len(inside) > 0


@settings(max_examples=30)
@given(st.lists(st.integers(1, 30), min_size=1, max_size=8), st.integers(2, 5), st.integers(0, 9))
def test_long_texts_never_take_too_much(lengths, folds, seed):
    sentences = texts_of([lengths[0] + 4, *lengths[1:]])
    wanted = max(1, round(0.15 * len(sentences)))
    assert wanted / 2 <= len(held_out_positions(sentences, seed)) <= 1.5 * wanted
    parts = fold_positions(sentences, folds, seed)
    assert all(parts) and sorted(n for part in parts for n in part) == list(range(len(sentences)))
