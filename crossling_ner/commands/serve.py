import logging
from argparse import ArgumentParser, Namespace
from datetime import datetime
from pathlib import Path

import crossling_ner

logger = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model's file or folder")
    parser.add_argument(
        "--host", default="127.0.0.1", help="default: %(default)s, which is this machine alone"
    )
    parser.add_argument(
        "--port", type=int, default=8000, help="default: %(default)s; 0 takes any free one"
    )
    parser.add_argument(
        "--allow-host",
        default=[],
        action="append",
        metavar="NAME",
        help="also answer requests that are made to this name",
    )
    parser.add_argument(
        "--language",
        metavar="LANG",
        help="for requests that name none; default: the model's target",
    )
    parser.add_argument("--device", default="cpu", help="cpu, cuda, cuda:1, ...")


def run(arguments: Namespace) -> None:
    from crossling_ner.serving import http
    from crossling_ner.serving.app import create_app
    from crossling_ner.serving.hosts import HostGuard, is_local

    tagger = crossling_ner.load(arguments.model, device=arguments.device)
    app = create_app(tagger, arguments.language, _version_of(Path(arguments.model).expanduser()))
    # A server that is open to a network has names that it cannot know, such as a container's.
    if is_local(arguments.host) or arguments.allow_host:
        app.add_middleware(HostGuard, listening_on=arguments.host, allowed=arguments.allow_host)
    http.run(
        app,
        arguments.host,
        arguments.port,
        on_ready=lambda address: logger.info("Serving at %s (Ctrl-C stops)", address),
    )


def _version_of(model: Path) -> str:
    """The model's name and time, which differ for one that is trained again in the same place."""
    if not model.exists():
        return model.name
    changed = max(path.stat().st_mtime for path in [model, *model.glob("model.*")])
    return f"{model.resolve().name} {datetime.fromtimestamp(changed):%Y-%m-%d %H:%M:%S}"
