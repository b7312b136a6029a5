"""The compiled training passes, against PyTorch's own."""

import pytest
import torch
from allennlp.modules.seq2seq_encoders import LstmSeq2SeqEncoder

from crossling_ner.modules import bilstm
from tests.training_tools import build, config

WORDS = ["Berlin", "a", "", "Donaudampfschifffahrtsgesellschaft" * 2, "ሰላም", "der", "aaaa"]


@pytest.mark.parametrize("lengths", [[2, 5, 1, 2], [1], [5] * 9])
def test_in_bfloat16_the_bilstm_and_its_gradients_are_near_allennlps(lengths, monkeypatch):
    monkeypatch.setattr(bilstm, "cpu_has_bfloat16", lambda: True)
    torch.manual_seed(0)
    ours = bilstm.BiLstm(12, 20, bfloat16=True)
    theirs = LstmSeq2SeqEncoder(12, 20, bidirectional=True)
    leftward = {f"{name}_reverse": value for name, value in ours.leftward.state_dict().items()}
    theirs._module.load_state_dict({**ours.rightward.state_dict(), **leftward})
    mask = torch.arange(5) < torch.tensor(lengths).unsqueeze(1)
    words, ids = (4 * torch.randn(6, 12)).requires_grad_(), torch.randint(6, mask.shape)
    found, expected = ours.encode_rows(words, ids, mask), theirs(words[ids], mask)
    direction = torch.randn_like(found)
    for near, exact in zip(
        [found, *torch.autograd.grad(found, [words, *ours.parameters()], direction)],
        [expected, *torch.autograd.grad(expected, [words, *theirs.parameters()], direction)],
        strict=True,
    ):
        assert (near - exact).norm() <= 0.02 * exact.norm()
    assert not found.equal(expected)
    torch.testing.assert_close(ours.eval().encode_rows(words, ids, mask), expected)


def test_the_character_cnn_trains_on_what_it_validates_with():
    model, _ = build(config("de"))
    cnn = model.embedders.parts["filters"]["de"]
    found, expected = cnn.train()(WORDS, "de"), cnn.eval()(WORDS, "de")
    torch.testing.assert_close(found, expected)
    direction = torch.randn_like(found)
    torch.testing.assert_close(
        *(torch.autograd.grad(each, [*cnn.parameters()], direction) for each in (found, expected))
    )


def test_training_words_have_the_vectors_that_validation_looks_up():
    model, instances = build(config("de"))
    vectors = model.embedders.parts["words"]["de"].vectors["de"]
    known = [word for instance in instances for word in instance["tokens"].metadata.tokens]
    for words in (known, known + WORDS):
        expected = vectors.eval()(words, 0)
        assert expected.any()
        torch.testing.assert_close(vectors.train()(words, 0), expected)
