"""Nothing of the user's is lost, whatever happens to a run."""

import signal

import pytest

import crossling_ner
from crossling_ner import UserError
from crossling_ner.fitting.workspace import Workspace
from tests.paths import FIXTURES

PAIRS = [("Ada left", [(0, 3, "PER")]), ("Ben came", [(0, 3, "PER")])]


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and ".fit" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def build(folder, files):
    workspace = Workspace(folder)
    with workspace.claimed("job", force=True):
        put(workspace.aside, {"model.tar.gz": b"new", "model.xner": b"new", **files})
        workspace.swap_in()


def test_force_removes_only_what_is_as_fit_wrote_it(tmp_path, caplog):
    build(tmp_path, {"inputs/old/a": b"1", "inputs/dev.jsonl": b"1", "fit.jsonnet": b"1"})
    own = {"inputs/mine.txt": b"mine", "runs/mine/best.th": b"mine", "lib/mine.libsonnet": b"mine"}
    put(tmp_path, own | {"inputs/dev.jsonl": b"corrected"})
    new = {"inputs/dev.jsonl": b"2", "fit.jsonnet": b"2"}
    build(tmp_path, new)
    models = {"model.tar.gz": b"new", "model.xner": b"new"}
    assert contents(tmp_path) == own | new | models | {"inputs/dev.kept1.jsonl": b"corrected"}
    assert not (tmp_path / "inputs/old").exists() and "kept as dev.kept1.jsonl" in caplog.text


def test_a_folder_of_the_first_release_is_replaced_too(tmp_path):
    names = ("inputs/fingerprint", "inputs/train2.en.jsonl", "lib/parts.libsonnet", "fit.jsonnet")
    put(tmp_path, dict.fromkeys((*names, "inputs/train.txt"), b"old"))
    build(tmp_path, {})
    assert set(contents(tmp_path)) == {"inputs/train.txt", "model.tar.gz", "model.xner"}


def test_a_stored_record_says_which_files_are_fits(tmp_path):
    record = (FIXTURES / "formats/fit-record-1.json").read_bytes()
    put(tmp_path, {".fit/written.json": record, "fit.jsonnet": b"", "scores.json": b"edited"})
    build(tmp_path, {})
    assert set(contents(tmp_path)) == {"scores.json", "model.tar.gz", "model.xner"}


def test_a_run_that_fails_or_meets_another_changes_nothing(quick_fit, tmp_path):
    quick_fit(PAIRS)
    before = contents(tmp_path / "out")
    with pytest.raises(UserError, match="absent"):
        quick_fit(PAIRS, force=True, vectors={"und": tmp_path / "absent"})
    with Workspace(tmp_path / "out").claimed("another job", force=True):
        with pytest.raises(UserError, match="another `fit` is at work here"):
            quick_fit(PAIRS, force=True)
        assert (tmp_path / "out/.fit/unfinished/fingerprint").read_text() == "another job"
    assert contents(tmp_path / "out") == before


@pytest.mark.parametrize("most_bytes", [10, 200_000])
def test_a_full_disk_is_one_message_and_the_run_can_be_repeated(
    quick_fit, tmp_path, capsys, caplog, monkeypatch, most_bytes
):
    resource = pytest.importorskip("resource", reason="Windows has no limit on a file's size")
    # The limit would also cut Python's compiled files, and the logs of other tests' handlers.
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    caplog.set_level("WARNING", "crossling_ner")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    assert signal.getsignal(signal.SIGXFSZ) == signal.SIG_IGN
    resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, limits[1]))
    try:
        with pytest.raises(UserError, match="out: the disk is full"):
            quick_fit(PAIRS)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not contents(tmp_path / "out") and capsys.readouterr() == ("", "")
    assert crossling_ner.load(quick_fit(PAIRS).model).types() == ["PER"]


def test_an_interrupted_run_keeps_its_finished_folds(quick_fit, lessons):
    def interrupt(progress):
        if progress.stage == "Fold 2 of 2":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        quick_fit(PAIRS, folds=2, progress=interrupt)
    with pytest.raises(UserError, match="unfinished run with other data or settings"):
        quick_fit(PAIRS, folds=2, seed=2)
    lessons.clear()
    assert quick_fit(PAIRS, folds=2).scores.overall().gold == 2
    assert [len(lesson.examples) for lesson in lessons] == [1, 2]
