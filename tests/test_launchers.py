"""The files to double-click. Those for Linux and macOS run here, with stand-ins for the network."""

import os
import shutil
import subprocess

import pytest

from tests.paths import ROOT

LINUX, MAC, WINDOWS = "Start on Linux.sh", "Start on Mac.command", "Start on Windows.bat"

# Each stand-in notes that it was run. The installer that curl prints copies uv into place.
STAND_INS = {
    "curl": """[ -e "$TOOLS/offline" ] && exit 6
        echo 'mkdir -p "$UV_UNMANAGED_INSTALL"'
        echo 'cp "$TOOLS/fetched-uv" "$UV_UNMANAGED_INSTALL/uv"'""",
    "fetched-uv": """[ -e "$TOOLS/offline" ] && exit 2
        for last; do :; done
        [ "$1" = venv ] || exit 0
        mkdir -p "$last/bin"; cp "$TOOLS/made-python" "$last/bin/python\"""",
    "made-python": 'printf "[%s]" "$@"',
}

needs_sh = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")


@pytest.fixture
def start(tmp_path):
    """Runs a launcher from another folder, with no Python on the PATH. Says what was run."""
    tools, unpacked = tmp_path / "tools", tmp_path / "my downloads (1) ሰላም"
    tools.mkdir()
    for name in ("sh", "dirname", "basename", "mkdir", "cp", "cmp", "rm"):
        (tools / name).symlink_to(shutil.which(name))
    for name, script in STAND_INS.items():
        (tools / name).write_text(f'#!/bin/sh\nbasename "$0" >>"$TOOLS/log"\n{script}\n')
        (tools / name).chmod(0o755)
    (unpacked / "lite").mkdir(parents=True)
    for name in (LINUX, MAC, "lite/pyproject.toml"):
        shutil.copy(ROOT / name, unpacked / name)

    def start(launcher, *arguments):
        (tools / "log").write_text("")
        done = subprocess.run(
            [unpacked / launcher, *arguments],
            env={"PATH": str(tools), "TOOLS": str(tools)},
            cwd=tmp_path,
            input="",
            capture_output=True,
            text=True,
        )
        return done, (tools / "log").read_text().split()

    start.offline, start.requirements = tools / "offline", unpacked / "lite/pyproject.toml"
    return start


@needs_sh
@pytest.mark.parametrize("launcher", [LINUX, MAC])
def test_only_the_first_start_and_new_requirements_need_the_network(start, launcher):
    assert start(launcher)[1] == ["curl", "uv", "uv", "python"]
    done, ran = start(launcher, "a project")
    assert (done.stdout, ran) == ("[-m][crossling_ner][annotate][a project]", ["python"])
    start.requirements.write_text("changed")
    assert start(launcher)[1] == ["uv", "uv", "python"]


@needs_sh
def test_a_failed_set_up_says_so_and_the_next_start_finishes_it(start):
    start.offline.touch()
    done, _ = start(LINUX)
    assert done.returncode == 1 and "Check the internet connection" in done.stderr
    start.offline.unlink()
    assert start(LINUX)[0].returncode == 0


def test_line_ends_suit_each_system():
    batch = (ROOT / WINDOWS).read_bytes()
    assert batch.isascii() and batch.count(b"\r\n") == batch.count(b"\n") > 0
    assert b"\r" not in (ROOT / LINUX).read_bytes() + (ROOT / MAC).read_bytes()
