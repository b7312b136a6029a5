"""A folder for brat: a `.txt` and an `.ann` for each document, and the settings that list types."""

import filecmp
import os
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, groupby, takewhile
from pathlib import Path

from anyascii import anyascii

from crossling_ner.corpus.formats.brat import ALREADY_SPLIT, LABELS_FILE, RESPELLED, SETTINGS_FILE
from crossling_ner.corpus.sentence import Sentence
from crossling_ner.corpus.writers.texts import RunningText, running_text
from crossling_ner.errors import UserError, shorten

_LINE = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")
_NOT_IN_FILE_NAMES = re.compile(r'[\0-\x1f<>:"|?*\ud800-\udfff]|^\.|[. ]$')
_DEVICE = re.compile(
    r"(?:^|(?<=/))(?=(?:con|prn|aux|nul|com\d|lpt\d) *(?:[./]|$))", re.I
)  # on Windows
_LONGEST_NAME_BYTES = 200
_STORABLE_TYPE = re.compile(r"(?!-+$)[A-Za-z0-9_-]+")  # a line of hyphens is a separator to brat


def check_folder(folder: Path) -> None:
    """Marks that someone has corrected must not be written over."""
    if folder.is_file() or folder.suffix == ".ann":
        raise UserError("brat is written as a folder of files; name a folder", folder)
    if folder.is_dir() and any(folder.rglob("*.ann")):
        raise UserError("has .ann files already; name a new folder, or delete them", folder)


def write_brat(sentences: Iterable[Sentence], folder: Path) -> None:
    check_folder(folder)
    folder.mkdir(parents=True, exist_ok=True)
    documents: list[int | str | None] = []
    types = _StoredTypes()
    any_raw = False
    with tempfile.TemporaryDirectory(dir=folder, prefix=".") as aside:
        for document, own in groupby(sentences, lambda sentence: sentence.document):
            written = running_text(own)
            any_raw |= any(sentence.raw for sentence, _ in written.sentences)
            Path(aside, f"{len(documents)}.txt").write_bytes(written.text.encode())
            marks = "".join(_entities(written, types))
            Path(aside, f"{len(documents)}.ann").write_bytes(marks.encode())
            documents.append(document)
        moves = [
            (Path(aside, f"{number}{suffix}"), folder / f"{name}{suffix}")
            for number, name in enumerate(_file_names(documents))
            for suffix in (".txt", ".ann")
        ]
        if labels := types.labels():
            for number, parent in enumerate({folder, *(place.parent for _, place in moves)}):
                Path(aside, f"{number}.conf").write_bytes(labels.encode())
                moves.append((Path(aside, f"{number}.conf"), parent / LABELS_FILE))
        for new, place in moves:
            if place.exists() and not filecmp.cmp(new, place, shallow=False):
                raise UserError("would be written over; name a new folder", place)
        for new, place in moves:
            place.parent.mkdir(parents=True, exist_ok=True)
            new.replace(place)

    listed = "".join(f"{name}\n" for name in sorted(types.values()))
    others = "[relations]\n\n[events]\n\n[attributes]\n"
    _write_unless_there(folder / "annotation.conf", f"[entities]\n{listed}\n{others}")
    if not any_raw:
        options = "[options]\nTokens\ttokenizer:whitespace\nSentences\tsplitter:newline\n"
        for parent in {place.parent for _, place in moves}:
            _write_unless_there(parent / SETTINGS_FILE, f"{ALREADY_SPLIT}\n{options}")


def _write_unless_there(path: Path, content: str) -> None:
    if not path.exists():
        path.write_bytes(content.encode())


class _StoredTypes(dict[str, str]):
    """Each type's name in the files. brat stores only ASCII letters, digits, `_` and `-`."""

    def __missing__(self, name: str) -> str:
        if "|" in name or name != " ".join(name.split()):
            fault = f"brat cannot hold the type {shorten(name)}"
            raise UserError(f"{fault}; rename it with `convert --type-map`, or write jsonl")
        stored = name if _STORABLE_TYPE.fullmatch(name) else re.sub(r"[\W_]+", "_", anyascii(name))
        stored = stored or "_"
        while stored in self.values():
            stored += "_"
        self[name] = stored
        return stored

    def labels(self) -> str | None:
        """The settings under which brat shows each type's own name, if any is respelled."""
        lines = "".join(f"{stored} | {name}\n" for name, stored in self.items() if name != stored)
        return f"{RESPELLED}\n[labels]\n{lines}\n[drawing]\n" if lines else None


def _entities(written: RunningText, types: _StoredTypes) -> Iterator[str]:
    numbers = count(1)
    for sentence, starts in written.sentences:
        for first, end, own_name in sentence.spans:
            name = types[own_name]
            last_end = starts[end - 1] + len(sentence.tokens[end - 1])
            # brat's own way with a name over a line end is a part for each line.
            parts = list(_LINE.finditer(written.text, starts[first], last_end))
            offsets = ";".join(f"{part.start()} {part.end()}" for part in parts)
            if parts:
                yield f"T{next(numbers)}\t{name} {offsets}\t{' '.join(p[0] for p in parts)}\n"


def _file_names(documents: Sequence[int | str | None]) -> Iterator[str]:
    """A different name for each document, which stays inside the folder on any system."""
    names = ["text" if document is None else str(document) for document in documents]
    paths = [[part for part in re.split(r"[\\/]", name) if part.strip(".")] for name in names]
    if all(os.path.isabs(name) or os.path.isfile(name) for name in names):
        # The documents are files, and the folder that they share is no part of their names.
        levels = zip(*(path[:-1] for path in paths), strict=False)
        shared = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))
        paths = [path[shared:] for path in paths]
    taken: set[str] = set()
    repeats = count(2)
    for path in paths:
        parts = (part.encode(errors="replace")[:_LONGEST_NAME_BYTES] for part in path or ["text"])
        name = "/".join(_NOT_IN_FILE_NAMES.sub("_", part.decode(errors="ignore")) for part in parts)
        unique = name = _DEVICE.sub("_", name.removesuffix(".txt"))
        while unique.casefold() in taken:
            unique = f"{name}-{next(repeats)}"
        taken.add(unique.casefold())
        yield unique
