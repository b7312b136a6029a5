import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections import defaultdict

import pytest

import crossling_ner
from crossling_ner.experiments import runner
from crossling_ner.experiments.job import finish
from crossling_ner.experiments.report import Report
from crossling_ner.experiments.suite import RESULT_FORMAT, Job, Suite
from tests.paths import FIXTURES

TINY = """
local tiny(epochs) = (import 'lib/paper.libsonnet').experiment(
  'de', hidden_size=8, projector_size=8, filters=2, lr=0.03, epochs=epochs,
  subsets={de: {count: 64}}
) + { trainer+: { patience: null } };
"""


@pytest.fixture
def suite(write):
    def suite(runs):
        return write(f"{TINY} {{ title: 'Tiny', runs: [{runs}] }}", "tiny.jsonnet")

    return suite


def test_the_papers_suites():
    sizes = [len(Suite(name).runs) for name in ("table2", "table3a", "table3b", "figure4")]
    assert sizes == [3, 11, 7, 54]
    job = next(job for job in Suite("figure4").jobs(seed=2) if job.name == "es_en_both_30")
    spanish = job.config["train_data_path"]["es"]
    assert (spanish["fraction"], spanish["seed"], job.config["pytorch_seed"]) == (0.3, 2, 2)


@pytest.mark.parametrize("suite", ["table3a", "table3b", "figure4", "sharing"])
def test_a_source_changes_neither_the_targets_passes_nor_its_selection(suite):
    treatments = defaultdict(list)
    for run in Suite(suite).runs:
        target = run.config["model"]["languages"][0]
        batches, trainer = run.config["data_loader"]["batch_sampler"], run.config["trainer"]
        treatments[json.dumps(run.config["train_data_path"][target])].append(
            [
                trainer["num_epochs"] * batches["repeats"].get(target, 1),
                *(trainer["patience"], trainer["optimizer"]["lr"], batches["batch_size"]),
                *(run.config["validation_data_path"], run.config["model"]["encoder"]),
            ]
        )
    for first, *others in treatments.values():
        assert others and all(other == first for other in others)


def test_a_killed_suite_loses_no_finished_run_and_repeats_none(cli, suite, tmp_path):
    path = suite("{name: 'a', config: tiny(1)}, {name: 'b', published: 90, config: tiny(25)}")
    out = tmp_path / "out"
    arguments = ["reproduce", path, "--out", out, "--seeds", "1"]
    command = [sys.executable, "-m", "crossling_ner", *arguments]
    with subprocess.Popen(command, start_new_session=True) as process:
        while not list(out.glob("work/b.*/training/metrics_epoch_2.json")):
            assert process.poll() is None
            time.sleep(0.02)
        os.killpg(process.pid, signal.SIGKILL)
    finished = (out / "a.seed1.json").stat().st_mtime_ns
    assert not (out / "b.seed1.json").exists()

    run = cli(*arguments)
    assert run.status == 0 and "1 of 2 runs are left" in run.err
    assert (out / "a.seed1.json").stat().st_mtime_ns == finished
    result = json.loads((out / "b.seed1.json").read_text())
    assert result["resumed"] and result["config"]["trainer"]["num_epochs"] == 25
    assert result["scores"]["test_token_f1"] > 0.5
    curve, kept = result["history"]["dev_f1"], result["history"]["kept_epoch"]
    assert len(curve) == 25
    assert curve[kept - 1] == max(curve) == pytest.approx(result["scores"]["dev_f1"], abs=1e-4)
    assert f"| b | 90.00 | {100 * result['scores']['test_f1']:.2f} |" in run.out
    assert "0 of 2 runs are left" in cli(*arguments).err


def test_on_a_dask_cluster_one_failure_stops_no_other_run(cli, suite, tmp_path):
    distributed = pytest.importorskip("distributed")
    path = suite(
        "{name: 'a', config: tiny(1) + {train_data_path: 'absent'}}, {name: 'b', config: tiny(1)}"
    )
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, processes=False, **options) as cluster:
        address = cluster.scheduler_address
        run = cli("reproduce", path, "--out", tmp_path, "--seeds", 1, "--scheduler", address)
    assert run.status == 1 and "a.seed1 failed: absent: no such file" in run.err
    assert [path.name for path in tmp_path.glob("*.json")] == ["b.seed1.json"]


