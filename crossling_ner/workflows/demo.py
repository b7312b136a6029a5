"""The user's whole job, on the bundled sample: from tagged sentences and articles to a table."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from crossling_ner.fitting.api import fit
from crossling_ner.fitting.progress import shown_on_stderr
from crossling_ner.locations import SAMPLE
from crossling_ner.tagging.display import as_terminal_text
from crossling_ner.tagging.names import Name, NameTable, write_names

_SENTENCES = SAMPLE / "data/conll2003/eng.train"
_ARTICLES = SAMPLE / "articles"
TABLE_FILE = "names.xlsx"


def run_demo(out: Path, colour: bool) -> Iterator[str]:
    """Train a model into `out`, write the table beside it, and yield the report in pieces."""
    yield (
        "1. Learning from the sample's tagged sentences.\n"
        "   The sample is a toy, model-written and model-labelled, and says nothing of real text.\n"
    )
    with shown_on_stderr() as progress:
        tagger = fit(
            _SENTENCES, out=out, language="en", dev=False, force=True, progress=progress
        ).tagger

    articles = sorted(_ARTICLES.glob("*.txt"))
    results = [tagger.tag(article.read_text(encoding="utf-8")) for article in articles]
    yield f"\n2. Reading {len(articles)} articles. This is {articles[0].name}:\n\n"
    yield from as_terminal_text(results[:1], tagger.types(), colour)

    table = NameTable()
    for article, result in zip(articles, results, strict=True):
        table.add(article.name, result)
    write_names(table, out / TABLE_FILE)
    yield f"\n3. Who and what is in them, as {out / TABLE_FILE} has it:\n\n"
    yield f"{'name':22}{'type':6}{'count':>5}  variants\n"
    yield from map(_row, table.names())
    yield (
        "\nMark and read your own documents:  crossling-ner annotate\n"
        f"Or try this model on them:         crossling-ner names {shlex.quote(str(out))} "
        "FOLDER --out names.xlsx\n"
    )


def _row(name: Name) -> str:
    return f"{name.name:22}{name.type:6}{name.count:5}  {name.variants}".rstrip() + "\n"
