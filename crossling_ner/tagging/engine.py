"""Choosing what runs a model: NumPy where it can, and otherwise PyTorch."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from crossling_ner.errors import UserError
from crossling_ner.runtime.bases import ready_to_tag
from crossling_ner.runtime.card import ModelCard
from crossling_ner.runtime.cascade import Cascade
from crossling_ner.runtime.manifest import Manifest
from crossling_ner.runtime.mixture import is_careful
from crossling_ner.runtime.network import DocumentNetwork, Network
from crossling_ner.runtime.opening import network_of
from crossling_ner.runtime.parts import NeedsTorch
from crossling_ner.runtime.stored import StoredModel
from crossling_ner.runtime.vocabulary import Namespaces
from crossling_ner.stack import import_allennlp

if TYPE_CHECKING:
    from crossling_ner.models.base import SpanTagger


def _bridge(purpose: str) -> ModuleType:
    """The one way from tagging to PyTorch. `purpose` is named if that is not installed."""
    import_allennlp(purpose)
    from crossling_ner.models import bridge

    return bridge


class FileVersion(NamedTuple):
    """Equal for as long as a file is not changed."""

    path: Path
    size: int
    modified: int

    @classmethod
    def of(cls, path: Path) -> "FileVersion | None":
        with suppress(OSError):
            if path.is_file():
                return cls(path.resolve(), path.stat().st_size, path.stat().st_mtime_ns)
        return None


class Engine:
    """
    Args:
        source: A model's files, or a PyTorch model that is already built.
        device: Where to run the files.
    """

    network: Network
    manifest: Manifest
    vocabulary: Namespaces
    can_share_work = False
    """Not if the network uses the cores itself, nor where a sentence needs the one before."""

    def __init__(self, source: "StoredModel | SpanTagger", device: str) -> None:
        if isinstance(source, StoredModel):
            source = ready_to_tag(source)
        self.source = source
        self.device = device
        self.file = FileVersion.of(source.path) if isinstance(source, StoredModel) else None
        self.manifest = source.manifest
        self.vocabulary = source.vocabulary
        purpose = f"the device {device!r}"
        if isinstance(source, StoredModel) and device != "cpu" and is_careful(source):
            raise UserError("a careful model runs only on the CPU; leave out --device", source.path)
        if isinstance(source, StoredModel) and device == "cpu":
            try:
                self.network = network_of(source)
                self.can_share_work = not isinstance(self.network, DocumentNetwork | Cascade)
                return
            except NeedsTorch as unknown_part:
                purpose = f"{source.path}, for {unknown_part},"
        self.network = _bridge(purpose).torch_network(self.model)

    @cached_property
    def model(self) -> "SpanTagger":
        if not isinstance(self.source, StoredModel):
            return self.source.eval()
        return _bridge("`Tagger.model`").torch_model(self.source, self.device)

    @property
    def card(self) -> ModelCard:
        if isinstance(self.source, StoredModel):
            return self.source.card
        types = self.network.tags.types
        return self.manifest.card or ModelCard(languages=list(types), types=types)
