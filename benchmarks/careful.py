"""
What a careful model costs on one core, and what `distill` saves on a large collection. Each
language takes a core for a quarter of an hour, after `crossling-ner download`.

    python benchmarks/careful.py amh swa

`fit` learns from 200 MasakhaNER sentences, with no states remembered. Its student, from `distill
--base careful`, also learns from its labels for some untagged text. Each way of tagging is scored
on the test set, and timed on 200,000 words of other untagged text. Seconds are of processor time.
"""

import gzip
import os
import resource
import sys
import tempfile
import time
from collections.abc import Sequence
from multiprocessing import Pool
from pathlib import Path
from typing import Any

from record import THIS_TREE, record, run_python
from threadpoolctl import threadpool_limits

from crossling_ner.corpus import Sentence
from crossling_ner.corpus.source import Source
from crossling_ner.fitting.scoring import answers_of
from crossling_ner.locations import STATES_VARIABLE, data_root
from crossling_ner.runtime.mixture import careful_half, joined, mixture_of, quick_half
from crossling_ner.runtime.opening import open_model
from crossling_ner.runtime.stored import StoredModel
from crossling_ner.scoring.spans import SpanScores
from crossling_ner.tagging.tagger import Tagger

COLLECTION_WORDS = 200_000
LABELLED_SENTENCES = 1500


def untagged(language: str) -> tuple[list[str], list[str]]:
    """The lines of the collection, and the others."""
    with gzip.open(data_root() / f"untagged/{language}.txt.gz", "rt", encoding="utf-8") as file:
        lines = file.readlines()
    end, words = 0, 0
    while words < COLLECTION_WORDS:
        words += len(lines[end].split())
        end += 1
    return lines[:end], lines[end:]


def train(language: str, out: Path, *command: str | Path) -> dict[str, int]:
    """The peak is the highest of any command so far."""
    options = ["--target", f"masakhaner_{language}:train:count=200:seed=1", "--base", "careful"]
    arguments = ["-m", "crossling_ner", *command, *options, "--no-dev", "--out", out]
    run = run_python(THIS_TREE, *arguments, OPENBLAS_NUM_THREADS="1")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e3)
    return {"seconds": round(run.processor_seconds), "megabytes": round(megabytes)}


def distilled(language: str, teacher: Path, out: Path) -> dict[str, int]:
    text = out.with_suffix(".txt")
    text.write_text("".join(untagged(language)[1]), encoding="utf-8")
    options = ["--from", "lines", "--sentences", str(LABELLED_SENTENCES)]
    return train(language, out, "distill", teacher, text, *options)


def seconds_to_tag(model: StoredModel, sentences: Sequence[Sentence]) -> float:
    tagger = Tagger(model)
    start = time.process_time()
    tagger.tag(sentences)
    return time.process_time() - start


def tagging(language: str, teacher: StoredModel, student: StoredModel) -> dict[str, Any]:
    """The transformer reads each sentence once, and what a way finds remembered is added to it."""
    reading_all = mixture_of(teacher)._replace(least_doubt=0)
    ways = {
        "quick": quick_half(teacher),
        "quick_student": quick_half(student),
        "cascade": student,
        "careful": joined(quick_half(teacher), careful_half(teacher), reading_all),
    }
    split = Tagger(ways["quick"]).tag(untagged(language)[0])
    collection = [Sentence(sentence.tokens) for result in split for sentence in result.sentences]
    seconds = {name: seconds_to_tag(model, collection) for name, model in ways.items()}
    seconds["careful"] += seconds["cascade"] - seconds_to_tag(student, collection)

    test = Source(f"masakhaner_{language}", split="test").read().sentences
    figures: dict[str, Any] = {"tokens": sum(len(sentence.tokens) for sentence in collection)}
    for name, model in ways.items():
        answers = answers_of(model, test, language)
        figures[name] = {
            "f1": round(100 * SpanScores.of(answers.gold, answers.predicted).overall().f1, 1),
            "seconds": round(seconds[name], 1),
            "times_as_fast": round(seconds["careful"] / seconds[name], 1),
        }
    least = mixture_of(student).least_doubt
    sent = sum(doubts.mean() >= least for doubts in Tagger(student).doubts(collection))
    figures["cascade"]["share_sent_on"] = round(sent / len(collection), 2)
    return figures


def measured(language: str) -> dict[str, Any]:
    os.environ.pop(STATES_VARIABLE, None)
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        teacher, student = Path(scratch, "teacher"), Path(scratch, "student")
        # The commands first, since a child's peak memory starts from its parent's.
        figures = {
            "fit": train(language, teacher, "fit"),
            "distill": distilled(language, teacher, student),
        }
        os.environ[STATES_VARIABLE] = scratch
        return figures | tagging(language, open_model(teacher), open_model(student))


def main(languages: list[str]) -> None:
    with Pool(maxtasksperchild=1) as pool:
        figures = dict(zip(languages, pool.map(measured, languages, chunksize=1), strict=True))
    print(record("careful", figures).read_text(encoding="utf-8"))


if __name__ == "__main__":
    main(sys.argv[1:] or ["amh", "swa"])
