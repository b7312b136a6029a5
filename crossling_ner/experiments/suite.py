"""A suite: named configs to run over seeds, and the result files that they leave."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from crossling_ner.errors import UserError
from crossling_ner.experiments.configs import evaluate, with_seed
from crossling_ner.locations import CONFIGS
from crossling_ner.safe_writing import written_whole

RESULT_FORMAT = 1
SUITES = (
    *("table2", "table3a", "table3b", "figure4", "shortfall", "sgd", "rivals", "variants"),
    *("sharing", "lecture", "vectors"),
    *("bases", "scripts", "own_types"),
    *("masakhaner", "few_sentences", "ablation", "learning_curve", "european"),
)


@dataclass(frozen=True)
class Run:
    name: str
    config: dict[str, Any]
    published: float | None = None
    """Test F1 out of 100."""
    x: float | None = None
    curve: str = ""
    panel: str = ""
    language: str = ""
    """Runs that differ only in this are averaged."""


class Job(NamedTuple):
    name: str
    seed: int
    config: dict[str, Any]

    @property
    def stem(self) -> str:
        return f"{self.name}.seed{self.seed}"


class Suite:
    """A bundled suite's name, or a Jsonnet file of `title` and `runs` (see `Run`)."""

    def __init__(self, name: str) -> None:
        self.path = CONFIGS / "suites" / f"{name}.libsonnet" if name in SUITES else Path(name)
        if not self.path.is_file():
            raise UserError(
                f"no such suite; give a Jsonnet file or one of {', '.join(SUITES)}", name
            )
        self.name = self.path.stem
        facts, self.runs = self._read(seed=1)
        self.title: str = facts.get("title", self.name)
        self.x_label: str = facts.get("x_label", "")
        self.x_scale: str = facts.get("x_scale", "linear")
        self.rivals: dict[str, dict[str, float]] = facts.get("rivals", {})
        """Published test F1, by system and language."""

    def jobs(self, seed: int) -> list[Job]:
        runs = self.runs if seed == 1 else self._read(seed)[1]
        return [Job(run.name, seed, with_seed(run.config, seed)) for run in runs]

    def _read(self, seed: int) -> tuple[dict[str, Any], list[Run]]:
        facts = evaluate(self.path, seed=str(seed))
        try:
            runs = [Run(**run) for run in facts["runs"]]
        except (TypeError, KeyError) as error:
            fault = f"expected {{ runs: [{{ name: ..., config: ... }}, ...] }} ({error})"
            raise UserError(fault, self.path) from None
        names = {str(run.name).lower() for run in runs if re.fullmatch(r"[\w-]+", str(run.name))}
        if not runs or len(names) < len(runs):
            raise UserError(
                "expected runs with distinct names of letters, digits, _ and -", self.path
            )
        return facts, runs


def read_result(path: Path) -> dict[str, Any]:
    try:
        result = json.loads(path.read_bytes())
        if result["format"] > RESULT_FORMAT:
            raise UserError("written by a newer release; upgrade crossling_ner", path)
    except (ValueError, TypeError, KeyError):
        raise UserError("not a result file; delete it to have the run repeated", path) from None
    return result


def write_result(path: Path, result: dict[str, Any]) -> None:
    """Whole or not at all. A line for each field keeps it small and easy to compare."""
    fields = ",\n".join(
        f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in result.items()
    )
    with written_whole(path) as file:
        file.write(f"{{\n{fields}\n}}\n")
