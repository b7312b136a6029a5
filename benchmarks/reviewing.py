"""
What reviewing by name adds to a collection's mention F1, beside marking 100 more sentences.

    python benchmarks/reviewing.py amh ibo kin swa yor --work out/reviewing

Gold tags play the user, through the server's own routes. The model has 200 random sentences of
MasakhaNER's training set, and the collection is the rest of it, in documents of 20 sentences. The
user sees only the mentions that the page shows, gives the name the verdict that most of them call
for, and makes no exception. F1 is by exact offsets and type, of the downloaded table of mentions.
"""

import argparse
import csv
import io
import json
import random
import shutil
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import mean
from typing import Any

from annotate_server import Server, running_server
from annotating import Text, answer_next, gold_texts
from record import record

from crossling_ner.corpus import Span
from crossling_ner.scoring.spans import SpanScores
from crossling_ner.workbench.marks import overlap
from crossling_ner.workbench.project import Project

TAGGED = 200
SENTENCES_A_DOCUMENT = 20
VERDICTS = (100, 300)
MORE_SENTENCES = 100


def divide(language: str, seed: int) -> tuple[list[Text], list[Text]]:
    """The tagged sentences, and the documents."""
    sentences = list(dict(gold_texts(language, "train")).items())
    chosen = set(random.Random(seed).sample(range(len(sentences)), TAGGED))
    rest = [sentence for n, sentence in enumerate(sentences) if n not in chosen]
    documents = []
    for first in range(0, len(rest), SENTENCES_A_DOCUMENT):
        text, marks = "", []
        for sentence, own in rest[first : first + SENTENCES_A_DOCUMENT]:
            marks += [Span(len(text) + start, len(text) + end, kind) for start, end, kind in own]
            text += sentence + "\n\n"
        documents.append((text.rstrip(), marks))
    return [sentences[n] for n in sorted(chosen)], documents


def learn_and_read(server: Server) -> None:
    server.learn()
    while server.learning()["state"] != "idle":
        time.sleep(0.5)


def make_project(folder: Path, language: str, tagged: list[Text], documents: list[Text]) -> None:
    """With a model that has read it."""
    project = Project(folder)
    project.set_setting("identity", folder.name)  # which seeds its random draws
    project.close()
    types = sorted({mark.type for _, marks in tagged for mark in marks})
    with running_server(folder) as server:
        settings = {"language": language, "types": types, "learn_unasked": False}
        server.send("PUT", "settings", json=settings)
        rows = (json.dumps({"text": text, "label": marks}) for text, marks in tagged)
        server.add("tagged", "tagged.jsonl", "\n".join(rows))
        rows = (json.dumps({"text": text}) for text, _ in documents)
        server.add("documents", "texts.jsonl", "\n".join(rows))
        learn_and_read(server)


@contextmanager
def copy_of(folder: Path) -> Iterator[Server]:
    copy = folder.with_name("copy")
    shutil.rmtree(copy, ignore_errors=True)
    with running_server(shutil.copytree(folder, copy)) as server:
        yield server


def table_f1(server: Server, documents: list[Text]) -> float:
    table = server.http.get("downloads/names.mentions.csv").raise_for_status().content
    found: list[list[Span]] = [[] for _ in documents]
    for row in csv.DictReader(io.StringIO(table.decode("utf-8-sig"))):
        found[int(row["row"]) - 1].append(Span(int(row["start"]), int(row["end"]), row["type"]))
    return round(100 * SpanScores.of([marks for _, marks in documents], found).overall().f1, 1)


def verdicts_on(name: dict[str, Any], documents: list[Text]) -> list[dict[str, str]]:
    """One; or two, if both the edges and the type are wrong."""
    votes: Counter[tuple[str, str, str]] = Counter()
    for mention in name["mentions"]:
        _, row, start, end, found = mention["place"]
        text, marks = documents[row - 1]
        gold = next((mark for mark in marks if overlap(mark, Span(start, end, ""))), None)
        if gold and gold[:2] != (start, end):
            votes[gold.type, found, text[gold.start : gold.end]] += 1
        else:
            votes[gold.type if gold else "", "", ""] += 1
    (kind, found, right), _ = votes.most_common(1)[0]
    if not kind:
        return [{"verdict": "reject"}]
    edges = [{"verdict": "edges", "found": found, "text": right}] if found else []
    retype = [{"verdict": "type", "type": kind}] if kind != name["type"] else []
    return [*retype, *edges] or [{"verdict": "right"}]


def review(server: Server, documents: list[Text]) -> Iterator[None]:
    """Gives one verdict each time, to the names in the page's order."""
    seen = set()
    while True:
        asked = {"order": "useful", "as_it_is": ""}
        rows = server.send("GET", "names", params=asked)["names"]
        seen.add(entity := next(row["entity"] for row in rows if row["entity"] not in seen))
        for said in verdicts_on(server.send("GET", f"names/{entity}"), documents):
            server.send("PUT", f"names/{entity}", json=said)
            yield


def measure(language: str, work: Path, seed: int) -> dict[str, float]:
    tagged, documents = divide(language, seed)
    folder = work / f"{language}-{seed}"
    if not folder.exists():
        make_project(folder, language, tagged, documents)
    with copy_of(folder) as server:
        scores = {"before": table_f1(server, documents)}
        for count, _ in zip(range(1, VERDICTS[-1] + 1), review(server, documents), strict=False):
            if count in VERDICTS:
                scores[f"{count} verdicts"] = table_f1(server, documents)
        learn_and_read(server)
        scores["and learning from them"] = table_f1(server, documents)
    with copy_of(folder) as server:
        for _ in range(MORE_SENTENCES):
            answer_next(server, documents)
        learn_and_read(server)
        scores[f"{MORE_SENTENCES} more sentences"] = table_f1(server, documents)
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="+", help="of masakhaner/")
    parser.add_argument("--work", type=Path, default=Path("out/reviewing"))
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    scores = {}
    for language in arguments.languages:
        scores[language] = measure(language, arguments.work, arguments.seed)
        print(language, scores[language], flush=True)
    rows = list(scores.values())
    scores["mean"] = {key: round(mean(row[key] for row in rows), 1) for key in rows[0]}
    print("mean", scores["mean"])
    record("reviewing", scores)


if __name__ == "__main__":
    main()
