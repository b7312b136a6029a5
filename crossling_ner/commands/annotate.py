from argparse import ArgumentParser, Namespace
from pathlib import Path

from crossling_ner.errors import UserError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "project",
        type=Path,
        nargs="?",
        metavar="PROJECT",
        help="the folder that keeps your work, made if new; default: choose in the page",
    )
    parser.add_argument(
        "--port", type=int, help="default: the first free one from 8765; 0 takes any free one"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")
    parser.add_argument(
        "--offline", action="store_true", help="offer no download of the careful model"
    )
    parser.add_argument(
        "--host", default="127.0.0.1", help="default: %(default)s, which only this machine reaches"
    )
    parser.add_argument("--token", help="the secret that every visitor needs; default: made up")


def run(arguments: Namespace) -> None:
    from crossling_ner.workbench.entrance import TOKEN_PATTERN
    from crossling_ner.workbench.server import annotate

    if arguments.token is not None and not TOKEN_PATTERN.fullmatch(arguments.token):
        raise UserError("--token must be 8 to 200 of the characters A-Z, a-z, 0-9, - and _")
    annotate(
        arguments.project and arguments.project.expanduser(),
        host=arguments.host,
        port=arguments.port,
        token=arguments.token,
        open_browser=not arguments.no_browser,
        offline=arguments.offline,
    )
