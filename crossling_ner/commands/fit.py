from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from crossling_ner.commands.arguments import add_reader_options, positive
from crossling_ner.commands.fit_options import add_fit_options, add_output_options, job_of
from crossling_ner.recipes.fit_folder import FitFolder
from crossling_ner.stack import import_allennlp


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
    job = job_of(arguments, folds=arguments.folds)
    job = replace(job, encoder=arguments.encoder, start_from=arguments.start_from)
    FitFolder(arguments.out).check_free(arguments.force)
    import_allennlp()
    from crossling_ner.recipes.fit import fit

    print(fit(job, arguments.out, force=arguments.force))
