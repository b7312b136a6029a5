import pytest
import torch
from allennlp.common.checks import ConfigurationError

from crossling_ner.training.optimizers import LazyAdam
from tests.training_tools import build, config, tensors

LANGUAGES = ["de", "nl", "es"]
MODES = {
    "shared": ("shared", {"de", "nl", "es"}),
    "private": ("private", {"de"}),
    "grouped": ([["nl", "de"]], {"de", "nl"}),
}


def build_with(sharing):
    settings = config("paper.experiment('de', ['nl', 'es'])", sentences=6)
    settings["model"]["sharing"] = sharing
    return build(settings)


def parts_of(model):
    words = model.embedders.parts["words"]["de"]
    return {
        "filters": model.embedders.parts["filters"],
        "projector": words.projector,
        "encoder": model.encoder,
        "decoder": model.decoder,
        "vectors": words.vectors,
    }


@pytest.mark.parametrize("others", ["shared", "private"])
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("part", ["filters", "projector", "encoder", "decoder"])
def test_a_step_on_german_changes_exactly_what_german_uses(part, mode, others):
    modes = dict.fromkeys(["filters", "projector", "encoder", "decoder"], others) | {part: mode}
    model, instances = build_with({name: MODES[value][0] for name, value in modes.items()})
    optimizer = LazyAdam(list(model.named_parameters()), lr=0.1, max_norm=5)

    def step(batch):
        optimizer.zero_grad()
        model(**tensors(batch, model))["loss"].backward()
        optimizer.step()

    step(instances)  # gives every language's weights momentum, which must not move them later
    before = {parameter: parameter.clone() for parameter in model.parameters()}
    step([instance for instance in instances if instance["language"].metadata == "de"])

    checked = set()
    for name, copies in parts_of(model).items():
        reached = MODES[modes.get(name, "private")][1]
        for language in LANGUAGES:
            parameters = list(copies[language].parameters())
            assert {not p.equal(before[p]) for p in parameters} == {language in reached}, name
            checked.update(parameters)
    assert checked == set(before)


@pytest.mark.parametrize("mode", MODES)
@torch.no_grad()
def test_a_sentence_is_scored_alike_alone_and_in_a_mixed_batch(mode):
    torch.manual_seed(0)
    model, instances = build_with(dict.fromkeys(["filters", "encoder", "decoder"], MODES[mode][0]))
    mixed = [instances[n] for n in torch.randperm(len(instances))]
    together = model.eval()(**tensors(mixed, model))
    alone = [model(**tensors([instance], model)) for instance in mixed]
    assert together["tags"] == [output["tags"][0] for output in alone]
    torch.testing.assert_close(together["loss"], torch.stack([o["loss"] for o in alone]).mean())


@pytest.mark.parametrize(
    ("sharing", "fault"),
    [
        ({"decoders": "shared"}, "names .'decoders'., but the parts are"),
        ({"decoder": "separate"}, 'expected "shared", "private" or lists'),
        ({"decoder": [["de", "nl"], ["de"]]}, "at most once"),
    ],
)
def test_mistakes_in_sharing(sharing, fault):
    with pytest.raises(ConfigurationError, match=fault):
        build_with(sharing)
