"""A suite's results as a table and a plot."""

from collections.abc import Sequence
from itertools import cycle, product
from pathlib import Path
from statistics import mean, stdev
from typing import Any

from crossling_ner.experiments.suite import Run, Suite, read_result
from crossling_ner.stack import import_extra

_COLUMNS = {"test_f1": "test F1", "test_token_f1": "token F1", "dev_f1": "dev F1"}
_HEADINGS = _COLUMNS | {
    "test_calibration_error": "calibration error",
    "test_recall_after_bracket": "recall of places after `(`",
    "test_recall_ending_ia": "recall of places in *-ia*",
}


class Report:
    def __init__(self, suite: Suite, folder: Path) -> None:
        self._suite = suite
        self._results = {
            run.name: [read_result(path) for path in sorted(folder.glob(f"{run.name}.seed*.json"))]
            for run in suite.runs
        }

    def scores(self, run: Run, name: str = "test_f1") -> list[float]:
        return [100 * r["scores"][name] for r in self._results[run.name] if name in r["scores"]]

    def table(self, scores: Sequence[str] = tuple(_COLUMNS)) -> str:
        """Markdown. Each score is the mean over seeds ± their standard deviation."""
        rows = [["run", "published", *(_COLUMNS[name] for name in scores), "seeds", "minutes"]]
        for run in self._suite.runs:
            results = self._results[run.name]
            cells = [_summary(self.scores(run, name)) for name in scores]
            minutes = f"{mean(r['seconds'] for r in results) / 60:.1f}" if results else ""
            published = "" if run.published is None else f"{run.published:.2f}"
            rows.append([run.name, published, *cells, str(len(results) or "not run"), minutes])
        if not any(run.published for run in self._suite.runs):
            rows = [[name, *cells] for name, _, *cells in rows]
        return _markdown(rows)

    def curve_table(self, score: str = "test_f1") -> str:
        """A row for each curve and a column for each x. An empty cell was not run."""
        xs = sorted({run.x for run in self._suite.runs if run.x is not None})
        curves: dict[tuple[str, str], dict[float | None, str]] = {}
        for run in self._suite.runs:
            curves.setdefault((run.panel, run.curve), {})[run.x] = _summary(self.scores(run, score))
        rows = [[curve, *(cells.get(x, "") for x in xs)] for (_, curve), cells in curves.items()]
        return _markdown([[_HEADINGS[score], *(f"{x:g}" for x in xs)], *rows])

    def language_table(self, score: str = "test_f1") -> str:
        """A row for each point of a curve, and a column for each language and for their mean."""
        languages = list(dict.fromkeys(run.language for run in self._suite.runs))
        rows = [[_HEADINGS[score], *languages, "mean", "seeds", "most minutes"]]
        for (curve, x), runs in _points(self._suite.runs).items():
            own = {run.language: self.scores(run, score) for run in runs}
            means = self._means(runs, score)
            seconds = [result["seconds"] for run in runs for result in self._results[run.name]]
            rows.append(
                [
                    curve if x is None else f"{curve}, {x:,g}",
                    *(f"{mean(own[name]):.1f}" if own.get(name) else "" for name in languages),
                    _summary(means, digits=1) if len(own) == len(languages) else "",
                    str(len(means) or "not run"),
                    f"{max(seconds) / 60:.1f}" if seconds else "",
                ]
            )
        for name, scores in self._suite.rivals.items() if score == "test_f1" else ():
            cells = [*(scores[language] for language in languages), mean(scores.values())]
            rows.append([name, *(f"{cell:.1f}" for cell in cells), "", ""])
        return _markdown(rows)

    def type_table(self, name: str) -> str:
        """The precision, recall and F1 of the run called `name`, with a row for each type."""
        run = next(run for run in self._suite.runs if run.name == name)
        columns = list(product(("dev", "test"), ("precision", "recall", "f1")))
        scored = [key for result in self._results[name] for key in result["scores"]]
        types = {key.split("_", 2)[2] for key in scored if key.startswith("test_precision_")}
        rows = [["type", *(f"{split} {rate.replace('f1', 'F1')}" for split, rate in columns)]]
        for label, ending in [*((each, f"_{each}") for each in sorted(types)), ("all", "")]:
            keys = (f"{split}_{rate}{ending}" for split, rate in columns)
            rows.append([label, *(_summary(self.scores(run, key)) for key in keys)])
        return _markdown(rows)

    def _means(self, runs: Sequence[Run], score: str = "test_f1") -> list[float]:
        """The mean over `runs`, for each seed that all of them have."""
        by_seed = [
            {r["seed"]: r["scores"][score] for r in self._results[run.name] if score in r["scores"]}
            for run in runs
        ]
        seeds = sorted(set.intersection(*map(set, by_seed)))
        return [100 * mean(scores[seed] for scores in by_seed) for seed in seeds]

    def plot(self, path: Path) -> None:
        figure_module = import_extra("matplotlib.figure", "experiments")
        runs = self._suite.runs
        started = [run for run in runs if run.published or self.scores(run)]
        panels = list(dict.fromkeys(run.panel for run in started or runs))
        has_curves = all(run.x is not None for run in runs)
        size = (5.5 * len(panels), 4 if has_curves else 1.6 + 0.3 * len(runs))
        figure = figure_module.Figure(figsize=size, layout="constrained")
        figure.suptitle(self._suite.title)
        for panel, axes in zip(
            panels, figure.subplots(1, len(panels), squeeze=False)[0], strict=True
        ):
            draw = self._draw_curves if has_curves else self._draw_points
            draw(axes, [run for run in runs if run.panel == panel])
            axes.set_title(panel, fontsize="medium")
            axes.grid(alpha=0.3)
            if axes.get_legend_handles_labels()[0]:
                axes.legend(fontsize="small")
        figure.savefig(path, dpi=120)

    def _draw_points(self, axes: Any, runs: list[Run]) -> None:
        ours = [(score, row) for row, run in enumerate(runs) for score in self.scores(run)]
        theirs = [(run.published, row) for row, run in enumerate(runs) if run.published]
        for points, marker, label in ((ours, "o", "one seed"), (theirs, "x", "published")):
            if points:
                axes.plot(*zip(*points, strict=True), marker, label=label, alpha=0.8)
        axes.set_yticks(range(len(runs)), [run.name for run in runs])
        axes.set(xlabel="test F1", ylim=(len(runs) - 0.5, -0.5))

    def _draw_curves(self, axes: Any, runs: list[Run]) -> None:
        curves: dict[str, dict[float | None, list[float]]] = {}
        for (curve, x), group in _points(runs).items():
            if means := self._means(group):
                curves.setdefault(curve, {})[x] = means
        for curve, points in curves.items():
            scores = list(points.values())
            spread = [stdev(each) if len(each) > 1 else 0 for each in scores]
            axes.errorbar(list(points), list(map(mean, scores)), spread, marker="o", label=curve)
        for (name, theirs), style in zip(self._suite.rivals.items(), cycle([":", "--"])):
            axes.axhline(mean(theirs.values()), color="grey", linestyle=style, label=name)
        axes.set(xlabel=self._suite.x_label, ylabel="test F1", xscale=self._suite.x_scale)
        if self._suite.x_scale != "linear":
            xs = sorted({run.x for run in runs if run.x is not None})
            axes.set_xticks(xs, [f"{x:,g}" for x in xs])
            axes.minorticks_off()


def _points(runs: Sequence[Run]) -> dict[tuple[str, float | None], list[Run]]:
    points: dict[tuple[str, float | None], list[Run]] = {}
    for run in runs:
        points.setdefault((run.curve, run.x), []).append(run)
    return points


def _markdown(rows: list[list[str]]) -> str:
    header, *body = rows
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *body))


def _summary(scores: list[float], digits: int = 2) -> str:
    if len(scores) > 1:
        return f"{mean(scores):.{digits}f} ± {stdev(scores):.{digits}f}"
    return f"{scores[0]:.{digits}f}" if scores else ""
