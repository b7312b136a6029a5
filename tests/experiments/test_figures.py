import pytest

from crossling_ner.corpus import Sentence, Span
from crossling_ner.experiments.figures import Figures
from crossling_ner.experiments.scores import place_recalls
from crossling_ner.experiments.suite import write_result


def test_gains_are_paired_by_seed_and_count_each_baseline_once(tmp_path):
    scores = {"a_10": [50, 60], "a_b_10": [52, 66], "a_c_10": [50, 68, 99], "a_20": [0]}
    for name, by_seed in scores.items():
        for seed, score in enumerate(by_seed, 1):
            result = {"format": 1, "name": name, "seed": seed, "scores": {"test_f1": score / 100}}
            write_result(tmp_path / f"{name}.seed{seed}.json", result)
    figures = Figures(tmp_path)
    assert figures.mean("a_10") == pytest.approx(55)
    assert figures.mean("a_._10", seed=2) == pytest.approx(67)
    assert figures.count("a_._10") == 5
    # The seeds gain 1 and 7; the third has no baseline.
    assert figures.gain("a_._(..)", r"a_\1") == pytest.approx(4)
    assert figures.error("a_._(..)", r"a_\1") == pytest.approx(3)


def test_section_sixs_places():
    spans = (Span(0, 1, "PER"), Span(2, 3, "LOC"), Span(5, 6, "LOC"), Span(7, 8, "LOC"))
    gold = Sentence(("Sofia", "(", "Brasil", ")", "en", "ITALIA", "y", "Grecia"), spans)
    assert place_recalls([gold], [[spans[0], Span(2, 3, "ORG"), spans[2]]]) == {
        "test_recall_after_bracket": 0,
        "test_recall_ending_ia": 0.5,
    }
    assert place_recalls([Sentence(("Roma",), (Span(0, 1, "LOC"),))], [[]]) == {}
