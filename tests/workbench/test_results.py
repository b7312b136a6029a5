"""The project's table: what it is made of, its downloads, and taking it back."""

import csv
import io

import openpyxl
import pytest

import crossling_ner
from crossling_ner.corpus import read_corpus
from crossling_ner.locations import MANIFEST
from crossling_ner.runtime.model_file import read_model_file, write_model_file
from crossling_ner.runtime.stored import StoredModel
from crossling_ner.tagging.names.exports import EXPORTS
from crossling_ner.vectors.table import as_entry
from crossling_ner.workbench.rounds import latest_round
from tests.tagging.marked_tables import tagged
from tests.workbench.conftest import sample_marks, wait_until
from tests.workbench.reviewing import Reviewer

FIRST = "Amina alifika Mwanza [jana|PER]. [Mto Mara|LOC] umefurika."
SECOND = "😀 Leo [MWANZA|LOC] kuna mvua. Amina alifika Mwanza jana."
TABLES = ["names.xlsx", "names.csv", "names.mentions.csv", *(f"names{each}" for each in EXPORTS)]


@pytest.fixture
def reviewer(user, bench):
    return Reviewer(user.http, bench)


@pytest.fixture
def trained(reviewer, bench):
    """The path of a model that has read the project."""
    reviewer.send("PUT", "settings", {"language": "German", "learn_unasked": False})
    reviewer.add_tagged(sample_marks(30))
    reviewer.send("POST", "learn")
    reviewer.settled()
    return bench.project.models / latest_round(bench.project).model


def test_answers_come_before_the_list_and_the_list_before_the_model(reviewer):
    reviewer.bring(FIRST, SECOND)
    reviewer.add("names", "list.csv", "name,type\nMto Mara,RIVER\nAmina,ORG\n")
    reviewer.answer(reviewer.find("Amina"), [[0, 5, "PER"], [14, 20, "LOC"]])
    assert reviewer.rows() == [
        ("Mwanza", "LOC", 3, ""),
        ("Amina", "PER", 2, ""),
        ("Mto Mara", "RIVER", 1, ""),
    ]
    texts = {"0.txt": tagged(FIRST).text, "1.txt": tagged(SECOND).text}
    mentions = reviewer.table("names.mentions.csv")
    assert len(mentions) == 6
    assert all(texts[m["file"]][int(m["start"]) : int(m["end"])] == m["text"] for m in mentions)

    reviewer.answer(reviewer.find("Mto"))
    assert reviewer.get("names")["total"] == 2


def test_the_table_is_that_of_the_names_command(
    reviewer, bench, trained, cli, write, tmp_path, monkeypatch
):
    model = read_model_file(trained)
    manifest = as_entry(model.json(MANIFEST) | {"mentions_agree": True})
    files = {**model.files, MANIFEST: manifest}
    trained = trained.with_stem("with-agreeing-mentions")
    write_model_file(StoredModel(trained, files, model.weights), trained)
    bench.project.write("UPDATE rounds SET model = ?", trained.name)
    texts = [*sample_marks(120), "Es schneit in Zarnekow. Zarnekow lacht."]
    rows = io.StringIO()
    csv.writer(rows).writerows([("date", "text"), *((f"19{n}-05-01", texts[n]) for n in (70, 71))])
    files = {f"{n}.txt": " ".join(texts[n::3]) for n in range(3)} | {"rows.csv": rows.getvalue()}
    listed = "name,type\nZürich,ORG\n"
    reviewer.add("names", "list.csv", listed)
    for name, content in files.items():
        reviewer.add("documents", name, content)
        write(content, name)
    for file in reviewer.get("files/tagged"):  # or its marks would outrank the model's
        reviewer.send("DELETE", f"files/tagged/{file['id']}")
    wait_until(lambda: "UNFINISHED" not in reviewer.download("names.csv").text)
    monkeypatch.chdir(tmp_path)
    run = cli("names", trained, *files, "--names", write(listed, "list.csv"), "--out", "names.csv")
    assert run.status == 0 and len(reviewer.table()) > 20
    for file in ("names.csv", "names.mentions.csv"):
        assert reviewer.download(file).content == (tmp_path / file).read_bytes()
    (alone,) = crossling_ner.load(trained).tag("Zarnekow lacht.").entities
    (after,) = (m for m in reviewer.table(file) if m["context"].startswith("[Zarnekow] lacht"))
    assert float(after["confidence"]) > alone.confidence


