import random

import pytest

from crossling_ner.corpus import Span
from crossling_ner.workbench.advice import Evidence, advise
from crossling_ner.workbench.answers import Confirmed, confirmed_sentences, last_answer
from crossling_ner.workbench.contradictions import contradictions
from crossling_ner.workbench.estimating import Comparison, Score, compare, score
from crossling_ner.workbench.progress import remember_verdict
from crossling_ner.workbench.rounds import Round, store_round
from tests.workbench.conftest import sample_marks

TYPES = ("PER", "LOC", "ORG", "RIVER")


def evidence(before, after, next_gain=0.01, names=80, **more):
    gain = after - before
    comparison = Comparison(before, gain - 0.06, gain + 0.06, next_gain)
    return Evidence(Score(after, after - 0.1, after + 0.1, names), 400, comparison, 200, **more)


@pytest.mark.parametrize(
    "given, verdict",
    [
        (Evidence(), "early"),
        (evidence(1.0, 1.0, names=5), "early"),
        (evidence(0.0, 0.0), "poor"),
        (evidence(0.8, 0.6), "fell"),
        (evidence(0.8, 0.745), "pays"),
        (evidence(0.65, 0.65), "stuck"),
        (evidence(0.7, 0.85), "pays"),
        (evidence(0.8, 0.8, next_gain=0.05), "pays"),
        (evidence(0.8, 0.8)._replace(comparison=None), "pays"),
        (evidence(0.8, 0.8, is_fair_sample=False), "unchecked"),
        (evidence(0.8, 0.8, too_few=["RIVER"]), "types"),
        (evidence(0.8, 0.8), "enough"),
    ],
)
def test_stopping_is_advised_only_for_a_useful_model_that_has_levelled_off(given, verdict):
    assert advise(given).verdict == verdict


@pytest.mark.parametrize(
    "close_call, verdicts",
    [
        (evidence(0.8, 0.8, next_gain=0.028), ["pays", "enough"]),
        (evidence(0.6, 0.62, next_gain=0.1), ["pays", "poor"]),
        (evidence(0.7, 0.72), ["enough", "stuck"]),
    ],
)
def test_a_close_call_goes_the_way_of_the_round_before(close_call, verdicts):
    assert [advise(close_call._replace(last_verdict=v)).verdict for v in verdicts] == verdicts


def simulated(count, right, generator, unread=0.0):
    """Held-out sentences, and the trial of a model that finds the share `right` of their names."""
    held_out, trial = [], {}
    for key in range(count):
        marks = [Span(2 * n, 2 * n + 1, "PER") for n in range(generator.randrange(5))]
        # Mistakes come together, as they do in a hard sentence.
        chance = generator.betavariate(2 * right, 2 * (1 - right))
        trial[key] = [(*m[:2], "PER" if generator.random() < chance else "LOC", 0.9) for m in marks]
        seen = [] if generator.random() < unread else marks
        held_out.append(Confirmed(key, "", seen, True, TYPES))
    return held_out, trial


@pytest.mark.parametrize("count, right, unread", [(8, 0.9, 0), (40, 0.6, 0), (80, 0.8, 0.25)])
def test_the_band_holds_the_true_score_and_is_no_wider_than_it_must_be(count, right, unread):
    generator = random.Random(0)
    scores = [score(*simulated(count, right, generator, unread), TYPES) for _ in range(300)]
    scores = [each for each in scores if each]
    assert sum(each.low <= right <= each.high for each in scores) >= 0.94 * len(scores)
    assert sum(each.high - each.low for each in scores) < (0.5 if count < 40 else 0.4) * 300


def test_sentences_accepted_unread_do_not_move_the_score_of_a_good_model():
    generator = random.Random(0)
    scores = [score(*simulated(80, 0.85, generator, unread=0.25), TYPES).f1 for _ in range(50)]
    assert sum(scores) / len(scores) == pytest.approx(0.85, abs=0.02)


def test_a_model_that_is_sure_of_wrong_names_is_not_excused_by_empty_sentences():
    held_out = [Confirmed(n, "", [Span(0, 1, "PER")] * (n % 2), True, TYPES) for n in range(20)]
    trial = {n: [(0, 1, "PER", 0.9), (2, 3, "LOC", 0.9)] for n in range(20)}
    assert score(held_out, trial, TYPES).f1 == pytest.approx(2 * 10 / (10 + 40))


def test_a_sentence_is_scored_only_for_the_types_that_it_was_answered_for():
    early = Confirmed(1, "", [Span(0, 1, "PER")], True, ("PER",))
    late = Confirmed(2, "", [Span(0, 1, "DATE")], True, ("PER", "DATE"))
    trial = {1: [(0, 1, "PER", 1.0), (2, 3, "DATE", 1.0)], 2: [(0, 1, "DATE", 1.0)]}
    assert score([early, late], trial, ["PER", "DATE"]).f1 == 1
    assert score([early, late], trial, ["DATE"]).f1 == 1


def test_changes_in_unmarked_sentences_show_that_a_model_is_still_learning():
    held_out, trial = simulated(10, 0.8, random.Random(0))
    earlier, later = ({n: [(0, 1, kind, 1.0)] for n in range(10, 20)} | trial for kind in TYPES[:2])
    assert compare(held_out, later, later, TYPES).next_gain == 0
    assert compare(held_out, earlier, later, TYPES).next_gain > 0.03


