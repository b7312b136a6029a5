import sys
from argparse import ArgumentParser, Namespace
from itertools import chain, islice
from pathlib import Path

import crossling_ner
from crossling_ner.commands.arguments import add_reader_options, source_of, wants_colour
from crossling_ner.corpus.labels import is_plain_tag
from crossling_ner.corpus.writing import FORMATS, json_line, write_corpus
from crossling_ner.files import STANDARD_INPUT, content_suffix, open_bytes, read_pieces

_KIND_BY_SUFFIX = {
    ".jsonl": "jsonl",
    **dict.fromkeys((".conll", ".conllu", ".iob", ".iob2", ".bio", ".tsv"), "conll"),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "model", metavar="MODEL", help="a model.tar.gz, or the folder that holds it"
    )
    parser.add_argument("files", nargs="*", metavar="FILE", help="default: standard input")
    parser.add_argument("--language", metavar="LANG", help="default: the model's target language")
    parser.add_argument(
        "--from",
        dest="kind",
        choices=("text", "lines", "conll", "jsonl"),
        help="raw text, a sentence a line, your own tokens in any layout that `convert` reads, or "
        "JSON objects; default: by the file's suffix or tags, else text",
    )
    parser.add_argument(
        "--to", choices=(*FORMATS, "html", "terminal"), help="default: terminal in one, else jsonl"
    )
    parser.add_argument("--device", default="cpu", help="cpu, cuda, cuda:1, ...")
    add_reader_options(parser)


def run(arguments: Namespace) -> None:
    inputs = []
    for spec in arguments.files or [STANDARD_INPUT]:
        source = source_of(spec, arguments)
        path, options = source.resolve()
        if not path.exists():
            with open_bytes(path):  # says what is wrong before the slow start, not after it
                pass
        named = "conll" if source.is_known else _KIND_BY_SUFFIX.get(content_suffix(path))
        kind = arguments.kind or named
        kind = kind or ("conll" if _has_tag_column(path, options.encoding) else "text")
        inputs.append((str(path), kind, options))

    tagger = crossling_ner.load(arguments.model, device=arguments.device)
    language = tagger.choose_language(arguments.language)
    from crossling_ner.tagging.display import as_html, as_terminal_text
    from crossling_ner.tagging.inputs import read_passages
    from crossling_ner.tagging.tagger import BLOCK_TOKENS

    typing = not arguments.files and sys.stdin.isatty()
    if typing and not arguments.kind:
        print("Type a sentence and press Enter; Ctrl-D ends.", file=sys.stderr)
        inputs = [(path, "lines", options) for path, _, options in inputs]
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


def _has_tag_column(path: Path, encoding: str | None) -> bool:
    """Tagged files are often called .txt, and their tags must not be taken for words."""
    if not path.is_file():
        return False  # a pipe can be read only once
    rows = [text.split() for _, text in islice(read_pieces(path, encoding, 1000), 100)]
    tagged = [row for row in rows if 1 < len(row) < 12 and any(map(is_plain_tag, row[1:]))]
    return len(tagged) > 0.7 * sum(map(bool, rows)) and any("O" in row for row in tagged)
