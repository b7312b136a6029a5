"""`crossling-ner vectors`: the arguments. `vectors_making` and `vectors_inspecting` do the work."""

import importlib
from argparse import ArgumentParser, Namespace

from crossling_ner.commands.arguments import positive
from crossling_ner.vectors.bilbowa import Settings
from crossling_ner.vectors.plain_text import MAX_WORDS, MIN_COUNT
from crossling_ner.vectors.subwords import DEFAULT_MODEL
from crossling_ner.vectors.table import PRECISIONS

_DEFAULT = "default: %(default)s"


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)

    def action(name: str, summary: str, *, makes: bool) -> ArgumentParser:
        subparser = actions.add_parser(name, help=summary, description=summary)
        subparser.set_defaults(module="vectors_making" if makes else "vectors_inspecting")
        subparser.add_argument("--encoding", help="of the files read; default: UTF-8")
        if makes:
            subparser.add_argument(
                "--kind", help="the table's name after the language, as in de.KIND"
            )
            subparser.add_argument(
                "--force", action="store_true", help="replace a table of that name"
            )
        return subparser

    _import(
        action("import", "from a word2vec, GloVe or fastText file or a spaCy model", makes=True)
    )
    _spectral(action("spectral", "eigenwords from plain text", makes=True))
    _bilbowa(action("bilbowa", "one space for several languages, from parallel text", makes=True))
    _align(action("align", "rotate existing tables into one space", makes=True))
    _join(action("join", "put two of a language's tables side by side", makes=True))
    subwords = action("subwords", "the subword table of a multilingual transformer", makes=True)
    subwords.add_argument(
        "model", nargs="?", default=DEFAULT_MODEL, help="a hub name or folder; " + _DEFAULT
    )
    subwords.add_argument("--width", type=positive, default=256, help=_DEFAULT)

    action("list", "show the tables that are here", makes=False)
    export = action("export", "print a table as word2vec text", makes=False)
    export.add_argument("table", metavar="TABLE")
    neighbours = action("neighbours", "show the words closest to some words", makes=False)
    neighbours.add_argument("table", metavar="TABLE")
    neighbours.add_argument("words", nargs="+", metavar="WORD")
    neighbours.add_argument("--among", metavar="TABLE", help="another table of the same space")
    neighbours.add_argument("--count", type=positive, default=10, help=_DEFAULT)
    evaluate = action("evaluate", "word translation precision against a list", makes=False)
    evaluate.add_argument("table", metavar="FROM_TABLE")
    evaluate.add_argument("other", metavar="TO_TABLE")
    evaluate.add_argument(
        "word_list", metavar="WORD_LIST", help="a word and its translation on each line"
    )


def run(arguments: Namespace) -> None:
    module = importlib.import_module(f"crossling_ner.commands.{arguments.module}")
    getattr(module, f"run_{arguments.action}")(arguments)


def _import(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE")
    parser.add_argument("--language", required=True, metavar="LANG")
    parser.add_argument("--limit", type=positive, metavar="N", help="keep only the first N words")
    parser.add_argument(
        "--precision", choices=PRECISIONS, help="default: float16, or int8 for a large table"
    )


def _join(parser: ArgumentParser) -> None:
    parser.add_argument("tables", nargs=2, metavar="TABLE")
    parser.add_argument("--language", required=True, metavar="LANG")


def _from_text(parser: ArgumentParser, width: int) -> None:
    parser.add_argument("--width", type=positive, default=width, help=_DEFAULT)
    parser.add_argument(
        "--min-count", type=positive, default=MIN_COUNT, help="leave out rarer words; " + _DEFAULT
    )
    parser.add_argument("--max-words", type=positive, default=MAX_WORDS, help=_DEFAULT)
    parser.add_argument("--keep-case", action="store_true", help="default: lower-case the text")
    parser.add_argument("--seed", type=int, default=0, help=_DEFAULT)


def _spectral(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="default: text/LANG.txt under the data root"
    )
    parser.add_argument("--language", required=True, metavar="LANG")
    parser.add_argument("--method", choices=("oscca", "tscca"), default="oscca", help=_DEFAULT)
    _from_text(parser, 200)


def _bilbowa(parser: ArgumentParser) -> None:
    parser.add_argument("--languages", nargs="+", required=True, metavar="LANG")
    parser.add_argument(
        "--text",
        action="append",
        default=[],
        metavar="LANG=FILE",
        help="default: text/LANG.txt under the data root",
    )
    parser.add_argument(
        "--parallel",
        action="append",
        nargs=2,
        default=[],
        metavar="LANG=FILE",
        help="two files whose lines translate each other; default: parallel/ under the data root",
    )
    _from_text(parser, Settings.width)
    for name in ("window", "negatives", "epochs"):
        parser.add_argument(
            f"--{name}", type=positive, default=getattr(Settings, name), help=_DEFAULT
        )
    parser.add_argument(
        "--lambda",
        dest="weight",
        type=float,
        default=Settings.weight,
        help="the alignment's weight; " + _DEFAULT,
    )
    parser.add_argument(
        "--threads", type=positive, help="default: every core; only 1 repeats exactly"
    )


def _align(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--languages",
        nargs="+",
        required=True,
        metavar="LANG",
        help="the first one's space is kept",
    )
    parser.add_argument(
        "--from", dest="source_kind", default="imported", metavar="KIND", help=_DEFAULT
    )
    parser.add_argument(
        "--word-list",
        action="append",
        default=[],
        metavar="LANG=FILE",
        help="LANG's words, each with its translation in the first language; "
        "default: identical strings",
    )
