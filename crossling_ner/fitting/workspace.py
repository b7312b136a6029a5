"""
The folder that `fit` writes to. One `fit` holds it at a time, builds aside where an interrupted run
can resume, and swaps its files in at the end. It removes only files that are as it wrote them.
"""

import json
import logging
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from crossling_ner.corpus import Sentence
from crossling_ner.corpus.writing import json_line
from crossling_ner.errors import UserError, locate
from crossling_ner.files import sha256_of
from crossling_ner.fitting.full_disk import full_disk_as_user_error
from crossling_ner.locations import ARCHIVE, MODEL_FILE
from crossling_ner.safe_writing import written_whole

logger = logging.getLogger(__name__)

RECORD_FORMAT = 1
_MODELS = (ARCHIVE, MODEL_FILE)
_OTHER_ENTRIES = ("fit.jsonnet", "scores.json", "training.log", "lib", "inputs")
# In a stored folder that has no record, the files of `fit` are known by their names.
_MARK_OF_UNRECORDED = "inputs/fingerprint"
_UNRECORDED_FILES = (
    *("fit.jsonnet", "scores.json", "training.log", _MARK_OF_UNRECORDED),
    *(f"lib/{name}.libsonnet" for name in ("crf_tagger", "lecture", "masakhaner")),
    *(f"lib/{name}.libsonnet" for name in ("paper", "parts", "recipe")),
    *("inputs/train[1-9]*.*.jsonl", "inputs/dev.jsonl", "inputs/model-labelled.jsonl"),
    *("inputs/names[1-9]*.txt", "inputs/*.imported/*", "inputs/start/**/*"),
)


