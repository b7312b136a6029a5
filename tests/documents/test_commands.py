"""`tag`, `suggest` and `names` on folders, tables, JSON rows and pipes."""

import csv
import datetime
import io
import json
import queue
import subprocess
import sys
import threading

import pytest

from crossling_ner.corpus import read_corpus
from crossling_ner.corpus.documents import FileWalk
from crossling_ner.corpus.tables import read_rows
from crossling_ner.corpus.workbooks import write_xlsx
from crossling_ner.tagging import pool
from crossling_ner.tagging.documents import tag_files
from tests.documents.makers import docx, paragraph
from tests.paths import ROOT

TEXTS = ["Laut Uwe Rehberg schneit es in Bad Tölz.", "Dr. Zorvik arbeitet bei Nordwerft AG."]
TEXT = " ".join(TEXTS)


def rows_of(run):
    assert run.status == 0, run.err
    return [json.loads(line) for line in run.out.splitlines()]


def marks(row):
    return [(entity["start"], entity["end"], entity["type"]) for entity in row["entities"]]


def json_lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.fixture
def expected(library):
    found = [marks(result.to_json()) for result in library.tag(TEXTS)]
    assert all(found)
    return found


@pytest.fixture
def piped(cli, model, monkeypatch):
    def run(content, *arguments):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
        return cli("tag", model, *arguments)

    return run


@pytest.fixture
def folder(tmp_path, write):
    (tmp_path / "in/more").mkdir(parents=True)
    write(TEXTS[0], "in/a.txt")
    write(docx(paragraph(TEXTS[1])), "in/b.docx")
    write(b"\xff\xd8", "in/more/scan.jpg")
    write(f"<style>p {{font-family: Arial}}</style><p>{TEXTS[0]}", "in/more/z.html")
    return tmp_path / "in"


def test_each_row_names_its_file_and_a_scan_is_counted(cli, model, folder, expected):
    run = cli("tag", model, folder)
    files = [str(folder / name) for name in ("a.txt", "b.docx", "more/z.html")]
    assert [(row["file"], marks(row)) for row in rows_of(run)] == list(
        zip(files, [*expected, expected[0]], strict=True)
    )
    assert "scan.jpg: is a picture" in run.err and "1 of 4 files could not be read" in run.err
    for to in ("terminal", "html", "csv"):
        assert all(file in cli("tag", model, folder, "--to", to).out for file in files)


def test_a_named_file_that_cannot_be_read_fails_the_run_at_its_end(cli, model, folder):
    run = cli("tag", model, folder / "more/scan.jpg", folder / "a.txt")
    assert run.status == 1 and json.loads(run.out)["file"] == str(folder / "a.txt")


@pytest.mark.parametrize(("to", "name"), [("brat", "b"), ("docbin", "b.spacy"), ("xlsx", "b.xlsx")])
def test_written_results_read_back(cli, model, library, folder, write, to, name):
    if to == "docbin":
        pytest.importorskip("spacy")
    texts = [f"🙂 {TEXTS[0]}\r\n\r\n{TEXTS[1]}", TEXTS[1], TEXTS[0]]
    write(texts[0], "in/a.txt")
    out = folder.parent / name
    assert cli("tag", model, folder, "--to", to, "--out", out).status == 0
    sentences = read_corpus(out).sentences
    found = [(s.name(span).replace(" ", ""), span.type) for s in sentences for span in s.spans]
    assert found == [
        (e.text.replace(" ", ""), e.type) for result in library.tag(texts) for e in result.entities
    ]
    assert len({sentence.document for sentence in sentences}) == 3


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_in_another_encoding_and_half_an_emoji_are_written(cli, model, folder, write):
    write(json_lines({"text": "Uwe \ud83d"}), "in/k\udcf6ln.jsonl")
    assert cli("tag", model, folder, "--out", folder / "out.jsonl").status == 0
    row = json.loads((folder / "out.jsonl").read_text("utf-8").splitlines()[2])
    assert (row["file"], row["text"]) == (str(folder / "k\\xf6ln.jsonl"), "Uwe \ud83d")


