import sys
from argparse import ArgumentParser, Namespace
from itertools import chain

import crossling_ner
from crossling_ner.commands.arguments import add_reader_options, wants_colour
from crossling_ner.commands.text_files import add_text_kind, text_files
from crossling_ner.corpus.writing import FORMATS, json_line, write_corpus
from crossling_ner.files import STANDARD_INPUT


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "model", metavar="MODEL", help="a model.tar.gz, or the folder that holds it"
    )
    parser.add_argument("files", nargs="*", metavar="FILE", help="default: standard input")
    parser.add_argument("--language", metavar="LANG", help="default: the model's target language")
    add_text_kind(parser)
    parser.add_argument(
        "--to", choices=(*FORMATS, "html", "terminal"), help="default: terminal in one, else jsonl"
    )
    parser.add_argument("--device", default="cpu", help="cpu, cuda, cuda:1, ...")
    add_reader_options(parser)


def run(arguments: Namespace) -> None:
    inputs = text_files(arguments.files or [STANDARD_INPUT], arguments)
    tagger = crossling_ner.load(arguments.model, device=arguments.device)
    language = tagger.choose_language(arguments.language)
    from crossling_ner.tagging.display import as_html, as_terminal_text
    from crossling_ner.tagging.inputs import read_passages
    from crossling_ner.tagging.tagger import BLOCK_TOKENS

    typing = not arguments.files and sys.stdin.isatty()
    if typing and not arguments.kind:
        print("Type a sentence and press Enter; Ctrl-D ends.", file=sys.stderr)
        inputs = [file._replace(kind="lines") for file in inputs]
    passages = chain.from_iterable(
        read_passages(tagger, path, kind, language, options) for path, kind, options in inputs
    )
    results = tagger.stream(passages, 1 if typing else BLOCK_TOKENS)
    types = list(dict.fromkeys(chain(tagger.types(language), *map(tagger.types, tagger.languages))))
    to = arguments.to or ("terminal" if sys.stdout.isatty() else "jsonl")
    if to == "jsonl":
        sys.stdout.writelines(json_line(result.to_json()) for result in results)
    elif to == "html":
        own_only = all(kind != "jsonl" for _, kind, _ in inputs)
        sys.stdout.writelines(as_html(results, tagger.types(language) if own_only else types))
    elif to == "terminal":
        sys.stdout.writelines(as_terminal_text(results, types, wants_colour()))
    else:
        sentences = (s for result in results for s in result.sentences if s.tokens)
        sys.stdout.writelines(write_corpus(sentences, to))
