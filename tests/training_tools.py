"""Shrinking the real configs, so that tests train them in a second or two."""

import json

import _jsonnet
from allennlp.common import Params
from allennlp.common.util import import_module_and_submodules
from allennlp.data import Batch, DatasetReader, Vocabulary
from allennlp.models import Model

from crossling_ner.fitting import plan
from crossling_ner.locations import CONFIGS
from crossling_ner.training import recipe_run
from crossling_ner.training.config_file import as_jsonnet
from crossling_ner.training.quiet_training import train_quietly

import_module_and_submodules("crossling_ner")

_LARGEST = {"hidden_size": 24, "filters": 6, "projector_size": 16, "num_filters": 8}


def config(name, *, sentences=20, epochs=1):
    """`name` is a config file's, or a Jsonnet call such as `paper.experiment('de')`."""
    if "(" in name:
        library = name.split(".")[0]
        snippet = f"local {library} = import 'lib/{library}.libsonnet'; {name}"
        text = _jsonnet.evaluate_snippet(str(CONFIGS / "test.jsonnet"), snippet)
    else:
        text = _jsonnet.evaluate_file(str(CONFIGS / f"{name}.jsonnet"))
    settings = json.loads(text)
    if settings["model"]["type"] != "crf_tagger":
        _shrink(settings["model"])
    for source in settings["train_data_path"].values():
        source.setdefault("fraction" if "fraction" in source else "count", sentences)
    for source in settings.get("validation_data_path", {}).values():
        source.pop("count", None)  # which may be more than the sample has
    if "num_epochs" in settings["trainer"]:
        settings["trainer"] |= {"num_epochs": epochs, "patience": None}
        if settings["trainer"]["optimizer"]["type"] == "lazy_adam":
            settings["trainer"]["optimizer"]["lr"] = 0.03
    return settings


def _shrink(part):
    for key, value in part.items():
        if isinstance(value, dict):
            _shrink(value)
        elif key in _LARGEST and isinstance(value, int):
            part[key] = min(value, _LARGEST[key])


def train(settings, folder):
    return train_quietly(Params(json.loads(json.dumps(settings))), folder, "Test")


def build(settings):
    """An untrained model and its training instances."""
    params = Params(json.loads(json.dumps(settings)))
    reader = DatasetReader.from_params(params["dataset_reader"])
    instances = list(reader.read(settings["train_data_path"]))
    model = Model.from_params(params["model"], vocab=Vocabulary.from_instances(instances))
    return model, instances


def tensors(instances, model):
    batch = Batch(instances)
    batch.index_instances(model.vocab)
    return batch.as_tensor_dict()


def shorten_fit(monkeypatch, epoch_tokens):
    """Short epochs, and a small table of n-grams, whose checkpoints take most of a tiny run."""

    def with_few_buckets(arguments, folder, changes):
        if not ("start" in arguments or changes):
            changes = "{ model+: { embedders+: { ngrams+: { buckets: 4000 } } } }"
        return as_jsonnet(arguments, folder, changes)

    monkeypatch.setattr(plan, "_EPOCH_TOKENS", epoch_tokens)
    monkeypatch.setattr(plan, "_ENCODER_EPOCH_TOKENS", epoch_tokens)
    monkeypatch.setattr(plan, "_PRETRAINED_FEWEST_TOKENS", epoch_tokens)
    monkeypatch.setattr(plan, "_PRETRAINED_SOURCE_TOKENS", epoch_tokens)
    monkeypatch.setattr(recipe_run, "as_jsonnet", with_few_buckets)
