from argparse import ArgumentParser, Namespace
from pathlib import Path

from crossling_ner.commands.arguments import add_reader_options, positive
from crossling_ner.commands.fit_options import (
    add_fit_options,
    add_output_options,
    fit_and_print,
    job_of,
)


def add_arguments(parser: ArgumentParser) -> None:
    add_fit_options(parser, needs_target=False)
    parser.add_argument(
        "--encoder",
        metavar="NAME",
        help="fine-tune this transformer, such as FacebookAI/xlm-roberta-base; slow without a GPU",
    )
    parser.add_argument(
        "--folds", type=positive, metavar="K", help="cross-validate, then fit on everything"
    )
    parser.add_argument(
        "--from", dest="start_from", type=Path, metavar="MODEL", help="continue this model"
    )
    add_output_options(parser)
    add_reader_options(parser)


def run(arguments: Namespace) -> None:
    job = job_of(
        arguments,
        encoder=arguments.encoder,
        folds=arguments.folds,
        no_dev=arguments.no_dev,
        start_from=arguments.start_from,
    )
    fit_and_print(job, arguments)
