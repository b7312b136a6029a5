"""
How fast `names` is on a million words, with start-up and on all cores, as a ratio to the release.

    python benchmarks/names.py MODEL RELEASED_MODEL TEXT

Each model is what `fit` of its own version made of the same sentences. TEXT has a sentence a line.
Each document gets twenty of them; if TEXT runs out, it is gone through again in another order.
"""

import argparse
import random
import tempfile
from pathlib import Path

from record import THIS_TREE, record, released_tree, run_python

from crossling_ner.files import read_lines

SENTENCES_A_DOCUMENT = 20


def make_folder(folder: Path, sentences: list[str], words: int) -> None:
    folder.mkdir()
    number, order = 0, random.Random(0)
    while True:
        for start in range(0, len(sentences), SENTENCES_A_DOCUMENT):
            text = " ".join(sentences[start : start + SENTENCES_A_DOCUMENT])
            (folder / f"{number:05}.txt").write_text(text, "utf-8")
            number, words = number + 1, words - len(text.split())
            if words <= 0:
                return
        order.shuffle(sentences)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    for name in ("model", "released_model", "text"):
        parser.add_argument(name, type=lambda path: Path(path).resolve())
    parser.add_argument("--words", type=int, default=1_000_000)
    arguments = parser.parse_args()
    figures: dict[str, object] = {"words": arguments.words}
    with tempfile.TemporaryDirectory() as scratch, released_tree() as released:
        folder = Path(scratch, "articles")
        make_folder(folder, [line for _, line in read_lines(arguments.text)], arguments.words)
        run_python(THIS_TREE, "-m", "compileall", "-q", "crossling_ner")
        for kind in ("xlsx", "csv"):
            before, now = (
                run_python(tree, "-m", "crossling_ner", "names", model, folder, "--out", out)
                for tree, model, out in (
                    (released, arguments.released_model, Path(scratch, f"before.{kind}")),
                    (THIS_TREE, arguments.model, Path(scratch, f"now.{kind}")),
                )
            )
            figures[kind] = {
                "seconds": round(now.seconds, 1),
                "processor_seconds": round(now.processor_seconds, 1),
                "released_seconds": round(before.seconds, 1),
                "released_processor_seconds": round(before.processor_seconds, 1),
                "times_as_fast": round(before.seconds / now.seconds, 2),
            }
            print(kind, figures[kind])
    record("names", figures)


if __name__ == "__main__":
    main()
