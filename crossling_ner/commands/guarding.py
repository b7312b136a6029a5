"""
Keeps every command from writing over something that it reads, and out of loops of links.

`main` runs each command inside `guarding_inputs`, which takes any argument for a possible input, so
a new command or option is covered by itself. A command that writes other files than `--out` names
them in a function `outputs(arguments)` of its module.
"""

import errno
import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from crossling_ner.corpus.catalogue import CORPORA, SPLITS
from crossling_ner.corpus.documents.folders import files_under
from crossling_ner.corpus.own_outputs import is_recorded_output, record_output
from crossling_ner.corpus.source import split_settings
from crossling_ner.errors import UserError
from crossling_ner.locations import ARCHIVE, MODEL_FILE
from crossling_ner.safe_writing import check_replaceable

_NEVER_INPUTS = ("out", "command", "action", "to", "kind", "language", "text_column", "tier")


@contextmanager
def guarding_inputs(arguments: Namespace, outputs: Iterable[Path] | None = None) -> Iterator[None]:
    """
    Refuse an output that is one of the inputs, under any name, or a user's file in a folder that is
    read. What the command writes into such a folder is recorded, so that it can be written again.

    Args:
        arguments: The parsed command line.
        outputs: The files to be written; by default `--out`, or the model in it if it is a folder.
    """
    outputs = _outputs_of(arguments) if outputs is None else [p.expanduser() for p in outputs]
    meant = _paths_in(arguments)
    for path in [*meant, *outputs]:
        _refuse_if_loop(path)
    inputs = list(filter(os.path.exists, meant))
    folders = [path for path in inputs if os.path.isdir(path)]
    before = {output: _status(output) for output in outputs}
    for output, status in before.items():
        if status and os.path.isfile(output):
            _refuse_if_read(output, status, inputs, folders)
            check_replaceable(output)
    try:
        yield
    finally:
        for output, status in before.items():
            was_written = os.path.isfile(output) and _version(_status(output)) != _version(status)
            if was_written and any(_lies_in(output, folder) for folder in folders):
                record_output(output)


def _refuse_if_loop(path: Path) -> None:
    """Before Python 3.13, `Path.resolve` answers one with a `RuntimeError`."""
    try:
        os.stat(path)
    except (OSError, ValueError) as error:
        if getattr(error, "errno", None) == errno.ELOOP:
            raise UserError("leads through a link back to itself; remove that link", path) from None


def _refuse_if_read(
    output: Path, status: os.stat_result, inputs: list[Path], folders: list[Path]
) -> None:
    def is_output(path: str | Path | int) -> bool:
        other = _status(path)
        if other and not other.st_ino:  # some network drives number no files
            return not isinstance(path, int) and os.path.realpath(path) == os.path.realpath(output)
        return other is not None and os.path.samestat(status, other)

    cure = "and writing it would destroy it; choose another --out"
    for path in filter(is_output, inputs):
        alias = "" if path == output else f" (as {path})"
        raise UserError(f"this command reads this file{alias}, {cure}", output)
    with suppress(AttributeError, OSError, ValueError):  # standard input may be closed, or no file
        if is_output(sys.stdin.fileno()):
            raise UserError(f"this command reads this file as its standard input, {cure}", output)
    for folder in folders:
        is_there = any(map(is_output, files_under(str(folder), lambda error: None)))
        if is_there and not is_recorded_output(output):
            raise UserError(f"this command reads this file as part of {folder}, {cure}", output)


def _outputs_of(arguments: Namespace) -> list[Path]:
    out = getattr(arguments, "out", None)
    if out is None or str(out) == "-":
        return []
    out = Path(out).expanduser()
    return [out, out / MODEL_FILE, out / ARCHIVE]  # whichever it is or becomes, a file or a folder


def _paths_in(arguments: Namespace) -> list[Path]:
    """All that may be meant as inputs."""
    values = (value for name, value in vars(arguments).items() if name not in _NEVER_INPUTS)
    paths = (path for text in _texts(values) for path in _paths_meant_by(text))
    return list(dict.fromkeys(paths))


def _texts(values: Iterable[object]) -> Iterator[str]:
    for value in values:
        if isinstance(value, list):
            yield from _texts(value)
        elif isinstance(value, str | Path):
            yield str(value)


def _paths_meant_by(argument: str) -> Iterator[Path]:
    """For `PATH`, `NAME=PATH`, `PATH:option=value` and a known corpus."""
    for spec in filter(None, (argument, argument.partition("=")[2])):
        name, *settings = split_settings(spec)
        path = Path(os.path.expanduser(name))
        if name in CORPORA and not path.is_file():
            path = CORPORA[name].path(next((s for s in settings if s in SPLITS), "train"))
        yield path
        if path.suffix == ".ann":  # brat's marks are read with their text
            yield path.with_suffix(".txt")


def _lies_in(file: Path, folder: Path) -> bool:
    spellings = (os.path.realpath, os.path.abspath)
    return any(Path(spell(file)).is_relative_to(spell(folder)) for spell in spellings)


def _status(path: str | Path | int) -> os.stat_result | None:
    try:
        return os.stat(path)
    except (OSError, ValueError):
        return None


def _version(status: os.stat_result | None) -> tuple[int, int] | None:
    return status and (status.st_ino, status.st_mtime_ns)
