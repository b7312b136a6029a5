"""Single figures from a folder of results, for prose to cite."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import correlation, mean, stdev
from typing import Any

from crossling_ner.experiments.suite import read_result


class Figures:
    """
    Scores are out of 100. Runs are chosen by a regular expression for their whole name.

    Args:
        folder: Of result files.
    """

    def __init__(self, folder: Path) -> None:
        results = map(read_result, sorted(folder.glob("*.seed*.json")))
        self._results = {(result["name"], result["seed"]): result for result in results}

    def mean(self, runs: str, score: str = "test_f1", seed: int | None = None) -> float:
        """The mean `score` of `runs`, over all their seeds or with one `seed`."""
        return mean(self._scores(runs, score, seed))

    def count(self, runs: str) -> int:
        """How many results `runs` have."""
        return len(list(self._matching(runs)))

    def minutes(self, runs: str, seed: int | None = None) -> float:
        """How long `runs` took on average, over all their seeds or with one `seed`."""
        return mean(result["seconds"] for result in self._matching(runs, seed)) / 60

    def dev_against_test(self, runs: str) -> float:
        """The correlation of dev F1 with test F1 over `runs` and their seeds."""
        return correlation(self._scores(runs, "dev_f1"), self._scores(runs, "test_f1"))

    def gain(self, runs: str, baseline: str, score: str = "test_f1") -> float:
        r"""
        By how much `runs` beat a `baseline` of the same seed, on average. The baseline's name may
        use the groups of `runs`, as in `gain('es_en_both_(..)', r'es_\1')`.
        """
        return mean(self._gains(runs, baseline, score))

    def error(self, runs: str, baseline: str, score: str = "test_f1") -> float:
        """The standard error of `gain`."""
        gains = self._gains(runs, baseline, score)
        return stdev(gains) / len(gains) ** 0.5

    def _gains(self, runs: str, baseline: str, score: str) -> list[float]:
        """One for each of the baseline's results, since gains over one result share its luck."""
        rivals = defaultdict(list)
        for result in self._matching(runs):
            key = (re.sub(f"^(?:{runs})$", baseline, result["name"]), result["seed"])
            if key in self._results:
                rivals[key].append(result["scores"][score])
        return [100 * (mean(own) - self._results[k]["scores"][score]) for k, own in rivals.items()]

    def _scores(self, runs: str, score: str, seed: int | None = None) -> list[float]:
        return [100 * result["scores"][score] for result in self._matching(runs, seed)]

    def _matching(self, runs: str, seed: int | None = None) -> Iterator[dict[str, Any]]:
        for (name, own_seed), result in self._results.items():
            if re.fullmatch(runs, name) and seed in (None, own_seed):
                yield result
