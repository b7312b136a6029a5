"""From what a user calls a model to its files, and to a network that runs them."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from crossling_ner.errors import UserError, shorten
from crossling_ner.locations import ARCHIVE, MANIFEST, MODEL_FILE
from crossling_ner.runtime.archive import read_archive, read_unpacked
from crossling_ner.runtime.bases import BUNDLED_BASES, BaseModel, bundled_base
from crossling_ner.runtime.careful_bases import CAREFUL, pretrained_half, quick_base_within
from crossling_ner.runtime.cascade import Cascade
from crossling_ner.runtime.maxent.network import MaxentNetwork
from crossling_ner.runtime.mixture import UNWEIGHED, is_careful, joined
from crossling_ner.runtime.model_file import is_outdated, read_model_file
from crossling_ner.runtime.network import Network
from crossling_ner.runtime.neural import NeuralNetwork
from crossling_ner.runtime.parts import NeedsTorch, build
from crossling_ner.runtime.stored import StoredModel, blaming
from crossling_ner.runtime.tensors import looks_like_tensors

_HUB = "hf://"
_HUB_NAME = re.compile(r"(?P<repository>\w[\w.-]*/\w[\w.-]*)(@(?P<revision>[\w./-]+))?", re.ASCII)
_NETWORKS: dict[str, Callable[..., Network]] = {
    "crossling_tagger": NeuralNetwork,
    "maxent_tagger": MaxentNetwork.from_stored,
}


def open_model(name: str | os.PathLike[str]) -> StoredModel:
    """
    Args:
        name: A `model.xner`, a `model.tar.gz`, a folder that holds either, a finished training's
            directory, or `hf://OWNER/NAME[@REVISION]` on the Hugging Face hub. "open",
            "africa" and "careful" are the bundled bases, unless a file or a model's folder has
            that name.
    """
    path = Path(name).expanduser()
    if not (path.is_file() or _holds_model(path)):
        if base := bundled_base(name):
            return read_model_file(base)
        if quick := quick_base_within(os.fspath(name)):
            return _careful_base(open_base(quick))
    if path.is_dir():
        return _open_folder(path)
    if isinstance(name, str) and name.startswith(_HUB):
        path = _download(name)
    if not path.is_file():
        raise _missing(path)
    try:
        is_model_file = looks_like_tensors(path)
    except OSError as error:
        raise UserError(f"cannot be read: {error.strerror}", path) from None
    return read_model_file(path) if is_model_file else read_archive(path)


def open_base(name: str) -> BaseModel:
    """The base that comes with the package under this `name`, or else the one in that file."""
    path = bundled_base(name) or Path(name).expanduser()
    if not path.exists():
        if bundled_base(name):
            raise UserError("this install was made without that base; use open", name)
        known = ", ".join([*BUNDLED_BASES, CAREFUL])
        raise UserError(f"no such base; give {known} or a base's file", name)
    return BaseModel(open_model(path))


def network_of(model: StoredModel) -> Network:
    """A NumPy network for `model`. Raises `NeedsTorch` if it has a part that only PyTorch runs."""
    with blaming(model.path):
        try:
            return Cascade(model) if is_careful(model) else build(_NETWORKS, model.config, model)
        except NeedsTorch as error:
            unknown = error
    raise unknown


def _careful_base(quick: BaseModel) -> StoredModel:
    half = pretrained_half()
    card, own = quick.stored.card, half.stored.card
    corpora = list(dict.fromkeys([*card.corpora, *own.corpora]))
    card = replace(card, corpora=corpora, recipe=f"{card.recipe}; {own.recipe}")
    return joined(quick.whole(), half.whole(), UNWEIGHED).changed(card=card.to_json())


def _holds_model(folder: Path) -> bool:
    return any((folder / name).is_file() for name in (MODEL_FILE, ARCHIVE, MANIFEST))


def _open_folder(folder: Path) -> StoredModel:
    if (folder / MODEL_FILE).is_file() and not is_outdated(folder / MODEL_FILE):
        return read_model_file(folder / MODEL_FILE)
    if (folder / ARCHIVE).is_file():
        return read_archive(folder / ARCHIVE)
    if (folder / MANIFEST).is_file():
        return read_unpacked(folder)
    raise _missing(folder / MODEL_FILE)


def _download(name: str) -> Path:
    hub = _HUB_NAME.fullmatch(name.removeprefix(_HUB))
    if not hub:
        raise UserError(f"expected {_HUB}OWNER/NAME or {_HUB}OWNER/NAME@REVISION", name)
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(hub["repository"], MODEL_FILE, revision=hub["revision"]))
    except Exception as error:  # the library's errors change with its HTTP client
        reason = shorten(str(error).partition("\n")[0], 120)
        raise UserError(
            f"no {MODEL_FILE} came from the Hugging Face hub ({reason}); "
            "check the name and the connection",
            name,
        ) from None


def _missing(path: Path) -> UserError:
    advice = f"give the folder that training wrote, or its {MODEL_FILE} or {ARCHIVE}"
    if _HUB_NAME.fullmatch(path.as_posix()) and not (path.parent.exists() or path.suffix):
        advice += f"; for a model on the Hugging Face hub, write {_HUB}{path.as_posix()}"
    return UserError(f"no such model; {advice}", path)
