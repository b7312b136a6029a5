"""Getting a transformer's layers onto this machine, from the Hugging Face hub or from a folder."""

import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from crossling_ner.errors import UserError
from crossling_ner.files import sha256_of
from crossling_ner.locations import TRANSFORMERS_VARIABLE
from crossling_ner.runtime.transformer.importing import FILES, import_layers
from crossling_ner.runtime.transformer.layers_file import layers_path, read_layers
from crossling_ner.safe_writing import written_aside

if TYPE_CHECKING:
    from crossling_ner.downloading import OnProgress

_ROOM_FOR_EACH_BYTE = 1.5  # the download, and its lower layers in 16 bits beside it


@dataclass(frozen=True)
class Published:
    """Where a transformer is on the hub, and what to keep of it."""

    repository: str
    revision: str
    sizes: Mapping[str, int]
    sha256: Mapping[str, str]
    """Both by the name of the file."""
    layers: int
    checksum: str
    """Of those layers."""

    @classmethod
    def of_folder(cls, folder: Path, **fields: Any) -> "Published":
        """With the sizes and digests of the files in `folder`."""
        sizes = {name: (folder / name).stat().st_size for name in FILES}
        return cls(sizes=sizes, sha256={name: sha256_of(folder / name) for name in FILES}, **fields)

    @property
    def size(self) -> int:
        """Of the download, in bytes."""
        return sum(self.sizes.values())

    @property
    def is_here(self) -> bool:
        return layers_path(self.checksum).is_file()


def download_layers(published: Published, on_progress: "OnProgress", offline: bool = False) -> None:
    """
    Keep the layers, from the hub's cache if that has the files, and else from the hub.

    Args:
        published: Which.
        on_progress: Is told the bytes that are here, and their total.
        offline: Refuse to download.
    """
    from huggingface_hub import constants

    if cached := _in_the_hubs_cache(published):
        import_layers(cached, published.layers, published.checksum)
        return
    advice = (
        f"put {', '.join(FILES)} of {published.repository} in a folder, and run "
        "`crossling-ner download --from FOLDER`"
    )
    if offline or constants.HF_HUB_OFFLINE:
        raise UserError(f"the transformer is not here, and downloads are turned off; {advice}")
    folder = layers_path(published.checksum).with_suffix(".download")
    _check_room(folder, published.size)
    _download(published, folder, on_progress, f"try again, which goes on from there, or {advice}")
    import_layers(folder, published.layers, published.checksum)
    shutil.rmtree(folder, ignore_errors=True)


def copy_layers(published: Published, source: Path) -> None:
    """Keep the layers from `source`: another machine's file of them, or a folder of any kind."""
    path = layers_path(published.checksum)
    if (source / path.name).is_file():
        source /= path.name
    if source.is_dir():
        import_layers(source, published.layers, published.checksum)
        return
    if not source.is_file():
        raise UserError(f"no such folder; give one with {', '.join(FILES)}, or {path.name}", source)
    read_layers(source, published.checksum)
    path.parent.mkdir(parents=True, exist_ok=True)
    with written_aside(path) as partial:
        shutil.copyfile(source, partial)


def _in_the_hubs_cache(published: Published) -> Path | None:
    from huggingface_hub import constants

    name = "--".join(["models", *published.repository.split("/")])
    folder = Path(constants.HUGGINGFACE_HUB_CACHE, name, "snapshots", published.revision)
    with suppress(OSError):
        if all((folder / name).stat().st_size == size for name, size in published.sizes.items()):
            return folder
    return None


def _check_room(folder: Path, size: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    needed = _ROOM_FOR_EACH_BYTE * size - sum(path.stat().st_size for path in folder.iterdir())
    if shutil.disk_usage(folder).free < needed:
        raise UserError(
            f"the download needs {needed / 1e9:.1f} GB free on this disk; make room, or set "
            f"{TRANSFORMERS_VARIABLE} to a folder on another",
            folder.parent,
        )


def _download(published: Published, folder: Path, on_progress: "OnProgress", advice: str) -> None:
    from huggingface_hub import hf_hub_url

    from crossling_ner.downloading import download_file  # tagging should start without it

    finished = 0

    def report(here: int, size: int | None) -> None:
        on_progress(finished + here, published.size)

    for name in FILES:
        url = hf_hub_url(published.repository, name, revision=published.revision)
        sha256 = published.sha256[name]
        download_file(url, folder / name, sha256=sha256, on_progress=report, advice=advice)
        finished += published.sizes[name]
        report(0, None)
