from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest
import spacy
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import crossling_ner
from crossling_ner import UserError
from crossling_ner.corpus import Span
from crossling_ner.runtime.search import Found
from crossling_ner.tagging.passages import TaggedText
from crossling_ner.vectors.store import open_table
from tests.paths import cases
from tests.sample import sample

TEXT = "Heike Waldmann kam am Montag in Bremen an.  Seit Freitag schneit es in Köln."


def names(result):
    return [(entity.text, entity.type) for entity in result.entities]


def test_one_text_gives_one_result_and_many_give_many(tagger):
    result = tagger.tag(TEXT, language="de")
    assert names(result) == [("Heike Waldmann", "PER"), ("Bremen", "LOC"), ("Köln", "LOC")]
    assert all(0.3 < entity.confidence <= 1 for entity in result.entities)
    assert len(result.sentences) == 2
    assert list(map(names, tagger.tag([TEXT, "", " \n"]))) == [names(result), [], []]


def test_an_endless_iterable_is_tagged_lazily_and_in_order(tagger):
    results = islice(tagger.tag(f"{n} " * 200 for n in count()), 3)
    assert [result.text[0] for result in results] == ["0", "1", "2"]


def test_the_users_own_tokens_are_kept(tagger):
    result = tagger.tag_tokens(["Seit", "Freitag", "schneit", "es", "in", "Bad Tölz", "."])
    assert result.sentences[0].tokens[5] == "Bad Tölz"
    assert [result.text[entity.start : entity.end] for entity in result.entities] == ["Bad Tölz"]


@pytest.mark.parametrize("case", cases("offsets.json"), ids=lambda case: case["name"])
def test_offsets_address_the_callers_own_string(tagger, case):
    passage = tagger.passage(case["text"], "de")
    found = []
    for starts in passage.starts:
        inside = (
            [n for n, at in enumerate(starts) if e["start"] <= at < e["end"]]
            for e in case["entities"]
        )
        spans = [Span(tokens[0], tokens[-1] + 1, "X") for tokens in inside if tokens]
        found.append(Found(spans, [1.0] * len(spans)))
    entities = TaggedText.of(passage, found).entities
    assert [{"start": e.start, "end": e.end, "text": e.text} for e in entities] == case["entities"]


@settings(max_examples=50)
@given(st.lists(st.text(max_size=4) | st.sampled_from(TEXT.split()), max_size=12).map(" ".join))
def test_any_text_is_tagged_with_true_offsets(tagger, text):
    result = tagger.tag(text)
    assert result.text == text
    assert all(text[entity.start : entity.end] == entity.text for entity in result.entities)


def test_an_unknown_language_names_those_the_model_has(tagger):
    with pytest.raises(UserError, match="no language 'fr'; it has de, nl"):
        tagger.tag(TEXT, language="fr")


def test_an_unavailable_device(archive):
    with pytest.raises(UserError, match="device 'cuda:99' is not available"):
        crossling_ner.load(archive, device="cuda:99")


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_a_gpu_finds_the_same_entities(archive, tagger):
    assert names(crossling_ner.load(archive, device="cuda").tag(TEXT)) == names(tagger.tag(TEXT))


def test_a_word_unseen_in_training_gets_its_pretrained_vector(tagger):
    vector = tagger.model.embedders.parts["words"]["de"].vectors["de"](["Museum"], 0)
    expected = torch.from_numpy(open_table("de.imported").lookup(["museum"]))
    torch.testing.assert_close(vector, 8 * expected / expected.norm())


def test_a_sentence_gets_the_same_tags_alone_in_a_batch_and_across_threads(tagger):
    sentences = sample("europarl_de")
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(tagger.tag, sentences))
    assert list(map(names, alone)) == list(map(names, tagger.tag(sentences)))


def test_the_spacy_component_sets_entities(archive, tagger):
    nlp = spacy.blank("xx")
    nlp.add_pipe("crossling_ner", config={"model": str(archive), "language": "de"})
    expected = tagger.tag(TEXT)
    for doc in (nlp(TEXT), next(nlp.pipe([TEXT, ""]))):
        assert [(span.text, span.label_) for span in doc.ents] == names(expected)
        assert doc.ents[0]._.confidence == expected.entities[0].confidence
