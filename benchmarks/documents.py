"""
The time and peak memory of `tag` and `names` on folders of 1,000 and 10,000 documents.

    python benchmarks/documents.py MODEL TEXT

TEXT has a sentence a line. Each document gets five of them, going round TEXT when it runs out.
"""

import itertools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from crossling_ner.files import read_lines

SENTENCES_A_DOCUMENT = 5


def make_folder(folder: Path, sentences: list[str], count: int) -> None:
    endless = itertools.cycle(sentences)
    for number in range(count):
        path = folder / f"{number // 100}" / f"{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        lines = [*itertools.islice(endless, SENTENCES_A_DOCUMENT), str(number)]  # so none is a copy
        path.write_text("\n".join(lines), "utf-8")


def cost_of(*arguments: object) -> tuple[float, float]:
    """A command's seconds of processor time and its peak megabytes, as Linux counts them."""
    command = [sys.executable, "-m", "crossling_ner", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    model, text = sys.argv[1:]
    sentences = [line for _, line in read_lines(text)]
    with tempfile.TemporaryDirectory() as scratch:
        for count in (1000, 10_000):
            folder = Path(scratch, str(count))
            make_folder(folder, sentences, count)
            for command, *options in (["tag"], ["names", "--out", Path(scratch, "names.csv")]):
                seconds, megabytes = cost_of(command, model, folder, *options)
                print(f"{command:5} {count:6,} documents {seconds:6.1f} s {megabytes:5.0f} MB")


if __name__ == "__main__":
    main()
