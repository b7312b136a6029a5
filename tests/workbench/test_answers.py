import pytest

from crossling_ner.workbench.answers import confirmed_sentences
from tests.workbench.conftest import sample_marks

STORY = "Amina alifika Mwanza jana. Mwanza kuna mvua. Wamwanza wamehama."


def put(user, sentence, **body):
    body = {"status": "confirmed", "marks": [], "revision": sentence["revision"], **body}
    return user.http.put(f"/api/sentences/{sentence['id']}", json=body)


def test_offsets_count_code_points_and_spaces_are_trimmed(user):
    user.start(["👩🏽‍🌾 Ọ̀yọ́ ni ilé."])
    sentence = user.find("oyo")
    user.answer(sentence, [[4, 11, "LOC"]])
    ((start, end, _),) = user.find("oyo")["marks"]
    assert sentence["text"][start:end] == "Ọ̀yọ́"


@pytest.mark.parametrize(
    "body",
    [
        {"marks": [[0, 99, "PER"]]},
        {"marks": [[3, 3, "PER"]]},
        {"marks": [[5, 6, "PER"]]},
        {"marks": [[-1, 5, "PER"]]},
        {"marks": [[0, 5, "CLAN"]]},
        {"marks": [[0, 5, "PER"], [4, 8, "LOC"]]},
        {"marks": [[0.0, 5, "PER"]]},
        {"marks": [[0, 5]]},
        {"marks": None},
        {"status": ["confirmed"]},
        {"revision": None},
    ],
)
def test_a_bad_answer_is_refused(user, body):
    user.start([STORY])
    assert put(user, user.find("Amina"), **body).status_code == 400
    assert user.find("Amina")["status"] == "open"


def test_a_stale_answer_overwrites_nothing_and_a_repeated_one_is_harmless(user):
    user.start([STORY])
    seen = user.find("Amina")
    revision = user.answer(seen, [[0, 5, "PER"]])
    assert put(user, seen, marks=[[0, 5, "ORG"]]).status_code == 409
    assert user.answer(seen, [[0, 5, "PER"]]) == revision
    assert user.find("Amina")["marks"] == [[0, 5, "PER"]]


def test_every_answer_stays_in_the_file_but_only_confirmed_ones_are_data(user, bench):
    user.start([STORY])
    user.answer(user.find("Amina"), [[0, 5, "PER"]])
    user.answer(user.find("Amina"), status="open")
    user.answer(user.find("mvua"), [[0, 6, "LOC"]], status="skipped")
    assert bench.project.value("SELECT count(*) FROM answers") == 3
    assert confirmed_sentences(bench.project) == []
    assert user.http.get("/downloads/sentences.jsonl").text == ""


def test_an_answer_that_cannot_be_written_is_not_called_saved(user, bench):
    user.start([STORY])
    bench.project.rows("PRAGMA query_only = ON")
    response = put(user, user.find("Amina"))
    assert response.status_code == 503 and "disk has room" in response.json()["error"]
    bench.project.rows("PRAGMA query_only = OFF")
    assert user.find("Amina")["status"] == "open"


def test_going_back_follows_the_order_of_first_answers(user):
    user.start([STORY])
    first, second = user.find("mvua"), user.find("Amina")
    user.answer(first)
    user.answer(second, status="skipped")
    user.answer(user.find("mvua"), [[0, 6, "LOC"]])
    assert user.send("POST", "next")["previous"] == second["id"]
    assert user.find("Amina")["previous"] == first["id"]
    assert user.find("mvua")["previous"] is None


def test_a_name_just_confirmed_is_suggested_as_a_whole_word(user):
    user.start([STORY, "Mwanzani kuna watu."])
    user.answer(user.find("Amina"), [[14, 20, "LOC"]])
    assert user.find("mvua")["suggestions"] == [[0, 6, "LOC"]]
    assert user.find("Mwanzani")["suggestions"] == []
    user.send("PUT", "settings", {"assist": False})
    assert user.find("mvua")["suggestions"] == []


def test_a_name_marked_before_an_ending_is_suggested_before_others(user):
    user.start(["उनी पोखरामा बस्छन्।", "पोखराको ताल राम्रो छ।"])
    user.answer(user.find("बस्छन्"), [[4, 9, "LOC"]])
    assert user.find("ताल")["suggestions"] == [[0, 5, "LOC"]]


def test_search_narrows_by_state_and_type(user):
    user.start([STORY])
    user.answer(user.find("Amina"), [[0, 5, "PER"]])
    user.answer(user.find("mvua"), status="skipped")
    totals = [
        user.get("sentences", **query)["total"]
        for query in ({"query": "mwanza"}, {"status": "skipped"}, {"type": "PER"}, {"query": "%"})
    ]
    assert totals == [3, 1, 1, 0]


def test_every_fifth_sentence_is_held_out_whatever_is_known_of_it(user, bench):
    marks = sample_marks(150)
    user.start(marks, learn_unasked=False)
    by_lot = bench.project.rows("SELECT id FROM sentences WHERE reserved ORDER BY lot")
    assert 15 <= len(by_lot) <= 45
    user.mark_next(marks, 30)
    confirmed = confirmed_sentences(bench.project)
    assert [n for n, s in enumerate(confirmed, 1) if s.held_out] == [5, 10, 15, 20, 25, 30]
    assert [s.id for s in confirmed if s.held_out] == [row["id"] for row in by_lot[:6]]


def test_a_sentence_that_the_user_sought_out_is_never_held_out(user, bench):
    user.start(sample_marks(30), learn_unasked=False)
    reserved = bench.project.value("SELECT id FROM sentences WHERE reserved ORDER BY lot")
    user.answer(user.get(f"sentences/{reserved}"))
    user.answer(user.get(f"sentences/{reserved}"), status="open")
    while sentence := user.send("POST", "next"):
        user.answer(sentence)
    confirmed = {s.id: s.held_out for s in confirmed_sentences(bench.project)}
    assert len(confirmed) == 30 and any(confirmed.values()) and not confirmed[reserved]


@pytest.mark.parametrize(
    "change, status",
    [
        ({"types": []}, 400),
        ({"types": ["PER", "PER"]}, 400),
        ({"types": ["PER", "two words"]}, 400),
        ({"types": ["PER", "O"]}, 400),
        ({"types": ["PER", 1]}, 400),
        ({"types": ["LOC"]}, 400),
        ({"language": 3}, 400),
        ({"base": "../model.xner"}, 400),
        ({"colour": "red"}, 400),
        ({"types": ["PER", "CLAN"], "revision": 0}, 409),
    ],
)
def test_bad_or_stale_settings_change_nothing(user, change, status):
    user.start([STORY])
    user.answer(user.find("Amina"), [[0, 5, "PER"]])
    before = user.get("status")["settings"]
    assert user.http.put("/api/settings", json=change).status_code == status
    assert user.get("status")["settings"] == before


def test_skipping_a_confirmed_sentence_keeps_its_answer(user):
    user.start([STORY])
    revision = user.answer(user.find("Amina"), [[0, 5, "PER"]])
    assert user.answer(user.find("Amina"), status="skipped") == revision
    assert user.find("Amina")["marks"] == [[0, 5, "PER"]]


def test_a_name_marked_before_a_vowel_sign_is_suggested_so(user):
    user.start(["সে বাংলাদেশের মানুষ।", "বাংলাদেশে বৃষ্টি হয়।"])
    user.answer(user.find("মানুষ"), [[3, 11, "LOC"]])
    assert user.find("বৃষ্টি")["suggestions"] == [[0, 8, "LOC"]]
