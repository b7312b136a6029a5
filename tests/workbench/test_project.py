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


class TestStoredProject:
    @pytest.fixture(params=[1])
    def folder(self, request, tmp_path):
        shutil.copy(FIXTURES / f"formats/project-{request.param}.sqlite", tmp_path / PROJECT_FILE)
        return tmp_path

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
