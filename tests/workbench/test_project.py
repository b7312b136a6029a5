import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from crossling_ner.errors import UserError
from crossling_ner.stack import is_lite
from crossling_ner.workbench.project import PROJECT_FILE, Project
from tests.paths import FIXTURES


def stored_project(version, folder):
    shutil.copy(FIXTURES / f"formats/project-{version}.sqlite", folder / PROJECT_FILE)
    return folder


class TestFormat1:
    @pytest.fixture
    def folder(self, tmp_path):
        return stored_project(1, tmp_path)

    def test_keeps_every_answer(self, bench):
        every = "SELECT id, sentence, status, marks, file, time FROM answers"
        address = f"{(FIXTURES / 'formats/project-1.sqlite').as_uri()}?immutable=1"
        with closing(sqlite3.connect(address, uri=True)) as stored:
            assert list(map(tuple, bench.project.rows(every))) == stored.execute(every).fetchall()

    def test_opens_whole_and_goes_on(self, user):
        status = user.get("status")
        assert status["settings"]["types"] == ["PER", "LOC", "RIVER", "CLAN"]
        assert status["counts"] == {"confirmed": 3, "held_out": 1, "skipped": 1, "open": 2}
        assert user.find("Amina")["marks"] == [[0, 5, "PER"], [14, 20, "LOC"]]
        assert user.find("umefurika")["suggestions"] == [[4, 8, "RIVER"]]
        names = [(row["name"], row["confidence"]) for row in user.get("names")["names"]]
        assert names == [("Amina", 1), ("Juma", 1), ("Mara", 1), ("Musoma", 0.75), ("Mwanza", 1)]
        assert user.get("progress")["curve"][0]["all"]["f1"] == 1
        user.answer(user.send("POST", "next"))
        assert user.get("status")["counts"]["confirmed"] == 4


class TestFormat2:
    @pytest.fixture
    def folder(self, tmp_path):
        return stored_project(2, tmp_path)

    def test_opens_whole_and_goes_on(self, user):
        assert user.get("status")["settings"]["types"] == ["PER", "TOWN", "RIVER", "CLAN", "DATE"]
        amina = user.find("Amina")
        assert amina["marks"] == [[0, 5, "PER"], [14, 20, "TOWN"]]
        assert amina["unchecked_types"] == ["DATE"]
        assert user.send("POST", "next")["carried"]["touched"] == [[15, 21, "TOWN"]]
        assert "Dodoma" in [row["name"] for row in user.get("names")["names"]]
        assert "towns.csv" in str(user.get("registers"))
        user.send("PUT", "types/undo", {"change": user.get("types")["latest_change"]["id"]})
        assert user.find("Amina")["marks"][1] == [14, 20, "LOC"]


@pytest.mark.parametrize(
    "pragma, words", [("user_version = 99", "upgrade"), ("application_id = 1", "another program")]
)
def test_a_file_that_is_not_ours_to_read_is_left_alone(folder, pragma, words):
    with closing(sqlite3.connect(folder / PROJECT_FILE)) as connection:
        connection.execute(f"PRAGMA {pragma}")
    before = (folder / PROJECT_FILE).read_bytes()
    with pytest.raises(UserError, match=words):
        Project(folder)
    assert (folder / PROJECT_FILE).read_bytes() == before


def test_a_damaged_file_is_named(tmp_path, write):
    write("not a database" * 100, PROJECT_FILE)
    with pytest.raises(UserError, match=r"project\.sqlite: cannot be opened"):
        Project(tmp_path)


def test_a_locked_file_is_not_called_damaged(folder, monkeypatch):
    monkeypatch.setattr("crossling_ner.workbench.project._PATIENCE_SECONDS", 0)
    with closing(sqlite3.connect(folder / PROJECT_FILE)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(UserError, match="another program has it locked") as refusal:
            Project(folder)
    assert "restore" not in str(refusal.value)
    Project(folder).close()


def test_each_pragma_takes_effect(folder):
    """SQLite ignores one that is misspelt, or given at the wrong moment."""
    with closing(sqlite3.connect(folder / PROJECT_FILE)) as other:
        other.execute("PRAGMA journal_mode = WAL")
    wanted = {"journal_mode": "delete", "synchronous": 3, "trusted_schema": 0}
    wanted |= dict.fromkeys(["foreign_keys", "fullfsync", "secure_delete"], 1)
    with closing(Project(folder)) as project:
        assert {name: project.value(f"PRAGMA {name}") for name in wanted} == wanted


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
def test_other_users_are_kept_out_of_a_new_project_and_of_an_old_one(folder):
    private = [folder, folder / PROJECT_FILE, folder / "models"]
    assert [path.stat().st_mode & 0o077 for path in private] == [0, 0, 0]
    for path in private:
        path.chmod(0o755)
    Project(folder).close()
    assert [path.stat().st_mode & 0o077 for path in private] == [0, 0, 0]


def test_an_error_undoes_the_whole_transaction(folder):
    project = Project(folder)
    with pytest.raises(KeyError), project.transaction():
        project.set_setting("half", "done")
        raise KeyError
    assert project.setting("half") is None
    project.close()


@pytest.mark.skipif(is_lite(), reason="the command needs the full install")
def test_the_commands_mistakes(cli, bench, folder, write):
    assert "has this project open" in cli("annotate", folder, "--no-browser").err
    assert "a file, not a project" in cli("annotate", write("Words."), "--no-browser").err
    assert "--token must be" in cli("annotate", folder, "--token", "short").err


def test_the_server_does_not_import_torch(bench):
    code = "import sys, crossling_ner.workbench.server; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
