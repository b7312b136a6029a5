import json
import subprocess
import sys

import crossling_ner
from crossling_ner.scoring.spans import SpanScores
from tests.paths import FIXTURES
from tests.sample import sample
from tests.training_tools import config


def test_two_cpu_workers_see_each_sentence_once_and_report_true_scores(write, tmp_path):
    settings = config("de_nl_filters", epochs=3)
    settings["data_loader"]["batch_sampler"]["repeats"] = {}
    settings["train_data_path"]["de"]["count"], settings["train_data_path"]["nl"]["count"] = 75, 6
    settings["data_loader"]["batch_sampler"]["batch_size"] = 4
    settings["trainer"]["callbacks"].append({"type": "worker_log"})
    settings["distributed"] = {"cuda_devices": [-1, -1]}
    out = tmp_path / "run"
    command = [sys.executable, "-m", "allennlp", "train", write(json.dumps(settings)), "-s", out]
    for package in ("crossling_ner", "tests.training.worker_log"):
        command += ["--include-package", package]
    done = subprocess.run(command, cwd=FIXTURES.parent, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]

    first, second = (json.loads((out / f"worker{rank}.json").read_text()) for rank in (0, 1))
    assert len(first["seen"] + second["seen"]) == len({*first["seen"], *second["seen"]}) == 81
    assert first["weights"] == second["weights"]
    metrics, tagger = json.loads((out / "metrics.json").read_text()), crossling_ner.load(out)
    for split, key in (("dev", "best_validation_f1"), ("test", "test_f1")):
        gold = sample("europarl_de", split)
        predicted = (result.sentences[0].spans for result in tagger.tag(gold))
        assert metrics[key] == SpanScores.of((s.spans for s in gold), predicted).overall().f1 > 0
