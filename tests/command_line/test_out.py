"""No command writes over what it reads."""

import os
import stat
import sys

import pytest

from crossling_ner.commands import guarding


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "suggest m.xner story.txt --out m.xner",
        "suggest m.xner story.txt --tagged g.jsonl --out g.jsonl",
        "tag m.xner story.txt --to jsonl --out m.xner",
        "tag folder story.txt --to jsonl --out folder/model.xner",
        "tag m.xner story.txt --to jsonl --out articles/../story.txt",
        "tag m.xner story.txt --names PER=known.csv --out known.csv",
        "tag m.xner articles --to jsonl --out articles/a.txt",
        "tag m.xner . --to jsonl --out articles/deeper/b.txt",
        "names m.xner story.txt --names known.csv --out known.csv",
        "convert g.jsonl --to jsonl --out g.jsonl",
        "convert g.jsonl:encoding=utf-8 --out g.jsonl",
        "convert marks.ann --to iob2 --out marks.txt",
        "export m.xner --out m.xner --force",
        "distill folder story.txt --target de=g.jsonl --out folder --force",
    ],
)
def test_an_input_is_not_written_over(cli, desk, command):
    before = contents(desk)
    run = cli(*command.split())
    assert (run.status, contents(desk)) == (1, before)
    assert "would destroy it; choose another --out" in run.err


@pytest.mark.parametrize(
    ("name", "target", "text", "out"),
    [
        ("alias", "story.txt", "story.txt", "alias"),
        ("alias", "story.txt", "alias", "story.txt"),
        ("alias", "articles", "articles", "alias/a.txt"),
        ("articles/alias.txt", "story.txt", "articles", "story.txt"),
    ],
)
def test_nor_through_a_link(cli, desk, link, name, target, text, out):
    link(desk / name, desk / target)
    before = contents(desk)
    assert cli("tag", "m.xner", text, "--to", "jsonl", "--out", out).status == 1
    assert contents(desk) == before


def test_nor_under_a_second_name_or_as_standard_input(cli, desk, monkeypatch):
    os.link(desk / "g.jsonl", desk / "same.jsonl")
    assert "(as g.jsonl)" in cli("convert", "g.jsonl", "--out", "same.jsonl").err
    with open(desk / "g.jsonl", encoding="utf-8") as file:
        monkeypatch.setattr(sys, "stdin", file)
        assert "standard input" in cli("convert", "-", "--out", "g.jsonl").err


@pytest.mark.parametrize(
    "command",
    [
        "tag m.xner articles --out articles/found.jsonl",
        "tag m.xner articles --to iob2 --out articles/deeper/found.txt",
        "tag m.xner articles --out articles/found.html",
        "tag folder story.txt --out folder/found.conll",
        "suggest m.xner articles --out articles/next.json",
        "names m.xner articles --out articles/names.csv",
        "convert g.jsonl --out g.conll",
    ],
)
def test_a_command_can_be_run_again_onto_its_own_output(cli, desk, command):
    assert cli(*command.split()).status == 0
    first = contents(desk)
    assert cli(*command.split()).status == 0
    assert contents(desk) == first


def test_an_output_that_was_corrected_since_is_the_users(cli, desk):
    command = ("tag", "m.xner", "articles", "--out", "articles/found.conll")
    cli(*command)
    with open(desk / "articles/found.conll", "a", encoding="utf-8") as file:
        file.write("Kiel\tB-LOC\n")
    assert cli(*command).status == 1


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
@pytest.mark.parametrize("mode", [0o600, 0o664])
@pytest.mark.parametrize(
    ("command", "out"),
    [
        ("tag m.xner story.txt", "out.jsonl"),
        ("names m.xner story.txt", "out.xlsx"),
        ("convert g.jsonl", "out.csv"),
        ("export m.xner --force", "out.xner"),
    ],
)
def test_a_replaced_file_keeps_its_mode(cli, desk, command, out, mode):
    (desk / out).touch()
    (desk / out).chmod(mode)
    assert cli(*command.split(), "--out", out).status == 0
    assert stat.S_IMODE((desk / out).stat().st_mode) == mode


def test_an_output_is_written_through_a_link(cli, desk, link):
    (desk / "real.conll").touch()
    link(desk / "latest.conll", desk / "real.conll")
    assert cli("convert", "g.jsonl", "--out", "latest.conll").status == 0
    assert (desk / "latest.conll").is_symlink()
    assert "Uwe\tB-PER" in (desk / "real.conll").read_text(encoding="utf-8")


def test_an_output_that_another_program_holds_is_refused_before_any_work(cli, desk, monkeypatch):
    """As Windows refuses a table that is open in Excel."""
    (desk / "found.xlsx").write_bytes(b"mine")
    os_open = os.open

    def open_unless_held(path, *arguments, **options):
        if str(path).endswith("found.xlsx"):
            raise PermissionError
        return os_open(path, *arguments, **options)

    monkeypatch.setattr(os, "open", open_unless_held)
    monkeypatch.setattr("crossling_ner.load", None)
    run = cli("tag", "m.xner", "story.txt", "--out", "found.xlsx")
    assert "open in another program" in run.err and (desk / "found.xlsx").read_bytes() == b"mine"


def test_files_are_told_apart_on_a_drive_that_does_not_number_them(cli, desk, monkeypatch):
    def unnumbered(path):
        status = status_of(path)
        return status and os.stat_result((status[0], 0, *status[2:]))

    status_of = guarding._status
    monkeypatch.setattr(guarding, "_status", unnumbered)
    assert cli("convert", "marks.ann", "--out", "g.jsonl").status == 0
    assert cli("convert", "g.jsonl", "--out", "articles/../g.jsonl").status == 1
