"""PyTorch is the oracle of the NumPy trainer."""

from functools import cache

import numpy as np
import pytest
import torch
from allennlp.data import Batch
from hypothesis import given, settings

from crossling_ner.corpus import Sentence
from crossling_ner.data.reader import CrosslingReader
from crossling_ner.learning.arrays import RowGradient
from crossling_ner.learning.network import LearningNetwork
from crossling_ner.learning.optimiser import Adam, Rates
from crossling_ner.learning.starting import Outfit, fitted_out
from crossling_ner.models.loading import torch_model
from crossling_ner.runtime.careful_bases import pretrained_half
from crossling_ner.training.optimizers import LazyAdam
from tests.learning import tiny


@cache
def twins(scheme, with_lists, loss_per):
    stored = tiny.tiny_model(scheme, with_lists=with_lists, loss_per=loss_per)
    network = LearningNetwork(stored, dict.fromkeys(tiny.TYPES, tiny.WORDS), tiny.usage())
    return stored, network, torch_model(stored)


@cache
def careful_twins():
    rates = {"dropout": 0.3, "output_dropout": 0.3}
    outfit = Outfit(
        languages=list(tiny.TYPES),
        types=tiny.TYPES,
        tag_scheme="iobes",
        usage=tiny.usage(),
        settings=rates,
    )
    stored = tiny.shaken(fitted_out(pretrained_half().whole(), outfit, [], 0))
    network = LearningNetwork(stored, dict.fromkeys(tiny.TYPES, tiny.WORDS), tiny.usage())
    return network, torch_model(stored)


def torch_loss(model, batch):
    reader = CrosslingReader(target="swa", tag_scheme=model.tags.scheme.name)
    instances = Batch(
        [reader.text_to_instance(Sentence(e.tokens, e.spans), e.language, e.types) for e in batch]
    )
    instances.index_instances(model.vocab)
    model.zero_grad(set_to_none=True)
    loss = model(**instances.as_tensor_dict())["loss"]
    loss.backward()
    return loss.item()


def dense(gradient, shape):
    whole = np.zeros(shape, np.float32)
    if isinstance(gradient, RowGradient):
        whole[gradient.rows] = gradient.values
    elif gradient is not None:
        whole[...] = gradient
    return whole


@pytest.mark.parametrize(
    "kind", [("iobes", True, "sentence"), ("iobes", False, "token"), ("iob2", False, "sentence")]
)
@settings(max_examples=40)
@given(batch=tiny.batches)
def test_every_gradient_is_the_plugins(kind, batch):
    check_gradients(*twins(*kind)[1:], batch)


@settings(max_examples=15)
@given(batch=tiny.batches)
def test_a_careful_halfs_gradients_are_the_plugins(tiny_careful, batch):
    check_gradients(*careful_twins(), batch)


def check_gradients(network, model, batch):
    loss, gradients = network.loss(batch, None)
    assert loss == pytest.approx(torch_loss(model, batch), abs=1e-4)
    parameters = dict(model.named_parameters())
    assert set(gradients) <= set(parameters)
    for key, parameter in parameters.items():
        expected = torch.zeros_like(parameter) if parameter.grad is None else parameter.grad
        expected = expected.to_dense() if expected.is_sparse else expected
        found = dense(gradients.get(key), parameter.shape)
        np.testing.assert_allclose(found, expected.numpy(), atol=1e-4, err_msg=key)


@settings(max_examples=5)
@given(first=tiny.batches, second=tiny.batches)
def test_adam_steps_as_the_plugins_does(first, second):
    stored = tiny.tiny_model(with_lists=False)
    model = torch_model(stored)
    theirs = LazyAdam(list(model.named_parameters()), lr=0.01, word_lr=0.004, max_norm=1)
    weights = {key: weight.copy() for key, weight in stored.weights.items()}
    ours = Adam(weights, Rates(dense=0.01, rows=0.004, max_norm=1))
    for batch in (first, second, first):
        torch_loss(model, batch)
        gradients = {}
        for key, parameter in model.named_parameters():
            if parameter.grad is not None and parameter.grad.is_sparse:
                sparse = parameter.grad.coalesce()
                rows, values = sparse.indices()[0].numpy(), sparse.values().numpy().copy()
                gradients[key] = RowGradient(rows, values)
            elif parameter.grad is not None:
                gradients[key] = parameter.grad.numpy().copy()
        ours.step(gradients)
        theirs.step()
    for key, parameter in model.named_parameters():
        # For a table's rows, the plugin adds its epsilon before correcting the bias.
        tolerance = 1e-3 if "corrections" in key else 1e-5
        np.testing.assert_allclose(weights[key], parameter.detach(), atol=tolerance, err_msg=key)
