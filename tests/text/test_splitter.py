import pickle

import pytest

from crossling_ner.text.cutting import LONGEST_SENTENCE
from crossling_ner.text.rules import SplittingRules, learn_rules
from crossling_ner.text.splitter import Splitter
from tests.paths import cases

DEFAULT = Splitter(SplittingRules())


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
        (
            "Sra. Ortiz vio a Gen. Paz. Luego se fue.",
            "Sra . Ortiz vio a Gen . Paz . Luego se fue .",
        ),
        ("Prof. Selk came. He left.", "Prof . Selk came . / He left ."),
        ("1. Mix it. 2. Bake it.", "1 . Mix it . / 2 . Bake it ."),
        ("By R . Selk . XIV. Lajos", "By R . Selk . / XIV . Lajos"),
        ("It was the BBC. They lied.", "It was the BBC . / They lied ."),
        ("Он жил в г. Тверь. Потом уехал.", "Он жил в г . Тверь . / Потом уехал ."),
        ("we met dr. selk today. he left", "we met dr . selk today . / he left"),
        ("WE MET DR. SELK TODAY. HE LEFT", "WE MET DR . SELK TODAY . / HE LEFT"),
        ("We left approx. then. So did he", "We left approx . then . / So did he"),
        ("We left today.Then it rained", "We left today . / Then it rained"),
        ("그는 갔다. 비가 왔다.", "그는 갔다 . / 비가 왔다 ."),
        ("Er rief: „Geh weg.“ Sie ging.", "Er rief : „ Geh weg . “ / Sie ging ."),
        ("« Viens vite ! » Elle partit.", "« Viens vite ! » / Elle partit ."),
        ("“好！”他说。走吧", "“ 好 ！ ” 他 说 。 / 走 吧"),
        ("Նա եկավ: Մենք գնացինք:", "Նա եկավ : / Մենք գնացինք :"),
        ("সে এল|| আমি যাই", "সে এল | | / আমি যাই"),
        ("one; Two: Three | Four", "one ; Two : Three | Four"),
        ('הוא בצה"ל היום', 'הוא בצה"ל היום'),
        ("Achieng' said 'go to Kisumu' now", "Achieng' said ' go to Kisumu ' now"),
        ("'It is over. Go to Kisumu' he said", "' It is over . / Go to Kisumu ' he said"),
        ("James' book", "James ' book"),
        ("写信给a@example.org吧", "写 信 给 a@example.org 吧"),
        ("One\r\n \u200f\r\nTwo\u2029Three", "One / Two / Three"),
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
        ("na Prof Ash / kwa Prof Oak", "Yeye ni Prof. Elm.", "Yeye ni Prof . Elm ."),
        ("si Engr . Ash", "Ni Engr. Elm", "Ni Engr . Elm"),
        ("Then go / Then stay", "Ask Ali. Then ask Ali. Elm", "Ask Ali . / Then ask Ali . Elm"),
        ("तो आहे . / ती आहे .", "घर आहे. डॉ. राम", "घर आहे . / डॉ . राम"),
    ],
)
def test_text_is_split_as_the_corpus_was(corpus, text, expected):
    rules = learn_rules(sentence.split() for sentence in corpus.split("/"))
    assert split(Splitter(SplittingRules.from_json(rules.to_json())), text) == expected


@pytest.mark.parametrize("case", cases("offsets.json"), ids=lambda case: case["name"])
def test_entities_begin_and_end_with_tokens(case):
    tokens, starts = DEFAULT.tokens(case["text"])
    ends = [start + len(token) for token, start in zip(tokens, starts, strict=True)]
    assert bool(tokens) == bool(case["text"].strip())
    for entity in case["entities"]:
        assert entity["start"] in starts and entity["end"] in ends


@pytest.mark.parametrize("case", cases("raw_text.json"), ids=lambda case: case["name"])
def test_text_is_split_as_a_reader_of_its_language_would(case):
    text = case["text"]
    sentences = list(DEFAULT.sentences([text]))
    spans = [[(a, a + len(token)) for token, a in zip(*s, strict=True)] for s in sentences]
    assert len(sentences) == case["sentences"]
    tokens = {token.replace("\u00ad\n", "").replace("\u00ad", "") for token in DEFAULT.words(text)}
    assert tokens >= set(case.get("words", ()))
    for name in case.get("names", ()):
        start = text.index(name)
        assert any(start in dict(own) and start + len(name) in dict(own).values() for own in spans)
    for opening in case.get("starts", ()):
        assert text.index(opening) in [sentence.starts[0] for sentence in sentences]


def test_rules_of_the_first_release_still_give_a_token_for_each_thai_letter():
    stored = {"marks": {"a-a": "aa"}, "whole": ["Dr."], "unspaced_words": ["ไป"]}
    splitter = Splitter(SplittingRules.from_json(stored))
    assert split(splitter, "Dr. เขาไปที่") == "Dr. เ ข า ไป ที่"


def test_a_splitter_that_has_been_used_can_be_pickled():
    text = "Dr. Selk, chieng' 東京."
    assert split(DEFAULT, text) == split(pickle.loads(pickle.dumps(DEFAULT)), text)


def test_a_paragraph_comes_out_before_the_next_one_is_read():
    pieces = iter(["We met Selk.\n", "\n", "Then"])
    assert next(DEFAULT.sentences(pieces)).tokens == ["We", "met", "Selk", "."]
    assert list(pieces) == ["Then"]


def test_text_without_sentence_ends_is_cut_outside_names():
    sentences = list(DEFAULT.sentences(["we met Zorvik Telmane " * 1000]))
    assert sum(len(sentence.tokens) for sentence in sentences) == 4000
    assert all(len(s.tokens) <= LONGEST_SENTENCE and s.tokens[0].islower() for s in sentences)


def test_stored_weights_of_a_first_letter_count_twice_as_they_were_learned():
    stored = {"prefixes": {"б": 0.0}, "edge_weights": {"small small": -3.0, "<б|": 1.0}}
    assert Splitter(SplittingRules.from_json(stored)).words("бпати") == ["б", "пати"]
