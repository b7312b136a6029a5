"""Work that is shared among processes gives what one process gives."""

import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

import crossling_ner
from crossling_ner.errors import UserError
from crossling_ner.locations import SAMPLE
from crossling_ner.processes import map_in_processes
from crossling_ner.tagging.tagger import Tagger
from tests.paths import FIXTURES, ROOT


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def square(number, *, caller, folder, helpers_die=False):
    """The caller's process holds back until a helper has had an item."""
    if os.getpid() == caller:
        wait_until(lambda: any(folder.iterdir()))
    else:
        print("noise")
        (folder / str(os.getpid())).touch()
        if helpers_die:
            os._exit(1)
    return number**2, os.getpid()


@pytest.fixture
def squaring(tmp_path):
    return partial(square, caller=os.getpid(), folder=tmp_path)


def test_results_come_in_order_and_little_is_read_ahead(squaring):
    numbers, workers = iter(range(200)), set()
    for number, (result, worker) in enumerate(map_in_processes(squaring, numbers, 3)):
        assert result == number**2 and 200 - numbers.__length_hint__() <= number + 10
        workers.add(worker)
    assert number == 199 and workers - {os.getpid()}


def test_the_work_of_a_helper_that_dies_is_done_again(squaring):
    results = map_in_processes(partial(squaring, helpers_die=True), range(20), 2)
    assert list(results) == [(number**2, os.getpid()) for number in range(20)]


@pytest.mark.parametrize("error", [UserError, TypeError])
def test_an_error_comes_after_the_results_before_it(squaring, error):
    def numbers():
        yield from range(5)
        if error is UserError:
            raise UserError("a bad row")
        yield from (None, 6, 7)

    results = []
    with pytest.raises(error):
        results.extend(result for result, _ in map_in_processes(squaring, numbers(), 2))
    assert results == [0, 1, 4, 9, 16]


def test_one_item_starts_no_process(monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", None)
    assert list(map_in_processes(abs, [-1], 8)) == [1]


@pytest.mark.skipif(sys.platform != "linux", reason="looks into /proc")
def test_a_script_needs_no_guard_and_no_helper_outlives_it(tmp_path):
    (tmp_path / "helpers").mkdir()
    (tmp_path / "script.py").write_text(
        "import functools, os, pathlib\n"
        "from tests.command_line.test_jobs import map_in_processes, square\n"
        "work = functools.partial(square, caller=os.getpid(), folder=pathlib.Path('helpers'))\n"
        "for result in map_in_processes(work, range(20), 2):\n"
        "    os.kill(os.getpid(), 9) if os.listdir('helpers') else None\n"
    )
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, env=environment)
    (helper,) = (tmp_path / "helpers").iterdir()
    assert done.returncode == -9
    wait_until(lambda: not Path(f"/proc/{helper.name}/exe").exists())


@pytest.mark.parametrize(("command", "out"), [("tag", "out.jsonl"), ("names", "out.csv")])
def test_commands_give_the_same_with_helpers(cli, desk, monkeypatch, command, out):
    model = FIXTURES / "formats/model-1-fit.xner"
    (desk / "articles/broken.txt").write_bytes(b"K\xf6ln")
    inputs = ["articles", SAMPLE / "data/europarl_de/train.txt", "g.jsonl"]
    monkeypatch.setattr(Tagger.stream, "__defaults__", (300, None))
    alone = cli(command, model, *inputs, "--out", out, "--jobs", 1), (desk / out).read_bytes()

    def only_in_a_helper(team, task):
        assert task.is_over.wait(120)
        return task.results[0]

    monkeypatch.setattr("crossling_ner.processes._Team.result_of", only_in_a_helper)
    shared = cli(command, model, *inputs, "--out", out, "--jobs", 2), (desk / out).read_bytes()
    assert shared == alone and alone[0].status == 0 and len(alone[1]) > 5000


def test_a_model_that_reads_sentences_in_order_keeps_to_one_process(monkeypatch):
    tagger = crossling_ner.load(FIXTURES / "formats/archive-1-maxent.tar.gz")
    monkeypatch.setattr(subprocess, "Popen", None)
    passages = [tagger.passage("Uwe lacht.", tagger.languages[0])] * 9
    assert len(list(tagger.stream(passages, block_tokens=1, jobs=2))) == 9
