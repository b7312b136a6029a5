"""A table that is corrected in a spreadsheet, and given back."""

import csv
import json
import os
import shutil
import subprocess

import openpyxl
import pytest

from crossling_ner.errors import UserError
from crossling_ner.tagging.names import NameTable, read_decisions, read_known_names, write_names
from tests.paths import FIXTURES
from tests.tagging.marked_tables import row, table_of, tagged

MODEL = FIXTURES / "formats/model-1-fit.xner"
DOCUMENTS = [
    "[Dar es Salaam|LOC], [DAR ES SALAAM|LOC], [Bongo|LOC], [Simba|PER], [Leo|PER], [Tanga|LOC]",
    "[Amina|PER], [=Uwe|PER], [March 5|DATE], [007|PER], [ዳዊት|PER]",
]
EDITS = {
    "Dar es Salaam": {"status": "Checked ", "my id": "0042"},
    "Bongo": {"name": "Dar es Salaam"},
    "Simba": {"type": "org", "my id": "12345678901234567890"},
    "Leo": {"status": "rejected"},
    "Amina": {"name": "Amina Sangwa", "my id": "=A1"},
}
CORRECTED = {
    ("Dar es Salaam", "LOC", 3, "checked", "0042"),
    ("Simba", "ORG", 1, "", "12345678901234567890"),
    ("Leo", "PER", 1, "rejected", ""),
    ("Amina Sangwa", "PER", 1, "", "=A1"),
    ("Tanga", "LOC", 1, "", ""),
    ("March 5", "DATE", 1, "", ""),
    *((name, "PER", 1, "", "") for name in ("=Uwe", "007", "ዳዊት")),
}


def given_back(path):
    return table_of(*DOCUMENTS, decisions=read_decisions(path))


def summary(table):
    return {
        (name.name, name.type, name.count, name.status, name.columns.get("my id", ""))
        for name in table.names()
    }


def read_csv(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def save_csv(path, rows, **options):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, sorted({key for each in rows for key in each}), **options)
        writer.writeheader()
        writer.writerows(rows)


@pytest.fixture
def workbook(tmp_path):
    """With a pivot table in front, a column put in and Tanga's row deleted."""
    (path,) = write_names(table_of(*DOCUMENTS), tmp_path / "names.xlsx")
    book = openpyxl.load_workbook(path)
    sheet = book["names"]
    sheet.insert_cols(2)
    sheet["B1"] = "my id"
    columns = [cell.value for cell in sheet[1]]
    for cells in sheet.iter_rows(min_row=2):
        for heading, text in EDITS.get(cells[0].value, {}).items():
            cell = cells[columns.index(heading)]
            cell.value, cell.data_type = text, "s"
    sheet.delete_rows(next(cell.row for cell in sheet["A"] if cell.value == "Tanga"))
    book.create_sheet("Pivot", 0).append(["year", "count"])
    book.save(path)
    return path


def test_a_corrected_workbook_keeps_everything(workbook, caplog):
    table = given_back(workbook)
    assert summary(table) == CORRECTED
    assert row(table, "Amina Sangwa").entity == row(table_of(*DOCUMENTS), "Amina").entity
    assert not caplog.records


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_corrected_csv_keeps_everything_in_any_order(tmp_path, delimiter):
    path, _ = write_names(table_of(*DOCUMENTS), tmp_path / "names.csv")
    rows = [each | EDITS.get(each["name"], {}) for each in reversed(read_csv(path))]
    save_csv(path, rows, delimiter=delimiter)
    assert summary(given_back(path)) == CORRECTED


