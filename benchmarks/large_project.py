"""A project of 2,000 articles from data/untagged, Swahili first, and 200 tagged sentences."""

import json
from collections.abc import Iterator
from itertools import islice

from annotating import gold_texts

from crossling_ner.files import read_lines
from crossling_ner.locations import data_root

ARTICLES = 2000
LINES_AN_ARTICLE = 20
TAGGED_SENTENCES = 200


def articles(count: int) -> Iterator[str]:
    files = sorted((data_root() / "untagged").glob("*.txt*"), key=lambda f: "swa" not in f.name)
    lines = (line.text for file in files for line in read_lines(file))
    for _ in range(count):
        yield "\n\n".join(islice(lines, LINES_AN_ARTICLE))


def tagged_rows() -> list[str]:
    """Lines of JSON."""
    tagged = islice(dict(gold_texts("swa", "train")[::7]).items(), TAGGED_SENTENCES)
    return [json.dumps({"text": text, "label": marks}) for text, marks in tagged]
