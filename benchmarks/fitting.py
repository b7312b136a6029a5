"""
What `fit` costs on 200 sentences with no options, start-up included, as a ratio to the release,
and how its time grows with ten times the sentences.

    python benchmarks/fitting.py masakhaner_swa --keep FOLDER

The release needs the full install, and downloads XLM-R unless its subword table is here already.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median

from record import THIS_TREE, Run, record, released_tree, run_python

SENTENCES = 200
ROUNDS = 3
# Linux counts the peak in kilobytes.
FIT = """
import resource, sys
from crossling_ner.commands.main import main
assert main(["fit", *sys.argv[1:], "--force"]) == 0
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000)
"""


def fit(tree: Path, sentences: Path, out: Path) -> Run:
    return run_python(tree, "-c", FIT, "--target", f"xx={sentences}", "--out", out)


def figures_of(runs: list[Run]) -> dict[str, float]:
    return {
        "seconds": round(median(run.seconds for run in runs), 1),
        "megabytes": max(int(run.output.split()[-1]) for run in runs),
    }


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpus", help="a known corpus of 2,000 sentences or more")
    parser.add_argument("--keep", type=Path, help="gets both models, for the other benchmarks")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, released_tree() as released:
        out = (arguments.keep or Path(scratch)).resolve()
        few, many = Path(scratch, "few.txt"), Path(scratch, "many.txt")
        for file, count in ((few, SENTENCES), (many, 10 * SENTENCES)):
            convert = ("convert", f"{arguments.corpus}:count={count}", "--to", "iob2")
            run_python(THIS_TREE, "-m", "crossling_ner", *convert, "--out", file)
        run_python(THIS_TREE, "-m", "compileall", "-q", "crossling_ner")
        rounds = [
            (fit(THIS_TREE, few, out / "model"), fit(released, few, out / "released-model"))
            for _ in range(ROUNDS)
        ]
        now, before = (figures_of(list(runs)) for runs in zip(*rounds, strict=True))
        tenfold = figures_of([fit(THIS_TREE, many, Path(scratch, "tenfold"))])
        size = sum(file.stat().st_size for file in (out / "model").rglob("*") if file.is_file())
    figures = {
        "200_sentences": now,
        "200_sentences_released": before,
        "share_of_released_time": round(now["seconds"] / before["seconds"], 2),
        "2000_sentences": tenfold,
        "tenfold_takes_times": round(tenfold["seconds"] / now["seconds"], 1),
        "folder_megabytes": round(size / 1e6, 1),
    }
    sys.stdout.write(record("fitting", figures).read_text())


if __name__ == "__main__":
    main()
