"""Writes what makes an archive self-contained and safe to open."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import torch
from allennlp.data import DataLoader
from allennlp.models import Model
from allennlp.training import GradientDescentTrainer, TrainerCallback
from safetensors.torch import save_file

from crossling_ner.corpus import Sentence
from crossling_ner.locations import MANIFEST, PORTABLE_WEIGHTS
from crossling_ner.text.rules import SplittingRules, learn_rules
from crossling_ner.training.resuming import restore_best_weights

ARCHIVE_FORMAT = 1


def read_splitting_rules(folder: str | Path) -> dict[str, SplittingRules]:
    """Each language's rules, or none before training has begun."""
    manifest = Path(folder, MANIFEST)
    stored = json.loads(manifest.read_bytes())["splitting"] if manifest.exists() else {}
    return {language: SplittingRules(**rules) for language, rules in stored.items()}


def begin_archive(model: Model, data_loader: DataLoader, folder: Path) -> list[Sentence]:
    """Show the model its training sentences, write the manifest, and return the sentences."""
    by_language = defaultdict(list)
    for instance in data_loader.iter_instances():
        by_language[instance["language"].metadata].append(instance["tokens"].metadata)
    sentences = [sentence for own in by_language.values() for sentence in own]
    model.study(sentences)
    rules = {name: learn_rules(s.tokens for s in own) for name, own in by_language.items()}
    # A model that is being continued keeps splitting its languages as it did.
    model.splitting_rules = rules | model.splitting_rules
    splitting = {name: rules.to_json() for name, rules in model.splitting_rules.items()}
    (folder / MANIFEST).write_text(json.dumps({"format": ARCHIVE_FORMAT, "splitting": splitting}))
    return sentences


def finish_archive(folder: Path) -> None:
    """Copy the best weights to a format that opens without running a pickle."""
    if (folder / "best.th").exists():
        weights = torch.load(folder / "best.th", map_location="cpu")
        copies = {name: tensor.contiguous().clone() for name, tensor in weights.items()}
        save_file(copies, folder / PORTABLE_WEIGHTS)


@TrainerCallback.register("archive_parts")
class ArchiveParts(TrainerCallback):
    """The config's `include_in_archive` must name the manifest, the weights and `tables`."""

    def on_start(self, trainer: GradientDescentTrainer, **kwargs: Any) -> None:
        # Every worker's model must study the data, and all of them write the same files.
        begin_archive(trainer.model, trainer.data_loader, Path(self.serialization_dir))
        restore_best_weights(trainer, Path(self.serialization_dir))

    def on_end(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        if is_primary:
            finish_archive(Path(self.serialization_dir))
