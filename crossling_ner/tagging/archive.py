"""
Opening an archive from a stranger. Unlike AllenNLP's `load_archive`, this writes only inside its
own folder, unpickles nothing, evaluates no Jsonnet and imports nothing that the archive names.
"""

import json
import shutil
import tarfile
import tempfile
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import Any, cast

import torch
from allennlp.common import Params
from allennlp.common.util import import_module_and_submodules
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder
from allennlp.nn import Activation
from isal import igzip, isal_zlib  # three times as quick as gzip
from safetensors.torch import load_file

from crossling_ner.errors import UserError, shorten
from crossling_ner.limits import MAX_ARCHIVE_BYTES, MAX_ARCHIVE_FILES
from crossling_ner.locations import MANIFEST, PORTABLE_WEIGHTS
from crossling_ner.models.base import SpanTagger
from crossling_ner.modules.decoders.base import Decoder
from crossling_ner.modules.embedders.base import Embedder
from crossling_ner.training.archive_parts import ARCHIVE_FORMAT

# isal's stubs declare its error as an instance.
_DAMAGE = (tarfile.TarError, OSError, EOFError, KeyError, cast(type[Exception], isal_zlib.error))
_PICKLED_WEIGHTS = "weights.th"
_FOR_TRAINING_ONLY = ("initializer", "regularizer")
_FILE_ARGUMENTS = ("table", "tables", "lists", "pretrained")
_CHARACTER_ENCODERS = {"cnn", "gru", "lstm"}  # some others of AllenNLP's download and unpickle
# These would open another archive, or stand in for what the loader itself supplies.
_NEVER_IN_A_CONFIG = {"_pretrained", "ddp_accelerator", "serialization_dir", "vocab"}


def load_model(path: str | PathLike[str], device: str = "cpu") -> SpanTagger:
    target = parse_device(device)
    with tempfile.TemporaryDirectory() as folder:
        archive = unpack(path, Path(folder))
        try:
            model = build_model(Path(folder))
        except UserError as error:
            raise UserError(str(error).replace(f"{folder}/", ""), archive) from None
    return model.to(target)


def unpack(path: str | PathLike[str], folder: Path) -> Path:
    """Extract an archive's plain files, but not its pickle. Returns the archive's own path."""
    archive = Path(path, "model.tar.gz") if Path(path).is_dir() else Path(path)
    if not archive.is_file():
        raise UserError("no such model; give the model.tar.gz that training wrote", archive)
    size = 0
    try:
        with igzip.open(archive) as stream, tarfile.open(fileobj=stream, mode="r:") as members:
            for count, member in enumerate(members):
                size += member.size
                if size > MAX_ARCHIVE_BYTES or count > MAX_ARCHIVE_FILES:
                    limit = f"{MAX_ARCHIVE_BYTES >> 30} GB or {MAX_ARCHIVE_FILES:,} files"
                    raise UserError(f"refused: unpacks to over the limit of {limit}", archive)
                _extract(members, member, folder, archive)
            # gzip checks its checksum only on reaching the end.
            while stream.read(1 << 20):
                pass
    except _DAMAGE as error:
        raise UserError(f"damaged, or not a model ({error}); copy it again", archive) from None
    return archive


def _extract(
    members: tarfile.TarFile, member: tarfile.TarInfo, folder: Path, archive: Path
) -> None:
    name = PurePosixPath(member.name)
    # A hard link is how tar stores a file twice; its content is read from inside the archive.
    is_plain = member.isfile() or member.isdir() or member.islnk()
    if name.is_absolute() or ".." in name.parts or not is_plain:
        raise UserError(f"refused: {shorten(member.name)} is not a plain file inside it", archive)
    if str(name) != _PICKLED_WEIGHTS and (content := members.extractfile(member)):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("wb") as file:
            shutil.copyfileobj(content, file, 1 << 20)


def build_model(folder: Path) -> SpanTagger:
    """The model of an unpacked archive, ready to tag."""
    for package in ("crossling_ner.modules", "crossling_ner.models"):
        import_module_and_submodules(package)
    try:
        config = read_model_config(folder)
        vocab = Vocabulary.from_files(str(folder / "vocabulary"))
        # Building draws random weights, which must not disturb the caller's own random numbers.
        with torch.random.fork_rng(devices=[]):
            model = Model.from_params(Params(config), vocab=vocab, serialization_dir=str(folder))
        model.load_state_dict(load_file(folder / PORTABLE_WEIGHTS))
    except UserError:
        raise
    except Exception as error:  # whatever is wrong with the files, the cure is the same
        reason = shorten(f"{type(error).__name__}: {error}", 200)
        raise UserError(
            f"damaged, or from a newer release ({reason}); copy it again, or upgrade"
        ) from error
    return model.eval()


def read_model_config(folder: Path) -> dict[str, Any]:
    if not (folder / MANIFEST).is_file() or not (folder / PORTABLE_WEIGHTS).is_file():
        raise UserError(
            f"not a crossling_ner model, having no {MANIFEST} and {PORTABLE_WEIGHTS}; "
            "train it from a config built on lib/parts.libsonnet"
        )
    version = json.loads((folder / MANIFEST).read_bytes())["format"]
    if version > ARCHIVE_FORMAT:
        raise UserError(
            f"archive format {version} is newer than this release's {ARCHIVE_FORMAT}; "
            "upgrade crossling_ner"
        )
    config = json.loads((folder / "config.json").read_bytes())["model"]
    config = {key: value for key, value in config.items() if key not in _FOR_TRAINING_ONLY}
    _check_names(config)
    return config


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
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError):
        raise UserError(f"device {name!r} is not available here; use cpu") from None