class Workspace:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self._own = self.path / ".fit"
        self._record = self._own / "written.json"
        self._unfinished = self._own / "unfinished"
        self.runs = self._unfinished / "runs"
        """For checkpoints and whatever else is of no use afterwards."""
        self.aside = self._unfinished / "new"
        """What lies here is moved to `path` by `swap_in`."""
        self.inputs = self.aside / "inputs"

    def check_free(self, force: bool) -> None:
        """Refuse a folder that has a model, or other files by our names, unless with `force`."""
        if self.path.exists() and not self.path.is_dir():
            raise UserError("is a file; give a folder as --out", self.path)
        refuse_to_replace_model(self.path, force)
        strangers = [name for name in _OTHER_ENTRIES if (self.path / name).exists()]
        if strangers and not (force or self._record.exists() or self._is_unrecorded()):
            raise UserError(
                f"holds a {strangers[0]} that `fit` did not write; choose another --out", self.path
            )

    @contextmanager
    def claimed(self, fingerprint: str, force: bool) -> Iterator[None]:
        """Hold the folder for the job of this `fingerprint`, resuming it if it was begun here."""
        from filelock import FileLock, Timeout

        with full_disk_as_user_error(self.path):
            self._own.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self._own / "lock")
            try:
                lock.acquire(timeout=0)
            except Timeout:
                message = "another `fit` is at work here; wait for it, or choose another --out"
                raise UserError(message, self.path) from None
            try:
                self.check_free(force)  # another `fit` may have finished meanwhile
                self._begin(fingerprint, force)
                yield
            finally:
                if not self._has_progress():
                    shutil.rmtree(self._unfinished, ignore_errors=True)
                lock.release()

    def keep(self, name: str, rows: Iterable[Sentence | dict]) -> str:
        """Write sentences, or rows of JSON, among the inputs, and return the file's path."""
        path = self.inputs / f"{name}.jsonl"
        with written_whole(path) as file:
            file.writelines(json_line(r.to_json() if isinstance(r, Sentence) else r) for r in rows)
        return str(path)

    def imported_table(self, language: str) -> Path:
        """Where the word vectors of `language` go, if they come in another program's file."""
        return self.inputs / f"{language}.imported"

    def remove_imported_tables(self) -> None:
        """For when no config needs them, since the model has its own copies."""
        for table in self.inputs.glob(self.imported_table("*").name):
            shutil.rmtree(table)

    def swap_in(self) -> None:
        """Put what was built `aside` in the place of the earlier `fit`'s files."""
        files = (path for path in sorted(self.aside.rglob("*")) if path.is_file())
        names = [path.relative_to(self.aside).as_posix() for path in files]
        digests = {name: sha256_of(self.aside / name) for name in names if name not in _MODELS}
        earlier = self._earlier_files()
        # After this last write there are only renames, which a full disk does not stop.
        with written_whole(self._record) as file:
            json.dump({"format": RECORD_FORMAT, "sha256": digests}, file, indent=2)
        for path in earlier:
            self._remove(path)
        for name in [*digests, *(name for name in _MODELS if name in names)]:
            destination = self.path / name
            if name not in _MODELS and destination.exists():
                _move_out_of_the_way(destination)
            destination.parent.mkdir(parents=True, exist_ok=True)
            if destination.exists():
                shutil.copymode(destination, self.aside / name)
            (self.aside / name).replace(destination)
        if ARCHIVE not in names:  # it would be the replaced model's
            (self.path / ARCHIVE).unlink(missing_ok=True)
        shutil.rmtree(self._unfinished)

    def _begin(self, fingerprint: str, force: bool) -> None:
        stored = self._unfinished / "fingerprint"
        if self._has_progress():
            if stored.exists() and stored.read_text() == fingerprint:
                logger.info("Resuming the interrupted run in %s", self.path)
                return
            if not force:
                raise UserError(
                    "holds an unfinished run with other data or settings; repeat that command "
                    "to resume it, or add --force to start again",
                    self.path,
                )
        shutil.rmtree(self._unfinished, ignore_errors=True)
        self.inputs.mkdir(parents=True)
        self.runs.mkdir()
        stored.write_text(fingerprint)

    def _has_progress(self) -> bool:
        """Whether anything slow to make lies here: a checkpoint, a fold or a teacher's labels."""
        return any(self.runs.glob("*/*.th")) or any(self.runs.glob("*.json"))

    def _is_unrecorded(self) -> bool:
        return (self.path / _MARK_OF_UNRECORDED).exists() and not self._record.exists()

    def _earlier_files(self) -> list[Path]:
        """What an earlier `fit` wrote here and nobody has changed since."""
        if self._is_unrecorded():
            found = (path for name in _UNRECORDED_FILES for path in self.path.glob(name))
            return [path for path in found if path.is_file()]
        try:
            digests = json.loads(self._record.read_bytes())["sha256"]
        except (OSError, ValueError, KeyError):
            return []  # with no record, every file counts as the user's
        paths = {self.path / name: digest for name, digest in digests.items() if ".." not in name}
        return [
            path
            for path, digest in paths.items()
            if path.is_relative_to(self.path) and path.is_file() and sha256_of(path) == digest
        ]

    def _remove(self, file: Path) -> None:
        file.unlink()
        with suppress(OSError):  # the first folder that holds anything else ends the loop
            for folder in file.relative_to(self.path).parents[:-1]:
                (self.path / folder).rmdir()


def refuse_to_replace_model(folder: Path, force: bool) -> None:
    for model in (folder / name for name in _MODELS):
        if model.exists() and not force:
            raise UserError(
                "already exists; choose another --out, or add --force to replace it", model
            )


def copy_writable(folder: Path, copy: Path) -> None:
    """`shutil.copytree` would carry over the permissions of a read-only install."""
    for file in filter(Path.is_file, folder.rglob("*")):
        destination = copy / file.relative_to(folder)
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, destination)


def _move_out_of_the_way(path: Path) -> None:
    names = (path.with_name(f"{path.stem}.kept{n}{path.suffix}") for n in count(1))
    kept = path.rename(next(name for name in names if not name.exists()))
    logger.warning(locate(f"was not as `fit` wrote it, so it is kept as {kept.name}", path))
