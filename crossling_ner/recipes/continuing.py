"""Starting from a trained model's weights, with new words, types and languages added."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from allennlp.training import GradientDescentTrainer, TrainerCallback

from crossling_ner.errors import UserError
from crossling_ner.modules.name_lists import STORED_NAMES, write_lists
from crossling_ner.modules.sharing import PerLanguage
from crossling_ner.tagging.archive import build_model, read_model_config
from crossling_ner.vectors.store import ARCHIVE_FOLDER
from crossling_ner.vectors.table import VectorTable


@TrainerCallback.register("continue_from")
class ContinueFrom(TrainerCallback):
    """
    Copies in the weights of the archive unpacked in `folder`. The config must extend that
    archive's vocabulary, so that every old word and tag keeps its row.
    """

    def __init__(self, serialization_dir: str, folder: str) -> None:
        super().__init__(serialization_dir)
        self._folder = Path(folder)

    def on_start(self, trainer: GradientDescentTrainer, **kwargs: Any) -> None:
        if trainer._start_after_epochs_completed == 0:
            old = build_model(self._folder)
            _copy_weights(trainer.model, old)
            trainer.model.splitting_rules = old.splitting_rules


@torch.no_grad()
def _copy_weights(new: torch.nn.Module, old: torch.nn.Module) -> None:
    if isinstance(new, PerLanguage) and isinstance(old, PerLanguage):
        for language in old.languages:
            _copy_weights(new[language], old[language])
        return
    for name, weight in old.named_parameters(recurse=False):
        getattr(new, name)[tuple(map(slice, weight.shape))] = weight
    for name, child in old.named_children():
        _copy_weights(getattr(new, name), child)


def _check_widths(tables: Mapping[str, str], width: int) -> None:
    for language, table in tables.items():
        if (given := VectorTable(Path(table)).width) != width:
            raise UserError(
                f"has word vectors {width} wide, but those for {language} are {given}; "
                "give vectors of that width, or fit a new model"
            )


def continuation(
    folder: Path,
    languages: Sequence[str],
    tables: Mapping[str, str],
    names: Mapping[str, list[str]],
) -> dict[str, Any]:
    """The `model` and `vocabulary` of a config that goes on from the archive in `folder`."""
    model = read_model_config(folder)
    if model["type"] != "crossling_tagger":
        raise UserError(f"a {model['type']} model cannot be continued; fit a new one")
    old_languages = model["languages"]
    model["languages"] = list(dict.fromkeys([*languages, *old_languages]))
    unused = dict(tables)

    def kept(name: str | None) -> str | None:
        return name and str(folder / ARCHIVE_FOLDER / Path(name).name)

    for embedder in model["embedders"].values():
        if "table" in embedder:
            embedder["table"] = kept(embedder["table"])
        if "tables" in embedder:
            old = {language: kept(embedder["tables"][language]) for language in old_languages}
            added = {}
            if first := next(filter(None, old.values()), None):
                added = {language: unused.pop(language) for language in set(tables) - set(old)}
                _check_widths(added, VectorTable(Path(first)).width)
            embedder["tables"] = dict.fromkeys(model["languages"]) | old | added
        if embedder["type"] == "gazetteer":
            listed = json.loads((folder / STORED_NAMES).read_bytes())["listed"]
            joined = {
                name: listed.get(name, []) + names.get(name, []) for name in {*listed, *names}
            }
            embedder["lists"] = write_lists(dict(sorted(joined.items())), folder)
    if names and not (folder / STORED_NAMES).exists():
        raise UserError("was fitted with no gazetteer and cannot gain one; fit a new model")
    if unused:
        raise UserError(
            f"a continued model keeps its own vectors; leave out --vectors for {', '.join(unused)}"
        )
    vocabulary = {"type": "extend", "directory": str(folder / "vocabulary")}
    return {"model": model, "vocabulary": vocabulary}
