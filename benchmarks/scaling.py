"""Time and peak memory of reading and of tagging, on some input and on ten times as much."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from record import record

from crossling_ner.corpus.catalogue import CORPORA
from crossling_ner.files import read_lines
from crossling_ner.vectors.plain_text import default_text

_CHARACTERS = 1_000_000


def measure(*arguments: str | Path) -> tuple[float, float]:
    """Seconds and peak megabytes of one command."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "crossling_ner", *arguments]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        raise SystemExit(f"failed: {command}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def compare(title: str, texts: list[str], command: list[str | Path]) -> dict[str, float]:
    """`texts` are next to nothing, which measures start-up, then some, then ten times that."""
    with tempfile.TemporaryDirectory() as folder:
        results = []
        # The short times are a difference of two measures, so each is a median.
        for text, rounds in zip(texts, (5, 5, 1), strict=True):
            Path(folder, "input").write_text(text, encoding="utf-8")
            runs = sorted(measure(*command, Path(folder, "input")) for _ in range(rounds))
            results.append(runs[rounds // 2])
    (start_up, _), (small, small_peak), (large, large_peak) = results
    print(
        f"{title}: start-up {start_up:.1f} s, "
        f"then {small - start_up:.1f} s at {small_peak:.0f} MB; "
        f"ten times as much {large - start_up:.1f} s at {large_peak:.0f} MB"
    )
    return {
        "seconds": round(small - start_up, 1),
        "megabytes": round(small_peak),
        "tenfold_seconds": round(large - start_up, 1),
        "tenfold_megabytes": round(large_peak),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a model that has German")
    model = parser.parse_args().model
    english = CORPORA["conll2003_en"]
    corpus = "\n".join(english.require(split).read_text() for split in english.files)
    texts = ["a B-X\n", corpus, "\n".join([corpus] * 10)]
    figures = {"convert": compare("convert", texts, ["convert", "--to", "jsonl"])}
    plain = "\n".join(line.text for line in islice(read_lines(default_text("de")), 10**6))
    texts = ["Ja.", plain[:_CHARACTERS], plain[: 10 * _CHARACTERS]]
    record("scaling", figures | {"tag": compare("tag", texts, ["tag", model])})
