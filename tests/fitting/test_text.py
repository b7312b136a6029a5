"""What `fit` learns from untagged text, and what it must not keep of it."""

import json

import pytest

from crossling_ner.learning.network import LearningNetwork
from crossling_ner.runtime.opening import open_model
from crossling_ner.text.concealing import word_hash
from crossling_ner.vectors.usage import UsageCounts
from tests.sample import sample

GERMAN = sample("europarl_de", "train")[:40]
SECRETS = ["quilla.brandt@example.org", "0170555123", "Xylo7pharm", "Zaunkoenigin"]


def test_the_model_trains_on_its_own_labels_for_text_that_is_not_scored(quick_fit, monkeypatch):
    def loss(network, batch, noise):
        trained_on.extend(batch)
        return real(network, batch, noise)

    trained_on, real = [], LearningNetwork.loss
    monkeypatch.setattr(LearningNetwork, "loss", loss)
    monkeypatch.setattr("crossling_ner.fitting.plan._SELF_LABELLED_TOKENS", 500)
    dev = sample("europarl_de", "dev")[:30]
    made_up = [f"Am Tag {n} flog man dann mit uns nach Hamburg , sagt man ." for n in range(900)]
    quick_fit(GERMAN, text=[*made_up, *(" ".join(s.tokens) for s in dev)], dev=dev, epochs=4)
    labelled = [example for example in trained_on if " ".join(example.tokens) in made_up]
    right = [example for example in labelled if example.spans == ((9, 10, "LOC"),)]
    assert len(right) > 0.9 * len(labelled) > 20
    unseen = {s.tokens for s in dev} - {s.tokens for s in GERMAN}
    assert not unseen & {example.tokens for example in trained_on}


@pytest.mark.parametrize("role", ["text", "target"])
def test_no_word_can_be_read_out_of_a_model_and_a_rare_one_has_no_entry(quick_fit, role):
    texts = [f"Siehe Abkzg. {secret} heute." for secret in SECRETS]
    texts += 3 * [f"Der Weidenlaubsaenger singt: {SECRETS[0]} oder {SECRETS[1]} ."]
    if role == "text":
        result = quick_fit(GERMAN, text=texts, dev=False)
    else:
        result = quick_fit([*GERMAN, *((text, [(0, 3, "PER")]) for text in texts)], dev=False)
    content = result.model.read_bytes().lower()
    words = [word.lower() for word in [*SECRETS, "quilla.brandt", "Weidenlaubsaenger", "Abkzg"]]
    assert [word for word in words if word.encode() in content] == []

    stored = open_model(result.model)
    usage = UsageCounts.from_table(stored.table("und.usage"))
    assert usage.of(["Weidenlaubsaenger", *SECRETS])[:, 0].tolist() == [3, 0, 0, 0, 0]
    entries = json.dumps([stored.manifest.splitting["und"].to_json(), list(usage.hashes)])
    assert not [s for s in SECRETS if word_hash(s) in entries or word_hash(s.lower()) in entries]
    assert "Word lists  none" in str(stored.card)


def test_the_card_names_a_list_that_was_asked_for(quick_fit, write):
    result = quick_fit(GERMAN, gazetteers={"LOC": write("Zaunhausen")}, dev=False)
    assert b"Zaunhausen" in result.model.read_bytes()
    assert result.tagger.card.lists == ["the gazetteer's names"]
