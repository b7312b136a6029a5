"""Adding a file again: corrected, grown or moved."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crossling_ner.corpus import Span
from crossling_ner.workbench.answers import confirmed_sentences
from crossling_ner.workbench.carrying import carry_marks

REST = " Mto Mara umefurika tena. Watu wengi wamehama leo."
FIRST = "Amina Juma alfika Mwnza jana asubuhi."
MARKS = [[0, 10, "PER"], [18, 23, "LOC"]]


def marked(text, marks):
    return [(text[start:end], name) for start, end, name in marks]


def confirmed(bench):
    return {s.text: marked(s.text, s.marks) for s in confirmed_sentences(bench.project)}


def counts(user):
    return {row["name"]: row["count"] for row in user.get("names")["names"]}


@pytest.fixture
def correct(user):
    user.start([FIRST + REST], learn_unasked=False)
    user.answer(user.find("Amina"), MARKS)
    return lambda first: user.add("documents", "story.txt", first + REST)


def test_a_correction_beside_the_names_keeps_the_answer_and_retires_the_typo(user, bench, correct):
    mended = FIRST.replace("alfika", "alifika")
    assert "carried over to 1 changed sentence" in correct(mended)[0]
    assert confirmed(bench) == {mended: [("Amina Juma", "PER"), ("Mwnza", "LOC")]}
    assert user.get("sentences", query="alfika")["total"] == 0
    assert len(user.get("files/documents")) == 1


@pytest.mark.parametrize(
    "old, new, touched",
    [("Mwnza", "Mwanza", [("Mwanza", "LOC")]), ("asubuhi", "na Rehema", [])],
    ids=["a name is changed", "a name may be added"],
)
def test_a_correction_that_touches_a_name_is_asked_about_next(
    user, bench, correct, old, new, touched
):
    mended = FIRST.replace(old, new)
    assert "asked to check 1" in correct(mended)[0]
    assert confirmed(bench) == {}
    asked = user.send("POST", "next")
    assert (asked["text"], asked["carried"]["earlier_text"]) == (mended, FIRST)
    assert marked(mended, asked["carried"]["touched"]) == touched
    assert asked["carried"]["untouched"][0] == MARKS[0]


def test_marks_follow_a_sentence_that_a_full_stop_divides(bench, correct):
    correct(FIRST.replace("alfika ", "alfika. "))
    assert confirmed(bench) == {
        "Amina Juma alfika.": [("Amina Juma", "PER")],
        "Mwnza jana asubuhi.": [("Mwnza", "LOC")],
    }


def test_a_held_out_sentence_stays_held_out_when_it_is_corrected(bench, correct):
    bench.project.write("UPDATE sentences SET held_out = 1, reserved = 1 WHERE answer")
    correct(FIRST.replace("alfika", "alifika"))
    assert [sentence.held_out for sentence in confirmed_sentences(bench.project)] == [True]


def test_a_folder_that_was_moved_and_has_grown_counts_once(user):
    articles = {"a.txt": FIRST + REST, "b.txt": "Mara kuna mvua. Mashamba yamejaa maji."}
    user.add("names", "list.csv", "name,type\nMara,LOC\n")
    for name, text in articles.items():
        user.add("documents", f"news/{name}", text, batch="first")
    assert counts(user) == {"Mara": 2}
    articles["b.txt"] += " Mara hakuna umeme."
    for name, text in {**articles, "c.txt": "Soko la Mara limefungwa."}.items():
        user.add("documents", f"archive/2020/{name}", text, batch="second")
    assert counts(user) == {"Mara": 4}
    assert len(user.get("files/documents")) == 3


def test_like_files_that_come_together_do_not_replace_each_other(user):
    for town in ("Mwanza", "Kigoma"):
        text = f"Mtoto amebatizwa leo katika kanisa la {town}.{REST}"
        user.add("documents", f"records/{town}/record.txt", text, batch="together")
    assert len(user.get("files/documents")) == 2


@pytest.mark.parametrize("name", ["list.csv", "list (1).csv", "final.csv"])
def test_a_list_that_has_grown_counts_once(user, name):
    rows = "name,type\nMara,LOC\nMwanza,LOC\nAmina,PER\n"
    user.add("names", "list.csv", rows)
    user.add("names", name, rows + "Juma,PER\n")
    assert [(file["name"], file["size"]) for file in user.get("files/names")] == [(name, 4)]


WORDS = st.lists(
    st.sampled_from(["Amina", "wa", "ni", ",", "Mara", "เชียง"]), min_size=1, max_size=8
)


@given(WORDS, WORDS, st.data())
def test_an_untouched_mark_keeps_its_words_and_no_marks_overlap(before, after, data):
    old, new = " ".join(before), " ".join(after)
    starts = [len(" ".join([*before[:n], ""])) for n in range(len(before))]
    chosen = sorted(data.draw(st.sets(st.sampled_from(range(len(before))))))
    marks = [Span(starts[n], starts[n] + len(before[n]), f"T{n}") for n in chosen]
    carried = carry_marks(old, marks, new)
    assert set(marked(new, carried.untouched)) <= set(marked(old, marks))
    edges = [edge for mark in sorted(carried.untouched + carried.touched) for edge in mark[:2]]
    assert edges == sorted(edges) and all(0 <= edge <= len(new) for edge in edges)
