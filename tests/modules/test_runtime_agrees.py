"""The arithmetic stands twice, in PyTorch and in NumPy. These tests hold the two equal."""

import json

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.torch import save_file

from crossling_ner.corpus import Sentence
from crossling_ner.locations import CONFIGS
from crossling_ner.models.bridge import torch_network
from crossling_ner.modules.embedders.base import Embedder
from crossling_ner.runtime.archive import read_unpacked
from crossling_ner.runtime.embedders.kinds import EMBEDDERS
from crossling_ner.runtime.neural import NeuralNetwork
from crossling_ner.runtime.opening import network_of
from crossling_ner.text.normalising import normalise
from crossling_ner.vectors.subwords import build_subword_table
from crossling_ner.vectors.table import write_entries
from crossling_ner.vectors.usage import count_usage, number_text
from tests.sample import sample
from tests.training_tools import build, config

# German has MISC alone, and Dutch has PER alone.
FOLDED = """recipe.experiment(['de', 'nl'], tag_scheme='iob2', subwords=SUBWORDS, train={
  de: {path: 'europarl_de', type_map: {PER: null, LOC: null, ORG: null}},
  nl: {path: 'conll2002_nl', type_map: {MISC: null, LOC: null, ORG: null}},
})"""
MODELS = [
    *("de_nl_decoder", "de_nl_all", "lecture/blstm", "lecture/blstm_cnn_emb_lex"),
    *("lecture/ffnn_emb_caps_lex", "lecture/window_mlp", "baselines/lample", "baselines/yang"),
    "paper.experiment('de', subwords=SUBWORDS, lowercase=true)",
    "paper.experiment('es', decoder={type: 'transition', search: 'beam', constrained: true})",
    FOLDED + " + {model+: {caseless_rate: 0.2}}",
    FOLDED + " + {model+: {decoder: {type: 'transition', search: 'viterbi'}}}",
    FOLDED + " + {model+: {encoder+: {type: 'lstm'}, decoder+: {constrained: false}}}",
    FOLDED.replace("train=", "text=TEXT, train=") + " + {model+: {caseless_rate: 0.2}}",
]

KNOWN = sorted(
    {
        t
        for name in ("europarl_de", "conll2003_en")
        for s in sample(name, "train")[:20]
        for t in s.tokens
    }
)
words = st.sampled_from(KNOWN) | st.text(min_size=1, max_size=50).map(normalise)
batches = st.lists(st.lists(words, min_size=1, max_size=9), min_size=1, max_size=4)


@pytest.fixture(scope="module")
def subwords(transformer, tmp_path_factory):
    folder = tmp_path_factory.mktemp("subwords") / "tiny.subwords"
    return str(build_subword_table(str(transformer), folder, offline=True).folder)


@pytest.fixture(scope="module")
def text_tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("text") / "de.usage"
    usage = count_usage(number_text(s.tokens for s in sample("europarl_de", "train")))
    write_entries(usage.entries(), folder)
    return {"usage": str(folder)}


def stored_with_random_weights(settings, folder):
    torch.manual_seed(0)
    model, instances = build(settings)
    model.study([instance["tokens"].metadata for instance in instances])
    for name, weight in model.named_parameters():
        if weight.requires_grad:
            weight.data += torch.randn_like(weight) * (1 if "decoder" in name else 0.2)
    for module in model.modules():
        if isinstance(module, torch.nn.Embedding) and module.padding_idx is not None:
            module.weight.data[module.padding_idx] = 0  # which no training changes
    model.store(folder)
    model.vocab.save_to_files(folder / "vocabulary")
    save_file(model.state_dict(), folder / "weights.safetensors")
    (folder / "config.json").write_text(json.dumps(settings))
    (folder / "crossling_ner.json").write_text('{"format": 2, "splitting": {}}')
    return model.eval(), read_unpacked(folder)


@pytest.mark.parametrize("name", MODELS, ids=range(len(MODELS)))
def test_both_find_the_same_entities_with_the_same_doubts(name, subwords, text_tables, tmp_path):
    name = name.replace("TEXT", json.dumps(text_tables))
    model, stored = stored_with_random_weights(
        config(name.replace("SUBWORDS", json.dumps(subwords))), tmp_path
    )
    arguments = {key: value for key, value in stored.config.items() if key != "type"}
    # The cache is small, so that words are evicted.
    ours, theirs = NeuralNetwork(stored, 40, **arguments), torch_network(model)
    entities = []

    @settings(max_examples=15)
    @given(batches, st.sampled_from(model.languages))
    def agree(batch, language):
        sentences = [Sentence(tuple(tokens)) for tokens in batch]
        pairs = zip(ours.find(sentences, language), theirs.find(sentences, language), strict=True)
        for found, expected in pairs:
            assert found.spans == expected.spans
            assert found.confidences == pytest.approx(expected.confidences, abs=2e-4)
            entities.extend(found.spans)
        doubts = (np.concatenate(each.doubts(sentences, language)) for each in (ours, theirs))
        np.testing.assert_allclose(*doubts, atol=2e-4)

    agree()
    assert entities


def test_every_embedder_but_the_transformer_has_a_twin():
    ours = {
        n for n in Embedder.list_available() if "crossling_ner" in Embedder.by_name(n).__module__
    }
    assert ours - set(EMBEDDERS) == {"transformer"}


def test_every_neural_lecture_config_runs_without_torch(tmp_path):
    names = [path.stem for path in (CONFIGS / "lecture").glob("*.jsonnet")]
    for name in (name for name in names if "maxent" not in name):
        (tmp_path / name).mkdir()
        _, stored = stored_with_random_weights(config(f"lecture/{name}"), tmp_path / name)
        assert isinstance(network_of(stored), NeuralNetwork)
