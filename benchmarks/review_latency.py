"""
How long the Results screen takes to show the next name after a verdict.

    python benchmarks/review_latency.py

The project has 2,000 articles of 20 lines from data/untagged, read by the base. The time runs in
Chromium, from the key to the frame with the next name. The verdicts take turns: right, another
type, right, not a name.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from annotate_latency import add_articles
from annotate_server import running_server
from playwright.sync_api import sync_playwright
from record import record

KEYS = ("Enter", "2", "Enter", "n")
VERDICTS = 200

PRESS = """(key) => new Promise((done) => {
  const start = performance.now();
  const stop = () => requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
  const observer = new MutationObserver(() => { observer.disconnect(); stop(); });
  observer.observe(document.querySelector(".name-card"), { attributeFilter: ["data-entity"] });
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
})"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, default=2000)
    articles = parser.parse_args().articles
    with tempfile.TemporaryDirectory() as folder, running_server(Path(folder)) as server:
        words = add_articles(server, articles)
        server.send("PUT", "settings", json={"language": "Swahili", "learn_unasked": False})
        server.wait_for_base()
        while server.learning()["state"] != "idle":
            time.sleep(0.5)
        start = time.perf_counter()
        size = server.send("GET", "names")["checked"]
        making = time.perf_counter() - start
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.goto(f"{server.address}#/results")
            page.wait_for_selector(".name-title")
            times = [page.evaluate(PRESS, key) for key in islice(cycle(KEYS), VERDICTS)]
    figures = {
        "words": words,
        "rows": size["rows"],
        "mentions": size["mentions"],
        "seconds_to_make_the_table": round(making, 1),
        "median_ms": round(statistics.median(times)),
        "95th_percentile_ms": round(statistics.quantiles(times, n=20)[-1]),
    }
    print(figures)
    record("review_latency", figures)


if __name__ == "__main__":
    main()