@pytest.mark.parametrize("status", ["", "checked"])
def test_rows_that_are_typed_in_split_off_a_spelling_or_add_a_name(tmp_path, status):
    text = "[Zawadi Mrembwa|PER], [Mrembwa|PER], [Tanga|LOC], [TANGA|LOC], Pemba"
    path, _ = write_names(table_of(text), tmp_path / "names.csv")
    rows = [each | {"variants": "", "status": status} for each in read_csv(path)]
    typed = [("Mrembwa", "PER"), ("TANGA", "ORG"), ("Pemba", "LOC")]
    save_csv(path, rows + [{"name": name, "type": kind} for name, kind in typed])
    known = read_known_names([(path, None)])
    table = NameTable([("a.txt", known.for_a_table().apply(tagged(text)))], known.decisions)
    assert {(name.name, name.type, name.count) for name in table.names()} == {
        (*heading, 1) for heading in [*typed, ("Zawadi Mrembwa", "PER"), ("Tanga", "LOC")]
    }


def test_what_excel_makes_of_a_csv_file_is_undone(workbook, tmp_path):
    path, _ = write_names(given_back(workbook), tmp_path / "again.csv")
    damage = {"0042": "42", "12345678901234567890": "1.23457E+19", "007": "7", "March 5": "5-Mar"}
    save_csv(path, [{k: damage.get(v, v) for k, v in each.items()} for each in read_csv(path)])
    assert summary(given_back(path)) == CORRECTED


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_it_holds_after_libreoffice_has_saved_it(workbook, tmp_path):
    sheet, _ = write_names(given_back(workbook), tmp_path / "sheet.csv")
    book, saved = write_names(given_back(workbook), tmp_path / "book.xlsx")[0], tmp_path / "saved"
    office = ["soffice", f"-env:UserInstallation={(tmp_path / 'office').as_uri()}", "--headless"]
    for files in [(workbook, book), ("--infilter=CSV:44,34,76", sheet)]:  # commas, quotes, UTF-8
        command = [*office, "--convert-to", "xlsx", "--outdir", saved, *files]
        subprocess.run(command, check=True, capture_output=True)
    for name in ("names.xlsx", "book.xlsx", "sheet.xlsx"):
        assert summary(given_back(saved / name)) == CORRECTED, name


def test_the_workbook_is_ready_for_work(tmp_path):
    (path,) = write_names(table_of(*DOCUMENTS), tmp_path / "names.xlsx")
    sheet = openpyxl.load_workbook(path)["names"]
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", "A1:J11")
    assert sheet.column_dimensions["A"].width > 20
    assert "Deleting a row decides nothing" in sheet["J1"].value


def test_a_table_of_the_first_release_is_still_a_list(write):
    old = "name,type,count,variants,documents,confidence,example\n"
    old += "Dar es Salaam,LOC,2,Bongo (1),1,0.9,Huko [Dar es Salaam]\n"
    assert row(given_back(write(old, "old.csv")), "Dar es Salaam").count == 3


def test_an_unknown_status_is_refused_with_its_row(tmp_path):
    path, _ = write_names(table_of(*DOCUMENTS), tmp_path / "names.csv")
    save_csv(path, [each | {"status": "ok"} for each in read_csv(path)])
    with pytest.raises(UserError, match=r"names.csv:2: the status .ok. is not known"):
        read_decisions(path)


def test_a_table_that_was_opened_in_another_character_set_is_refused(tmp_path):
    path, _ = write_names(table_of(*DOCUMENTS), tmp_path / "names.csv")
    path.write_text(path.read_text("latin-1"), "utf-8")
    with pytest.raises(UserError, match="garbled"):
        read_decisions(path)


def test_the_commands_follow_a_corrected_table_and_never_write_over_it(cli, write, tmp_path):
    text = "Laut Uwe Rehberg schneit es in Bad Tölz."
    letters = write(f"date,author,text\n1998-03-05,Amina,{text}\n", "letters.csv")
    first, second = tmp_path / "names.csv", tmp_path / "second.csv"
    assert cli("names", MODEL, letters, "--out", first).status == 0
    wrong, right, *_ = read_csv(first)
    save_csv(first, [wrong | {"status": "rejected"}, right | {"type": "CLAN"}])

    assert "corrections that would be lost" in cli("names", MODEL, letters, "--out", first).err
    assert cli("names", MODEL, letters, "--names", first, "--out", second).status == 0
    assert read_csv(second)[-1]["status"] == "rejected"
    (mention,) = read_csv(tmp_path / "second.mentions.csv")
    assert (mention["entity"], mention["type"]) == (right["entity"], "CLAN")
    assert (mention["date"], mention["author"], mention["year"]) == ("1998-03-05", "Amina", "1998")
    tagged = json.loads(cli("tag", MODEL, write(text), "--names", first, "--to", "jsonl").out)
    assert [(e["text"], e["type"]) for e in tagged["entities"]] == [(right["name"], "CLAN")]


