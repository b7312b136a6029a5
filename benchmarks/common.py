"""What the benchmarks share. They read the real corpora and tables, and want an idle machine."""

import os
import platform
import re
import time
from collections.abc import Callable
from importlib.metadata import version
from statistics import median

from crossling_ner.corpus import Sentence


def as_written(sentence: Sentence) -> str:
    return re.sub(r" (?=[.,;:!?)])|(?<=\() ", "", " ".join(sentence.tokens))


def describe_machine() -> str:
    return (
        f"{os.cpu_count()} cores ({platform.machine()}), Python {platform.python_version()}, "
        f"NumPy {version('numpy')}, torch {version('torch')}"
    )


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def race(jobs: dict[str, Callable[[], object]], rounds: int = 3) -> dict[str, float]:
    """Each job's median time. They take turns, so that a slow spell hits all alike."""
    times = [{name: seconds(job) for name, job in jobs.items()} for _ in range(rounds)]
    return {name: median(each[name] for each in times) for name in jobs}


def report_speeds(times: dict[str, float], tokens: int) -> dict[str, dict[str, float]]:
    """Print and return each rate, and how many times as fast the first is."""
    first = next(iter(times.values()))
    for number, (name, taken) in enumerate(times.items()):
        ratio = f"   the first is {taken / first:.2f} times as fast" if number else ""
        print(f"{name:40} {tokens / taken:9,.0f} tokens/s{ratio}")
    return {
        name: {"tokens_a_second": round(tokens / taken), "first_is_faster": round(taken / first, 2)}
        for name, taken in times.items()
    }
