"""
Building the PyTorch model of a stranger's files. Unlike AllenNLP's `load_archive`, this unpickles
nothing, evaluates no Jsonnet and imports nothing that the config names.
"""

import copy
import logging
import tempfile
from os import PathLike
from pathlib import Path
from typing import Any

import torch
from allennlp.common import Params
from allennlp.common.util import import_module_and_submodules
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder
from allennlp.nn import Activation
from safetensors.torch import load_file

from crossling_ner.errors import UserError, shorten
from crossling_ner.locations import PORTABLE_WEIGHTS
from crossling_ner.models.base import SpanTagger
from crossling_ner.modules.decoders.base import Decoder
from crossling_ner.modules.embedders.base import Embedder
from crossling_ner.runtime.archive import read_unpacked
from crossling_ner.runtime.mixture import is_careful
from crossling_ner.runtime.opening import open_model
from crossling_ner.runtime.stored import StoredModel, blaming

logger = logging.getLogger(__name__)

_FILE_ARGUMENTS = ("table", "tables", "lists", "pretrained")
_CHARACTER_ENCODERS = {"cnn", "gru", "lstm"}  # some others of AllenNLP's download and unpickle
# These would open another archive, or stand in for what the loader itself supplies.
_NEVER_IN_A_CONFIG = {"_pretrained", "ddp_accelerator", "serialization_dir", "vocab"}


def load_model(path: str | PathLike[str], device: str = "cpu") -> SpanTagger:
    """The PyTorch model at `path`, which is anything that `crossling_ner.load` opens."""
    return torch_model(open_model(path), device)


def torch_model(stored: StoredModel, device: str = "cpu") -> SpanTagger:
    """The PyTorch model of `stored`, on `device` and ready to tag."""
    target = parse_device(device)
    if is_careful(stored):
        logger.warning("AllenNLP gets only the quick half of a careful model")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            stored.unpack(Path(folder))
        except OSError as error:
            fault = f"cannot unpack the model here: {error.strerror}; make room, or set TMPDIR"
            raise UserError(fault, tempfile.gettempdir()) from None
        try:
            with blaming(stored.path):
                return _build(stored, Path(folder)).to(target)
        except UserError as error:
            raise UserError(str(error).replace(f"{folder}/", "")) from error.__cause__


def unpack(path: str | PathLike[str], folder: Path) -> Path:
    """Write the files of any model into `folder`, as an archive has them. Returns its own path."""
    stored = open_model(path)
    stored.unpack(folder)
    return stored.path


def build_model(folder: Path) -> SpanTagger:
    """The model that is unpacked in `folder`, ready to tag."""
    with blaming(folder):
        return _build(read_unpacked(folder), folder)


def read_model_config(folder: Path) -> dict[str, Any]:
    """The config of the model that is unpacked in `folder`, if it names only registered parts."""
    return _checked_config(read_unpacked(folder))


def _build(stored: StoredModel, folder: Path) -> SpanTagger:
    config = _checked_config(stored)
    kind, _ = Model.resolve_class_name(config["type"])
    params = Params(kind.stored_arguments(config, folder))
    vocab = Vocabulary.from_files(str(folder / "vocabulary"))
    # Building draws random weights, which must not disturb the caller's own random numbers.
    with torch.random.fork_rng(devices=[]):
        model = Model.from_params(params, vocab=vocab, serialization_dir=str(folder))
    model.restore(folder)
    model.load_state_dict(load_file(folder / PORTABLE_WEIGHTS))
    return model.eval()


def _checked_config(stored: StoredModel) -> dict[str, Any]:
    for package in ("crossling_ner.modules", "crossling_ner.models"):
        import_module_and_submodules(package)
    _check_names(stored.config)
    return copy.deepcopy(stored.config)


def _check_names(config: dict[str, Any]) -> None:
    models = [
        name
        for name in Model.list_available()
        if issubclass(Model.resolve_class_name(name)[0], SpanTagger)
    ]
    kinds = (Embedder, Decoder, Seq2SeqEncoder, Activation)
    known = {name for kind in kinds for name in kind.list_available()} | _CHARACTER_ENCODERS
    # File names may hold dots, but only where our own constructors take them as plain text.
    takes_files = [config, *config.get("embedders", {}).values()]

    def check(value: Any) -> None:
        if isinstance(value, str) and "." in value:
            _refuse(value)  # where a part is expected, AllenNLP imports a dotted name
        elif isinstance(value, list):
            for item in value:
                check(item)
        elif isinstance(value, dict):
            if "type" in value and value["type"] not in (models if value is config else known):
                _refuse(value["type"])
            for key in _NEVER_IN_A_CONFIG & value.keys():
                _refuse(key)
            exempt = _FILE_ARGUMENTS if any(value is owner for owner in takes_files) else ()
            check([item for key, item in value.items() if key not in exempt])

    if "type" not in config:
        _refuse(None)
    check(config)


def _refuse(name: Any) -> None:
    raise UserError(
        f"refused: its config names {shorten(str(name))}, which is not a registered part; "
        "if that is your own, import it before loading, else upgrade crossling_ner"
    )


def parse_device(name: str) -> torch.device:
    """The device called `name`, which this machine must have."""
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError):
        raise UserError(f"device {name!r} is not available here; use cpu") from None
