"""What holds for any text, under every kind of rules."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crossling_ner.text import blocks, splitter
from crossling_ner.text.characters import is_spaced, is_unspaced
from crossling_ner.text.cutting import stretches
from crossling_ner.text.divided_words import whole_words
from crossling_ner.text.normalising import normalise
from crossling_ner.text.rules import SplittingRules, learn_rules
from crossling_ner.text.splitter import Splitter

RULES = [
    SplittingRules(),
    learn_rules([["Mr.", "Ọ̀", "'s", "l'", "a", "l'", "b", "東京", "ไป", "3."]] * 2),
    SplittingRules(
        units={"ไป": -2.0, "เขา": -3.0},
        prefixes={"a": 3.0},
        endings={"को": 3.0, "é": 3.0},
        edge_weights={"small capital": 6.0, "a a": -3.0, "small small": -3.0},
        known_names=["ab"],
    ),
]
SPLITTERS = st.sampled_from([Splitter(rules) for rules in RULES])
BITS = [
    *"aB1 .,-'\"\n።東。é?)»|:;‘’한ဘာ",
    *(
        "Mr",
        "word",
        "Name",
        "Ọ̀",
        "नेपाल",
        "को",
        "ไป",
        "เขา",
        "ሄደ",
        "ά",
        ". ",
        " ",
        "\n\n",
        "a@b.org",
    ),
]
VISIBLE = st.lists(st.sampled_from(BITS), max_size=30).map("".join)
ODD_BITS = [*"\r\t\f\u0303\u200b\u200c\u200d\u200f\u00ad\ufeff\ufb01፡¬", "a-\n", "b¬ \r\n "]
TEXTS = st.text() | st.lists(st.sampled_from([*BITS, *ODD_BITS]), max_size=30).map("".join)
thorough = settings(max_examples=300, derandomize=True, deadline=None)


def seen_by_a_model(own, text):
    return [list(map(normalise, sentence.tokens)) for sentence in own.sentences([text])]


def printed(text):
    unprinted = ("Cc", "Cf", "Zs", "Zl", "Zp")
    return [c for c in text if unicodedata.category(c) not in unprinted and c != "፡"]


@thorough
@given(SPLITTERS, TEXTS)
def test_tokens_spell_the_text_and_lie_at_their_offsets(own, text):
    tokens, starts = own.tokens(text)
    ends = [start + len(token) for token, start in zip(tokens, starts, strict=True)]
    assert all(tokens)
    assert [text[start:end] for start, end in zip(starts, ends, strict=True)] == tokens
    assert all(end <= start for end, start in zip(ends, starts[1:], strict=False))
    assert printed("".join(map(whole_words, tokens))) == printed(whole_words(text))
    sentences = list(own.sentences([text]))
    assert all(sentence.tokens for sentence in sentences)
    assert [token for sentence in sentences for token in sentence.tokens] == tokens
    assert [start for sentence in sentences for start in sentence.starts] == starts


@thorough
@given(SPLITTERS, TEXTS)
def test_no_token_is_cut_from_its_combining_marks(own, text):
    tokens, starts = own.tokens(text)
    for token, start in zip(tokens, starts, strict=True):
        assert not (unicodedata.category(token[0])[0] == "M" and text[start - 1 : start].isalpha())


@thorough
@given(SPLITTERS, TEXTS, st.integers(1, 5))
def test_streaming_in_pieces_changes_nothing(own, text, size):
    pieces = (text[start : start + size] for start in range(0, len(text), size))
    assert list(own.sentences(pieces)) == list(own.sentences([text]))


@thorough
@given(SPLITTERS, VISIBLE, st.integers(1, 5))
def test_long_sentences_are_cut_alike_however_the_text_arrives(own, text, size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(splitter, "LONGEST_SENTENCE", 4)
        whole = list(own.sentences([text]))
        assert list(own.sentences(text[n : n + size] for n in range(0, len(text), size))) == whole
    assert all(0 < len(sentence.tokens) <= 4 for sentence in whole)


@thorough
@given(st.sampled_from(RULES), st.lists(TEXTS, min_size=2, max_size=2))
def test_what_was_split_before_changes_nothing(rules, texts):
    used = Splitter(rules)
    used.tokens(" ".join(texts))
    assert list(used.sentences(texts[:1])) == list(Splitter(rules).sentences(texts[:1]))


@thorough
@given(SPLITTERS, VISIBLE)
def test_decomposed_letters_change_nothing_that_a_model_sees(own, text):
    assert seen_by_a_model(own, unicodedata.normalize("NFD", text)) == seen_by_a_model(own, text)


@thorough
@given(SPLITTERS, VISIBLE, st.data())
def test_invisible_characters_change_nothing_that_a_model_sees(own, text, data):
    typed = list(text)
    for place in data.draw(st.lists(st.integers(0, len(text)), max_size=6)):
        # A soft hyphen before a line end does mean something: the word goes on.
        marks = "\u200e\u200f\u202b\u2068\u2069\u2060" + "\u00ad" * ("\n" not in text)
        typed.insert(place, data.draw(st.sampled_from(marks)))
    assert seen_by_a_model(own, "".join(typed)) == seen_by_a_model(own, text)


@thorough
@given(SPLITTERS, VISIBLE)
def test_the_ethiopic_word_space_is_a_space(own, text):
    text = " ".join(text.split())
    assert list(own.sentences([text.replace(" ", "፡")])) == list(own.sentences([text]))


@pytest.mark.parametrize("filler", ["\n", "\r\n", " ", " \n", "\u200f\n", "\t", "x", "東", "፡x"])
def test_a_long_run_of_anything_is_never_held_whole(filler):
    """Each piece is searched together with what is held, so holding it all takes quadratic time."""
    read = 0

    def pieces():
        nonlocal read
        for _ in range(200):
            read += 500 * len(filler)
            yield filler * 500

    done = 0
    for block in blocks.blocks(pieces()):
        assert read - done <= 3 * blocks.LONGEST_CHUNK
        done = block.offset + len(block.text)


def test_a_very_long_run_is_cut_alike_however_it_arrives():
    text = "A " + "x" * 45_000 + " b"
    whole = list(Splitter(SplittingRules()).sentences([text]))
    assert [len(token) for token in whole[0].tokens] == [1, *[10_000] * 4, 5000, 1]
    pieces = (text[start : start + 777] for start in range(0, len(text), 777))
    assert list(Splitter(SplittingRules()).sentences(pieces)) == whole


def test_the_quick_search_for_unspaced_scripts_misses_none():
    assert not [c for c in map(chr, range(0x40000)) if is_spaced(c) and is_unspaced(c)]


@given(
    st.lists(st.sampled_from(["a", "B", ",", "."])), st.integers(1, 6), st.sets(st.integers(1, 9))
)
def test_stretches_cover_a_sentence_and_cut_no_name(tokens, longest, inside_names):
    inside_names &= set(range(len(tokens)))
    found = list(stretches(tokens, longest, inside_names))
    assert [position for stretch in found for position in stretch] == list(range(len(tokens)))
    assert inside_names.isdisjoint(stretch.start for stretch in found)
    assert all(len(s) <= longest or s.start + longest in inside_names for s in found)
