"""Adding, renaming, merging and removing types once there are answers."""

import pytest

from crossling_ner.workbench.answers import confirmed_sentences
from crossling_ner.workbench.review.verdicts import stored_decisions

STORY = "Amina alifika Mwanza Jumatatu. Juma aliondoka Jumatatu. Mto Mara umefurika."
AMINA, MWANZA, MONDAY = [0, 5, "PER"], [14, 20, "LOC"], [21, 29, "DATE"]


@pytest.fixture
def started(user):
    user.start([STORY], learn_unasked=False)
    user.answer(user.find("Amina"), [AMINA, MWANZA])
    user.add("names", "list.csv", "name,type\nMara,LOC\n")
    return user


def types_of(user):
    return user.get("status")["settings"]["types"]


def change(user, old, new):
    return user.send("PUT", "types", {"old": old, "new": new})["latest_change"]["id"]


@pytest.mark.parametrize(
    "bring",
    [
        lambda user: user.send("PUT", "settings", {"types": [*types_of(user), "DATE"]}),
        lambda user: user.add("names", "days.csv", "name,type\nIjumaa,date\n"),
        lambda user: user.add_tagged({"Leo ni Ijumaa.": [[7, 13, "DATE"]]}),
    ],
    ids=["typed", "list", "tagged"],
)
def test_a_late_type_is_unknown_in_earlier_answers_until_they_are_gone_over(started, bench, bring):
    user = started
    bring(user)
    assert confirmed_sentences(bench.project)[0].types == ("PER", "LOC", "ORG")
    assert user.get("revisits")["sentences"] == []

    user.answer(user.find("aliondoka"), [[0, 4, "PER"], [15, 23, "DATE"]])
    earlier = user.find("Amina")
    assert user.get("revisits") == {"types": ["DATE"], "sentences": [earlier["id"]]}
    assert (earlier["unchecked_types"], earlier["suggestions"]) == (["DATE"], [MONDAY])

    user.answer(earlier, [AMINA, MWANZA])
    assert confirmed_sentences(bench.project)[-1].types == ("PER", "LOC", "ORG", "DATE")
    assert user.get("revisits")["sentences"] == []


def test_a_tab_that_has_not_shown_a_new_type_does_not_answer_for_it(started):
    sentence = started.find("aliondoka")
    started.send("PUT", "settings", {"types": ["PER", "LOC", "ORG", "DATE"]})
    body = {"status": "confirmed", "marks": [], "revision": 0, "types": ["PER", "LOC", "ORG"]}
    started.send("PUT", f"sentences/{sentence['id']}", body)
    assert started.find("aliondoka")["unchecked_types"] == ["DATE"]


@pytest.mark.parametrize(
    "new, types",
    [("PLACE", ["PER", "PLACE", "ORG"]), ("ORG", ["PER", "ORG"]), (None, ["PER", "ORG"])],
    ids=["rename", "merge", "remove"],
)
def test_marks_listed_names_and_verdicts_follow_a_type_and_come_back(started, bench, new, types):
    def state():
        said = [decision.type for decision in stored_decisions(bench.project)]
        return types_of(user), user.find("Amina")["marks"], user.find("Mto")["suggestions"], said

    user = started
    user.send("PUT", "names", {"text": "Kigoma", "type": "LOC"})
    before = state()
    made = change(user, "LOC", new)
    if new:
        assert state() == (types, [AMINA, [14, 20, new]], [[4, 8, new]], [new])
    else:
        assert state() == (types, [AMINA], [], [])
    user.send("PUT", "types/undo", {"change": made})
    assert state() == before
    assert user.http.put("/api/types/undo", json={"change": made}).status_code == 409


def test_undoing_a_removal_keeps_what_was_answered_since(started):
    made = change(started, "LOC", None)
    started.answer(started.find("Amina"), [[0, 5, "ORG"]])
    started.answer(started.find("aliondoka"))
    started.send("PUT", "types/undo", {"change": made})
    assert started.find("Amina")["marks"] == [[0, 5, "ORG"], MWANZA]
    assert started.find("aliondoka")["unchecked_types"] == ["LOC"]


def test_a_files_word_for_a_type_is_the_projects_type(started):
    change(started, "ORG", "CLAN")
    rows = "name,type\nJuma,person\nMto,Place\nJumatatu,organisation\n"
    assert started.add("names", "more.csv", rows) == []
    assert types_of(started) == ["PER", "LOC", "CLAN"]
    assert started.find("aliondoka")["suggestions"] == [[0, 4, "PER"], [15, 23, "CLAN"]]


@pytest.mark.parametrize(
    "body", [{"old": "LOC"}, {"old": "LOC", "new": "a b"}, {"old": "LOC", "new": "O"}]
)
def test_a_bad_change_is_refused_whole(started, body):
    assert started.http.put("/api/types", json=body).status_code == 400
    assert started.find("Amina")["marks"] == [AMINA, MWANZA]
