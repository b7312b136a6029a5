"""Writes what makes an archive self-contained and safe to open."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import torch
from allennlp.training import GradientDescentTrainer, TrainerCallback
from safetensors.torch import save_file

from crossling_ner.locations import MANIFEST, PORTABLE_WEIGHTS
from crossling_ner.text.rules import SplittingRules, learn_rules

ARCHIVE_FORMAT = 1


def read_splitting_rules(folder: str | Path) -> dict[str, SplittingRules]:
    """Each language's rules, or none before training has begun."""
    manifest = Path(folder, MANIFEST)
    stored = json.loads(manifest.read_bytes())["splitting"] if manifest.exists() else {}
    return {language: SplittingRules(**rules) for language, rules in stored.items()}


@TrainerCallback.register("archive_parts")
class ArchiveParts(TrainerCallback):
    """
    Writes the manifest (format version and text-splitting rules) when training starts, and the
    best weights as safetensors when it ends. The config's `include_in_archive` must name both.
    """

    def on_start(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        if not is_primary:
            return
        sentences = defaultdict(list)
        for instance in trainer.data_loader.iter_instances():
            sentences[instance["language"].metadata].append(instance["tokens"].metadata.tokens)
        rules = {language: learn_rules(tokens) for language, tokens in sentences.items()}
        # A model that is being continued keeps splitting its languages as it did.
        rules |= trainer.model.splitting_rules
        trainer.model.splitting_rules = rules
        manifest = {
            "format": ARCHIVE_FORMAT,
            "splitting": {k: r.to_json() for k, r in rules.items()},
        }
        Path(self.serialization_dir, MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")

    def on_end(
        self, trainer: GradientDescentTrainer, is_primary: bool = True, **kwargs: Any
    ) -> None:
        best = Path(self.serialization_dir, "best.th")
        if is_primary and best.exists():
            weights = torch.load(best, map_location="cpu")
            copies = {name: tensor.contiguous().clone() for name, tensor in weights.items()}
            save_file(copies, best.with_name(PORTABLE_WEIGHTS))