def store(project, sentences, marks, types=TYPES):
    """A round whose model finds the `marks` of the `types`, in the reserved sentences of today."""
    trial = {
        key: [(*mark, 1.0) for mark in marks[text] if mark[2] in types]
        for key, text in project.rows("SELECT id, text FROM sentences WHERE reserved")
    }
    recipe = {"types": sorted(TYPES)}
    learned = Round(0, last_answer(project), sentences, sentences, recipe, "gone.xner", 0)
    store_round(project, learned, trial, {})
    remember_verdict(project)


@pytest.mark.parametrize(
    "sentences, found, state",
    [(250, TYPES, "needless"), (250, ["PER"], "offered"), (50, TYPES, "offered")],
)
def test_the_careful_model_is_offered_unless_the_score_is_surely_high(
    user, bench, sentences, found, state
):
    marks = sample_marks(sentences)
    user.start(["Nichts."], learn_unasked=False, types=list(TYPES))
    user.add_tagged(marks)
    user.settled()
    store(bench.project, sentences, marks | {"Nichts.": []}, found)
    assert user.get("status")["careful"]["state"] == state


def test_every_round_is_scored_on_the_same_held_out_sentences(user, bench):
    marks = sample_marks(250)
    user.start(["Nichts."], learn_unasked=False, types=list(TYPES))
    user.add_tagged(marks)
    user.settled()
    store(bench.project, 125, marks | {"Nichts.": []}, ["PER"])
    store(bench.project, 250, marks | {"Nichts.": []})
    progress = user.get("progress")
    names = [m.type for s in confirmed_sentences(bench.project) if s.held_out for m in s.marks]
    first, second = progress["curve"][-2:]
    assert first["all"]["f1"] == pytest.approx(2 / (1 + len(names) / names.count("PER")))
    assert first["all"]["low"] < first["all"]["f1"] < first["all"]["high"]
    assert (first["types"]["PER"]["f1"], first["types"]["LOC"]["f1"]) == (1, 0)
    assert (second["sentences"], second["all"]["f1"]) == (250, 1)
    assert progress["advice"]["verdict"] == "pays"
    for words in (f"at 125 it was {100 * first['all']['f1']:.0f}", "tagged files", "RIVER has too"):
        assert words in progress["advice"]["detail"]


def test_the_advice_holds_still_between_rounds_and_knows_of_new_files(user, bench):
    marks = sample_marks(200)
    user.start(marks, learn_unasked=False)
    user.mark_next(marks, 150)
    user.settled()
    store(bench.project, 75, marks)
    store(bench.project, 150, marks)
    advice = user.get("progress")["advice"]
    assert advice["verdict"] == "enough"
    user.mark_next(dict.fromkeys(marks, ()), 7)
    assert user.get("progress")["advice"] == advice

    more = {f"{text[:-1]} {word}.": marks[text] for text in marks for word in ("ja", "oft", "nie")}
    user.add("documents", "more.txt", "\n\n".join(more))
    marks |= more
    assert user.get("progress")["advice"]["verdict"] == "unchecked"
    # The earlier model never read the new held-out sentences, so the two are not compared.
    user.mark_next(marks, 20)
    store(bench.project, 177, marks)
    assert "it was" not in user.get("progress")["advice"]["detail"]


def disputes(*marked):
    sentences = [Confirmed(n, text, marks, False, TYPES) for n, (text, *marks) in enumerate(marked)]
    return {
        found["name"]: [(r["instead"] or r["type"], r["count"]) for r in found["readings"]]
        for found in contradictions(sentences)
    }


def test_another_type_or_no_mark_contradicts_and_the_rarest_comes_first():
    found = disputes(
        ("Mara imejaa", Span(0, 4, "RIVER")),
        ("Mara na Mara", Span(0, 4, "RIVER"), Span(8, 12, "RIVER")),
        ("Mara alikuja", Span(0, 4, "PER")),
        ("Kando ya Mara, Mara",),
    )
    assert found == {"Mara": [("PER", 1), (None, 2), ("RIVER", 3)]}


def test_the_same_words_with_other_edges_contradict():
    found = disputes(
        ("Rais Samia amefika", Span(0, 10, "PER")),
        ("Rais Samia amesema", Span(5, 10, "PER")),
        ("Yupo Dodomani", Span(5, 13, "LOC")),
        ("Dodomani kuna joto", Span(0, 6, "LOC")),
    )
    assert found == {
        "Rais Samia": [("PER", 1), ("Samia", 1)],
        "Dodomani": [("LOC", 1), ("Dodoma", 1)],
    }


def test_a_name_of_a_type_that_came_later_contradicts_no_earlier_answer():
    assert not disputes(("Jumatatu", Span(0, 8, "DATE")), ("Jumatatu hii",))


def test_a_longer_name_or_a_longer_word_contradicts_nothing():
    assert not disputes(
        ("Dodoma", Span(0, 6, "LOC")), ("Chuo cha Dodoma", Span(0, 15, "ORG")), ("Dodomani",)
    )


def test_contradictions_are_found_in_a_script_without_spaces():
    found = disputes(("ไปเชียงใหม่แล้ว", Span(2, 11, "LOC")), ("คนเชียงใหม่ใจดี",))
    assert found == {"เชียงใหม่": [("LOC", 1), (None, 1)]}
