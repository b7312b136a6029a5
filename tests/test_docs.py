import json
import re
import runpy

import pytest

from crossling_ner.experiments.configs import differences, resolve_recipe
from crossling_ner.experiments.suite import SUITES, Suite, read_result
from tests.paths import FIXTURES, ROOT

tool = runpy.run_path(str(ROOT / "tools/update_results.py"))
each_page = pytest.mark.parametrize("page", tool["PAGES"], ids=lambda page: page.name)
RESULTS = [read_result(path) for path in (ROOT / "results").glob("*.json")]
PUBLISHED = {run.published for name in SUITES for run in Suite(name).runs}


@each_page
def test_tables_show_the_committed_results(page):
    text = page.read_text(encoding="utf-8")
    assert tool["with_current_tables"](text) == text, "run tools/update_results.py"


@each_page
def test_a_page_of_results_has_no_score_typed_by_hand(page):
    text = page.read_text(encoding="utf-8")
    written = tool["without_generated"](text)
    if written == text:
        return
    written = re.sub(r"^```.*?^```", "", written, flags=re.MULTILINE | re.DOTALL)
    written = re.sub(
        r"^<!-- (published|measured: .*) -->\n(.+\n)*", "", written, flags=re.MULTILINE
    )
    scores = re.findall(r"(?<![\d.,])\d\d\.\d\d?(?!\d)|\d[\d.]*(?= points?\b)", written)
    assert [score for score in scores if float(score) not in PUBLISHED] == []


def test_a_changed_figure_is_put_right():
    page = "German: 11.1<!-- = mean('de', seed=1) -->, +5.00 ± 1<!-- = gain('de', 'de') -->."
    score = 100 * read_result(ROOT / "results/de.seed1.json")["scores"]["test_f1"]
    expected = page.replace("11.1", f"{score:.1f}").replace("5.00 ± 1", "0.00 ± 0.00")
    assert tool["with_current_tables"](page) == expected


def differing(stored, current):
    """Some stored runs multiplied in bfloat16, as docs/results.md says."""
    return [each for each in differences(stored, current) if "bfloat16" not in "".join(each)]


def test_each_committed_result_is_of_its_runs_current_config():
    configs = {
        (job.name, job.seed): job.config
        for suite in map(Suite, SUITES)
        for seed in {r["seed"] for r in RESULTS if any(r["name"] == run.name for run in suite.runs)}
        for job in suite.jobs(seed)
    }
    assert RESULTS
    for result in RESULTS:
        assert differing(result["config"], configs[result["name"], result["seed"]]) == []


def test_each_committed_fit_is_of_the_current_recipe():
    fits = [result for result in RESULTS if "recipe" in result]
    assert fits
    for result in fits:
        assert differing(result["resolved"], resolve_recipe(result["recipe"])) == []


def test_without_a_base_the_recipe_is_the_one_that_its_results_were_made_with():
    released = json.loads((FIXTURES / "recipe-without-base.json").read_bytes())
    for arguments, parts in released.items():
        config = resolve_recipe(f"(import 'lib/recipe.libsonnet').experiment({arguments})")
        del config["trainer"]["callbacks"]
        assert {name: config[name] for name in parts} == parts