@pytest.mark.parametrize("edit", [{"status": "rejected"}, {"variants": "Uwe"}, {"note": "mine"}])
def test_running_the_same_command_again_does_not_write_over_newer_corrections(
    cli, write, tmp_path, edit
):
    text = write("Laut Uwe Rehberg schneit es in Bad Tölz.")
    first, second = tmp_path / "names.csv", tmp_path / "second.csv"
    assert cli("names", MODEL, text, "--out", first).status == 0
    one, *others = read_csv(first)
    save_csv(first, [one | {"status": "checked"}, *others])
    again = ("names", MODEL, text, "--names", first, "--out", second)
    assert cli(*again).status == cli(*again).status == 0

    one, *others = read_csv(second)
    save_csv(second, [one | edit, *others])
    corrected = second.read_bytes()
    assert "corrections that would be lost" in cli(*again).err
    assert second.read_bytes() == corrected
    shutil.copy(second, first)
    assert cli(*again).status == 0


def test_a_table_that_was_saved_in_another_encoding_is_not_written_over(cli, write, tmp_path):
    command = ("names", MODEL, write("Es schneit in Bad Tölz."), "--out", tmp_path / "names.csv")
    assert cli(*command).status == 0
    (tmp_path / "names.csv").write_text((tmp_path / "names.csv").read_text("utf-8-sig"), "cp1252")
    assert "has been changed since it was written" in cli(*command).err


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda book: book.create_sheet("Q&A").append([1]), "your sheet 'Q&A'"),
        (lambda book: book["mentions"].cell(2, 20, "mine"), "whatever you changed"),
        (lambda book: book["names"].delete_rows(2), "whatever you changed"),
    ],
)
def test_no_work_in_a_workbook_is_written_over(cli, write, tmp_path, edit, cause):
    text, out = write("Laut Uwe Rehberg schneit es in Bad Tölz."), tmp_path / "names.xlsx"
    command = ("names", MODEL, text, "--out", out)
    assert cli(*command).status == cli(*command).status == 0
    book = openpyxl.load_workbook(out)
    edit(book)
    book.save(out)
    edited = out.read_bytes()
    assert cause in cli(*command).err
    assert "this command reads this file" in cli(*command, "--names", out).err
    assert "would be lost" in cli("tag", MODEL, text, "--out", out).err
    assert out.read_bytes() == edited


def test_nor_is_a_workbook_of_the_users_own(cli, write, tmp_path):
    out = shutil.copyfile(FIXTURES / "documents/two_sheets.xlsx", tmp_path / "mine.xlsx")
    assert "your sheet" in cli("names", MODEL, write("Es schneit."), "--out", out).err
    assert "your sheet" in cli("convert", write("Kano B-LOC\n", "a.conll"), "--out", out).err


def test_nor_a_file_of_mentions_that_was_saved_later(cli, write, tmp_path):
    command = ("names", MODEL, write("Es schneit in Bad Tölz."), "--out", tmp_path / "names.csv")
    assert cli(*command).status == 0
    mentions = tmp_path / "names.mentions.csv"
    mentions.write_text("mine")
    a_minute_later = mentions.stat().st_mtime + 60
    os.utime(mentions, (a_minute_later, a_minute_later))
    assert "names.mentions.csv: was saved after names.csv" in cli(*command).err
    assert mentions.read_text() == "mine"