def test_prose_after_a_table_keeps_its_text(cli, model, write, expected):
    table, prose = write("id,text\n1,Es schneit\n", "a.csv"), write(f"Ja.\n\n{TEXTS[0]}")
    *_, last = csv.DictReader(io.StringIO(cli("tag", model, table, prose, "--to", "csv").out))
    names = [last["text"][start:end] for start, end, _ in json.loads(last["entities"])]
    assert names == [TEXTS[0][start:end] for start, end, _ in expected[0]]


def test_the_output_is_not_read_as_input(cli, model, folder):
    for _ in range(2):
        assert cli("tag", model, folder, "--out", folder / "z.jsonl").status == 0
        assert len((folder / "z.jsonl").read_text("utf-8").splitlines()) == 3
    run = cli("tag", model, folder / "a.txt", "--to", "jsonl", "--out", folder / "a.txt")
    assert run.status == 1 and (folder / "a.txt").read_text("utf-8") == TEXTS[0]


def test_a_folder_is_read_only_as_far_as_results_are_taken(library, tmp_path, write):
    for number in range(60):
        write("ja " * 1000, f"{number}.txt")
    files = FileWalk([tmp_path])
    next(tag_files(library, files))
    assert 0 < files.files_read < 50


ROWS = [{"id": str(number), "text": text} for number, text in enumerate(TEXTS)]
NOT_PROSE = {
    "a.csv": "id,text\n" + "".join(f"{row['id']},{row['text']}\n" for row in ROWS),
    "a.tsv": "id\ttext\n" + "".join(f"{row['id']}\t{row['text']}\n" for row in ROWS),
    "a.ndjson": json_lines(*ROWS),
    "a.json": json.dumps(ROWS, indent=1),
    "b.json": json_lines(*ROWS),
}


@pytest.mark.parametrize("name", NOT_PROSE)
def test_rows_are_not_read_as_prose(cli, model, write, piped, expected, name):
    for run in (cli("tag", model, write(NOT_PROSE[name], name)), piped(NOT_PROSE[name])):
        rows = rows_of(run)
        assert [{"id": row["id"], "text": row["text"]} for row in rows] == ROWS
        assert list(map(marks, rows)) == expected


@pytest.mark.parametrize("name", ["a.txt", "a.tsv"])
def test_ids_before_a_tab_are_not_tagged(cli, model, write, expected, name):
    rows = rows_of(cli("tag", model, write(f"Uwe1\t{TEXTS[0]}\nUwe2\t{TEXTS[1]}\n", name)))
    assert [row["0"] for row in rows] == ["Uwe1", "Uwe2"] and list(map(marks, rows)) == expected


@pytest.mark.parametrize("to", ["csv", "inline", "iob2", "jsonl"])
def test_what_convert_writes_is_read_as_tokens(cli, model, write, piped, to):
    gold = write("Laut\tO\nUwe\tB-PER\n,\tO\nja\tO\n\nEs\tO\nschneit\tO\n", "gold.conll")
    content = cli("convert", gold, "--to", to).out
    for run in (cli("tag", model, write(content, f"a.{to}")), piped(content)):
        assert [row["tokens"] for row in rows_of(run)] == [
            ["Laut", "Uwe", ",", "ja"],
            ["Es", "schneit"],
        ]


