from argparse import ArgumentParser, Namespace
from pathlib import Path

from crossling_ner.commands.arguments import add_reader_options, positive
from crossling_ner.commands.fit_options import (
    add_fit_options,
    add_output_options,
    fit_and_print,
    job_of,
)
from crossling_ner.commands.text_files import PATHS_HELP, add_text_kind, text_files
from crossling_ner.fitting.request import Teacher


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("teacher", type=Path, metavar="TEACHER", help="the model that labels")
    parser.add_argument("files", nargs="+", metavar="PATH", help=PATHS_HELP)
    parser.add_argument(
        "--sentences",
        type=positive,
        default=Teacher.sentences,
        metavar="N",
        help="label at most this many, chosen at random; default: %(default)s",
    )
    add_text_kind(parser)
    add_fit_options(parser)
    add_output_options(parser)
    add_reader_options(parser)


def run(arguments: Namespace) -> None:
    texts = text_files(arguments.files, arguments)
    teacher = Teacher(arguments.teacher, texts, arguments.sentences)
    fit_and_print(job_of(arguments, teacher=teacher, no_dev=arguments.no_dev), arguments)
