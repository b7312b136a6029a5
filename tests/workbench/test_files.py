import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crossling_ner.workbench import intake
from crossling_ner.workbench.dividing import LONGEST_SHOWN, divide

STORY = "Amina alifika Mwanza jana. Mto Mara umefurika. Watu wamehama."


def test_a_sentence_comes_with_its_neighbours_and_its_document(user):
    user.add("documents", "habari/mto.txt", STORY)
    sentence = user.find("MTO mara")
    assert sentence["text"] == "Mto Mara umefurika."
    assert (sentence["before"], sentence["after"]) == (
        "Amina alifika Mwanza jana.",
        "Watu wamehama.",
    )
    assert sentence["document"] == "habari/mto.txt"


def test_each_row_of_a_table_is_a_document(user):
    user.add("documents", "rows.csv", "id,text\n1,Amina alifika Mwanza.\n2,Watu wamehama leo.\n")
    sentence = user.find("wamehama")
    assert (sentence["document"], sentence["before"]) == ("rows.csv:3", "")


def test_the_same_text_is_not_added_twice_and_another_of_the_same_name_is(user):
    user.add("documents", "a.txt", STORY)
    assert "the same as a.txt" in user.add("documents", "copy.txt", STORY)[0]
    notes = user.add("documents", "a.txt", "Mto Mara umefurika. Mvua imekoma.")
    assert "added as a (2).txt" in notes[0]
    assert [file["name"] for file in user.get("files/documents")] == ["a.txt", "a (2).txt"]
    assert user.get("status")["counts"]["open"] == 4


@pytest.mark.parametrize(
    "kind, name, content",
    [
        ("documents", "empty.txt", b""),
        ("documents", "digits.txt", b"12 34."),
        ("documents", "broken.docx", b"not a zip"),
        ("documents", "latin.txt", "Müller".encode("latin-1")),
        ("names", "untyped.txt", b"Mara\n"),
        ("tagged", "empty.conll", b"\n"),
    ],
)
def test_a_bad_file_is_refused_under_its_own_name_and_leaves_nothing(user, kind, name, content):
    response = user.upload(kind, name, content)
    assert response.status_code == 400
    assert response.json()["error"].startswith(name)
    assert user.get(f"files/{kind}") == []


def test_the_options_that_a_message_names_can_be_given(user):
    latin = "Müller kam.".encode("latin-1")
    assert "encoding=cp1252" in user.upload("documents", "a.txt", latin).json()["error"]
    user.add("documents", "a.txt", latin, options="--encoding cp1252")
    user.add("documents", "b.csv", "de,sw a\nJa doch,Ndiyo\n", options="--text-column 'sw a'")
    user.add("tagged", "c.tsv", "Bonn\tB-LOC\tB-ORG\n", options="--tag-column=2 --token-column 0")
    found = {s["text"]: s["marks"] for s in user.get("sentences")["sentences"]}
    assert found == {"Müller kam.": [], "Ndiyo": [], "Bonn": [[0, 4, "ORG"]]}
    for options in ("latin-1", "--encoding", "--tag-column two", "--from nowhere"):
        assert user.upload("documents", "d.txt", "Ja.", options=options).status_code == 400


def test_a_name_list_brings_its_types_and_pre_marks_at_once(user):
    user.start([STORY], types=["PER", "RIVER"])
    notes = user.add("names", "list.csv", "name,type\nMara,river\nMwanza,TOWN\n")
    assert notes == ["list.csv: added to your types: TOWN"]
    user.add("names", "people.txt", "Amina\n", type="PER")
    assert user.find("Amina")["suggestions"] == [[0, 5, "PER"], [14, 20, "TOWN"]]
    assert user.find("Mara")["suggestions"] == [[4, 8, "RIVER"]]
    assert user.get("status")["counts"]["confirmed"] == 0


def test_a_tagged_file_is_confirmed_and_overwrites_no_answer(user):
    user.start([STORY])
    user.answer(user.find("Mara"), [[0, 8, "LOC"]])
    notes = user.add_tagged({"Mto Mara umefurika.": [[4, 8, "LOC"]]})
    assert "1 of its sentences keep" in notes[0]
    assert user.find("Mara")["marks"] == [[0, 8, "LOC"]]
    user.add("tagged", "old.conll", "Ukoo O\nwa O\nKina B-CLAN\nMushi I-CLAN\n")
    assert user.find("Mushi")["marks"] == [[8, 18, "CLAN"]]


def test_removing_a_file_keeps_what_was_answered_in_the_page(user):
    user.start([STORY])
    user.add_tagged({"Juma yuko.": [[0, 4, "PER"]], "Rehema hayuko.": [[0, 6, "PER"]]})
    user.answer(user.find("Mara"), [[4, 8, "LOC"]])
    user.answer(user.find("Juma"), [[0, 4, "ORG"]])
    for kind in ("documents", "tagged"):
        user.send("DELETE", f"files/{kind}/{user.get(f'files/{kind}')[0]['id']}")
    left = {s["text"]: s["marks"] for s in user.get("sentences")["sentences"]}
    assert left == {"Mto Mara umefurika.": [[4, 8, "LOC"]], "Juma yuko.": [[0, 4, "ORG"]]}


