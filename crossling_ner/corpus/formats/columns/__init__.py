"""
One token a row: CoNLL files and spreadsheets. They are read in two steps.

1. `table` works out from the first rows how the file is laid out, with the help of `delimiters`
   (what divides the cells), `preamble` (titles and the header) and `roles` (which column is which).
2. `sentences` walks through all the rows and decides where sentences and documents end.
"""

from crossling_ner.corpus.formats import cells
from crossling_ner.corpus.formats.columns.sentences import read_sentences
from crossling_ner.corpus.formats.columns.table import Table
from crossling_ner.corpus.formats.tagged_file import Contents, TaggedFile


def fits(file: TaggedFile) -> bool:
    return True


def read(file: TaggedFile) -> Contents:
    cells.refuse_if_headless(cells.first_rows(file), file.path)
    table = Table(file)
    return Contents(table.description, read_sentences(table, file.lines()))
