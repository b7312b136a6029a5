"""The arguments that `fit`, `sources` and `distill` share."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from crossling_ner.commands.arguments import positive, source_of, split_named
from crossling_ner.corpus.catalogue import CORPORA
from crossling_ner.corpus.sentence import ANY_LANGUAGE
from crossling_ner.corpus.source import Source
from crossling_ner.errors import UserError
from crossling_ner.recipes.fit_job import FitJob
from crossling_ner.vectors.subwords import DEFAULT_MODEL


def add_fit_options(parser: ArgumentParser, *, needs_target: bool = True) -> None:
    many: dict[str, Any] = {"action": "append", "default": [], "metavar": "LANG=FILE"}
    parser.add_argument("--target", required=needs_target, help="your tagged sentences", **many)
    parser.add_argument(
        "--dev", metavar="FILE", help="sentences to score on; default: hold some out"
    )
    parser.add_argument("--source", help="tagged sentences of a language that may help", **many)
    parser.add_argument("--vectors", help="a vector table or file for a language", **many)
    parser.add_argument(
        "--subwords",
        nargs="?",
        const=DEFAULT_MODEL,
        default=DEFAULT_MODEL,
        metavar="MODEL",
        help="whose subword vectors to use; default: XLM-R's, which downloads 1.1 GB once",
    )
    parser.add_argument(
        "--no-subwords", dest="subwords", action="store_const", const=None, help="use none"
    )
    parser.add_argument(
        "--offline",
        action="store_true",
        help="download nothing; train without subword vectors unless they are here already",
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
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--device", default="cpu", help="cpu, cuda, cuda:1, ...")


def add_output_options(parser: ArgumentParser) -> None:
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="gets model.tar.gz")
    parser.add_argument("--force", action="store_true", help="replace an existing model")


def job_of(arguments: Namespace, *, folds: int | None = None) -> FitJob:
    targets = [_language_and_source(spec, arguments) for spec in arguments.target]
    language = targets[0][0] if targets else ANY_LANGUAGE
    if any(other != language for other, _ in targets):
        raise UserError("every --target must have the same language; give the others as --source")
    dev = None
    if arguments.dev:
        dev = source_of(arguments.dev.removeprefix(f"{language}="), arguments)
        dev = replace(dev, split=dev.split or "dev") if dev.is_known else dev
    elif targets and (first := targets[0][1]).is_known and first.split != "dev" and not folds:
        dev = Source(first.path, first.options, "dev")
    return FitJob(
        language=language,
        target=[source for _, source in targets],
        dev=dev,
        sources=[_language_and_source(spec, arguments) for spec in arguments.source],
        vectors=dict(
            split_named(spec, "--vectors swa=cc.sw.300.vec.gz") for spec in arguments.vectors
        ),
        subwords=arguments.subwords,
        offline=arguments.offline,
        gazetteers=[
            split_named(spec, "--gazetteer LOC=places.txt") for spec in arguments.gazetteer
        ],
        folds=folds,
        epochs=arguments.epochs,
        seed=arguments.seed,
        device=arguments.device,
    )


def _language_and_source(spec: str, arguments: Namespace) -> tuple[str, Source]:
    if (name := spec.partition(":")[0]) in CORPORA:
        return CORPORA[name].language, source_of(spec, arguments)
    language, file = split_named(spec, "--target swa=train.txt")
    return language, source_of(file, arguments)
