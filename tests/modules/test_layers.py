import pytest
import torch
import torch.nn.functional as F
from allennlp.modules.seq2seq_encoders import LstmSeq2SeqEncoder

from crossling_ner.modules.bilstm import BiLstm
from crossling_ner.modules.embedders.character_cnn import OneHotConvolution
from crossling_ner.training.optimizers import LazyAdam
from tests.training_tools import build, config


def test_the_character_cnn_is_a_convolution_over_one_hot_vectors():
    torch.manual_seed(0)
    cnn = OneHotConvolution(alphabet_size=12, max_width=4, filters=3)
    characters = torch.tensor([[2, 4, 5, 6, 7, 8, 3], [2, 9, 3, 0, 0, 0, 0]])
    words = []
    for ids in (characters[0], characters[1, :3]):
        pooled = []
        for width in range(1, 5):
            one_hot = F.pad(F.one_hot(ids, 12).float().T, (0, max(0, width - len(ids))))
            kernel = cnn.weight[:, :width, 3 * width - 3 : 3 * width].permute(2, 0, 1)
            pooled.append(F.conv1d(one_hot.unsqueeze(0), kernel)[0].amax(1))
        words.append(torch.cat(pooled) + cnn.bias)
    expected, found = torch.stack(words), cnn(characters, characters > 0)
    torch.testing.assert_close(found, expected)
    gradients = (torch.autograd.grad(each.square().sum(), cnn.weight) for each in (found, expected))
    torch.testing.assert_close(*gradients)
    with torch.no_grad():
        torch.testing.assert_close(cnn(characters, characters > 0), expected)


@pytest.mark.parametrize("lengths", [[2, 5, 1, 2], [1], [4, 4]])
def test_the_bilstm_and_its_gradients_equal_allennlps(lengths):
    ours, theirs = BiLstm(3, 4), LstmSeq2SeqEncoder(3, 4, bidirectional=True)
    leftward = {f"{name}_reverse": value for name, value in ours.leftward.state_dict().items()}
    theirs._module.load_state_dict({**ours.rightward.state_dict(), **leftward})
    mask = torch.arange(5) < torch.tensor(lengths).unsqueeze(1)
    words, ids = torch.randn(6, 3, requires_grad=True), torch.randint(6, mask.shape)
    found, expected = ours.encode_rows(words, ids, mask), theirs(words[ids], mask)
    torch.testing.assert_close(found, expected)
    torch.testing.assert_close(ours(words[ids], mask), expected)
    direction = torch.randn_like(found)
    torch.testing.assert_close(
        torch.autograd.grad(found, [words, *ours.parameters()], direction),
        torch.autograd.grad(expected, [words, *theirs.parameters()], direction),
    )


@pytest.mark.parametrize("rate", [0.3, 0.5])
def test_dropout_zeroes_its_share_and_keeps_the_mean(rate):
    model, _ = build(config("de", sentences=4))
    dropped = model._drop(torch.ones(301, 301), rate)
    assert (dropped == 0).float().mean() == pytest.approx(rate, abs=0.01)
    assert dropped.mean() == pytest.approx(1, abs=0.02)


def test_lazy_adam_equals_pytorchs_sparse_adam_on_word_rows():
    ours, theirs = (
        torch.nn.Embedding.from_pretrained(torch.ones(5, 2), False, sparse=True) for _ in "ab"
    )
    optimizers = (
        LazyAdam(list(ours.named_parameters()), lr=0.5, word_lr=0.1),
        torch.optim.SparseAdam(list(theirs.parameters()), lr=0.1),
    )
    for rows in ([1, 1, 2], [3], [1, 4]):
        for table, optimizer in zip((ours, theirs), optimizers, strict=True):
            optimizer.zero_grad()
            table(torch.tensor(rows)).pow(3).sum().backward()
            optimizer.step()
    torch.testing.assert_close(ours.weight, theirs.weight)


@pytest.mark.parametrize(("lowercase", "same"), [("false", False), ("true", True)])
def test_the_exact_form_is_looked_up_first_unless_the_paper_is_followed(
    cli, write, vectors_root, lowercase, same
):
    cli("vectors", "import", write("Essen 1 0\nessen 0 1\n"), "--language", "de", "--force")
    model, _ = build(config(f"paper.experiment('de', lowercase={lowercase})"))
    town, verb, shouted = model.eval().embedders.parts["words"]["de"](
        ["Essen", "essen", "ESSEN"], "de"
    )
    assert town.equal(verb) == same
    assert shouted.equal(verb)
