import json
from contextlib import suppress

import pytest
from starlette.testclient import TestClient

import crossling_ner
from crossling_ner.errors import UserError
from crossling_ner.fitting.inputs import PartlyMarked
from crossling_ner.workbench import modelling
from crossling_ner.workbench.answers import confirmed_sentences
from crossling_ner.workbench.bench import Workbench
from crossling_ner.workbench.server import workbench_app
from tests.workbench import stand_ins
from tests.workbench.conftest import User, sample_marks, wait_until

MARKS = sample_marks(120)


def entities(text):
    return crossling_ner.load(stand_ins.MODEL).tag(text).entities


def test_a_base_suggests_only_what_it_is_fairly_sure_of(monkeypatch):
    def confidences():
        found = modelling.read(str(stand_ins.MODEL), dict(enumerate(MARKS)))
        return [confidence for each in found.values() for *_, confidence in each]

    every = confidences()
    monkeypatch.setattr(modelling, "BUNDLED_BASES", [str(stand_ins.MODEL)])
    assert confidences() == [each for each in every if each >= 0.5] != every


def lesson(folder, examples):
    return json.loads((folder / f"lesson-{examples}.json").read_text())


def test_the_kept_model_learns_everything_and_the_scored_one_nothing_held_out(user, bench, folder):
    user.start(MARKS)
    user.mark_next(MARKS, 11)
    assert not user.settled()["trained_on"]
    user.mark_next(MARKS, 1)
    assert user.settled()["trained_on"] == 12

    kept, scored = lesson(folder, 12), lesson(folder, 10)
    confirmed = confirmed_sentences(bench.project)
    held_out = [s for s in confirmed if s.held_out]
    assert {e[0]: e[1] for e in kept["examples"]} == {s.text: MARKS[s.text] for s in confirmed}
    assert {e[0] for e in scored["examples"]} == {s.text for s in confirmed if not s.held_out}
    reserved = {row["text"] for row in bench.project.rows("SELECT * FROM sentences WHERE reserved")}
    assert {s.text for s in held_out} <= reserved
    assert set(scored["untagged"]) == set(MARKS) - reserved

    # The score is worked out again from the model and the held-out answers.
    right = {(s.id, *mark) for s in held_out for mark in s.marks}
    said = {(s.id, e.start, e.end, e.type) for s in held_out for e in entities(s.text)}
    said = {mark for mark in said if mark[3] != "MISC"}
    point = user.get("progress")["curve"][-1]
    assert point["sentences"] == 12
    assert point["all"]["f1"] == pytest.approx(2 * len(right & said) / (len(right) + len(said)))

    sentence = user.send("POST", "next")
    assert sentence["id"] == bench.project.value("SELECT sentence FROM picks ORDER BY rank")
    found = [[e.start, e.end, e.type] for e in entities(sentence["text"]) if e.type != "MISC"]
    assert sentence["suggestions"] == found != []


def test_earlier_answers_teach_nothing_about_a_type_that_came_later(user, folder):
    user.start(MARKS, learn_unasked=False)
    user.mark_next(MARKS, 12)
    user.send("PUT", "settings", {"types": ["PER", "LOC", "ORG", "DATE"]})
    user.mark_next(MARKS, 3)
    user.send("POST", "learn")
    user.settled()
    asked = ["DATE" in types for _, _, types, _ in lesson(folder, 15)["examples"]]
    assert asked == [False] * 12 + [True] * 3


def test_verdicts_teach_only_the_kept_model_and_only_when_asked(user, folder):
    user.start(MARKS)
    user.mark_next(MARKS, 12)
    first = user.settled()["round"]
    row = user.get("names")["names"][0]
    user.send("PUT", f"names/{row['entity']}", {"verdict": "reject"})
    assert (user.settled()["round"], user.learning()["has_new_verdicts"]) == (first, True)

    for file in folder.glob("lesson-*"):
        file.unlink()
    user.send("POST", "learn")
    assert not user.settled()["has_new_verdicts"]
    scored, kept = sorted(int(file.stem.partition("-")[2]) for file in folder.glob("lesson-*"))
    assert scored == 10 and kept > 12
    assert all(not_names for *_, not_names in lesson(folder, kept)["examples"][12:])


