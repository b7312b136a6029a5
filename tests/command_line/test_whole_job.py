"""
From articles to a table, as separate programs with no stand-ins: with an empty home folder, and in
a folder whose name has a space and other scripts. This is what to run on a new platform.
"""

import os
import shutil
import subprocess
import sys

import httpx
import openpyxl
import pytest

from crossling_ner.locations import SAMPLE
from tests.paths import ROOT
from tests.workbench.conftest import User, sample_marks, wait_until

COMMAND = [sys.executable, "-m", "crossling_ner"]
MARKS = sample_marks(40)
NAMES = {text[start:end] for text, marks in MARKS.items() for start, end, _ in marks}


@pytest.fixture
def place(tmp_path):
    """The folder and the environment, as `subprocess` takes them."""
    folder, home = tmp_path / "my work ሰላም ภาษา", tmp_path / "home"
    (folder / "ጽሑፎች").mkdir(parents=True)
    (folder / "ጽሑፎች/ዜና 1.txt").write_text("\n\n".join(MARKS), "utf-8")
    home.mkdir()
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("CROSSLING", "XDG"))}
    environment |= {"HOME": str(home), "USERPROFILE": str(home), "PYTHONPATH": str(ROOT)}
    return {"cwd": folder, "env": environment}


def names_in(workbook):
    rows = openpyxl.load_workbook(workbook)["mentions"].iter_rows(min_row=2, values_only=True)
    return {row[2] for row in rows}


def test_on_the_command_line(place):
    def run(*arguments):
        done = subprocess.run([*COMMAND, *arguments], capture_output=True, **place)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode()

    shutil.copy(SAMPLE / "data/europarl_de/train.txt", place["cwd"] / "ምሳሌ.txt")
    run("fit", "--target", "de=ምሳሌ.txt:count=60", "--out", "ሞዴል 1")
    for _ in range(2):
        run("names", "ሞዴል 1", "ጽሑፎች", "--out", "ጽሑፎች/ስሞች.xlsx")
    assert len(names_in(place["cwd"] / "ጽሑፎች/ስሞች.xlsx") & NAMES) > len(NAMES) / 2
    assert "ዜና 1.txt" in run("tag", "ሞዴል 1", "ጽሑፎች")


def test_in_the_page(place):
    command = [*COMMAND, "annotate", "ፕሮጀክት 1", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", **place) as server:
        try:
            home, _, token = server.stdout.readline().strip().partition("?token=")
            headers = {"Authorization": f"Bearer {token}"}
            user = User(httpx.Client(base_url=home, headers=headers, timeout=120, trust_env=False))
            user.start(MARKS, learn_unasked=False)
            user.mark_next(MARKS, 25)
            user.send("POST", "learn")
            wait_until(lambda: (now := user.learning())["trained_on"] or now["error"], 600)
            assert not user.settled()["error"]
            table = user.http.get("/downloads/names.xlsx").raise_for_status().content
        finally:
            server.terminate()
    (place["cwd"] / "names.xlsx").write_bytes(table)
    assert len(names_in(place["cwd"] / "names.xlsx") & NAMES) > len(NAMES) / 2
