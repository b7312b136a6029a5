"""A word that a line's end divides is one token, at its place in the text as typed."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crossling_ner.text.normalising import normalise
from crossling_ner.text.rules import SplittingRules
from crossling_ner.text.splitter import Splitter

SPLITTER = Splitter(SplittingRules())


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("nach Frank-\nreich.", "nach Frankreich ."),
        ("Brück¬\r\nmann", "Brückmann"),
        ("Mac¬\nDonald", "MacDonald"),
        ("FRANK- \n   REICH", "FRANKREICH"),
        ("Guinea-\nBissau", "Guinea-Bissau"),
        ("Ol⸗\nden-\nburg", "Oldenburg"),
        ("Моск-\nва", "Москва"),
        ("Ọ\u0300yo\u0323\u0301-\nkun", "Ọ̀yọ́kun"),
        ("Moro-\n\n\fgoro", "Morogoro"),
        ("Moro-\n\ngoro", "Moro - goro"),
        ("1914-\n1918", "1914 - 1918"),
        ("Kiel -\nund", "Kiel - und"),
    ],
)
def test_a_model_sees_the_whole_word(typed, words):
    tokens, starts = SPLITTER.tokens(typed)
    assert [normalise(token) for token in tokens] == words.split()
    assert all(typed.startswith(token, start) for token, start in zip(tokens, starts, strict=True))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["ab", "Cd", "-", "¬", "\n", "\r", "\f", " ", "."]), max_size=14))
def test_where_a_stream_is_cut_does_not_matter(pieces):
    assert list(SPLITTER.sentences(iter(pieces))) == list(SPLITTER.sentences(["".join(pieces)]))
