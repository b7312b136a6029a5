import pytest

from crossling_ner.fitting import plan
from crossling_ner.fitting.api import fit


@pytest.fixture
def quick_fit(tmp_path, monkeypatch):
    """The default recipe, from the bundled base, cut short."""
    monkeypatch.setattr(plan, "_PRETRAINED_FEWEST_TOKENS", 300)
    monkeypatch.setattr(plan, "_PRETRAINED_SOURCE_TOKENS", 300)

    def quick_fit(target, **settings):
        return fit(target, **{"out": tmp_path / "out", "epochs": 1} | settings)

    return quick_fit


@pytest.fixture
def lessons(monkeypatch):
    """What each training was given to learn, in order."""
    from crossling_ner.fitting import from_base

    def fine_tune(start, lesson, *arguments, **keywords):
        given.append(lesson)
        return real(start, lesson, *arguments, **keywords)

    given, real = [], from_base.fine_tune
    monkeypatch.setattr(from_base, "fine_tune", fine_tune)
    return given
