import sys
from argparse import ArgumentParser, Namespace

from crossling_ner.commands.arguments import add_reader_options, source_of
from crossling_ner.corpus.writing import FORMATS, write_corpus


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a tagged file, or - for standard input")
    parser.add_argument("--to", required=True, choices=FORMATS, type=str.lower)
    add_reader_options(parser)


def run(arguments: Namespace) -> None:
    corpus = source_of(arguments.file, arguments).read()
    # Joined first, so that a refusal leaves no half-written file behind.
    sys.stdout.write("".join(write_corpus(corpus.sentences, arguments.to, corpus.path)))
