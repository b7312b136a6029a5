import subprocess
import sys

import pytest

from crossling_ner.commands.main import COMMANDS
from crossling_ner.locations import SAMPLE

TRAIN = "Anke B-PER\nin O\nKöln B-LOC\n. O\n\nKöln B-ORG\nwon O\n\nUte B-PER\nmet O\nJo I-PER\n"


def test_check_reports_sizes_and_likely_mistakes(cli, write):
    train = write(TRAIN, "train.txt")
    test = write("Anke B-PERS\nin O\nKöln B-LOC\n. O\n\n" + "so O\n" * 201, "test.txt")
    run = cli("check", train, test, "--vectors", "de.imported")
    assert run.status == 0
    for expected in (
        f"{train}: columns split by spaces, IOB2\n  3 sentences, 9 tokens, 5 entities\n",
        "  types: PER 3, LOC 1, ORG 1\n  vectors cover ",
        f"{train}:11: ill-formed entities repaired as conlleval does: 1",
        "few examples, under 20, of LOC (1), ORG (1), PER (3)",
        "'Köln' is tagged in different ways: LOC 1× (line 3), ORG 1× (line 6)",
        f"{test}:6: very long sentences",
        f"{test}:1: overlap: 1 of 2 sentences",
        "type PERS looks like PER",
    ):
        assert expected in run.out


def test_csv_cells_never_become_formulas(cli, write):
    assert "1,'=1+1,O\n" in cli("convert", write("=1+1 O\nx B-X\n"), "--to", "csv").out


def test_io_warns_when_it_joins_entities(cli, write):
    run = cli("convert", write("a B-X\nb B-X\n"), "--to", "io")
    assert run.out == "a\tI-X\nb\tI-X\n\n"
    assert "1 joined the one before" in run.err


def test_the_small_commands_import_no_torch(write):
    path = str(write(TRAIN))
    program = f"""
import sys
from crossling_ner.commands.main import main
file = {path!r}
for arguments in (["check", file], ["convert", file, "--to", "io"], ["score", file, file]):
    assert main(arguments) == 0
assert not {{"torch", "numpy", "allennlp"}} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(cli, command):
    with pytest.raises(SystemExit, match="0"):
        cli(command, "--help")


def test_init_copies_configs_and_sample_once(cli, tmp_path):
    assert cli("init", tmp_path).status == 0
    assert (tmp_path / "training_configs/lib/paper.libsonnet").is_file()
    copied = (tmp_path / "sample/data/conll2002/ned.train").read_bytes()
    assert copied == (SAMPLE / "data/conll2002/ned.train").read_bytes()
    assert "already exists" in cli("init", tmp_path).err


def test_a_missing_allennlp_gets_the_command_that_installs_it(cli, monkeypatch, tmp_path):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    run = cli("export", "open", "--out", tmp_path / "model.tar.gz")
    assert run.status == 1
    assert run.err.endswith("pip install --no-deps allennlp==2.10.1`\n")
