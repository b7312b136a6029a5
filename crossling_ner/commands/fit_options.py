"""The arguments that `fit`, `sources` and `distill` share."""

import logging
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from crossling_ner.commands.arguments import positive, reader_options, source_of, split_named
from crossling_ner.corpus.catalogue import CORPORA
from crossling_ner.corpus.source import Source
from crossling_ner.errors import UserError
from crossling_ner.fitting.api import fit_job
from crossling_ner.fitting.building import build_job
from crossling_ner.fitting.inputs import common_language
from crossling_ner.fitting.progress import shown_on_stderr
from crossling_ner.fitting.request import FitJob
from crossling_ner.vectors.pretrained import DEFAULT_MODEL

logger = logging.getLogger(__name__)


def add_fit_options(parser: ArgumentParser, *, needs_target: bool = True) -> None:
    many: dict[str, Any] = {"action": "append", "default": [], "metavar": "LANG=FILE"}
    parser.add_argument("--target", required=needs_target, help="your tagged sentences", **many)
    parser.add_argument(
        "--dev", metavar="FILE", help="sentences to score on; default: hold some out"
    )
    parser.add_argument(
        "--types",
        type=_names,
        metavar="A,B,C",
        help="the types that the target was annotated for; default: all that its files have",
    )
    parser.add_argument("--source", help="tagged sentences of a language that may help", **many)
    parser.add_argument(
        "--text",
        action="append",
        default=[],
        metavar="PATH",
        help="untagged text in your language, a file or a folder; the more the better",
    )
    bases = parser.add_mutually_exclusive_group()
    bases.add_argument(
        "--base",
        default=FitJob.base,
        metavar="MODEL",
        help="the pretrained model to start from: open (the default), africa (non-commercial "
        "terms), a file that `base` made, or careful (slower and better, after a download of "
        "1.1 GB; also as careful+africa)",
    )
    bases.add_argument(
        "--no-base",
        dest="base",
        action="store_const",
        const=None,
        default=FitJob.base,
        help="start from nothing",
    )
    parser.add_argument("--vectors", help="a vector table or file for a language", **many)
    parser.add_argument(
        "--subwords",
        nargs="?",
        const=DEFAULT_MODEL,
        default=DEFAULT_MODEL,
        metavar="MODEL",
        help="whose subword vectors to use; default: XLM-R's, which come with the package",
    )
    parser.add_argument(
        "--no-subwords", dest="subwords", action="store_const", const=None, help="use none"
    )
    parser.add_argument(
        "--offline",
        action="store_true",
        help="download nothing, even for --base careful, --subwords or --encoder",
    )
    parser.add_argument(
        "--gazetteer",
        default=[],
        action="append",
        metavar="TYPE=FILE",
        help="a list of names of one type, one on each line",
    )
    parser.add_argument(
        "--epochs", type=positive, metavar="N", help="default: by the size of the data"
    )
    parser.add_argument("--seed", type=int, default=FitJob.seed)
    parser.add_argument(
        "--device", default=FitJob.device, help="for training with no base: cpu, cuda, cuda:1, ..."
    )


def add_output_options(parser: ArgumentParser) -> None:
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="gets the model")
    parser.add_argument(
        "--no-dev", action="store_true", help="train on every sentence, and give no score"
    )
    parser.add_argument("--force", action="store_true", help="replace an existing model")


def job_of(arguments: Namespace, *, no_dev: bool = False, **more: Any) -> FitJob:
    """The job that these options ask for, with `more` arguments of the command's own."""
    if no_dev and arguments.dev:
        raise UserError("--dev and --no-dev each say how to score; give only one")
    targets = [given_corpus(spec, arguments) for spec in arguments.target]
    language = common_language(language for language, _ in targets)
    dev = arguments.dev and source_of(arguments.dev.removeprefix(f"{language}="), arguments)
    return build_job(
        [tagged for _, tagged in targets],
        reader_options(arguments),
        language=language,
        types=arguments.types,
        dev=False if no_dev else dev,
        sources=_grouped(given_corpus(spec, arguments) for spec in arguments.source),
        base=arguments.base,
        text=list(map(Path, arguments.text)),
        vectors=_tables_by_language(arguments.vectors),
        subwords=arguments.subwords,
        offline=arguments.offline,
        gazetteers=_grouped(
            split_named(spec, "--gazetteer LOC=places.txt") for spec in arguments.gazetteer
        ),
        epochs=arguments.epochs,
        seed=arguments.seed,
        device=arguments.device,
        **more,
    )


def _grouped(pairs: Iterable[tuple[str, Any]]) -> dict[str, list[Any]]:
    groups: dict[str, list[Any]] = {}
    for name, value in pairs:
        groups.setdefault(name, []).append(value)
    return groups


def _tables_by_language(specs: list[str]) -> dict[str, str]:
    tables: dict[str, str] = {}
    for spec in specs:
        language, table = split_named(spec, "--vectors swa=cc.sw.300.vec.gz")
        if language in tables:
            logger.warning(
                "A language has one word table, so %s is left out; `vectors join` makes one of two",
                tables[language],
            )
        tables[language] = table
    return tables


def fit_and_print(job: FitJob, arguments: Namespace) -> None:
    with shown_on_stderr() as progress:
        result = fit_job(job, arguments.out, force=arguments.force, progress=progress)
    print(result)


def given_corpus(spec: str, arguments: Namespace) -> tuple[str, Source]:
    """The language and the file of `LANG=FILE`, or of a known corpus."""
    if (name := spec.partition(":")[0]) in CORPORA:
        return CORPORA[name].language, source_of(spec, arguments)
    language, file = split_named(spec, "--target swa=train.txt")
    return language, source_of(file, arguments)


def _names(text: str) -> list[str]:
    return sorted({name.strip() for name in text.split(",")} - {""})
