import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from allennlp.common import Params
from allennlp.data import DataLoader, DatasetReader
from allennlp.models import load_archive
from allennlp.training import TrainerCallback
from allennlp.training.util import evaluate
from seqeval.metrics import classification_report

import crossling_ner
from crossling_ner.corpus.schemes import SCHEMES
from crossling_ner.training.archive_parts import ArchiveParts
from tests.sample import sample
from tests.training_tools import config, train


@TrainerCallback.register("interrupt")
class Interrupt(TrainerCallback):
    def on_batch(self, trainer, inputs, outputs, metrics, epoch, *arguments, **options):
        if epoch == 2 and not trainer._start_after_epochs_completed:
            raise KeyboardInterrupt


@TrainerCallback.register("record_rates")
class RecordRates(TrainerCallback):
    def on_epoch(self, trainer, metrics, epoch, **options):
        metrics[f"rate_after_{epoch}"] = trainer.optimizer.param_groups[0]["lr"]
        metrics[f"loss_at_{epoch}"] = metrics["validation_loss"]


def metrics_in(folder):
    return json.loads((folder / "metrics.json").read_text())


def score(archive, data_path):
    loaded = load_archive(archive)
    reader = DatasetReader.from_params(loaded.config["dataset_reader"])
    loader = DataLoader.from_params(Params({"batch_size": 16}), reader=reader, data_path=data_path)
    loader.index_with(loaded.model.vocab)
    return evaluate(loaded.model, loader)


def test_recover_finishes_an_interrupted_run(tmp_path, vectors_root):
    settings = config("de_nl_both", sentences=100, epochs=5)
    settings["trainer"]["callbacks"].append({"type": "interrupt"})
    with pytest.raises(KeyboardInterrupt):
        train(settings, tmp_path / "run")
    first_epoch = (tmp_path / "run/metrics_epoch_0.json").read_text()
    (vectors_root / "de.imported").rename(vectors_root / "gone")

    archive = train(settings, tmp_path / "run")
    metrics = metrics_in(tmp_path / "run")
    assert (tmp_path / "run/metrics_epoch_0.json").read_text() == first_epoch
    assert metrics["epoch"] == 4 and metrics["best_epoch"] >= 2
    assert crossling_ner.load(archive).tag("Ute Falkner kam in Bremen an.").entities


@pytest.mark.parametrize(
    ("name", "kept"),
    [("model_state_e2_b0.th", 0.5), ("training_state_e2_b0.th", 0), ("best.th", 0.5)],
)
def test_a_run_killed_while_saving_any_file_ends_with_its_best_weights(
    name, kept, tmp_path, monkeypatch
):
    def save_part(content, path):
        save(content, path)
        if Path(path).name == name:
            os.truncate(path, int(kept * Path(path).stat().st_size))
            raise SystemExit

    settings, save = config("de", sentences=8, epochs=2), torch.save
    settings["trainer"]["validation_metric"] = "+loss"  # so the first epoch stays the best
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(torch, "save", save_part)
        patch.setattr(ArchiveParts, "on_end", lambda *arguments, **options: None)
        train(settings, tmp_path)

    archive, metrics = train(settings, tmp_path), metrics_in(tmp_path)
    assert (metrics["epoch"], metrics["best_epoch"]) == (1, 0)
    loaded = load_archive(archive)
    reader = DatasetReader.from_params(loaded.config["dataset_reader"])
    loader = DataLoader.from_params(
        loaded.config["validation_data_loader"], reader=reader, data_path="europarl_de:dev"
    )
    loader.index_with(loaded.model.vocab)
    assert evaluate(loaded.model, loader)["loss"] == pytest.approx(metrics["best_validation_loss"])


def test_the_authors_schedule_slows_down_whenever_dev_loss_fails_to_fall(tmp_path):
    settings = config("paper.experiment('de', schedule='sgd', lr=8)", sentences=8, epochs=30)
    settings["trainer"]["callbacks"][-1]["min_lr"] = 3
    settings["trainer"]["callbacks"].append({"type": "record_rates"})
    train(settings, tmp_path)
    metrics, rate, lowest = metrics_in(tmp_path), 8, float("inf")
    for epoch in range(metrics["epoch"] + 1):
        rate *= 1 if metrics[f"loss_at_{epoch}"] < lowest else 0.7
        lowest = min(lowest, metrics[f"loss_at_{epoch}"])
        assert metrics[f"rate_after_{epoch}"] == pytest.approx(rate)
    assert rate == pytest.approx(8 * 0.7**3)


def test_metrics_by_language_and_type_are_seqevals(archive, tagger):
    corpora = {"de": "europarl_de", "nl": "conll2002_nl"}
    metrics = score(archive, {language: f"{name}:test" for language, name in corpora.items()})
    for language, name in corpora.items():
        gold = sample(name)
        predicted = [result.sentences[0] for result in tagger.tag(gold, language)]
        tags = (
            [list(map(str, SCHEMES["iob2"].encode(s.spans, len(s.tokens)))) for s in side]
            for side in (gold, predicted)
        )
        report = classification_report(*tags, output_dict=True, zero_division=0)
        for row, suffix in (("micro avg", language), ("PER", f"{language}_PER")):
            ours = [metrics[f"{rate}_{suffix}"] for rate in ("precision", "recall", "f1")]
            assert ours == pytest.approx(
                [report[row][k] for k in ("precision", "recall", "f1-score")]
            )
    assert metrics["f1"] == metrics["f1_de"] != metrics["f1_nl"]


def test_a_type_seen_only_in_test_data_counts_as_missed(archive, write):
    metrics = score(archive, str(write("Der O\nZug O\nvon O\nBremen B-LOC\nam O\nMontag B-DATE\n")))
    assert (metrics["recall_de_LOC"], metrics["recall_de_DATE"], metrics["recall"]) == (1, 0, 0.5)


def test_a_long_token_and_a_block_with_no_sentence_break_train_and_score(write, tmp_path):
    block = write(f"{'x' * 473} O\n" + "Ute B-PER\nFalkner I-PER\nkam O\n" * 3000)
    settings = config("de", epochs=3)
    for key in ("train_data_path", "validation_data_path", "test_data_path"):
        settings[key] = str(block)
    settings["data_loader"]["batch_sampler"]["batch_size"] = 4
    archive = train(settings, tmp_path / "run")
    assert metrics_in(tmp_path / "run")["test_f1"] == 1
    result = crossling_ner.load(archive).tag_tokens(["Ute", "Falkner", "kam"] * 3000)
    assert [entity.text for entity in result.entities] == ["Ute Falkner"] * 3000


def test_the_allennlp_command_predicts_mixed_languages(archive, tagger, write):
    rows = [
        {"language": "nl", "sentence": "Femke Bosman kwam maandag aan in Gent."},
        {"language": "de", "tokens": ["Laut", "Uwe", "Rehberg", "schneit", "es", "in", "Köln"]},
    ]
    path = write("\n".join(map(json.dumps, rows)))
    command = [sys.executable, "-m", "allennlp", "predict", archive, path, "--batch-size", "2"]
    command += ["--silent", "--output-file", f"{path}.out", "--include-package", "crossling_ner"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    with open(f"{path}.out") as file:
        found = [[entity["text"] for entity in json.loads(line)["entities"]] for line in file]
    ours = tagger.tag(rows[0]["sentence"], "nl"), tagger.tag_tokens(rows[1]["tokens"], "de")
    assert found == [[entity.text for entity in result.entities] for result in ours]
    assert all(found)
