"""
Rewrite the manual's result tables, figures and plots from the files in results/.

A table stands under a line such as `<!-- results: table3a test_f1 dev_f1 -->`, which names its
suite and scores; `<!-- curves: figure4 test_f1 -->` gives a row a curve, and
`<!-- languages: ablation test_f1 -->` a column a language, and `<!-- types: lecture maxent -->` a
row a type of one run. A plot is `docs/images/SUITE.png`.

A figure in prose is followed by its sum, in the methods of `Figures`: `88.4<!-- = mean('de') -->`.
It keeps its number of decimals, and its plus sign if it has a sign. `±` may join a `gain` to its
`error`: `+1.0 ± 0.3<!-- = gain('de_nl_both', 'de') -->`. A benchmark's stored figure is
`9.9<!-- = benchmark('fitting', '200_sentences', 'seconds') -->`.
"""

import json
import operator
import re
from functools import cache, reduce
from pathlib import Path

from crossling_ner.experiments.figures import Figures
from crossling_ner.experiments.report import Report
from crossling_ner.experiments.suite import SUITES, Suite

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

_TABLE = re.compile(r"^(<!-- results: (\w+) ([\w ]+) -->\n)(?:\|.*\n)*", re.MULTILINE)
_CURVES = re.compile(r"^(<!-- curves: (\w+) (\w+) -->\n)(?:\|.*\n)*", re.MULTILINE)
_LANGUAGES = re.compile(r"^(<!-- languages: (\w+) (\w+) -->\n)(?:\|.*\n)*", re.MULTILINE)
_TYPES = re.compile(r"^(<!-- types: (\w+) (\w+) -->\n)(?:\|.*\n)*", re.MULTILINE)
_FIGURE = re.compile(
    r"(?P<sign>[+\N{MINUS SIGN}]?)\d+(,\d{3})*(\.(?P<decimals>\d+))?(?P<error> ± [\d.]+)?"
    r"(?P<comment><!-- = (?P<sum>.+?) -->)"
)


@cache
def report(suite: str) -> Report:
    return Report(Suite(suite), ROOT / "results")


@cache
def _functions() -> dict[str, object]:
    figures = Figures(ROOT / "results")
    sums = {name: getattr(figures, name) for name in dir(figures) if not name.startswith("_")}
    return sums | {"benchmark": benchmark}


def benchmark(name: str, *keys: str | int) -> float:
    """The figure under these `keys` in the stored result of the benchmark `name`."""
    stored = json.loads((ROOT / "benchmarks/results" / f"{name}.json").read_bytes())
    return reduce(operator.getitem, keys, stored["figures"])


def _figure(found: re.Match[str]) -> str:
    digits = len(found["decimals"] or "")
    value = round(eval(found["sum"], dict(_functions())), digits) + 0  # which turns -0.0 into 0.0
    text = f"{value:{'+' if found['sign'] else ''},.{digits}f}".replace("-", "\N{MINUS SIGN}")
    if found["error"]:
        text += f" ± {eval(found['sum'], {'gain': _functions()['error']}):.{digits}f}"
    return text + found["comment"]


def without_generated(page: str) -> str:
    """What is left of `page` for a writer to get wrong."""
    for pattern in (_TABLE, _CURVES, _LANGUAGES, _TYPES, _FIGURE):
        page = pattern.sub("", page)
    return page


def with_current_tables(page: str) -> str:
    """`page` with its tables and figures as the results now give them."""
    page = _FIGURE.sub(_figure, page)
    page = _TYPES.sub(lambda found: found[1] + report(found[2]).type_table(found[3]), page)
    page = _CURVES.sub(lambda found: found[1] + report(found[2]).curve_table(found[3]), page)
    page = _LANGUAGES.sub(lambda found: found[1] + report(found[2]).language_table(found[3]), page)
    return _TABLE.sub(lambda found: found[1] + report(found[2]).table(found[3].split()), page)


if __name__ == "__main__":
    pages = {path: with_current_tables(path.read_text(encoding="utf-8")) for path in PAGES}
    for path, page in pages.items():
        path.write_text(page, encoding="utf-8")
    for suite in SUITES:
        if any(f"images/{suite}.png" in page for page in pages.values()):
            report(suite).plot(ROOT / f"docs/images/{suite}.png")
