"""`./run`, with stand-ins for Python, pip and conda, so that nothing is installed."""

import os
import shutil
import signal
import subprocess
import sys

import pytest

from tests.paths import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="follows ./run's steps on Linux")

# pip notes what it was asked for. Like the real one, it exits with 1 when it is interrupted.
PYTHON = """#!/bin/bash
case "$*" in
*"-m venv"*) mkdir -p "${!#}/bin"; cp "$0" "${!#}/bin/python" ;;
*"map(version, 'torch"*) grep -q "+cpu" "$DESK/installed" ;;
*"map(version, 'allennlp"*) grep -q allennlp "$DESK/installed" ;;
*"-m pip"*" install "*)
  if [ -e "$DESK/ctrl-c" ]; then rm "$DESK/ctrl-c"; kill -INT $PPID; exit 1; fi
  echo "${!#}" | sed "s|$DESK|.|; s|==[0-9.]*||" >>"$DESK/installed" ;;
esac
"""
# The real command, on a Python that lacks whatever the stand-in has not installed.
COMMAND = f"""#!{sys.executable}
import os, sys
sys.path.insert(0, {str(ROOT)!r})
if "parquet" in open(os.environ["DESK"] + "/installed").read():
    sys.exit(print("started over with", *sys.argv[1:]))
sys.modules.update(torch=None, pyarrow=None)
from crossling_ner.commands.main import main
sys.exit(main())
"""
FULL = ["torchvision+cpu", ".[parquet,test]", "allennlp"]


@pytest.fixture
def run(tmp_path):
    """Gives the finished process, and all that has been installed so far."""
    for name in ("run", "setup.cfg", "constraints.txt", "lite/pyproject.toml"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    (tmp_path / "installed").touch()
    (tmp_path / "tools").mkdir()
    absent = "#!/bin/sh\nexit 1"
    tools = {"python": PYTHON, "crossling-ner": COMMAND, "nvidia-smi": absent, "micromamba": absent}
    for name, script in tools.items():
        (tmp_path / "tools" / name).write_text(script)
        (tmp_path / "tools" / name).chmod(0o755)
    path = f"{tmp_path}/tools:{os.environ['PATH']}"
    environment = {"PATH": path, "DESK": str(tmp_path), "PYTHON": "python"}

    def run(*command):
        done = subprocess.run(
            ["./run", *command],
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            text=True,
            # Tests that were started in the background would pass on their deafness to Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        return done, (tmp_path / "installed").read_text().split()

    return run


def test_pytorch_is_added_for_the_first_command_that_needs_it(run):
    for _ in range(2):
        done, installed = run("crossling-ner", "--version")
        assert (done.returncode, installed) == (0, ["./lite"])
    for _ in range(2):
        done, installed = run("crossling-ner", "init", "my folder")
        assert (done.stdout, installed) == ("started over with init my folder\n", ["./lite", *FULL])
        assert "pip install" not in done.stderr


def test_an_extra_is_added_without_pytorch(run, tmp_path):
    (tmp_path / "rows.parquet").write_bytes(b"PAR1")
    done, installed = run("crossling-ner", "check", "rows.parquet")
    assert (done.returncode, installed) == (0, ["./lite", "./lite[parquet]"])


def test_any_other_command_gets_the_full_install_which_then_stays(run, tmp_path):
    assert run("true")[1] == FULL
    with open(tmp_path / "setup.cfg", "a") as file:
        file.write("\n")
    assert run("crossling-ner", "--version")[1] == [*FULL, *FULL[1:]]


def test_an_interrupted_set_up_still_takes_the_cpu_build(run, tmp_path):
    (tmp_path / "ctrl-c").touch()
    done, installed = run("true")
    assert (done.returncode, installed) == (130, [])
    assert run("true")[1] == FULL
