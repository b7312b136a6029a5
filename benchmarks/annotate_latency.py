"""
How long `annotate` takes to show the next sentence while it trains, and how long training takes.

    python benchmarks/annotate_latency.py

The project has 2,000 articles of 20 lines from data/untagged, Swahili first, and 200 confirmed
sentences. The time runs in Chromium, from the press of Enter to the frame with the next sentence.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from annotate_server import Server, running_server
from large_project import ARTICLES, articles, tagged_rows
from playwright.sync_api import sync_playwright

SECONDS_BETWEEN_ANSWERS = 0.6  # the page takes an answer in the first 0.4 for a double press

PRESS_ENTER = """() => new Promise((done) => {
  const start = performance.now();
  const stop = () => requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
  const observer = new MutationObserver(() => { observer.disconnect(); stop(); });
  observer.observe(document.querySelector(".desk"), { attributeFilter: ["data-sentence"] });
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
})"""


def add_articles(server: Server, count: int) -> int:
    """Returns how many words they have."""
    words = 0
    for number, article in enumerate(articles(count)):
        server.add("documents", f"{number}.txt", article)
        words += len(article.split())
    return words


def answer_while_training(server: Server) -> list[float]:
    """The milliseconds that each answer took."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(server.address)
        page.wait_for_selector(".primary[aria-disabled=false]")
        server.send("POST", "learn")
        times = []
        while server.learning()["state"] == "training":
            times.append(page.evaluate(PRESS_ENTER))
            time.sleep(SECONDS_BETWEEN_ANSWERS)
        return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, default=ARTICLES)
    count = parser.parse_args().articles
    with tempfile.TemporaryDirectory() as folder, running_server(Path(folder)) as server:
        server.send("PUT", "settings", json={"language": "Swahili", "learn_unasked": False})
        start = time.perf_counter()
        words = add_articles(server, count)
        print(f"{count:,} articles, {words:,} words, added in {time.perf_counter() - start:.0f} s")
        server.add("tagged", "tagged.jsonl", "\n".join(tagged_rows()))
        server.wait_for_base()
        counts = server.send("GET", "status")["counts"]
        print(f"{counts['confirmed']} sentences confirmed, {counts['open']:,} open")

        times = answer_while_training(server)
        median, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        print(
            f"the next sentence, {len(times)} times while training: median {median:.0f} ms, "
            f"95th percentile {high:.0f} ms, longest {max(times):.0f} ms"
        )
        learning = server.learning()
        print(
            f"the round, on {learning['trained_on']} sentences, with scoring and "
            f"picking the next: {learning['seconds']:.1f} s"
        )


if __name__ == "__main__":
    main()