@pytest.mark.parametrize("suffix", ["xlsx", "parquet"])
def test_a_text_column_keeps_the_other_columns(cli, model, tmp_path, expected, suffix):
    columns = {
        "Nr": [1, 2, 3],
        "Tag": [datetime.date(2020, 5, 17)] * 3,
        "Titel": ["=Es schneit"] * 3,
        "Artikel": [*TEXTS, None],
    }
    path = tmp_path / f"a.{suffix}"
    if suffix == "xlsx":
        write_xlsx(path, {"a": [list(columns), *zip(*columns.values(), strict=True)]})
    else:
        parquet = pytest.importorskip("pyarrow.parquet")
        parquet.write_table(sys.modules["pyarrow"].table(columns), path)
    assert "give --text-column" in cli("tag", model, path).err
    rows = rows_of(cli("tag", model, path, "--text-column", "Artikel"))
    assert [(row["Nr"], row["Tag"]) for row in rows] == [(n, "2020-05-17") for n in (1, 2, 3)]
    assert list(map(marks, rows)) == [*expected, []]
    for out in (tmp_path / "out.xlsx", tmp_path / "out.csv"):
        cli("tag", model, path, "--text-column", "Artikel", "--out", out)
        header, first, *others = [row.cells for row in read_rows(out)]
        written = dict(zip(header, first, strict=True))
        assert header[:5] == [*columns, "file"] and len(others) == 2
        assert written["Titel"] == "=Es schneit"
        assert list(map(tuple, json.loads(written["entities"]))) == expected[0]
        start, end, entity_type = expected[0][0]
        assert written[entity_type].startswith(TEXTS[0][start:end])


def test_a_rows_own_fields_are_never_overwritten(cli, model, write, expected):
    own = {"text": TEXTS[0], "entities": [[0, 4, "X"]], "spans": [], "file": "mine", "tokens": 8}
    path = write(json_lines(own, own), "a.jsonl")
    run = cli("tag", model, path)
    first = rows_of(run)[0]
    assert [first[f"original_{key}"] for key in ("entities", "spans", "tokens")] == [
        own["entities"],
        [],
        8,
    ]
    assert (first["file"], first["source_file"], marks(first)) == ("mine", str(path), expected[0])
    assert run.err.count("'entities' is kept as 'original_entities'") == 1
    again = rows_of(cli("tag", model, write(run.out, "b.jsonl")))[0]
    assert again["original_entities"] == own["entities"]
    assert again["original_original_entities"] == first["entities"]


@pytest.mark.parametrize("odd", [{"language": None}, {"tokens": None}, {"words": 6}])
def test_a_field_that_only_shares_a_name_does_not_stop_a_row(piped, library, odd):
    content = json_lines({"text": TEXTS[0], **odd})
    (row,) = rows_of(piped(content, "--from", "jsonl", "--language", "nl"))
    asked, default = (library.tag(TEXTS[0], code).to_json()["entities"] for code in ("nl", "de"))
    assert row["entities"] == asked != default


def test_the_language_option_stands_in_for_one_that_the_model_lacks(piped, expected):
    content = json_lines({"text": TEXTS[0], "language": "German"})
    assert "--language says which" in piped(content).err
    (row,) = rows_of(piped(content, "--language", "de"))
    assert (row["language"], marks(row)) == ("German", expected[0])


def test_bad_rows_stop_the_run_or_are_reported(cli, model, write, expected):
    path = write(
        json_lines(ROWS[0], {"text": None}, 7) + "{broken\n" + json_lines(ROWS[1]), "a.jsonl"
    )
    stopped = cli("tag", model, path)
    assert stopped.status == 1 and stopped.out.count("\n") == 1 and "--skip-bad-rows" in stopped.err
    run = cli("tag", model, path, "--skip-bad-rows")
    assert list(map(marks, rows_of(run))) == expected
    assert all(f"a.jsonl:{line}: " in run.err for line in (2, 3, 4)) and "over: 3" in run.err


def test_unsure_entities_can_be_left_out(piped):
    def entities(*arguments):
        return [e for row in rows_of(piped(TEXT, *arguments)) for e in row["entities"]]

    confidences = sorted(entity["confidence"] for entity in entities())
    least = (confidences[0] + confidences[-1]) / 2
    sure = [entity for entity in entities() if entity["confidence"] >= least]
    assert entities("--min-confidence", least) == sure != entities()


