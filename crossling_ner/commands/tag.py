import sys
from argparse import ArgumentParser, Namespace
from itertools import chain

import crossling_ner
from crossling_ner.commands import text_files
from crossling_ner.commands.arguments import add_reader_options, wants_colour
from crossling_ner.corpus.writing import OUTPUT_FORMATS, check_output, format_for
from crossling_ner.errors import UserError
from crossling_ner.files import STANDARD_INPUT
from crossling_ner.tagging.documents import tag_files
from crossling_ner.tagging.names import read_known_names
from crossling_ner.tagging.outputs.writing import write_tagged


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model's file or folder")
    parser.add_argument(
        "files", nargs="*", metavar="PATH", help=f"{text_files.PATHS_HELP}; default: standard input"
    )
    parser.add_argument(
        "--to",
        choices=(*OUTPUT_FORMATS, "html", "terminal"),
        type=str.lower,
        help="default: by the suffix of --out, else terminal in one, else jsonl",
    )
    text_files.add_output(parser)
    text_files.add_tagging_options(parser)
    add_reader_options(parser)


def run(arguments: Namespace) -> None:
    out, to = arguments.out, _output_format(arguments)
    sources = text_files.text_files(arguments.files or [STANDARD_INPUT], arguments)
    if typing := not arguments.files and not arguments.kind and sys.stdin.isatty():
        sources = [source._replace(kind="lines") for source in sources]
    lists = text_files.name_list_files(arguments.names)
    files = text_files.walk_over(sources, filter(None, [out, *(path for path, _ in lists)]))
    known = read_known_names(lists, arguments.encoding)
    tagger = crossling_ner.load(arguments.model, device=arguments.device)
    names = known.for_tagging(tagger.types(arguments.language))
    types = list(dict.fromkeys([*tagger.types(arguments.language), *names.types]))
    all_types = list(dict.fromkeys(chain(types, *map(tagger.types, tagger.languages))))
    if typing:
        keys = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        print(f"Type a sentence and press Enter; {keys} ends.", file=sys.stderr)
    tagged = tag_files(
        tagger,
        files,
        arguments.language,
        min_confidence=arguments.min_confidence,
        names=names,
        skip_bad_rows=arguments.skip_bad_rows,
        jobs=arguments.jobs,
        on_pause=sys.stdout.flush,
    )
    write_tagged(
        tagged,
        to,
        out,
        types=types,
        all_types=all_types,
        many_files=not files.is_one_file,
        colour=wants_colour() and not out,
    )
    text_files.check_all_were_read(files)


def _output_format(arguments: Namespace) -> str:
    out, to = arguments.out, arguments.to
    if out and not to:
        to = "html" if out.suffix.lower() in (".html", ".htm") else format_for(out)
        if not to:
            raise UserError("its suffix names no format; add --to, as in --to jsonl", out)
    to = to or ("terminal" if sys.stdout.isatty() else "jsonl")
    check_output(to if to in OUTPUT_FORMATS else "jsonl", out)
    return to
