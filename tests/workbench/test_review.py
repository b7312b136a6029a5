"""Verdicts on names, through the page's routes."""

import csv
import io

import pytest

from crossling_ner.corpus import Span
from crossling_ner.corpus.workbooks import write_xlsx
from crossling_ner.workbench.results import Results
from crossling_ner.workbench.review.listing import Selection
from crossling_ner.workbench.review.teaching import examples_from_verdicts
from tests.workbench.reviewing import Reviewer

LETTERS = [
    "[Amina Juma|PER] alifika [Mwanza|LOC] jana. [Leo|PER] kuna mvua [Mwanza|LOC].",
    "[Rais Kikwete|PER] yuko [Dodoma|ORG]. Watu wa Mwanza wamehama. Mto Mara umefurika.",
    "Mji wa [Rock City|LOC] ni mkubwa. Timu ya [Mwanza|LOC] imeshinda.",
]
AS_FOUND = [
    ("Mwanza", "LOC", 3, ""),
    ("Amina Juma", "PER", 1, ""),
    ("Dodoma", "ORG", 1, ""),
    ("Leo", "PER", 1, ""),
    ("Rais Kikwete", "PER", 1, ""),
    ("Rock City", "LOC", 1, ""),
]
REVIEWED = [
    ("Mwanza", "LOC", 5, "checked"),
    ("Amina Juma", "PER", 1, "checked"),
    ("Dodoma", "LOC", 1, "checked"),
    ("Kikwete", "PER", 1, "checked"),
    ("Mto Mara", "LOC", 1, "checked"),
    ("Leo", "PER", 1, "rejected"),
]


@pytest.fixture
def reviewer(user, bench):
    reviewer = Reviewer(user.http, bench)
    reviewer.bring(*LETTERS)
    return reviewer


def review_all(reviewer):
    reviewer.judge("Amina Juma", "right")
    reviewer.judge("Leo", "reject")
    reviewer.judge("Dodoma", "type", type="LOC")
    reviewer.judge("Rais Kikwete", "edges", found="Rais Kikwete", text="Kikwete")
    reviewer.judge("Rock City", "same", other=reviewer.view("Mwanza")["entity"])
    reviewer.send("PUT", "names", {"text": "Mto Mara", "type": "LOC"})


def test_each_verdict_goes_to_all_mentions_and_is_undone(reviewer):
    assert reviewer.rows() == AS_FOUND
    review_all(reviewer)
    assert reviewer.rows() == REVIEWED
    for _ in range(6):
        reviewer.send("DELETE", f"verdicts/{reviewer.get('names')['last']['id']}")
    assert (reviewer.rows(), reviewer.get("names")["last"]) == (AS_FOUND, None)


def test_verdicts_outlast_a_new_model_new_documents_and_a_restart(reviewer, bench):
    review_all(reviewer)
    before = {row["name"]: row["entity"] for row in reviewer.get("names")["names"]}
    reviewer.bring("[Leo|PER] [Rais Kikwete|PER] yuko Rock City na [Dodoma|PER].", read=False)
    reviewer.read("Amina Juma alifika [Mwanza|PER] jana. [Leo|LOC] kuna mvua Mwanza.")
    after = Results(bench.project).names(Selection())["names"]
    assert {row["name"]: row["entity"] for row in after} == before
    assert [(row["name"], row["type"], row["count"], row["status"]) for row in after] == [
        ("Mwanza", "LOC", 6, "checked"),
        ("Dodoma", "LOC", 2, "checked"),
        ("Kikwete", "PER", 2, "checked"),
        ("Amina Juma", "PER", 1, "checked"),
        ("Mto Mara", "LOC", 1, "checked"),
        ("Leo", "PER", 2, "rejected"),
    ]


@pytest.mark.parametrize(
    ("said", "made"),
    [
        ({"verdict": "reject"}, []),
        ({"verdict": "type", "type": "ORG"}, [("Mwanza", "ORG", 1, "checked")]),
        ({"verdict": "split"}, [("Mwanza", "LOC", 1, "checked")]),
    ],
)
def test_an_exception_stands_against_a_later_verdict_on_the_rest(reviewer, said, made):
    name = reviewer.view("Mwanza")
    (team,) = (m["place"] for m in name["mentions"] if "Timu" in m["before"])
    reviewer.send("PUT", f"names/{name['entity']}", {**said, "places": [team]})
    reviewer.send("PUT", f"names/{name['entity']}", {"verdict": "right"})
    assert reviewer.rows(query="mwanza") == [("Mwanza", "LOC", 3, "checked"), *made]
    own = reviewer.get(f"mentions/{name['entity']}")["mentions"]
    assert team not in [mention["place"] for mention in own]


