"""An ending that begins with a vowel sign is cut off only where names were marked so."""

import pytest

from crossling_ner.text.learning_edges import learn_name_edges
from crossling_ner.text.marked_words import MarkedWord
from crossling_ner.text.name_edges import NameEdges

NAMES = ["বাংলাদেশ", "ভারত", "নেপাল", "জাপান", "ইরান", "ভুটান"]


@pytest.mark.parametrize("ending, cuts", [("ের", [4]), ("কে", [])])
def test_a_new_name_is_cut_before_a_vowel_sign_only_if_others_were(ending, cuts):
    words = [MarkedWord(name + ending, ((0, len(name)),)) for name in NAMES]
    model = learn_name_edges(words)
    edges = NameEdges(model.prefixes, {"ের": 5.0, **model.endings}, model.edge_weights)
    assert edges.cuts("মিশরের") == cuts
