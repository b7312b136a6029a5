"""The folder that `fit` works in: never overwritten unasked, and resumed after an interruption."""

import hashlib
import json
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from crossling_ner.corpus import Sentence
from crossling_ner.corpus.writing import write_corpus
from crossling_ner.errors import UserError
from crossling_ner.files import written_whole
from crossling_ner.locations import CONFIGS

_OWN_ENTRIES = ("model.tar.gz", "fit.jsonnet", "scores.json", "lib", "inputs", "runs")


class FitFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self.model, self.config, self.scores, self._lib, self.inputs, self.runs = (
            self.path / name for name in _OWN_ENTRIES
        )
        self._fingerprint = self.inputs / "fingerprint"

    def check_free(self, force: bool) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise UserError("is a file; give a folder as --out", self.path)
        if self.model.exists() and not force:
            raise UserError(
                "already exists; choose another --out, or add --force to replace it", self.model
            )
        strangers = [name for name in _OWN_ENTRIES[1:] if (self.path / name).exists()]
        if strangers and not self._fingerprint.exists():
            raise UserError(
                f"holds a {strangers[0]} that `fit` did not write; choose another --out", self.path
            )

    def begin(self, job: Any, force: bool) -> bool:
        """Claim the folder for a job, given as JSON. True if that same job was begun before."""
        fingerprint = hashlib.sha256(json.dumps(job, default=str).encode()).hexdigest()
        if self._fingerprint.exists() and self.runs.exists():
            if self._fingerprint.read_text() == fingerprint:
                return True
            has_progress = any(self.runs.glob("*/*.th")) or any(self.runs.glob("*.json"))
            if has_progress and not force:
                raise UserError(
                    "holds an unfinished run with other data or settings; repeat that command "
                    "to resume it, or add --force to start again",
                    self.path,
                )
        # The old model stays until a new one is ready to replace it.
        for folder in (self._lib, self.inputs, self.runs):
            shutil.rmtree(folder, ignore_errors=True)
        self.inputs.mkdir(parents=True)
        self._fingerprint.write_text(fingerprint)
        shutil.copytree(CONFIGS / "lib", self._lib, copy_function=shutil.copyfile)
        return False

    def keep(self, name: str, sentences: Iterable[Sentence]) -> str:
        """Write sentences as training will read them, and return the file's path."""
        path = self.inputs / f"{name}.jsonl"
        with written_whole(path) as file:
            file.writelines(write_corpus(sentences, "jsonl"))
        return str(path)

    def finish(self, archive: Path) -> None:
        archive.replace(self.model)
        archive.with_name("out.log").replace(self.path / "training.log")
        shutil.rmtree(self.runs)