def test_the_answer_to_a_verdict_has_the_next_name_and_how_much_is_checked(reviewer):
    answer = reviewer.judge("Mwanza", "right", next=reviewer.view("Leo")["entity"])
    assert answer["checked"] == {"rows": 6, "checked_rows": 1, "mentions": 8, "checked_mentions": 3}
    assert [row["name"] for row in answer["changed"]] == ["Mwanza"]
    (mention,) = answer["next"]["mentions"]
    assert reviewer.get(f"sentences/{mention['sentence']}")["text"] == "Leo kuna mvua Mwanza."


def test_the_mentions_shown_stand_for_them_all(reviewer):
    spellings = ["Tanga"] * 60 + ["TANGA"] * 5 + ["tanga"]
    reviewer.bring(" ".join(f"Siku ya {n} huko [{text}|LOC]." for n, text in enumerate(spellings)))
    shown = reviewer.view("Tanga")["mentions"]
    assert [mention["text"] for mention in shown] == ["Tanga"] * 4 + ["TANGA"]
    assert len({tuple(mention["place"]) for mention in shown}) == 5


def test_rows_are_sorted_and_filtered(reviewer):
    def names(**query):
        return [name for name, *_ in reviewer.rows(**query)]

    reviewer.answer(reviewer.find("Amina"), [[0, 10, "PER"], [19, 25, "LOC"]])
    reviewer.judge("Dodoma", "right")
    assert names(order="useful") == [
        *("Mwanza", "Leo", "Rais Kikwete", "Rock City", "Amina Juma", "Dodoma")
    ]
    assert names(order="-name", type="LOC") == ["Rock City", "Mwanza"]
    assert names(status="checked") == ["Dodoma"]
    assert names(least_count=2) == names(query="WÀNZ") == ["Mwanza"]
    assert names(most_confidence=90, status="unchecked") == ["Leo", "Rais Kikwete", "Rock City"]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("mto  mar", [("Mto Mara", 1)]),
        ("zurich", [("Zürich", 2), ("Zürichs", 1)]),
        ("เชียงใหม่", [("เชียงใหม่", 1)]),
        ("القاهرة", [("بالقاهِرة", 1)]),
        ("dodoma", []),
        (" ", []),
    ],
)
def test_a_missed_name_is_offered_as_the_documents_spell_it(reviewer, query, found):
    reviewer.bring("Zürichs See, Zürich und Zürich.\n\nเขาไปเชียงใหม่เมื่อวาน\n\nيعيش بالقاهِرة الآن.")
    offered = reviewer.get("missed", query=query)
    assert [(each["text"], each["count"]) for each in offered] == found
    for text, count in found[:1]:
        assert reviewer.send("PUT", "names", {"text": text, "type": "LOC"})["count"] == count


def test_a_suggestion_is_confirmed_or_turned_down(reviewer):
    reviewer.bring("[Zawadi Mrembwa|PER] na [Petro Mrembwa|PER] wamefika.", "[Mrembwa|PER] yupo.")
    first, second = reviewer.view("Mrembwa")["suggestions"]
    assert first["example"]["text"] == first["name"]
    reviewer.judge("Mrembwa", "apart", other=first["entity"])
    assert {name for name, *_ in reviewer.rows(status="alike")} == {"Mrembwa", second["name"]}
    assert reviewer.judge("Mrembwa", "same", other=second["entity"])["name"]["count"] == 2
    assert reviewer.rows(status="alike") == []


def test_a_doubtful_link_is_settled_and_stays(reviewer):
    register = "id,name,born\n007,Amina Juma,1901\n008,Amina Juma,1950\n009,Mwanza,\n"
    assert reviewer.post("registers", "people.csv", register).json()["own"][0]["size"] == 3
    assert [name for name, *_ in reviewer.rows(status="doubtful")] == ["Amina Juma"]
    assert [entry["id"] for entry in reviewer.get("registers/link", query="am ju")] == [
        "007",
        "008",
    ]
    reviewer.judge("Amina Juma", "link", column="link", id="008")
    reviewer.judge("Mwanza", "link", column="link", id="")
    reviewer.read()
    links = {row["name"]: (row["link"], row["link_born"]) for row in reviewer.table()}
    assert (links["Amina Juma"], links["Mwanza"]) == (("008", "1950"), ("", ""))
    assert reviewer.rows(status="doubtful") == []


@pytest.mark.parametrize(
    ("said", "status"),
    [
        ({}, 400),
        ({"verdict": "type", "type": "RIVER"}, 400),
        ({"verdict": "heading", "text": " "}, 400),
        ({"verdict": "split"}, 400),
        ({"verdict": "right", "spellings": ["Mwanza"]}, 400),
        ({"verdict": "reject", "places": 3}, 400),
        ({"verdict": "reject", "places": [["9.txt", None, 0, 6, "Mwanza"]]}, 404),
        ({"verdict": "same", "other": "nobody"}, 404),
        ({"verdict": "link", "column": "link", "id": "1"}, 404),
    ],
)
def test_a_verdict_that_is_refused_changes_nothing(reviewer, said, status):
    response = reviewer.http.put(f"/api/names/{reviewer.view('Mwanza')['entity']}", json=said)
    assert response.status_code == status
    assert (reviewer.rows(), reviewer.get("names")["last"]) == (AS_FOUND, None)


