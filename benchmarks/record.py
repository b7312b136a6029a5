"""
Stores a benchmark's figures with what they were measured on, and runs the last release beside
today's code, so that a speed can be given as a ratio from one run:

    with released_tree() as released:
        before = run_python(released, "-m", "crossling_ner", "names", ...)
    now = run_python(THIS_TREE, "-m", "crossling_ner", "names", ...)
    record("names", {"times_as_fast": before.seconds / now.seconds})
"""

import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

RELEASE = "78c36a1"
THIS_TREE = Path(__file__).resolve().parent.parent
RESULTS = THIS_TREE / "benchmarks" / "results"


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    """Of all its threads and processes together; 0 on Windows."""
    output: str


def record(name: str, figures: Mapping[str, Any]) -> Path:
    """Write `figures`, which may be anything that JSON holds, to `results/NAME.json`."""
    changes = _git("status", "--porcelain", "--untracked-files=no", "--", ":!benchmarks/results")
    result = {
        "format": 1,
        "command": " ".join(["python", f"benchmarks/{Path(sys.argv[0]).name}", *_arguments()]),
        "commit": _git("rev-parse", "--short", "HEAD"),
        "uncommitted_changes": bool(changes),
        "date": date.today().isoformat(),
        "processor": processor(),
        "cores": os.cpu_count(),
        "system": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
        "figures": figures,
    }
    RESULTS.mkdir(exist_ok=True)
    path = RESULTS / f"{name}.json"
    text = json.dumps(result, indent=2, ensure_ascii=False, default=lambda number: number.item())
    path.write_text(text + "\n", encoding="utf-8")
    return path


def processor() -> str:
    if sys.platform == "darwin":
        return _output_of("sysctl", "-n", "machdep.cpu.brand_string")
    if sys.platform == "linux":
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()


@contextmanager
def released_tree(commit: str = RELEASE) -> Iterator[Path]:
    """A temporary folder with the files of `commit`, for `run_python`."""
    with tempfile.TemporaryDirectory() as folder:
        archive, tree = Path(folder, "tree.zip"), Path(folder, "tree")
        _git("archive", "-0", "--output", str(archive), commit)
        shutil.unpack_archive(archive, tree)
        # Or only this side would pay for compiling.
        _output_of(sys.executable, "-m", "compileall", "-q", str(tree / "crossling_ner"))
        yield tree


def run_python(tree: Path, *arguments: str | Path, **variables: str) -> Run:
    """
    Run Python with the `crossling_ner` that lies in `tree`, and time it with its start-up.

    Args:
        tree: `THIS_TREE`, or one from `released_tree`.
        arguments: Python's own. It runs in `tree`, so paths must be absolute.
        variables: To add to its environment.
    """
    environment = {**os.environ, "PYTHONPATH": str(tree), **variables}
    command = [sys.executable, *map(str, arguments)]
    start, used_before = time.perf_counter(), _used_by_children()
    done = subprocess.run(command, cwd=tree, env=environment, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise RuntimeError(f"{' '.join(command)} failed in {tree}:\n{done.stderr}")
    return Run(time.perf_counter() - start, _used_by_children() - used_before, done.stdout)


def _arguments() -> list[str]:
    """The script's own, with no folder of this machine in them."""
    return [Path(each).name if os.path.isabs(each) else each for each in sys.argv[1:]]


def _used_by_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _git(*arguments: str) -> str:
    return _output_of("git", "-C", str(THIS_TREE), *arguments)


def _output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()
