"""`transformers` is the oracle of the NumPy transformer, and the plugin has the same part."""

import numpy as np
import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from transformers import XLMRobertaConfig, XLMRobertaModel

import crossling_ner
from crossling_ner.models.loading import load_model
from crossling_ner.runtime.transformer.layers_file import open_reader
from tests.careful import write_transformer
from tests.training_tools import config, train


def test_words_have_the_states_that_transformers_gives(tiny_careful, tmp_path):
    folder = write_transformer(tmp_path / "files")
    settings = XLMRobertaConfig.from_json_file(folder / "config.json")
    oracle = XLMRobertaModel(settings, add_pooling_layer=False).eval()
    weights = load_file(folder / "model.safetensors")
    oracle.load_state_dict({k.removeprefix("roberta."): w for k, w in weights.items()}, False)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    sentences = [["Dodoma", "in", "Tanzania", "?"], ["a"], ["Do", "in"] * 31]

    found = open_reader(tiny_careful).states(sentences, [2, 1])
    for words, states in zip(sentences, found, strict=True):
        pieces = tokenizer.encode(words, is_pretokenized=True)
        with torch.no_grad():
            layers = oracle(torch.tensor([[0, *pieces.ids, 2]]), output_hidden_states=True)
        by_piece = torch.stack([layers.hidden_states[n][0, 1:-1] for n in (2, 1)], 1).numpy()
        owners = np.array(pieces.word_ids)
        expected = [by_piece[owners == word].mean(axis=0) for word in range(len(words))]
        np.testing.assert_allclose(states, expected, atol=2e-4)


def test_the_papers_model_reads_it_from_a_config(tiny_careful, sentences_read, tmp_path):
    params = config("recipe/de_frozen_transformer", sentences=40, epochs=2)
    params["model"]["embedders"]["states"].update({"checksum": tiny_careful, "layers": [2]})
    archive = train(params, tmp_path)
    assert len(sentences_read) == len(set(map(tuple, sentences_read))) > 40

    model, tagger = load_model(archive), crossling_ner.load(archive)
    assert model.embedders.parts["states"].copies[0].centre.any()
    assert type(tagger._engine.network).__name__ == "NeuralNetwork"
    sentences = [crossling_ner.corpus.Sentence(tuple(words)) for words in sentences_read[1:9]]
    in_torch = crossling_ner.Tagger(model).doubts(sentences)
    np.testing.assert_allclose(np.hstack(tagger.doubts(sentences)), np.hstack(in_torch), atol=1e-4)