def test_another_tabs_verdict_is_not_undone(reviewer):
    mine = reviewer.judge("Leo", "reject")["last"]["id"]
    reviewer.judge("Mwanza", "right")
    assert reviewer.http.delete(f"/api/verdicts/{mine}").status_code == 409
    assert reviewer.get("names")["checked"]["checked_rows"] == 2


def test_verdicts_teach_from_no_sentence_that_may_be_held_out(reviewer, bench):
    review_all(reviewer)
    bench.project.write("UPDATE sentences SET reserved = instr(text, 'Timu') > 0")
    taught = {example.text: example for example in examples_from_verdicts(bench.project)}
    assert not any(example.types or "Timu" in text for text, example in taught.items())
    assert taught["Rais Kikwete yuko Dodoma."].marks == [Span(5, 12, "PER"), Span(18, 24, "LOC")]
    assert taught["Leo kuna mvua Mwanza."].not_names == [(0, 3)]
    assert taught["Mto Mara umefurika."].marks == [Span(0, 8, "LOC")]


def give_back(reviewer, edits, added=()):
    rows = [row | edits.get(row["name"], {}) for row in reviewer.table()]
    content = io.StringIO()
    writer = csv.DictWriter(content, rows[0])
    writer.writeheader()
    writer.writerows([*rows, *added])
    assert reviewer.post("spreadsheet", "names.csv", content.getvalue()).status_code == 200
    return {name: count for name, _, count, _ in reviewer.rows()}


def test_a_row_that_is_checked_in_a_spreadsheet_takes_nothing_from_another(reviewer):
    reviewer.bring("[Zawadi Sangwa|PER] na [Sangwa|PER].", "[Petro Sangwa|PER].", "[Sangwa|PER]!")
    counts = give_back(reviewer, {"Sangwa": {"status": "checked"}})
    assert (counts["Zawadi Sangwa"], counts["Sangwa"]) == (2, 1)


def test_a_spelling_that_is_split_off_in_a_spreadsheet_leaves_alone(reviewer):
    reviewer.bring("[Tanga|LOC], [Tanga|LOC] na [TANGA|LOC].")
    counts = give_back(reviewer, {"Tanga": {"variants": ""}}, [{"name": "TANGA", "type": "ORG"}])
    assert (counts["Tanga"], counts["TANGA"]) == (2, 1)


def test_a_spelling_moves_to_the_row_whose_variants_it_is_typed_into(reviewer):
    reviewer.bring("[Tanga|LOC], [Tanga|LOC] na [TANGA|LOC] na [Pemba|LOC].")
    counts = give_back(reviewer, {"Tanga": {"variants": ""}, "Pemba": {"variants": "TANGA"}})
    assert (counts["Tanga"], counts["Pemba"]) == (2, 2)


def test_a_corrected_table_keeps_its_verdicts_once_its_encoding_is_known(reviewer):
    table = "name,type,status\nLeo,PER,rejected\nZürich,LOC,checked\n".encode("cp1252")
    query = {"name": "names.csv", "encoding": "cp1252"}
    assert reviewer.http.post("/api/files/names", params=query, content=table).status_code == 200
    assert ("Leo", "PER", 1, "rejected") in reviewer.rows()


@pytest.mark.parametrize(
    ("route", "rows"),
    [
        ("registers", [["id", "name"], ["007", "Leo"]]),
        ("spreadsheet", [["name", "type", "status"], ["Leo", "PER", "rejected"]]),
    ],
)
def test_a_sheet_that_is_left_out_of_an_upload_is_named(reviewer, route, rows):
    content = io.BytesIO()
    write_xlsx(content, {"watu": rows, "miji": rows})
    notes = reviewer.post(route, "zote.xlsx", content.getvalue()).json()["notes"]
    warning = "zote.xlsx: read only the sheet 'watu'; save 'miji' as a file of its own"
    assert notes.count(warning) == 1


def test_a_mention_that_was_only_kept_in_its_row_is_not_taught(reviewer, bench):
    reviewer.bring("[Petro Sangwa|PER] na [Sangwa|PER].")
    bench.project.write("UPDATE sentences SET reserved = 0")
    reviewer.judge("Petro Sangwa", "split", spellings=["Petro Sangwa"])
    assert ("Sangwa", "PER", 1, "") in reviewer.rows()
    (example,) = examples_from_verdicts(bench.project)
    assert example.marks == [Span(0, 12, "PER")]