@pytest.mark.parametrize("version", range(1, RESULT_FORMAT + 1))
def test_stored_results_are_reported_with_their_spread(cli, suite, tmp_path, version, monkeypatch):
    monkeypatch.delattr(runner, "subprocess")
    stored = json.loads((FIXTURES / f"formats/result-{version}.json").read_text())
    for seed, f1 in ((1, 0.8), (2, 0.9)):
        stored["scores"]["test_f1"] = f1
        (tmp_path / f"a.seed{seed}.json").write_text(json.dumps(stored))
    path = suite("{name: 'a', config: tiny(2)}, {name: 'b', published: 70, config: tiny(1)}")
    run = cli("reproduce", path, "--out", tmp_path, "--seeds", 2, "--only", "a")
    assert "| a |  | 85.00 ± 7.07 |" in run.out and "| b | 70.00 |  |  |  | not run |" in run.out
    assert "kept, though its config differs in" in run.err


def test_curves_are_tabled_by_x(suite, tmp_path):
    stored = json.loads((FIXTURES / "formats/result-1.json").read_text())
    for name, f1 in (("a5", 0.5), ("a20", 0.75), ("b20", 0.8)):
        stored["scores"]["dev_f1"] = f1
        (tmp_path / f"{name}.seed1.json").write_text(json.dumps(stored))
    places = [("a", 20), ("a", 5), ("b", 5), ("b", 20)]
    runs = ", ".join(f"{{name: '{c}{x}', curve: '{c}', x: {x}, config: {{}}}}" for c, x in places)
    assert Report(Suite(str(suite(runs))), tmp_path).curve_table("dev_f1").splitlines() == [
        "| dev F1 | 5 | 20 |",
        "| --- | --- | --- |",
        "| a | 50.00 | 75.00 |",
        "| b |  | 80.00 |",
    ]


def test_languages_are_averaged_over_the_seeds_that_all_have(write, tmp_path):
    stored = json.loads((FIXTURES / "formats/result-1.json").read_text())
    for name, seed, f1 in (("a", 1, 0.5), ("a", 2, 0.6), ("a", 3, 0.1), ("b", 1, 0.7), ("b", 2, 1)):
        result = stored | {"seed": seed, "scores": {"test_f1": f1}, "seconds": 60 * seed}
        (tmp_path / f"{name}.seed{seed}.json").write_text(json.dumps(result))
    runs = "[{name: k, language: k, curve: 'ours', config: {}} for k in ['a', 'b']]"
    path = write(f"{{runs: {runs}, rivals: {{theirs: {{a: 10, b: 30}}}}}}", "two.jsonnet")
    assert Report(Suite(str(path)), tmp_path).language_table().splitlines()[2:] == [
        "| ours | 40.0 | 85.0 | 70.0 ± 14.1 | 2 | 3.0 |",
        "| theirs | 10.0 | 30.0 | 20.0 |  |  |",
    ]


def test_a_run_may_be_a_fit_with_changes(cli, tmp_path):
    fields = {
        "language": "de",
        "target": "europarl_de:count=30",
        "dev": "europarl_de:dev",
        "subwords": None,
        "epochs": 3,
        "changes": "{ model+: { embedders+: { ngrams:: null } } }",
    }
    job = Job("a", 2, {"fit": fields, "test_data_path": "europarl_de:test"})
    result = finish(job, tmp_path, keep_model=True)
    scores, resolved = result["scores"], result["resolved"]
    assert resolved["trainer"]["num_epochs"] == len(result["history"]["loss"]) == 3
    assert "ngrams" not in resolved["model"]["embedders"]
    assert str(tmp_path) not in json.dumps(result)
    assert "ngrams" not in crossling_ner.load(tmp_path).model.embedders.parts
    (tmp_path / "tagged.jsonl").write_text(cli("tag", tmp_path, "europarl_de:test").out, "utf-8")
    scored = json.loads(cli("score", "europarl_de:test", tmp_path / "tagged.jsonl", "--json").out)
    assert scores["test_f1"] == pytest.approx(scored["f1"], abs=1e-6) != 0


@pytest.mark.parametrize("place", ["", "x: 10,"])
def test_points_and_curves_are_plotted(cli, suite, tmp_path, place):
    pytest.importorskip("matplotlib")
    shutil.copy(FIXTURES / "formats/result-1.json", tmp_path / "a.seed1.json")
    cli("reproduce", suite(f"{{name: 'a', {place} config: {{}}}}"), "--out", tmp_path, "--report")
    assert (tmp_path / "tiny.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("runs", "fault"),
    [
        ("{name: 'a'}", "expected { runs:"),
        ("{name: 'a', config: {}}, {name: 'A', config: {}}", "distinct names"),
        ("{name: 'a', config: huge(1)}", "Unknown variable: huge"),
    ],
)
def test_mistakes_in_a_suite(cli, suite, runs, fault):
    run = cli("reproduce", suite(runs))
    assert run.status == 1 and fault in run.err
