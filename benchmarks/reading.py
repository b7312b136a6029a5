"""
How the time to read a document grows with its pages, and how soon one past a limit is refused.

    python benchmarks/reading.py

Runs on Linux, with the `test` extra. Memory is capped at 1 GB, and times are the processor's.
"""

import logging
import random
import resource
import sys
import tempfile
import time
from pathlib import Path

from record import THIS_TREE, record

from crossling_ner.corpus.documents import read_documents
from crossling_ner.errors import UserError

sys.path.insert(0, str(THIS_TREE))
from tests.documents import makers, writers
from tests.documents.oversized import OVERSIZED

PAGES = (10, 100)
LINES_A_PAGE = 40
REPEATS = 3


def lines_of(pages: int) -> list[str]:
    draws = random.Random(0)
    words = ["".join(draws.choices("aeioubkmnstw", k=6)) for _ in range(1000)]
    return [" ".join(draws.choices(words, k=10)) + "." for _ in range(pages * LINES_A_PAGE)]


def write(lines: list[str], path: Path) -> None:
    """The libraries that the tests write with are slow on a whole book."""
    if path.suffix == ".pdf":
        placed = [(700 - 14 * (n % LINES_A_PAGE), 11, line) for n, line in enumerate(lines)]
        starts = range(0, len(lines), LINES_A_PAGE)
        path.write_bytes(makers.pdf(*(placed[n : n + LINES_A_PAGE] for n in starts)))
    elif path.suffix == ".docx":
        path.write_bytes(makers.docx("".join(map(makers.paragraph, lines))))
    else:
        writers.WRITERS[path.name](lines, path)


def seconds_to_read(path: Path) -> float:
    start = time.process_time()
    sum(1 for _ in read_documents(path))
    return time.process_time() - start


def growth(path: Path) -> dict[str, float]:
    seconds = []
    for pages in PAGES:
        write(lines_of(pages), path)
        seconds.append(min(seconds_to_read(path) for _ in range(REPEATS)))
    return {"seconds": round(seconds[1], 3), "times_as_long": round(seconds[1] / seconds[0], 1)}


def seconds_to_refuse(path: Path) -> float:
    content = OVERSIZED[path.name]()
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    start = time.process_time()
    try:
        seconds_to_read(path)
    except UserError:
        return round(time.process_time() - start, 2)
    raise AssertionError(f"{path.name} was not refused")


def main() -> None:
    logging.disable()
    resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
    with tempfile.TemporaryDirectory() as folder:
        figures = {
            f"{PAGES[1]} pages against {PAGES[0]}": {
                name: growth(Path(folder, name)) for name in writers.WRITERS
            },
            "seconds to refuse": {
                name: seconds_to_refuse(Path(folder, name)) for name in OVERSIZED
            },
            "peak megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
        }
    print(record("reading", figures).read_text("utf-8"))


if __name__ == "__main__":
    main()