def test_a_file_that_takes_the_project_over_its_limit_is_left_out_whole(user, monkeypatch):
    monkeypatch.setattr(intake, "MAX_PROJECT_SENTENCES", 4)
    user.add("documents", "a.txt", STORY)
    response = user.upload("documents", "b.txt", "Mvua imekoma. Jua limewaka.")
    assert "limit of 4 sentences" in response.json()["error"]
    assert user.get("status")["counts"]["open"] == 3


@given(
    st.lists(
        st.sampled_from(["Ab ", "cd", ". ", "\n", "เชียงใหม่", "é", "😀", "x" * 200]), max_size=60
    )
)
def test_dividing_loses_no_letter_and_keeps_offsets(parts):
    text = "".join(parts)
    sentences = list(divide(text))
    assert all(text.startswith(words, start) for start, words in sentences)
    assert all(len(words) <= LONGEST_SHOWN for _, words in sentences)
    kept = "".join(words for _, words in sentences)
    assert list(filter(str.isalpha, kept)) == list(filter(str.isalpha, text))


@pytest.mark.parametrize(
    "name", ["page_files/style.css", "page_files/app.js", "story.txt.bak", "story.txt~", ".git/a"]
)
def test_what_tag_leaves_out_of_a_folder_is_no_article(user, name):
    reasons = user.send("PUT", "folder", {"names": [name, "story.txt"]})["reasons"]
    assert [reason is None for reason in reasons] == [False, True]
    assert user.upload("documents", name, STORY).status_code == 400


def transcript(**tiers):
    """An ELAN file whose tiers all span the same second."""
    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{n}" TIME_VALUE="{n}000"/>' for n in (1, 2))
    said = "".join(
        f'<TIER TIER_ID="{name}"><ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="{name}" '
        f'TIME_SLOT_REF1="t1" TIME_SLOT_REF2="t2"><ANNOTATION_VALUE>{text}</ANNOTATION_VALUE>'
        "</ALIGNABLE_ANNOTATION></ANNOTATION></TIER>"
        for name, text in tiers.items()
    )
    return f"<ANNOTATION_DOCUMENT><TIME_ORDER>{slots}</TIME_ORDER>{said}</ANNOTATION_DOCUMENT>"


SWAHILI, GERMAN = "Amina alifika mjini Mwanza jana.", "Amina kam gestern nach Mwanza."


@pytest.mark.parametrize(
    "kind, name, content, preview",
    [
        ("documents", "a.txt", "Пётр приехал.".encode("cp1251"), "Пётр приехал."),
        ("documents", "a.txt", GERMAN.encode("utf-16-le"), GERMAN),
        ("documents", "a.csv", f"sw,de\n{SWAHILI},{GERMAN}\n", GERMAN),
        ("documents", "a.jsonl", json.dumps({"sw": SWAHILI, "de": GERMAN}), GERMAN),
        ("documents", "a.eaf", transcript(one=SWAHILI, two=GERMAN), GERMAN),
        ("names", "a.csv", "name,type\nKöln,LOC\n".encode("cp1252"), "Köln,LOC"),
        ("names", "a.txt", "Mara\n", ""),
        ("tagged", "a.jsonl", '{"text": "Ab Cd", "label": [[0, 5, "ORG"], [3, 5, "LOC"]]}', ""),
    ],
)
def test_a_refusal_asks_a_plain_question_whose_answer_lifts_it(user, kind, name, content, preview):
    question = user.upload(kind, name, content).json()["question"]
    assert "--" not in question["prompt"]
    choice = next(each for each in question["choices"] if each["preview"] == preview)
    user.add(kind, name, content, **{question["option"]: choice["value"]})
    assert kind != "documents" or user.find(preview)["text"] == preview


@pytest.mark.parametrize(
    "text, listed, suggested",
    [
        ("Wanaishi Mwanzani sasa.", "Mwanza", ["Mwanza"]),
        ("Hän asuu Tampereella nyt.", "Tampere", ["Tampere"]),
        ("সে বাংলাদেশের মানুষ।", "বাংলাদেশ", ["বাংলাদেশ"]),
        ("Er kam aus Malibu.", "Ali", []),
        ("Alisema hivyo.", "Ali", []),
    ],
)
def test_a_listed_name_is_suggested_without_its_ending(user, text, listed, suggested):
    user.start([text])
    user.add("names", "list.txt", listed, type="LOC")
    assert [text[start:end] for start, end, _ in user.find(text)["suggestions"]] == suggested


def test_sentences_with_listed_names_come_first_and_show_each_name_once(user):
    filler = [f"Watu wa {'ab' * n}a wamehama." for n in range(200)]
    towns = ["Mwanza", "Kigoma", "Tabora"]
    listed = [f"Yuko {town} {day}." for town in towns for day in ("leo", "sasa", "tena")]
    user.start([*filler, *listed], learn_unasked=False)
    user.add("names", "towns.txt", "\n".join(towns), type="LOC")
    shown = []
    for _ in towns:
        sentence = user.send("POST", "next")
        shown.append(sentence["text"].split()[1])
        user.answer(sentence, sentence["suggestions"])
    assert sorted(shown) == sorted(towns)
