import pytest
from hypothesis import given
from hypothesis import strategies as st

from crossling_ner.text.rules import SplittingRules, learn_rules
from crossling_ner.text.splitter import LONGEST_SENTENCE, Splitter
from tests.paths import cases

DEFAULT = Splitter(SplittingRules())
TEXTS = st.text() | st.text("aB1 .,-'\"\n\r።東\u0303\u200b")


def split(splitter, text):
    return " / ".join(" ".join(sentence.tokens) for sentence in splitter.sentences([text]))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('He left. "Why?" She stayed.', 'He left . / " Why ? " / She stayed .'),
        ("J. Smith paid 3.50 in the U.S. today", "J. Smith paid 3.50 in the U.S. today"),
        ("A title\n\nA line\nthat goes on", "A title / A line that goes on"),
        ("See https://example.org/a?b=1, now", "See https://example.org/a?b=1 , now"),
        ("አዲስ አበባ። ሰላም ነው።", "አዲስ አበባ ። / ሰላም ነው ።"),
        ("वह दिल्ली गया। फिर लौटा।", "वह दिल्ली गया । / फिर लौटा ।"),
        ("Ọ̀yọ́ ni, ng'ombe", "Ọ̀yọ́ ni , ng'ombe"),
        ("東京へ。大阪", "東 京 へ 。 / 大 阪"),
    ],
)
def test_default_rules(text, expected):
    assert split(DEFAULT, text) == expected


@pytest.mark.parametrize(
    ("corpus", "text", "expected"),
    [
        ("Mr. Ash 's dog . / Mr. Oak 's cat . / Go .", "Mr. Elm's hat.", "Mr. Elm 's hat ."),
        ("l' eau / d' or / l' air", "qu'il", "qu' il"),
        ("a - b / " * 12, "north-east", "north - east"),
        ("am 3. Mai / am 7. Juni", "Am 9. Juli kam er.", "Am 9. Juli kam er ."),
        ("東京 へ", "東京と大阪", "東京 と 大 阪"),
    ],
)
def test_text_is_split_as_the_corpus_was(corpus, text, expected):
    rules = learn_rules(sentence.split() for sentence in corpus.split("/"))
    assert split(Splitter(SplittingRules(**rules.to_json())), text) == expected


@pytest.mark.parametrize("case", cases("offsets.json"), ids=lambda case: case["name"])
def test_entities_begin_and_end_with_tokens(case):
    tokens, starts = DEFAULT.tokens(case["text"])
    ends = [start + len(token) for token, start in zip(tokens, starts, strict=True)]
    assert bool(tokens) == bool(case["text"].strip())
    for entity in case["entities"]:
        assert entity["start"] in starts and entity["end"] in ends


@given(TEXTS)
def test_tokens_lie_at_their_offsets_and_no_letter_is_lost(text):
    tokens, starts = DEFAULT.tokens(text)
    assert [text[start : start + len(t)] for t, start in zip(tokens, starts, strict=True)] == tokens
    assert starts == sorted(set(starts))
    assert [c for c in "".join(tokens) if c.isalnum()] == [c for c in text if c.isalnum()]
    assert DEFAULT.words(text) == tokens


@given(TEXTS, st.integers(1, 5))
def test_streaming_in_pieces_changes_nothing(text, size):
    pieces = [text[start : start + size] for start in range(0, len(text), size)]
    assert list(DEFAULT.sentences(pieces)) == list(DEFAULT.sentences([text]))


def test_text_without_sentence_ends_is_cut_outside_names():
    sentences = list(DEFAULT.sentences(["we met Zorvik Telmane " * 1000]))
    assert sum(len(sentence.tokens) for sentence in sentences) == 4000
    assert all(len(s.tokens) <= LONGEST_SENTENCE and s.tokens[0].islower() for s in sentences)