def test_a_table_of_documents_not_yet_read_does_not_pass_for_whole(reviewer):
    def says_so(file):
        response = reviewer.download(file)
        inside = response.text
        if file.endswith(".xlsx"):
            inside = openpyxl.load_workbook(io.BytesIO(response.content))["names"]["A1"].value
        return "UNFINISHED" in response.headers["Content-Disposition"], "only 50%" in inside

    reviewer.bring(FIRST)
    reviewer.bring(SECOND, read=False)
    assert {says_so(file) for file in TABLES} == {(True, True)}
    reviewer.read()
    assert {says_so(file) for file in TABLES} == {(False, False)}


@pytest.mark.parametrize(("route", "zeros"), [("/api/model", 0), ("/downloads/model.xner", 400)])
def test_a_damaged_model_is_never_offered_and_is_learned_again(reviewer, trained, route, zeros):
    sound = reviewer.download("model.xner").content
    (trained.parent / "damaged").write_bytes(sound[:-400] + bytes(zeros))
    (trained.parent / "damaged").replace(trained)
    assert "was damaged" in reviewer.http.get(route).text
    wait_until(lambda: not reviewer.get("model")["missing"])
    assert reviewer.download("model.xner").content[-400:] == sound[-400:]


def test_a_corrected_spreadsheet_is_taken_back_and_undone(reviewer):
    reviewer.bring("[Amina|PER], [Leo|PER], [Mara|PER], [Rock City|LOC], [Mwanza|LOC], [Juma|PER].")
    reviewer.post("registers", "people.csv", "id,name\n1,Juma\n")
    untouched = reviewer.download("names.xlsx").content
    assert "no row" in reviewer.post("spreadsheet", "names.xlsx", untouched).json()["notes"][0]
    workbook = openpyxl.load_workbook(io.BytesIO(untouched))
    sheet, own = workbook["names"], workbook["names"].max_column + 1
    cells = {row[0].value: row for row in sheet.iter_rows(max_col=own)}
    cells["name"][-1].value, cells["Amina"][-1].value = "card", "007"
    cells["Leo"][8].value, cells["Mara"][1].value = "Rejected", "RIVER"
    cells["Rock City"][0].value = "Mwanza"
    workbook.save(corrected := io.BytesIO())
    reviewer.judge("Juma", "right")  # after the download, so the spreadsheet does not know

    notes = reviewer.post("spreadsheet", "names.xlsx", corrected.getvalue()).json()["notes"]
    assert "took in 4 rows" in notes[0] and "RIVER" in notes[1]
    keys = ("name", "type", "count", "status", "card")
    assert [tuple(map(row.get, keys)) for row in reviewer.table()] == [
        ("Mwanza", "LOC", "2", "", ""),
        ("Amina", "PER", "1", "", "007"),
        ("Juma", "PER", "1", "checked", ""),
        ("Mara", "RIVER", "1", "", ""),
        ("Leo", "PER", "1", "rejected", ""),
    ]
    reviewer.send("DELETE", f"verdicts/{reviewer.get('names')['last']['id']}")
    assert [status for *_, status in reviewer.rows()] == ["", "checked", "", "", "", ""]


@pytest.mark.parametrize(
    ("route", "content", "message"),
    [
        ("spreadsheet", "name,type\nAmina,PER\n", "not a table of names from this program"),
        ("registers", "id,name\n1,Jördis\n".encode("cp1252"), "UTF-8"),
        ("registers", "id,name\n,Amina\n", "lacks an id"),
    ],
)
def test_a_refused_file_is_called_by_its_own_name(reviewer, route, content, message):
    error = reviewer.post(route, "my list.csv", content).json()["error"]
    assert error.startswith("my list.csv:") and message in error and "--" not in error


def test_a_name_that_looks_like_a_formula_stays_text(reviewer):
    reviewer.bring("Andika [=SUM(A1)|ORG] hapa.")
    workbook = openpyxl.load_workbook(io.BytesIO(reviewer.download("names.xlsx").content))
    cell = workbook["names"]["A2"]
    assert (cell.value, cell.data_type) == ("=SUM(A1)", "s")
    assert reviewer.table()[0]["name"] == "'=SUM(A1)"


def test_the_downloaded_sentences_are_a_tagged_file(reviewer, write):
    reviewer.bring(FIRST)
    reviewer.answer(reviewer.find("Mto"), [[0, 8, "LOC"]])
    path = write(reviewer.download("sentences.jsonl").content, "sentences.jsonl")
    (sentence,) = read_corpus(path).sentences
    assert [(sentence.name(span), span.type) for span in sentence.spans] == [("Mto Mara", "LOC")]
