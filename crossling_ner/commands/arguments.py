"""Arguments that several commands take."""

import json
import os
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

from crossling_ner.corpus import ReaderOptions
from crossling_ner.corpus.options import CHOICES, OPTION_KINDS
from crossling_ner.corpus.schemes import SCHEMES
from crossling_ner.corpus.source import Source
from crossling_ner.errors import UserError


def add_reader_options(parser: ArgumentParser, *, strict_help: str | None = None) -> None:
    group = parser.add_argument_group(
        "reader options",
        "These apply to every file. For one file alone, write FILE:encoding=latin-1:tag_column=2. "
        "A known corpus can stand for a file, as in masakhaner_swa:dev.",
    )
    group.add_argument("--encoding", help="default: UTF-8")
    for name in ("token", "tag", "pos"):
        group.add_argument(f"--{name}-column", type=int, metavar="N", help="counting from 0")
    group.add_argument("--scheme", help=f"one of {', '.join(SCHEMES)}; default: recognised")
    group.add_argument(
        "--strict", action="store_true", help=strict_help or "refuse ill-formed tags"
    )
    group.add_argument(
        "--type-map",
        type=_json,
        metavar="JSON",
        help='rename or drop types: {"PERS": "PER", "MISC": null}',
    )
    group.add_argument(
        "--token-prefix", metavar="TEXT", help="remove this from the start of tokens"
    )
    group.add_argument(
        "--nested", choices=CHOICES["nested"], help="which of two overlapping entities to keep"
    )
    group.add_argument(
        "--offsets", choices=CHOICES["offsets"], help="what offsets count; default: recognised"
    )
    group.add_argument("--annotator", metavar="NAME", help="who counts where annotators disagree")
    group.add_argument("--layer", metavar="NAME", help="the layer that holds the entities")


def reader_options(arguments: Namespace) -> ReaderOptions:
    return ReaderOptions(**{name: getattr(arguments, name) for name in OPTION_KINDS})


def source_of(spec: str, arguments: Namespace) -> Source:
    return Source.parse(spec).with_defaults(reader_options(arguments))


def split_named(spec: str, example: str) -> tuple[str, str]:
    """The two halves of `NAME=FILE`. An = inside a path, as in `runs\\a=1.txt`, is not that."""
    named = re.fullmatch(r"([^=:/\\]+)=(.+)", spec, re.DOTALL)
    if not named:
        raise UserError(f"{spec!r} lacks a name before it; write it as in {example}")
    return named[1], named[2]


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"expected a whole number of 1 or more, got {text!r}")
    return int(text)


def wants_colour() -> bool:
    wanted = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    if wanted and sys.platform == "win32":
        import colorama

        colorama.just_fix_windows_console()  # or the older console prints the codes themselves
    return wanted


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        raise ArgumentTypeError(
            """expected JSON in single quotes, as in '{"PERS": "PER"}'"""
        ) from None
