from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from crossling_ner.commands.arguments import add_reader_options, positive
from crossling_ner.commands.fit_options import add_fit_options, add_output_options, job_of
from crossling_ner.commands.text_files import add_text_kind, text_files
from crossling_ner.recipes.fit_folder import FitFolder
from crossling_ner.recipes.fit_job import Teacher
from crossling_ner.stack import import_allennlp


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("teacher", type=Path, metavar="TEACHER", help="the model that labels")
    parser.add_argument("files", nargs="+", metavar="FILE", help="untagged text")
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
    job = replace(job_of(arguments), teacher=Teacher(arguments.teacher, texts, arguments.sentences))
    FitFolder(arguments.out).check_free(arguments.force)
    import_allennlp()
    from crossling_ner.recipes.fit import fit

    print(fit(job, arguments.out, force=arguments.force))
