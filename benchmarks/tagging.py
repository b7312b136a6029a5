"""
Tagging speed on running text that the tagger has not seen, with results built, and the time and
memory from process start to a first result.

Every system gets one thread and a new process in each round, is warmed on the text's first lines
and timed on the rest. All start from raw text, and all rates count our tokens.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from common import report_speeds, seconds
from record import THIS_TREE, record, released_tree
from threadpoolctl import threadpool_limits

import crossling_ner
from crossling_ner.files import read_lines
from crossling_ner.runtime.opening import open_model

ROUNDS, START_UPS = 3, 7
WARMING_LINES = 500
SENTENCES_AT_A_TIME = 256
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}

# Each program defines `tag`.
OURS = "import crossling_ner; tag = crossling_ner.load(sys.argv[1]).tag"
SPACY = """
import spacy
nlp = spacy.load(sys.argv[1], enable=["ner"])
def tag(texts): return [doc.ents for doc in nlp.pipe(texts, batch_size=256)]
"""
TIMING = f"""
lines = json.load(open(sys.argv[2]))
tag(lines[:{WARMING_LINES}])
start = time.perf_counter()
tag(lines[{WARMING_LINES}:])
print(time.perf_counter() - start)
"""


class System(NamedTuple):
    program: str
    model: Path
    checkout: Path | None = None

    def start(self, then: str, *arguments: Path) -> subprocess.Popen[str]:
        program = f"import json, sys, time\n{self.program}\n{then}"
        return subprocess.Popen(
            [sys.executable, "-W", "ignore", "-c", program, self.model.resolve(), *arguments],
            cwd=self.checkout,  # Python looks there first
            env=os.environ | ONE_THREAD,
            stdout=subprocess.PIPE,
            text=True,
        )


def tagging_seconds(system: System, lines: Path) -> float:
    return float(system.start(TIMING, lines).communicate()[0])


def start_up(system: System, sentence: str) -> tuple[float, float]:
    """Seconds and peak megabytes to a first result."""
    start = time.perf_counter()
    peak = "next(line for line in open('/proc/self/status') if 'VmHWM' in line).split()[1]"
    worker = system.start(f"tag([{sentence!a}]); print({peak}, flush=True)")
    assert worker.stdout
    kilobytes = int(worker.stdout.readline())
    taken = time.perf_counter() - start
    worker.wait()
    return taken, kilobytes / 1000


def recurrent_product_seconds(model: Path, tokens: int) -> float:
    """What the LSTM's one unavoidable product takes on one core, in full batches."""
    size = open_model(model).config["encoder"]["hidden_size"]
    states = np.ones((2, SENTENCES_AT_A_TIME, size), np.float32)
    weights = np.ones((2, size, 4 * size), np.float32)
    gates = states @ weights
    with threadpool_limits(1):
        each = median(seconds(lambda: np.matmul(states, weights, out=gates)) for _ in range(200))
    return each * tokens / SENTENCES_AT_A_TIME


def measure(systems: dict[str, System], lines: list[str]) -> dict[str, Any]:
    """The first of the `systems` is ours."""
    ours = next(iter(systems.values()))
    tagger = crossling_ner.load(ours.model)
    tokens = sum(len(s.tokens) for r in tagger.tag(lines[WARMING_LINES:]) for s in r.sentences)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "lines.json")
        file.write_text(json.dumps(lines))
        rounds = [
            {name: tagging_seconds(system, file) for name, system in systems.items()}
            for _ in range(ROUNDS)
        ]
    times = {name: median(each[name] for each in rounds) for name in systems}
    times["recurrent_product"] = recurrent_product_seconds(ours.model, tokens)
    figures = report_speeds(times, tokens)
    starts = [{k: start_up(s, lines[0]) for k, s in systems.items()} for _ in range(START_UPS)]
    for name in systems:
        taken, peaks = zip(*(each[name] for each in starts), strict=True)
        figures[name] |= {"start_up": round(median(taken), 2), "megabytes": round(max(peaks))}
    latency = median(seconds(lambda line=line: tagger.tag(line)) for line in lines[-300:])
    return {**figures, "tokens": tokens, "milliseconds_a_line": round(1000 * latency, 1)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="for the stored result")
    parser.add_argument("model", type=Path)
    parser.add_argument("text", help="plain text, a sentence or a paragraph a line")
    parser.add_argument("--lines", type=int, default=8500)
    parser.add_argument("--spacy", type=Path, metavar="MODEL_FOLDER")
    parser.add_argument("--released", type=Path, metavar="MODEL", help="one that the release made")
    arguments = parser.parse_args()
    lines = [line.text for line in islice(read_lines(arguments.text), arguments.lines)]
    with released_tree() as released:
        systems = {"ours": System(OURS, arguments.model, THIS_TREE)}
        if arguments.released:
            systems["released"] = System(OURS, arguments.released, released)
        if arguments.spacy:
            systems["spacy"] = System(SPACY, arguments.spacy)
        print(record(f"tagging_{arguments.name}", measure(systems, lines)).read_text())


if __name__ == "__main__":
    main()
