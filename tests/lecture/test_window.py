import torch
from allennlp.nn import Activation

from crossling_ner.modules.window import WindowMlp
from tests.training_tools import build, config, tensors


def test_the_input_is_the_window_and_then_the_centres_own_features():
    parts = {"caps": range(1), "words": range(1, 2)}
    window = WindowMlp(2, 3, [4], Activation.by_name("sigmoid")(), ["caps"], parts)
    inputs = torch.tensor([[[10.0, 1], [20, 2], [30, 3], [99, 99]]])
    found = window(inputs, torch.tensor([[True, True, True, False]]))
    joined = torch.tensor([[0.0, 1, 2, 10], [1, 2, 3, 20], [2, 3, 0, 30]])
    torch.testing.assert_close(found[0, :3], window.layers(joined))


def test_the_lectures_mlp_has_the_size_of_its_formula():
    model, _ = build(config("lecture/window_mlp"))
    words, suffix, capitals, gazetteer = 16, 20, 5, 20
    assert model.encoder["en"].layers.get_input_dim() == 5 * words + suffix + capitals + gazetteer


def test_a_window_can_be_shared_between_languages():
    settings = config("de_nl_both")
    settings["model"]["encoder"] = config("lecture/ffnn_emb_caps_lex")["model"]["encoder"]
    model, instances = build(settings)
    model(**tensors(instances, model))["loss"].backward()
    assert model.encoder["de"] is model.encoder["nl"]
    assert all(parameter.grad.any() for parameter in model.encoder.parameters())
