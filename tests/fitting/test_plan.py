"""The one function that decides a recipe."""

from dataclasses import replace

import pytest

from crossling_ner import UserError
from crossling_ner.fitting.plan import Amounts, plan, schedule
from crossling_ner.fitting.request import FitJob
from crossling_ner.runtime.opening import open_model
from crossling_ner.runtime.recipe import Recipe
from tests.paths import FIXTURES

JOB = FitJob(language="swa", target=["file"])
FEW = Amounts(tokens={"swa": 5000}, all_target_tokens=5000, types=4)
AMPLE = Amounts(tokens={"swa": 60_000}, all_target_tokens=60_000, types=4, target_vectors=200_000)


@pytest.mark.parametrize(
    "setting", [{"subwords": None}, {"subwords": "x"}, {"encoder": "x"}, {"changes": "{}"}]
)
def test_settings_that_imply_no_base(setting):
    assert plan(JOB, FEW).from_base and not plan(replace(JOB, **setting), FEW).from_base
    if "x" in setting.values():
        with pytest.raises(UserError, match="leave out --base"):
            replace(JOB, base="africa", **setting).check()


@pytest.mark.parametrize(
    ("job", "amounts", "is_ample"),
    [
        (JOB, AMPLE, True),
        (JOB, replace(AMPLE, all_target_tokens=40_000), False),
        (JOB, replace(AMPLE, target_vectors=50_000), False),
        (replace(JOB, base="open"), AMPLE, False),
    ],
)
def test_ample_sentences_and_word_vectors_replace_the_default_base(job, amounts, is_ample):
    recipe = plan(job, amounts)
    assert (recipe.is_ample, recipe.from_base) == (is_ample, not is_ample)


@pytest.mark.parametrize("earlier", [plan(JOB, FEW), plan(JOB, AMPLE)])
def test_a_continued_model_keeps_its_kind_of_recipe(earlier):
    recipe = plan(replace(JOB, start_from="model"), replace(FEW, earlier=earlier))
    assert (recipe.from_base, recipe.is_ample) == (earlier.from_base, earlier.is_ample)


def test_a_model_that_stored_no_recipe_is_known_by_its_parts():
    config = open_model("open").config
    assert Recipe.of_unrecorded(config).from_base
    embedders = {name: config["embedders"][name] for name in ("capitals", "filters", "usage")}
    ample = Recipe.of_unrecorded(config | {"embedders": embedders})
    assert ample.is_ample and not ample.from_base
    assert not open_model(FIXTURES / "formats/archive-1-recipe.tar.gz").recipe.from_base


def test_many_or_rare_types_are_trained_for_longer():
    def passes(*counts):
        return plan(JOB, replace(FEW, mentions=dict(enumerate(counts)))).repeats["swa"]

    assert passes(90, 90) == passes(90, 90, 90, 90) < passes(90, 9) < passes(*[90] * 16)
    assert passes(*[90] * 16) == passes(*[90] * 60)


def test_no_source_drowns_a_small_target():
    repeats = schedule({"swa": 5000, "en": 200_000, "yor": 50_000}).repeats
    assert repeats == {"swa": 3, "en": 0.075, "yor": 0.3}
