"""
What reviewing by name adds to a collection's mention F1, beside marking 100 more sentences.

    python benchmarks/reviewing.py amh ibo kin swa yor --work out/reviewing

Gold tags play the user, through the server's own routes. The model has 200 random sentences of
MasakhaNER's training set, and the collection is the rest of it, in documents of 20 sentences. The
user sees only the mentions that the page shows, gives the name the verdict that most of them call
for, and makes no exception. F1 is by exact offsets and type, of the downloaded table of mentions.
Run it again to resume.
"""

import argparse
import csv
import io
import json
import random
import shutil
import time
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice, product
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
from crossling_ner.workbench.review.listing import PAGE_OF_NAMES

TAGGED = 200
SENTENCES_A_DOCUMENT = 20
VERDICTS = 300
MORE_SENTENCES = 100

Scores = dict[str, float]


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


def make_project(
    folder: Path, language: str, tagged: list[Text], documents: list[Text], seed: int
) -> None:
    """With a model that has read it."""
    project = Project(folder)
    project.set_setting("identity", f"seed {seed}")  # which seeds its random draws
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
    """Gives one verdict each time. Like the page, it goes down the list as that was at first."""
    pages = (
        server.send("GET", "names", params={"order": "useful", "offset": offset})["names"]
        for offset in range(0, 2 * VERDICTS, PAGE_OF_NAMES)
    )
    waiting, name = [row["entity"] for page in pages for row in page], None
    while waiting:
        entity = waiting.pop(0)
        if not (name and name["entity"] == entity):
            name = server.send("GET", f"names/{entity}")
        for said in verdicts_on(name, documents):
            answer = server.send("PUT", f"names/{entity}", json=said | {"next": waiting[0]})
            settled = {*answer["gone"], *(r["entity"] for r in answer["changed"] if r["status"])}
            waiting, name = [each for each in waiting if each not in settled], answer["next"]
            yield


def judging(server: Server, documents: list[Text]) -> Scores:
    before = table_f1(server, documents)
    for _ in islice(review(server, documents), VERDICTS):
        pass
    return {"before": before, f"{VERDICTS} verdicts": table_f1(server, documents)}


def marking(server: Server, documents: list[Text]) -> Scores:
    for _ in range(MORE_SENTENCES):
        answer_next(server, documents)
    learn_and_read(server)
    return {f"{MORE_SENTENCES} more sentences": table_f1(server, documents)}


def learning(server: Server, documents: list[Text]) -> Scores:
    learn_and_read(server)
    return {f"{VERDICTS} verdicts, learned": table_f1(server, documents)}


STAGES = {judging: "start", marking: "start", learning: "judging"}
"""Each works on a copy of the project as another left it."""


def measure(stage: Callable[..., Scores], language: str, work: Path, seed: int) -> Scores:
    work = work / f"{language}-{seed}"
    folder, result = work / stage.__name__, work / f"{stage.__name__}.json"
    if not result.exists():
        tagged, documents = divide(language, seed)
        shutil.rmtree(folder, ignore_errors=True)
        if not (work / "start").exists():
            make_project(folder, language, tagged, documents, seed)
            folder.rename(work / "start")
        with running_server(shutil.copytree(work / STAGES[stage], folder)) as server:
            result.write_text(json.dumps(stage(server, documents)))
    return json.loads(result.read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="+", help="of masakhaner/")
    parser.add_argument("--work", type=Path, default=Path("out/reviewing"))
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    scores: dict[str, Scores] = {language: {} for language in arguments.languages}
    for stage, language in product(STAGES, arguments.languages):
        scores[language] |= measure(stage, language, arguments.work, arguments.seed)
        print(language, scores[language], flush=True)
    rows = list(scores.values())
    scores["mean"] = {key: round(mean(row[key] for row in rows), 1) for key in rows[0]}
    print("mean", scores["mean"])
    record("reviewing", scores)


if __name__ == "__main__":
    main()
