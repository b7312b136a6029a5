from argparse import ArgumentParser, Namespace
from pathlib import Path

from crossling_ner.commands.arguments import wants_colour
from crossling_ner.fitting.workspace import refuse_to_replace_model
from crossling_ner.workflows.demo import run_demo

_OWN_FOLDER = Path("demo-model")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, default=_OWN_FOLDER, metavar="DIR", help="default: %(default)s"
    )
    parser.add_argument("--force", action="store_true", help="replace a model in another folder")


def run(arguments: Namespace) -> None:
    refuse_to_replace_model(arguments.out, arguments.force or arguments.out == _OWN_FOLDER)
    for text in run_demo(arguments.out, wants_colour()):
        print(text, end="", flush=True)
