"""
Rewrite the manual's result tables and plots from the files in results/.

A table stands under a line such as `<!-- results: table3a test_f1 dev_f1 -->`, which names its
suite and scores; `<!-- curves: figure4 test_f1 -->` gives a row a curve, and
`<!-- languages: ablation test_f1 -->` a column a language.
A plot is `docs/images/SUITE.png`.
"""

import re
from functools import cache
from pathlib import Path

from crossling_ner.experiments.report import Report
from crossling_ner.experiments.suite import SUITES, Suite

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

_TABLE = re.compile(r"^(<!-- results: (\w+) ([\w ]+) -->\n)(?:\|.*\n)*", re.MULTILINE)
_CURVES = re.compile(r"^(<!-- curves: (\w+) (\w+) -->\n)(?:\|.*\n)*", re.MULTILINE)
_LANGUAGES = re.compile(r"^(<!-- languages: (\w+) (\w+) -->\n)(?:\|.*\n)*", re.MULTILINE)


@cache
def report(suite: str) -> Report:
    return Report(Suite(suite), ROOT / "results")


def with_current_tables(page: str) -> str:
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
