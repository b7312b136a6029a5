"""Any model as the archive that AllenNLP's own commands open."""

import json
import tarfile
import tempfile
from collections.abc import Mapping
from pathlib import Path

import torch
from allennlp.common.meta import META_NAME, Meta
from isal import igzip  # several times as quick as gzip

from crossling_ner.locations import CONFIG
from crossling_ner.models.loading import torch_model
from crossling_ner.runtime.stored import StoredModel
from crossling_ner.safe_writing import written_aside


def export_archive(stored: StoredModel, destination: Path) -> None:
    """Write `stored` to `destination`, a model.tar.gz, whole or not at all."""
    model = torch_model(stored)
    reader = {
        "type": "crossling",
        "target": stored.languages[0],
        "tag_scheme": model.tags.scheme.name,
    }
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        stored.unpack(folder)
        (folder / CONFIG).write_text(json.dumps({"dataset_reader": reader} | stored.json(CONFIG)))
        torch.save(model.state_dict(), folder / "weights.th")
        Meta.new().to_file(str(folder / META_NAME))
        pack_archive({path.name: path for path in sorted(folder.iterdir())}, destination)


def pack_archive(members: Mapping[str, Path], destination: Path) -> None:
    """Write the model.tar.gz `destination` of `members`, files and folders by their names in it."""
    with (
        written_aside(destination) as partial,
        # Weights hardly compress, however long one tries.
        igzip.open(partial, "wb", compresslevel=1) as stream,
        tarfile.open(fileobj=stream, mode="w:") as archive,
    ):
        for name, path in members.items():
            archive.add(path, name)
