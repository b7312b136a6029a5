"""
What a careful model costs on one core: `fit` on 200 MasakhaNER sentences with no states
remembered, and tagging the test sentences with and without the cascade. About two minutes a
language, after `crossling-ner download`.

    python benchmarks/careful.py amh swa
"""

import os
import resource
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from record import THIS_TREE, record, run_python
from threadpoolctl import threadpool_limits

from crossling_ner.corpus.source import Source
from crossling_ner.fitting.scoring import answers_of
from crossling_ner.locations import STATES_VARIABLE
from crossling_ner.runtime.mixture import careful_half, joined, mixture_of, quick_half
from crossling_ner.runtime.opening import open_model
from crossling_ner.scoring.spans import SpanScores
from crossling_ner.tagging.tagger import Tagger

LEAST_DOUBTS = (0.3, 1.0, 2.0)  # besides the model's own


def fitting(language: str, out: Path) -> dict[str, float]:
    target = f"masakhaner_{language}:train:count=200:seed=1"
    arguments = ["fit", "--target", target, "--base", "careful", "--no-dev", "--out", str(out)]
    run = run_python(THIS_TREE, "-m", "crossling_ner", *arguments, OPENBLAS_NUM_THREADS="1")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e3)
    return {"seconds": round(run.processor_seconds, 1), "peak_megabytes": round(megabytes)}


def tagging(language: str, folder: Path) -> dict[str, Any]:
    """Each threshold sends on what the one before did and more, so their seconds add up."""
    model = open_model(folder)
    quick, careful, mixture = quick_half(model), careful_half(model), mixture_of(model)
    test = Source.parse({"path": f"masakhaner_{language}", "split": "test"}).read().sentences
    doubts = [own.sum() for own in Tagger(quick).doubts(test)]
    Tagger(model)  # opens the transformer, which is not timed
    figures: dict[str, Any] = {"words": sum(len(sentence.tokens) for sentence in test)}
    reading = 0.0
    for least in sorted({0, mixture.least_doubt, *LEAST_DOUBTS}, reverse=True):
        cascade = joined(quick, careful, mixture._replace(least_doubt=least))
        seconds = []
        for _ in ("with new states", "with all remembered"):
            start = time.process_time()
            answers = answers_of(cascade, test, language)
            seconds.append(time.process_time() - start)
        reading += seconds[0] - seconds[1]
        figures["default" if least == mixture.least_doubt else f"least_doubt_{least}"] = {
            "f1": round(100 * SpanScores.of(answers.gold, answers.predicted).overall().f1, 1),
            "share_sent_on": round(sum(doubt >= least for doubt in doubts) / len(test), 2),
            "seconds": round(reading + seconds[1], 1),
        }
    return figures


def main(languages: list[str]) -> None:
    os.environ.pop(STATES_VARIABLE, None)
    figures = {}
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        # All the fits first, since a child's peak memory starts from its parent's.
        fits = {language: fitting(language, Path(scratch, language)) for language in languages}
        for language in languages:
            figures[language] = {
                "fit": fits[language],
                **tagging(language, Path(scratch, language)),
            }
            print(language, figures[language], flush=True)
    record("careful", figures)


if __name__ == "__main__":
    main(sys.argv[1:] or ["amh", "swa"])
