import pytest
import torch
from hypothesis import given
from transformers import AutoModel, AutoTokenizer, T5Config

from crossling_ner.corpus import Sentence
from crossling_ner.errors import UserError
from crossling_ner.modules.embedders.transformer import Transformer, _blank_network
from tests.strategies import sentences


@pytest.fixture(scope="module")
def embedder(transformer):
    return Transformer(str(transformer), window=12).eval()


def test_words_are_their_first_pieces_states_in_the_original_network(embedder, transformer):
    batch = [["in", "Hamburg"], ["Hamburg", "in", "Kiel"]]
    tokenizer = AutoTokenizer.from_pretrained(transformer)
    expected = []
    for words in batch:
        encoded = tokenizer(words, is_split_into_words=True, return_tensors="pt")
        states = AutoModel.from_pretrained(transformer)(**encoded).last_hidden_state[0]
        expected += [states[encoded.word_ids().index(n)] for n in range(len(words))]
    ours = embedder([Sentence(tuple(words)) for words in batch], "de")
    assert torch.allclose(ours, torch.stack(expected), atol=0.01)


@given(sentences(max_size=30))
def test_windows_answer_for_each_word_once_with_context_on_both_sides(embedder, sentence):
    words = [embedder._pieces(token) for token in sentence.tokens]
    total, before = sum(map(len, words)), 0
    answers = [(pieces, n) for pieces, own in embedder._windows(sentence) for n in own]
    for word, (pieces, place) in zip(words, answers, strict=True):
        assert pieces[place] == word[0] and len(pieces) <= 12
        assert place >= min(3, before) and len(pieces) - place > min(3, total - before - 1)
        before += len(word)


def test_a_sentence_past_the_networks_positions_and_an_invisible_word(transformer):
    long = Sentence(("Hamburg", "\u200b", "x" * 500) * 100)
    assert Transformer(str(transformer), window=9999)([long], "de").shape == (300, 12)


def test_only_an_encoder_is_built():
    with pytest.raises(UserError, match="a t5 transformer cannot be the encoder"):
        _blank_network(T5Config().to_dict())
