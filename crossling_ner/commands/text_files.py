"""Arguments for text that is to be tagged."""

import os
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from crossling_ner.commands.arguments import positive, source_of
from crossling_ner.corpus.documents import FileWalk, TextSource
from crossling_ner.corpus.documents.contents import without_own_settings
from crossling_ner.corpus.documents.readers import NAMED_KINDS
from crossling_ner.errors import UserError
from crossling_ner.files import open_bytes
from crossling_ner.processes import usable_cores

PATHS_HELP = (
    "files and folders: text, Word, PDF, web pages, OCR output, transcripts, e-mail, tables, JSON "
    "or tokens"
)
_MOST_JOBS = 4  # one process reads and splits for all, and cannot keep more of them busy


def add_text_kind(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        dest="kind",
        choices=NAMED_KINDS,
        help="raw text, a sentence a line, your own tokens in any layout that `convert` reads, "
        "JSON objects, a table, and so on; default: by each file's name and opening",
    )
    parser.add_argument(
        "--text-column",
        metavar="COLUMN",
        help="in a table or in JSON rows: the text's heading, or its column counting from 0",
    )
    parser.add_argument(
        "--tier",
        metavar="TIERS",
        help="in a transcript: the tiers that hold the utterances, with commas between them",
    )


def add_output(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        type=lambda text: None if text == "-" else Path(text).expanduser(),
        metavar="PATH",
        help="a file, or a folder for brat; default: standard output",
    )


def add_tagging_options(parser: ArgumentParser) -> None:
    """What `tag` and `names` share."""
    parser.add_argument("--language", metavar="LANG", help="default: the model's target language")
    add_text_kind(parser)
    parser.add_argument(
        "--names",
        default=[],
        action="append",
        metavar="[TYPE=]FILE",
        help="names that are always found: a table of name and type, or a name a line",
    )
    parser.add_argument(
        "--min-confidence",
        type=_probability,
        default=0.0,
        metavar="P",
        help="leave out entities of less, from 0 to 1",
    )
    parser.add_argument(
        "--skip-bad-rows", action="store_true", help="report a row that cannot be tagged, and go on"
    )
    parser.add_argument(
        "--jobs",
        type=positive,
        default=min(usable_cores(), _MOST_JOBS),
        metavar="N",
        help=f"processes that share a large input; default: one a core, up to {_MOST_JOBS}",
    )
    parser.add_argument("--device", default="cpu", help="cpu, cuda, cuda:1, ...")


def text_files(specs: Sequence[str], arguments: Namespace) -> list[TextSource]:
    """The files and folders that `specs` name. A wrong path is refused now, before any work."""
    files = []
    for spec in specs:
        spec, own = without_own_settings(spec)
        own = {name: getattr(arguments, name, None) for name in ("text_column", "tier")} | own
        source = source_of(spec, arguments)
        path, options = source.resolve()
        if not path.exists():
            with open_bytes(path):
                pass
        kind = getattr(arguments, "kind", None) or ("conll" if source.is_known else None)
        files.append(TextSource(str(path), kind, options, **own))
    return files


def walk_over(sources: Sequence[TextSource], own_files: Iterable[Path] = ()) -> FileWalk:
    """The command's `own_files` and its standard output may lie in a folder that it reads."""
    own = [Path(os.path.realpath(path)) for path in own_files]
    for source in sources:
        if os.path.isfile(source.path) and Path(os.path.realpath(source.path)) in own:
            raise UserError("is both the text and --out or --names; give two files", source.path)
    output = None
    with suppress(OSError):  # as in a notebook, where standard output is no file
        output = os.fstat(sys.stdout.fileno())

    def is_own(name: str) -> bool:
        path = Path(os.path.realpath(name))
        is_output = output is not None and path.exists() and os.path.samestat(output, path.stat())
        return is_output or path in own or path.parent in own

    return FileWalk(sources, is_excluded=is_own)


def check_all_were_read(files: FileWalk) -> None:
    """A file that the user named, unlike one that merely lay in a folder, must be read."""
    if count := files.named_files_unreadable:
        raise UserError(f"The results lack {count:,} of the files that you named.")


def name_list_files(specs: Sequence[str]) -> list[tuple[Path, str | None]]:
    """The file and the type, if any, of each `[TYPE=]FILE`."""
    files: list[tuple[Path, str | None]] = []
    for spec in specs:
        typed = None if os.path.exists(spec) else re.fullmatch(r"([^=:/\\]+)=(.+)", spec)
        files.append((Path(typed[2] if typed else spec).expanduser(), typed[1] if typed else None))
    return files


def _probability(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise ArgumentTypeError(f"expected a number from 0 to 1, such as 0.8, got {text!r}")
