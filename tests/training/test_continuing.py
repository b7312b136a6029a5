import json

import _jsonnet
import pytest
import torch
from allennlp.data import Vocabulary

from crossling_ner.locations import CONFIGS
from crossling_ner.modules.embedders.suffix import Suffix
from crossling_ner.training.continuing import copy_weights


def test_an_ending_keeps_its_vector_when_others_gain_rows():
    def suffix(*words):
        return Suffix(Vocabulary(tokens_to_add={"xx_words": words}), ["xx"])

    words = ["Hamburg", "walking", "talking", "Bremen", "Jemen"]
    old, new = suffix(*words), suffix(*words, "Marburg")
    copy_weights(new, old)
    assert torch.equal(new([*words, "unseen"], "xx"), old([*words, "unseen"], "xx"))


def optimizer(arguments):
    call = f"(import 'lib/recipe.libsonnet').experiment(['de'], {{ de: 'x' }}, {arguments})"
    config = json.loads(_jsonnet.evaluate_snippet(str(CONFIGS / "test.jsonnet"), call))
    return config["trainer"]["optimizer"]


@pytest.mark.parametrize(("table", "fresh"), [("t", "tables={ de: 't' }"), (None, "")])
def test_a_continued_model_learns_at_the_rates_for_its_vectors(table, fresh):
    embedders = {"any_name": {"type": "word_vectors", "tables": {"de": table}}}
    start = {"folder": "", "vocabulary": {}, "model": {"tag_scheme": "io", "embedders": embedders}}
    assert optimizer(f"start={json.dumps(start)}") == optimizer(fresh)
    assert optimizer("tables={ de: 't' }") != optimizer("")
