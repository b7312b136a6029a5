import numpy as np
import pytest
from allennlp.common.checks import ConfigurationError

from crossling_ner.models.loading import load_model
from crossling_ner.training import joint_vectors
from crossling_ner.vectors import bilbowa
from tests.training_tools import config, train

LANGUAGES = ("de", "nl")


def vectors_after(settings, folder):
    words = load_model(train(settings, folder)).embedders.parts["words"]
    texts, _ = joint_vectors._read_texts(LANGUAGES, 5)
    return {name: words[name](text.words, name).detach().numpy() for name, text in texts.items()}


@pytest.fixture
def settings():
    settings = config("de_nl_joint_vectors", sentences=40, epochs=2)
    settings["trainer"]["callbacks"][-1] |= {"epochs": 2, "every": 2}
    return settings


def test_both_losses_move_one_table(settings, tmp_path):
    texts, aligned = joint_vectors._read_texts(LANGUAGES, 5)
    apart = bilbowa.bilbowa_vectors(texts, aligned, bilbowa.Settings(epochs=2, seed=1, threads=1))
    together = vectors_after(settings, tmp_path / "together")
    settings["trainer"]["optimizer"]["word_lr"] = 0
    # Of the epochs that tie, the last is wanted.
    settings["trainer"]["callbacks"].append({"type": "choose_epoch", "earliest": 2})
    without_tagging = vectors_after(settings, tmp_path / "without")
    for language in LANGUAGES:
        np.testing.assert_allclose(without_tagging[language], apart[language], atol=1e-6)
        assert np.abs(together[language] - apart[language]).max() > 1e-4


def test_a_stopped_run_goes_on_with_its_own_vectors(settings, tmp_path, monkeypatch):
    settings["trainer"]["optimizer"]["word_lr"] = 0
    settings["trainer"]["callbacks"].append({"type": "choose_epoch", "earliest": 2})
    whole = vectors_after(settings, tmp_path / "whole")
    on_batch = joint_vectors.JointBilbowa.on_batch

    def stop_in_the_second_epoch(self, trainer, *args, **kwargs):
        if trainer._epochs_completed:
            raise KeyboardInterrupt
        on_batch(self, trainer, *args, **kwargs)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(joint_vectors.JointBilbowa, "on_batch", stop_in_the_second_epoch)
        train(settings, tmp_path / "stopped")
    assert not (tmp_path / "stopped/metrics_epoch_1.json").exists()
    resumed = vectors_after(settings, tmp_path / "stopped")
    for language in LANGUAGES:
        np.testing.assert_allclose(resumed[language], whole[language], atol=1e-6)


def test_the_callback_needs_its_vocabulary(settings, tmp_path):
    del settings["vocabulary"]
    with pytest.raises(ConfigurationError, match="with_plain_text"):
        train(settings, tmp_path)
