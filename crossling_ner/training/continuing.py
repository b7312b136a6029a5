"""Starting from a trained model's weights, with new words, types and languages added."""

import json
from collections.abc import Mapping, Sequence
from functools import singledispatch
from pathlib import Path
from typing import Any

import torch
from allennlp.training import GradientDescentTrainer, TrainerCallback

from crossling_ner.errors import UserError
from crossling_ner.locations import STORED_NAMES
from crossling_ner.models.loading import build_model, read_model_config, unpack
from crossling_ner.modules.embedders.base import Embedder
from crossling_ner.modules.embedders.suffix import Suffix
from crossling_ner.modules.name_lists import write_lists
from crossling_ner.modules.sharing import PerLanguage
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
            copy_weights(trainer.model, old)
            trainer.model.splitting_rules = old.splitting_rules


@singledispatch
def copy_weights(new: torch.nn.Module, old: torch.nn.Module) -> None:
    """
    Give the part `new` what the same part of the `old` model has learned. A weight may have grown
    by rows for new words and tags: their ids follow the old ones. A part that numbers its rows in
    another way registers its own function here.
    """
    for name, weight in old.named_parameters(recurse=False):
        getattr(new, name).data[tuple(map(slice, weight.shape))] = weight.data
    for name, child in old.named_children():
        copy_weights(getattr(new, name), child)


@copy_weights.register
def _copy_by_language(new: PerLanguage, old: PerLanguage) -> None:
    for language in old.languages:
        copy_weights(new[language], old[language])


@copy_weights.register
def _copy_by_ending(new: Suffix, old: Suffix) -> None:
    """An ending that was too rare for a row of its own starts from the row that it shared."""
    old_rows = [0] * new.embedding.num_embeddings
    for ending, row in new.rows.items():
        old_rows[row] = old.rows.get(ending, 0)
    new.embedding.weight.data.copy_(old.embedding.weight.data[old_rows])


def continuation(
    model: Path,
    folder: Path,
    languages: Sequence[str],
    tables: Mapping[str, str],
    names: Mapping[str, list[str]],
) -> dict[str, Any]:
    """
    The `start` argument of `recipe.experiment`.

    model: the trained model, which is unpacked into `folder`.
    languages: those of the new data, the target's first.
    tables: word vectors for new languages.
    names: by type, names to add to its gazetteer.
    """
    archive = unpack(model, folder)
    try:
        build_model(folder)  # a damaged model is better found before the data is read again
        config = _continued_config(folder, languages, tables, names)
    except UserError as error:
        raise UserError(str(error).removeprefix(f"{folder}: "), archive) from None
    vocabulary = {"type": "extend", "directory": str(folder / "vocabulary")}
    return {"folder": str(folder), "model": config, "vocabulary": vocabulary}


def _continued_config(
    folder: Path,
    languages: Sequence[str],
    tables: Mapping[str, str],
    names: Mapping[str, list[str]],
) -> dict[str, Any]:
    model = read_model_config(folder)
    if model["type"] != "crossling_tagger":
        raise UserError(f"a {model['type']} model cannot be continued; fit a new one")
    new_languages = [language for language in languages if language not in model["languages"]]
    model["languages"] = list(dict.fromkeys([*languages, *model["languages"]]))
    embedders, unused = model["embedders"], set(tables)
    for name, arguments in embedders.items():
        if arguments["type"] == "gazetteer":
            embedders[name] = arguments | {"lists": _joined_lists(folder, names)}
            continue
        embedders[name] = Embedder.by_name(arguments["type"]).stored_arguments(arguments, folder)
        if "tables" in arguments:
            embedders[name]["tables"] |= dict.fromkeys(new_languages)
        if arguments["type"] == "word_vectors":
            unused -= _add_word_vectors(embedders[name]["tables"], tables, new_languages)
    if names and not (folder / STORED_NAMES).exists():
        raise UserError("was fitted with no gazetteer and cannot gain one; fit a new model")
    if unused:
        raise UserError(
            "a continued model keeps its own vectors; "
            f"leave out --vectors for {', '.join(sorted(unused))}"
        )
    return model


def _joined_lists(folder: Path, names: Mapping[str, list[str]]) -> dict[str, str]:
    listed = json.loads((folder / STORED_NAMES).read_bytes())["listed"]
    types = sorted({*listed, *names})
    return write_lists({name: listed.get(name, []) + names.get(name, []) for name in types}, folder)


def _add_word_vectors(
    own: dict[str, str | None], given: Mapping[str, str], new_languages: Sequence[str]
) -> set[str]:
    """Put the new languages' `given` tables among a model's `own`, and return those languages."""
    first = next(filter(None, own.values()), None)
    if first is None:
        return set()
    width = VectorTable(Path(first)).width
    added = {language: given[language] for language in new_languages if language in given}
    for language, table in added.items():
        if (other := VectorTable(Path(table)).width) != width:
            raise UserError(
                f"has word vectors {width} wide, but those for {language} are {other}; "
                "give vectors of that width, or fit a new model"
            )
    own |= added
    return set(added)
