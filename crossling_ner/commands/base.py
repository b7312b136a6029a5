from argparse import ArgumentParser, Namespace
from pathlib import Path

from crossling_ner.commands.arguments import add_reader_options, positive
from crossling_ner.commands.fit_options import given_corpus
from crossling_ner.corpus.tables import cell_text, read_rows
from crossling_ner.errors import UserError
from crossling_ner.fitting.progress import shown_on_stderr
from crossling_ner.workflows.base_building import BaseJob, Credit, build_base

_CREDIT_COLUMNS = ("corpus", "credit", "terms")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpora", nargs="+", metavar="LANG=FILE", help="tagged sentences")
    parser.add_argument(
        "--model-labelled",
        action="append",
        default=[],
        metavar="LANG=FILE",
        help="sentences that a model tagged, which get a quarter of the batches at most",
    )
    parser.add_argument("--out", required=True, type=Path, metavar="NAME.xner")
    parser.add_argument("--force", action="store_true", help="replace an existing file")
    parser.add_argument(
        "--from", dest="start", metavar="BASE", help="go on from open, africa or a base's file"
    )
    parser.add_argument(
        "--epochs",
        type=positive,
        default=13,
        metavar="N",
        help="each of up to 480,000 tokens; default: %(default)s",
    )
    parser.add_argument(
        "--credits",
        metavar="TABLE",
        help="for the card: a table with the columns corpus (a LANG above), credit and terms",
    )
    parser.add_argument("--base-version", default="1", metavar="TEXT", help="for the card")
    parser.add_argument("--no-subwords", action="store_true", help="use no subword table")
    parser.add_argument("--seed", type=positive, default=1)
    add_reader_options(parser)


def run(arguments: Namespace) -> None:
    out = arguments.out.expanduser()
    if out.is_dir():
        raise UserError("is a folder; give a file such as my-base.xner as --out", out)
    if out.exists() and not arguments.force:
        raise UserError("already exists; choose another --out, or add --force to replace it", out)
    corpora = [given_corpus(spec, arguments) for spec in arguments.corpora]
    model_labelled = [given_corpus(spec, arguments) for spec in arguments.model_labelled]
    credits = _read_credits(arguments.credits) if arguments.credits else {}
    job = BaseJob(
        corpora=[*corpora, *model_labelled],
        model_labelled={language for language, _ in model_labelled},
        epochs=arguments.epochs,
        credits={name: Credit(*cells) for name, cells in credits.items()},
        start=arguments.start,
        subwords=not arguments.no_subwords,
        version=arguments.base_version,
        seed=arguments.seed,
    )
    with shown_on_stderr() as progress:
        build_base(job, out, progress)
    print(f"Base: {out}\nUse it with `crossling-ner fit --base {out} ...`")


def _read_credits(path: str) -> dict[str, list[str]]:
    """The credit and the terms of each corpus."""
    rows = [[cell_text(cell).strip() for cell in row.cells] for row in read_rows(path)]
    header = [name.lower() for name in rows[0]] if rows else []
    if not set(_CREDIT_COLUMNS) <= set(header):
        raise UserError(f"expected a first row with {', '.join(_CREDIT_COLUMNS)}", path)
    records = [dict(zip(header, row, strict=False)) for row in rows[1:] if any(row)]
    return {r.get("corpus", ""): [r.get("credit", ""), r.get("terms", "")] for r in records}
