"""The actions of `crossling-ner vectors` that read tables."""

import sys
from argparse import Namespace

from crossling_ner.locations import VECTORS_VARIABLE, vectors_root
from crossling_ner.vectors.exporting import as_word2vec
from crossling_ner.vectors.similarity import evaluate_translation, nearest, read_word_list
from crossling_ner.vectors.store import open_table
from crossling_ner.vectors.table import VectorTable


def run_list(arguments: Namespace) -> None:
    print(f"Tables live in {vectors_root()} ({VECTORS_VARIABLE} changes that).")
    for facts in sorted(vectors_root().glob("*/table.json")):
        table = VectorTable(facts.parent)
        print(f"{table.folder.name:28} {len(table.words):9,} words {table.width:5} wide")


def run_export(arguments: Namespace) -> None:
    sys.stdout.writelines(as_word2vec(open_table(arguments.table)))


def run_neighbours(arguments: Namespace) -> None:
    table = open_table(arguments.table)
    among = open_table(arguments.among) if arguments.among else table
    names = among.row_words()
    for word, found in zip(
        arguments.words, nearest(arguments.words, table, among, arguments.count + 1), strict=True
    ):
        if word not in table:
            print(f"{word}: has no vector")
            continue
        others = [
            (row, cosine)
            for row, cosine in found
            if among is not table or row != table.row_of(word)
        ]
        print(
            f"{word}: "
            + ", ".join(f"{names[row]} {cosine:.2f}" for row, cosine in others[: arguments.count])
        )


def run_evaluate(arguments: Namespace) -> None:
    pairs = read_word_list(arguments.word_list, arguments.encoding)
    print(evaluate_translation(open_table(arguments.table), open_table(arguments.other), pairs))
