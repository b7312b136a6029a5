from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from crossling_ner.commands.arguments import add_reader_options, positive, source_of, split_named
from crossling_ner.corpus.catalogue import CORPORA
from crossling_ner.corpus.source import Source
from crossling_ner.errors import UserError
from crossling_ner.recipes.fit_folder import FitFolder
from crossling_ner.recipes.fit_job import FitJob
from crossling_ner.stack import import_allennlp
from crossling_ner.vectors.subwords import DEFAULT_MODEL


def add_arguments(parser: ArgumentParser) -> None:
    many: dict[str, Any] = {"action": "append", "metavar": "LANG=FILE"}
    parser.add_argument("--target", required=True, help="your tagged sentences", **many)
    parser.add_argument(
        "--dev", metavar="FILE", help="sentences to score on; default: hold some out"
    )
    parser.add_argument(
        "--source", default=[], help="tagged sentences of a language that may help", **many
    )
    parser.add_argument(
        "--vectors", default=[], help="a vector table or file for a language", **many
    )
    parser.add_argument(
        "--subwords",
        nargs="?",
        const=DEFAULT_MODEL,
        metavar="MODEL",
        help="add a multilingual transformer's subword vectors; default: XLM-R (downloads 1.1 GB)",
    )
    parser.add_argument(
        "--gazetteer",
        default=[],
        action="append",
        metavar="TYPE=FILE",
        help="a list of names of one type, one on each line",
    )
    parser.add_argument("--out", required=True, type=Path, metavar="DIR", help="gets model.tar.gz")
    parser.add_argument(
        "--folds", type=positive, metavar="K", help="cross-validate, then fit on everything"
    )
    parser.add_argument(
        "--from", dest="start_from", type=Path, metavar="MODEL", help="continue this model"
    )
    parser.add_argument(
        "--epochs", type=positive, metavar="N", help="default: by the size of the data"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--device", default="cpu", help="cpu, cuda, cuda:1, ...")
    parser.add_argument("--force", action="store_true", help="replace an existing model")
    add_reader_options(parser)


def run(arguments: Namespace) -> None:
    targets = [_language_and_source(spec, arguments) for spec in arguments.target]
    sources = [_language_and_source(spec, arguments) for spec in arguments.source]
    language, first = targets[0]
    if any(other != language for other, _ in targets):
        raise UserError("every --target must have the same language; give the others as --source")
    dev = None
    if arguments.dev:
        dev = source_of(arguments.dev.removeprefix(f"{language}="), arguments)
        dev = replace(dev, split=dev.split or "dev") if dev.is_known else dev
    elif first.is_known and first.split != "dev" and not arguments.folds:
        dev = Source(first.path, first.options, "dev")
    FitFolder(arguments.out).check_free(arguments.force)

    import_allennlp()
    from crossling_ner.recipes.fit import fit

    job = FitJob(
        language=language,
        target=[source for _, source in targets],
        dev=dev,
        sources=sources,
        vectors=dict(
            split_named(spec, "--vectors swa=cc.sw.300.vec.gz") for spec in arguments.vectors
        ),
        subwords=arguments.subwords,
        gazetteers=[
            split_named(spec, "--gazetteer LOC=places.txt") for spec in arguments.gazetteer
        ],
        start_from=arguments.start_from,
        folds=arguments.folds,
        epochs=arguments.epochs,
        seed=arguments.seed,
        device=arguments.device,
    )
    print(fit(job, arguments.out, force=arguments.force))


def _language_and_source(spec: str, arguments: Namespace) -> tuple[str, Source]:
    if (name := spec.partition(":")[0]) in CORPORA:
        return CORPORA[name].language, source_of(spec, arguments)
    language, file = split_named(spec, "--target swa=train.txt")
    return language, source_of(file, arguments)