def test_a_tagged_file_gets_a_model_of_half_its_size_to_compare_with(user):
    user.start(["Nichts."], learn_unasked=False)
    user.add_tagged(MARKS)
    user.send("POST", "learn")
    assert user.settled()["trained_on"] == 120
    wait_until(lambda: not user.learning()["is_comparing"])
    assert user.learning()["trained_on"] == 120
    assert user.http.get("/downloads/model.xner").status_code == 200
    progress = user.get("progress")
    assert [point["sentences"] for point in progress["curve"]][-2:] == [60, 120]


@pytest.mark.parametrize("lose", [lambda file: file.write_bytes(b""), lambda file: file.unlink()])
def test_a_model_outlives_the_loss_of_its_projects_file(folder, lose):
    def work():
        with Workbench(folder, stand_ins.JOBS) as bench:
            user = User(TestClient(workbench_app(bench)))
            user.start(["Nichts."])
            user.add_tagged(sample_marks(20))
            wait_until(lambda: user.settled()["trained_on"])

    work()
    (model,) = (folder / "models").glob("*.xner")
    lose(folder / "project.sqlite")
    with suppress(UserError):  # the project may refuse to open
        work()
    assert model.exists()


def test_a_failed_round_loses_nothing_and_the_next_one_works(user, folder):
    user.start(MARKS, learn_unasked=False)
    user.mark_next(MARKS, 12)
    user.send("POST", "learn")
    first = user.settled()["round"]
    model = user.http.get("/downloads/model.xner").content
    user.mark_next(MARKS, 1)
    for orders, words in [("refuse", "disk is full"), ("crash", "stopped"), ("damage", "model")]:
        (folder / "orders").write_text(orders)
        user.send("POST", "learn")
        learning = user.settled()
        assert words in learning["error"] and learning["round"] == first
        assert user.http.get("/downloads/model.xner").content == model
    (folder / "orders").unlink()
    user.send("POST", "learn")
    learning = user.settled()
    assert (learning["error"], learning["trained_on"]) == (None, 13)
    assert len(list((folder / "models").glob("*.[xw]*"))) == 1


def test_a_failure_is_not_retried_until_there_is_more_to_learn(user, folder):
    (folder / "orders").write_text("refuse")
    user.start(MARKS)
    user.mark_next(MARKS, 12)
    assert user.settled()["error"]
    (folder / "orders").unlink()
    user.mark_next(MARKS, 9)
    assert not user.settled()["trained_on"]
    user.mark_next(MARKS, 1)
    assert user.settled()["trained_on"] == 22


def test_marking_goes_on_during_training(user, folder):
    (folder / "orders").write_text("wait")
    user.start(MARKS)
    user.mark_next(MARKS, 12)
    wait_until(lambda: user.learning()["share"] == 0.5)
    user.mark_next(MARKS, 2)
    (folder / "orders").unlink()
    learning = user.settled()
    assert (learning["trained_on"], learning["unlearned"]) == (12, 2)


@pytest.fixture
def real_user(folder):
    """With the bundled base and real training."""
    with Workbench(folder) as bench:
        yield User(TestClient(workbench_app(bench)))


def test_the_base_pre_marks_the_types_that_it_knows(real_user):
    text = "Angela Merkel hat gestern Berlin besucht."
    assert {entity.type for entity in crossling_ner.load("open").tag(text).entities} > {"LOC"}
    real_user.start([text], types=["LOC", "RIVER"])
    wait_until(lambda: real_user.learning()["round"])
    assert real_user.settled()["trained_on"] == 0
    assert real_user.get("sentences/1")["suggestions"] == [[26, 32, "LOC"]]
    assert real_user.http.get("/downloads/model.xner").status_code == 404


def test_a_type_that_came_late_is_learned_though_most_of_its_names_stand_unmarked(tmp_path):
    def example(person, day, types):
        text = f"{person} kam am {day} nach Hause."
        marks = [(0, len(person), "PER"), (text.index(day), text.index(day) + len(day), "DAY")]
        return PartlyMarked(text, [mark for mark in marks if mark[2] in types], types)

    days, people = ["Montag", "Freitag", "Sonntag"], ["Anna", "Uwe", "Jens", "Karin"]
    examples = [example(person, day, ["PER"]) for person in people[1:] for day in days]
    examples += [example(people[0], day, ["PER", "DAY"]) for day in days]
    lesson = modelling.Lesson(examples, [], "German", ["DAY", "PER"], "open")
    modelling.train(lesson, tmp_path / "work", tmp_path / "model.xner", lambda share: None)
    (found,) = modelling.read(str(tmp_path / "model.xner"), {0: examples[0].text}).values()
    assert [mark[:3] for mark in found] == [(0, 3, "PER"), (11, 17, "DAY")]