@pytest.mark.parametrize("kind", ["text", "jsonl"])
def test_a_live_pipe_is_answered_line_by_line(model, kind):
    lines = [TEXTS[0], "Ohne Punkt in Bonn", TEXTS[1]]
    command = [sys.executable, "-m", "crossling_ner", "tag", model]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, cwd=ROOT, **pipes) as process:
        answers = queue.Queue()
        threading.Thread(target=lambda: list(map(answers.put, process.stdout)), daemon=True).start()
        try:
            for line in lines:
                sent = json.dumps({"text": line}) if kind == "jsonl" else line
                process.stdin.write(f"{sent}\n".encode())
                process.stdin.flush()
                row = json.loads(answers.get(timeout=60))
                assert "".join(row["tokens"]) == line.replace(" ", "")
                whole = line if kind == "jsonl" else "\n".join(lines)
                assert all(whole[e["start"] : e["end"]] == e["text"] for e in row["entities"])
            if kind == "jsonl":  # it must end cleanly while the pipe is still open
                process.stdin.write(b"{}\n")
                process.stdin.flush()
                assert process.wait(60) == 1 and process.stderr.read().count(b"\n") == 1
        finally:
            process.kill()


def test_listed_names_are_always_found(piped, write):
    rivers, others = write("Isar\n", "rivers.txt"), write("name,type\nJa! Natürlich,ORG\n", "b.csv")
    text = "Es schneit. Die Isar-Brücke baut Ja! Natürlich allein."
    options = ("--names", f"RIVER={rivers}", "--names", others, "--min-confidence", 1)
    entities = [e for row in rows_of(piped(text, *options)) for e in row["entities"]]
    assert [(text[e["start"] : e["end"]], e["type"]) for e in entities] == [
        ("Isar", "RIVER"),
        ("Ja! Natürlich", "ORG"),
    ]
    assert 'data-type="RIVER"' in piped(text, *options, "--to", "html").out
    assert "Isar\tB-RIVER" in piped(text, *options, "--to", "iob2").out


def test_names_makes_both_tables(cli, model, folder, write):
    write("id,text\n1,An der Isar\n2,ISAR\n", "in/rows.csv")
    listed = write("Isar\tRIVER\nBad Tölz\tTOWN\n", "in/known.txt")
    for _ in range(2):
        run = cli("names", model, folder, "--out", folder / "names.csv", "--names", listed)
        assert run.status == 0 and "1 of 5 files" in run.err

    def read(name, entity_type):
        rows = csv.DictReader((folder / name).read_text("utf-8-sig").splitlines())
        return [row for row in rows if row["type"] == entity_type]

    (isar,) = read("names.csv", "RIVER")
    assert [*isar.values()][:7] == ["Isar", "RIVER", "2", "ISAR (1)", "2", "1.0", "An der [Isar]"]
    places = [(m["row"], m["start"], m["end"]) for m in read("names.mentions.csv", "RIVER")]
    assert places == [("2", "7", "11"), ("3", "0", "4")]
    assert [(m["file"], m["start"]) for m in read("names.mentions.csv", "TOWN")] == [
        (str(folder / name), str(TEXTS[0].index("Bad"))) for name in ("a.txt", "more/z.html")
    ]
    assert "a .xlsx, .csv" in cli("names", model, folder, "--out", folder / "names.ods").err


def test_suggestions_from_a_folder_name_their_files(cli, model, folder):
    tasks = json.loads(cli("suggest", model, folder).out)
    assert {task["data"]["text"]: task["data"]["file"] for task in tasks} == {
        TEXTS[0]: str(folder / "a.txt"),
        TEXTS[1]: str(folder / "b.docx"),
    }


def test_a_pool_past_its_limit_is_drawn_from_the_whole_text(library, write, monkeypatch):
    monkeypatch.setattr(pool, "MAX_POOL_SENTENCES", 50)
    path = write("".join(f"Satz {number}\n\n" for number in range(500)))
    numbers = {int(p.text.split()[1]) for p in pool.new_sentences(library, [path], "de", [])}
    assert len(numbers) == 50 and {number // 100 for number in numbers} == set(range(5))
