import re
import runpy

import pytest

from crossling_ner.experiments.configs import differences
from crossling_ner.experiments.suite import SUITES, Suite, read_result
from tests.paths import ROOT

tool = runpy.run_path(str(ROOT / "tools/update_results.py"))
each_page = pytest.mark.parametrize("page", tool["PAGES"], ids=lambda page: page.name)


@each_page
def test_tables_show_the_committed_results(page):
    text = page.read_text(encoding="utf-8")
    assert tool["with_current_tables"](text) == text, "run tools/update_results.py"


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_each_committed_result_is_of_its_runs_current_config():
    results = [read_result(path) for path in (ROOT / "results").glob("*.json")]
    configs = {
        (job.name, job.seed): job.config
        for suite in map(Suite, SUITES)
        for seed in {r["seed"] for r in results if any(r["name"] == run.name for run in suite.runs)}
        for job in suite.jobs(seed)
    }
    assert results
    for result in results:
        assert list(differences(result["config"], configs[result["name"], result["seed"]])) == []
