"""Following one of `fit`'s recipes in AllenNLP, by a config that the user can go on with."""

import json
import shutil
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import torch
from allennlp.common import Params

from crossling_ner.corpus.datasets import Dataset
from crossling_ner.errors import UserError
from crossling_ner.fitting.trained import Inputs, Trained
from crossling_ner.fitting.training import Training
from crossling_ner.fitting.workspace import copy_writable
from crossling_ner.locations import ARCHIVE, BUNDLED_SUBWORDS, CONFIGS, MODEL_FILE
from crossling_ner.modules.name_lists import write_lists
from crossling_ner.runtime.archive import read_unpacked
from crossling_ner.runtime.manifest import update_manifest
from crossling_ner.runtime.model_file import write_model_file
from crossling_ner.runtime.recipe import Recipe
from crossling_ner.training.config_file import as_jsonnet
from crossling_ner.training.continuing import continuation
from crossling_ner.training.guest import as_guest
from crossling_ner.training.history import read_history
from crossling_ner.training.quiet_training import LOG_FILE, train, write_archive
from crossling_ner.vectors.table import write_entries


@dataclass(frozen=True)
class _TrainedOnDisk(Trained):
    run_folder: Path
    """AllenNLP's serialization directory."""

    def write(self, folder: Path, **manifest: Any) -> None:
        update_manifest(self.run_folder, **manifest)
        write_archive(self.run_folder).replace(folder / ARCHIVE)
        write_model_file(self.run_folder, folder / MODEL_FILE)
        shutil.copyfile(self.run_folder / LOG_FILE, folder / "training.log")

    def discard(self) -> None:
        shutil.rmtree(self.run_folder)


def train_in_allennlp(training: Training, inputs: Inputs, recipe: Recipe, stage: str) -> Trained:
    """Train on `inputs` as `recipe` says, going on from the last checkpoint of this `stage`."""
    job, workspace = training.job, training.workspace
    if job.device != "cpu" and (torch.device(job.device).index or 0) >= torch.cuda.device_count():
        raise UserError(f"device {job.device!r} is not available here; use cpu")
    if any(dataset.is_partial for dataset in inputs.train):
        raise UserError("only a model that starts from a base learns from partly marked texts")
    copy_writable(CONFIGS / "lib", workspace.aside / "lib")
    config = workspace.aside / "fit.jsonnet"
    folder = workspace.runs / stage.lower().replace(" ", "-")[:100]
    with as_guest():
        arguments = {
            "languages": job.languages,
            **_data_arguments(training, inputs, recipe),
            "repeats": recipe.repeats,
            "epochs": recipe.epochs,
            "keep_from_epoch": recipe.keep_from_epoch,
            **_network_arguments(training, recipe),
            "seed": job.seed,
            "cuda_device": None if job.device == "cpu" else torch.device(job.device).index or 0,
        }
        config.write_text(as_jsonnet(arguments, config.parent, job.changes), encoding="utf-8")
        train(Params.from_file(config), folder, stage, training.progress)
    update_manifest(folder, mentions_agree=recipe.mentions_agree, recipe=asdict(recipe))
    return _TrainedOnDisk(read_unpacked(folder), read_history(folder), folder)


def _data_arguments(training: Training, inputs: Inputs, recipe: Recipe) -> dict[str, Any]:
    """Write the sentences and what was learned from them, and name those files for the config."""
    workspace, language = training.workspace, training.job.language

    def written(name: str, dataset: Dataset) -> Dataset:
        path = workspace.keep(name, dataset.sentences)
        return replace(dataset, path=path)

    numbered = enumerate(inputs.train, 1)
    on_disk = inputs._replace(
        train=[written(f"train{n}.{d.language}", d) for n, d in numbered if d.sentences],
        model_labelled=inputs.model_labelled and written("model-labelled", inputs.model_labelled),
    )
    splitting = workspace.inputs / "splitting.json"
    splitting.write_text(json.dumps({name: own.to_json() for name, own in inputs.rules.items()}))
    text = {}
    if training.job.text and inputs.text.usage.hashes:
        text["usage"] = str(workspace.inputs / f"{language}.usage")
        write_entries(inputs.text.usage.entries(), Path(text["usage"]))
    return {
        "train": _data_path(on_disk.of_an_epoch(recipe, language)),
        "dev": _data_path([written("dev", inputs.dev)]) if inputs.dev else None,
        "splitting": str(splitting),
        "text": text,
    }


def _network_arguments(training: Training, recipe: Recipe) -> dict[str, Any]:
    job, resources, folder = training.job, training.resources, training.workspace.inputs
    tables = {language: str(table) for language, table in resources.word_tables.items()}
    if job.start_from:
        start = continuation(
            job.start_from, folder / "start", job.languages, tables, resources.names
        )
        return {"start": start}
    subwords = resources.subword_table and resources.subword_table.folder.resolve()
    encoder = job.encoder
    if encoder and Path(encoder).is_dir():
        encoder = str(Path(encoder).resolve())
    return {
        "tag_scheme": recipe.tag_scheme,
        "tables": tables,
        "lists": write_lists(resources.names, folder),
        "subwords": subwords.name if subwords == BUNDLED_SUBWORDS else subwords and str(subwords),
        "encoder": encoder,
        "offline": (encoder and job.offline) or None,
        "has_ample_data": recipe.is_ample or None,
    }


def _data_path(datasets: list[Dataset]) -> dict[str, list[dict[str, Any]]]:
    """As the dataset reader takes them, each file with its types."""
    files: dict[str, list[dict[str, Any]]] = {}
    for dataset in datasets:
        file = {"path": dataset.path, "types": sorted(dataset.types)}
        files.setdefault(dataset.language, []).append(file)
    return files
