"""
How many of a table's first 100 rows are right before any review, with a model from 200 sentences.

    python benchmarks/top_rows.py DATA/same_entity/pol.jsonl.gz

For each seed, 200 of the articles' sentences are drawn at random, `fit` learns from them with its
defaults, and `names` reads all the articles as plain text. A row is an entity if over half of its
mentions are, to the character, gold mentions of one identity, with the row's type. It is right if
no other row among the 100 is that entity; two rows of one entity are both wrong.
"""

import csv
import gzip
import json
import random
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean
from typing import Any

from record import record

import crossling_ner
from crossling_ner.commands.main import main as command
from crossling_ner.corpus import sentences_from_marks

SENTENCES = 200
ROWS = 100
SEEDS = (1, 2, 3)

Article = dict[str, Any]


def flat_marks(article: Article) -> dict[tuple[int, int, str], str]:
    """Each mark that is not inside another, with its identity."""
    marks, end = {}, 0
    pairs = zip(map(tuple, article["label"]), article["ids"], strict=True)
    for mark, identity in sorted(pairs, key=lambda pair: (pair[0][0], -pair[0][1])):
        if mark[0] >= end:
            marks[mark], end = identity, mark[1]
    return marks


def score(mentions_file: Path, articles: list[Article]) -> dict[str, int]:
    gold = [flat_marks(article) for article in articles]
    rows: dict[str, list[str | None]] = defaultdict(list)
    with mentions_file.open(encoding="utf-8-sig", newline="") as lines:
        for mention in csv.DictReader(lines):
            mark = int(mention["start"]), int(mention["end"]), mention["type"]
            rows[mention["entity"]].append(gold[int(Path(mention["file"]).stem)].get(mark))
    entities: Counter[str] = Counter()
    for identities in list(rows.values())[:ROWS]:
        identity, count = Counter(identities).most_common(1)[0]
        if identity and 2 * count > len(identities):
            entities[identity] += 1
    return {
        "right": sum(count == 1 for count in entities.values()),
        "real_entities": entities.total(),
        "distinct_entities": len(entities),
    }


def main() -> None:
    with gzip.open(sys.argv[1], "rt", encoding="utf-8") as lines:
        articles = list(map(json.loads, lines))
    sentences = [s for a in articles for s in sentences_from_marks(a["text"], flat_marks(a))]
    figures: dict[str, Any] = {}
    with tempfile.TemporaryDirectory() as folder:
        texts, table = Path(folder, "articles"), Path(folder, "names.csv")
        texts.mkdir()
        for number, article in enumerate(articles):
            Path(texts, f"{number}.txt").write_bytes(article["text"].encode())
        for seed in SEEDS:
            model = Path(folder, f"model-{seed}")
            crossling_ner.fit(
                random.Random(seed).sample(sentences, SENTENCES), out=model, seed=seed
            )
            if command(["names", str(model), str(texts), "--out", str(table)]):
                sys.exit(1)
            figures[f"seed_{seed}"] = score(table.with_suffix(".mentions.csv"), articles)
            print(f"seed {seed}: {figures[f'seed_{seed}']}")
    figures["mean_right"] = round(mean(each["right"] for each in figures.values()), 1)
    record("top_rows", figures)


if __name__ == "__main__":
    main()
