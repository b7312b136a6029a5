"""A folder counts each text once, and advises on each file alone."""

import csv
import json
import re
import shutil

import pytest

from crossling_ner.corpus.documents import read_documents, why_not_read
from crossling_ner.corpus.tables import read_rows
from crossling_ner.errors import UserError
from tests.paths import FIXTURES

STORY = "Laut Uwe Rehberg schneit es in Bad Tölz.\n"


@pytest.fixture
def folder(tmp_path, write):
    (tmp_path / "in").mkdir()
    write(STORY, "in/a.txt")
    return tmp_path / "in"


def texts(*paths, **options):
    return [text for _, text in read_documents(paths, **options)]


def test_earlier_results_are_not_read_even_when_moved_there(cli, model, folder, tmp_path):
    results = [("names", f"n.{end}") for end in ("csv", "xlsx", "html", "xml", "graphml")]
    for command, name in [*results, ("tag", "t.jsonl"), ("tag", "t.html")]:
        assert cli(command, model, folder, "--out", tmp_path / name).status == 0
    for path in tmp_path.glob("[nt].*"):
        shutil.copy(path, folder)
        assert "own results" in why_not_read(str(path))
    assert cli("tag", model, folder, "--to", "iob2", "--out", folder / "tags.txt").status == 0
    faults = []
    assert texts(folder, on_unreadable=faults.append) == [STORY] and not faults
    assert texts(folder / "t.html") != []


def test_copies_count_once_but_equal_rows_stay(folder, write, caplog):
    write(STORY, "in/a (1).txt")
    write("\ufeff" + STORY.replace("\n", "\r\n"), "in/Copy of a.txt")
    write("id,text\n1,Mvua leo\n1,Mvua leo\n", "in/b.csv")
    assert texts(folder) == [STORY, "Mvua leo", "Mvua leo"]
    assert f"a (1).txt: left out, because it is a copy of {folder / 'a.txt'}" in caplog.text
    assert texts(*sorted(folder.glob("*.txt"))) == [STORY]


def test_one_table_may_be_read_for_two_columns(write):
    path = write("a,b\nMvua leo,Jua kesho\n", "a.csv")
    assert texts(f"{path}:text_column=a", f"{path}:text_column=b") == ["Mvua leo", "Jua kesho"]


def test_the_advice_on_an_encoding_is_for_one_file_and_works(cli, model, folder, write):
    write("Frau Jördis kam.".encode("cp1252"), "in/old.txt")
    first = cli("tag", model, folder, "--to", "jsonl")
    assert "--encoding" not in first.err
    advised = re.search(r'as in "(.*)"', first.err)[1]
    for arguments in ([advised], ["--encoding", "cp1252"]):
        run = cli("tag", model, folder, *arguments, "--to", "jsonl")
        assert not run.err and len(run.out.splitlines()) == 2
        assert '"Tölz"' in run.out and '"Jördis"' in run.out
    assert texts(folder, advised) == [STORY, "Frau Jördis kam."]


def test_a_pdf_with_broken_fonts_ends_only_itself(folder, caplog):
    shutil.copy(FIXTURES / "documents/broken_fonts.pdf", folder / "0.pdf")
    assert texts(folder) == [STORY]
    assert "0.pdf: is damaged" in caplog.text


def test_every_sheet_is_read_with_no_warning(caplog):
    assert len(texts(FIXTURES / "documents/two_sheets.xlsx")) == 2
    assert not caplog.messages


def test_a_long_id_stays_whole_in_a_workbook(cli, model, tmp_path):
    pandas = pytest.importorskip("pandas")
    pytest.importorskip("pyarrow")
    pandas.DataFrame({"id": [1234567890123456789], "text": [STORY]}).to_parquet(
        tmp_path / "a.parquet"
    )
    assert cli("tag", model, tmp_path / "a.parquet", "--out", tmp_path / "a.xlsx").status == 0
    assert list(read_rows(tmp_path / "a.xlsx"))[1].cells.count("1234567890123456789") == 1


def test_mentions_carry_their_page_speaker_and_time(cli, model, tmp_path, write):
    book = write("Es war kalt.\n\fLaut Uwe Reh¬\nberg schneit es.", "book.txt")
    talk = write("WEBVTT\n\n01:02.500 --> 01:04.000\n<v Asha>Laut Uwe Rehberg schneit es.", "a.vtt")
    names = ["--names", f"PER={write('Uwe Rehberg', 'names.txt')}"]
    run = cli("tag", model, book, talk, *names, "--to", "jsonl")
    found = [e for line in run.out.splitlines() for e in json.loads(line)["entities"]]
    printed, spoken = (entity for entity in found if entity["confidence"] == 1)
    assert (printed["page"], printed["start"], printed["end"]) == (2, 19, 32)
    assert (spoken["speaker"], spoken["time"]) == ("Asha", "00:01:02.500")

    assert cli("names", model, book, talk, *names, "--out", tmp_path / "n.csv").status == 0
    rows = csv.DictReader((tmp_path / "n.mentions.csv").read_text("utf-8-sig").splitlines())
    places = [(r["page"], r["speaker"], r["time"]) for r in rows if r["name"] == "Uwe Rehberg"]
    assert sorted(places) == [("", "Asha", "00:01:02.500"), ("2", "", "")]


@pytest.mark.parametrize(
    "setting", ["count=1", "fraction=0.5", "seed=0", "language=de", "tier=tx", "tag-column=1"]
)
def test_a_setting_that_a_text_does_not_use_is_refused(cli, model, write, setting):
    spec = f"{write('Mvua imenyesha leo. Jua kesho.', 'a.txt')}:{setting}"
    fault = f"`{setting.partition('=')[0].replace('-', '_')}` does not apply"
    run = cli("tag", model, spec)
    assert run.status == 1 and fault in run.err
    with pytest.raises(UserError, match=fault):
        texts(spec)


def test_nor_does_distill_take_a_part_of_a_known_corpus(cli, model, tmp_path):
    run = cli(
        *("distill", model, "masakhaner_swa:dev:count=30"),
        *("--target", "masakhaner_swa", "--out", tmp_path / "student"),
    )
    assert run.status == 1 and "`count` does not apply to text" in run.err


def test_a_setting_for_a_folder_goes_to_the_files_that_use_it(write, tmp_path):
    (tmp_path / "both").mkdir()
    write("Mvua leo.", "both/a.txt")
    write("a,b\nUpepo mkali,Jua kesho\n", "both/b.csv")
    assert texts(f"{tmp_path / 'both'}:text_column=b") == ["Mvua leo.", "Jua kesho"]
