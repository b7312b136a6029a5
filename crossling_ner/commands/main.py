"""Finds the subcommand, and turns a user's mistake into one message."""

import argparse
import copy
import errno
import glob
import importlib
import io
import logging
import os
import sqlite3
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from crossling_ner import __version__
from crossling_ner.errors import NotInstalled, UserError, locate
from crossling_ner.stack import collect_garbage_seldom, is_lite, lite_refusal

_NO_ROOM = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
_NO_ROOM_MESSAGE = "could not write everything ({}); make room, and run the command again"

COMMANDS = {
    "demo": "go from a toy sample's articles to a table of their names",
    "fit": "train a tagger on your own tagged files",
    "tag": "find the entities in text",
    "annotate": "mark names in your documents and train a tagger, in the browser",
    "names": "make a table of every name in your documents",
    "serve": "answer tagging requests over HTTP",
    "evaluate": "score a model on a tagged file",
    "info": "print a model's card",
    "export": "write a model as one file, or as an archive for AllenNLP",
    "download": "get the transformer that careful models read",
    "base": "pretrain a base model for `fit` to start from",
    "sources": "find out which other language helps yours",
    "suggest": "pick the sentences of a text that are most worth tagging next",
    "distill": "train a fast tagger on text that a slower one labels",
    "check": "describe tagged files and point out likely mistakes",
    "convert": "rewrite a tagged file in another layout or scheme",
    "score": "score predictions as conlleval does",
    "features": "list a maximum-entropy model's strongest features",
    "data": "list and download the known corpora",
    "vectors": "import, make and inspect word vectors",
    "errors": "sort a tagger's mistakes by kind, or show what another one fixes",
    "compare": "test the difference of two taggers, or list that of two configs",
    "reproduce": "run a suite of configs over seeds, such as a table of the paper",
    "search": "search a config's hyperparameters on dev data",
    "init": "copy the configs and the sample into a folder",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line `argv`, by default the process's own. Returns the exit status."""
    run_script = os.environ.pop("CROSSLING_NER_RUN", None) if argv is None else None
    argv = _own_arguments() if argv is None else argv
    _prepare_standard_output()
    logger, handler = logging.getLogger("crossling_ner"), logging.StreamHandler()
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    collect_garbage_seldom()
    # The hub's other way of downloading neither stops for Ctrl-C nor goes on after a break.
    os.environ.setdefault("HF_HUB_DISABLE_XET", "1")
    try:
        _run(argv)
        sys.stdout.flush()
    except BrokenPipeError:  # as under `| head`
        _abandon_standard_output()
        return 141
    except NotInstalled as error:
        if run_script:  # `./run` adds what is missing, and starts the command over
            os.execv(run_script, [run_script, "--with", error.need, "crossling-ner", *argv])
        return _fail(str(error))
    except UserError as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(_describe(error))
    except sqlite3.OperationalError as error:
        if "disk" not in str(error):  # "database or disk is full", "disk I/O error"
            raise
        return _fail(_NO_ROOM_MESSAGE.format(error))
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130
    finally:
        logger.removeHandler(handler)
    return 0


def _own_arguments() -> list[str]:
    """Windows' shells leave `*.txt` for the program to expand."""
    if sys.platform != "win32":
        return sys.argv[1:]
    arguments = []
    for argument in sys.argv[1:]:
        pattern = "*".join(map(glob.escape, argument.split("*")))
        arguments += ("*" in argument and sorted(glob.glob(pattern))) or [argument]
    return arguments


def _run(argv: Sequence[str]) -> None:
    parser = _Parser(
        "crossling-ner",
        description="Named-entity recognition for languages with little tagged data.",
    )
    parser.add_argument("--version", action="version", version=__version__)
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    try:
        for name, summary in COMMANDS.items():
            description = summary[0].upper() + summary[1:] + "."
            subparser = subparsers.add_parser(name, help=summary, description=description)
            if name in argv[:1]:
                command = importlib.import_module(f"crossling_ner.commands.{name}")
                command.add_arguments(subparser)
        arguments = parser.parse_args(argv or ["--help"])
        from crossling_ner.commands.guarding import guarding_inputs

        outputs = command.outputs(arguments) if hasattr(command, "outputs") else None
        with guarding_inputs(arguments, outputs):
            command.run(arguments)
    except ModuleNotFoundError:
        if is_lite():
            raise lite_refusal(f"`{argv[0]}`") from None
        raise


class _Parser(argparse.ArgumentParser):
    """Lets options stand between files, as in `tag MODEL --to terminal story.txt`."""

    _is_mixing = False

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        parsed, left_over = super().parse_known_args(args, copy.copy(namespace))
        has_commands = any(action.nargs == argparse.PARSER for action in self._actions)
        if not left_over or has_commands or self._is_mixing:
            return parsed, left_over
        self._is_mixing = True  # argparse's own way of mixing calls this method
        try:
            return self.parse_known_intermixed_args(args, namespace)
        finally:
            self._is_mixing = False


def _prepare_standard_output() -> None:
    if sys.platform == "win32" and isinstance(sys.stderr, io.TextIOWrapper):
        # In a file or a pipe, the system's code page would spell most scripts as \u1234.
        sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
    if not isinstance(sys.stdout, io.TextIOWrapper):
        return
    if sys.stdout is sys.__stdout__ and isinstance(sys.stdout.buffer, io.FileIO):
        # Unbuffered, as under `python -u`, it would lose the rest of a short write in silence.
        buffer = io.BufferedWriter(io.FileIO(sys.stdout.fileno(), "w", closefd=False))
        sys.stdout = io.TextIOWrapper(buffer, "utf-8", line_buffering=True)
    # Line ends are not translated, because offsets count them.
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")


def _abandon_standard_output() -> None:
    """Or Python would try the failed write again as it exits."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _describe(error: OSError) -> str:
    reason = error.strerror or str(error)
    if error.errno in _NO_ROOM:
        reason = _NO_ROOM_MESSAGE.format(reason)
    return locate(reason, error.filename)


def _fail(message: str) -> int:
    try:
        sys.stdout.flush()
    except OSError:
        _abandon_standard_output()
    print(message, file=sys.stderr)
    return 1
