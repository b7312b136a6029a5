from argparse import ArgumentParser, Namespace
from pathlib import Path

from crossling_ner.fitting import careful_base
from crossling_ner.fitting.progress import Progress, shown_on_stderr
from crossling_ner.runtime.transformer.layers_file import layers_path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        dest="source",
        type=Path,
        metavar="PATH",
        help="download nothing, and take it from a folder of XLM-R's files, or from the file "
        "that this command made on another machine",
    )


def run(arguments: Namespace) -> None:
    with shown_on_stderr() as progress:
        careful_base.download(
            lambda here, total: progress(Progress("Downloading", here, total or here)),
            source=arguments.source and arguments.source.expanduser(),
        )
    print(f"The transformer is in {layers_path(careful_base.transformer().checksum)}")
