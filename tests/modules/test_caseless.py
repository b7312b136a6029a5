"""Reading sentences whose letter case says nothing, and the usage counts that training sees."""

import numpy as np
import torch

from crossling_ner.corpus import Sentence
from crossling_ner.modules.embedders.usage import Usage
from tests.training_tools import build, config


def vectors_of(model, text):
    sentences = [Sentence(tuple(text.split()))]
    vectors, ids = model.embedders(sentences, ["de"], model.mask_of(sentences))
    return vectors[ids[0]]


def test_capitals_and_small_letters_are_one_reading_which_training_also_draws():
    settings = config("recipe.experiment(['de'], {de: {path: 'europarl_de'}})")
    settings["model"]["embedders"]["ngrams"]["buckets"] = 10
    settings["model"]["caseless_rate"] = 1
    model = build(settings)[0].eval()
    model.embedders.caseless.data.fill_(1)
    small, written = vectors_of(model, "wir sind in bonn"), vectors_of(model, "wir sind in Bonn")
    torch.testing.assert_close(vectors_of(model, "WIR SIND IN BONN"), small)
    torch.testing.assert_close(small[:3], written[:3] + 1)
    torch.testing.assert_close(vectors_of(model.train(), "wir sind in Bonn"), small)


def test_a_training_word_does_not_count_its_own_mention():
    np.random.seed(0)
    usage = Usage()
    usage.study_language([3 * ["thrice"] + 4 * ["often"]], "de")
    # Without its own mention, the first is too rare to have an entry.
    thrice, often, never = usage.train()(["thrice", "often", "never"], "de")
    assert torch.equal(thrice, never) and not torch.equal(often, never)
    # With no table, tagging has no counts.
    torch.testing.assert_close(usage.eval()(["often"], "de")[0], never)
