"""
How long a round of the page's learning takes, beside the last release's.

    python benchmarks/page_round.py

The project is that of annotate_latency.py: 2,000 articles and 200 confirmed sentences. A round runs
from the request to learn until the new model has been scored and has picked the next sentences.
The release needs the full install, and builds its subword table in --work from XLM-R, once.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

from annotate_server import running_server
from large_project import ARTICLES, articles, tagged_rows
from record import THIS_TREE, record, released_tree, run_python

LATER_SENTENCES = 10
BUILD_TABLE = "from crossling_ner.vectors.subwords import cached_subword_table as table; table()"


def seconds_of_rounds(tree: Path, **variables: str) -> list[float]:
    """Of the first round, in which the libraries are loaded, and of a later one."""
    rows = "".join(json.dumps({"text": article}) + "\n" for article in articles(ARTICLES))
    tagged = list(tagged_rows())
    times = []
    with (
        tempfile.TemporaryDirectory() as folder,
        running_server(Path(folder), tree, **variables) as server,
    ):
        server.send("PUT", "settings", json={"language": "Swahili", "learn_unasked": False})
        server.add("documents", "articles.jsonl", rows)
        server.wait_for_base()
        for number, more in enumerate([tagged[:-LATER_SENTENCES], tagged[-LATER_SENTENCES:]]):
            # The advice's own training ends while the user marks more.
            while server.learning().get("is_comparing"):
                time.sleep(0.2)
            server.add("tagged", f"{number}.jsonl", "\n".join(more))
            start = time.perf_counter()
            server.learn()
            times.append(time.perf_counter() - start)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("out/page_round"))
    tables = {"CROSSLING_NER_VECTORS": str(parser.parse_args().work.resolve())}
    with released_tree() as released:
        run_python(released, "-c", BUILD_TABLE, **tables)
        before = seconds_of_rounds(released, **tables)
    figures = {}
    for name, old, new in zip(
        ("first", "later"), before, seconds_of_rounds(THIS_TREE), strict=True
    ):
        print(f"{name} round: {new:.1f} s against {old:.1f} s, {new / old:.2f} of the time")
        figures[name] = {"seconds": new, "release_seconds": old, "share_of_the_time": new / old}
    record("page_round", figures)


if __name__ == "__main__":
    main()
