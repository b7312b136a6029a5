import pytest

from crossling_ner.corpus.writing import write_corpus
from tests.sample import sample
from tests.training_tools import shorten_fit


@pytest.fixture(autouse=True)
def short_epochs(monkeypatch):
    shorten_fit(monkeypatch, epoch_tokens=2500)


@pytest.fixture
def german(write):
    return write("".join(write_corpus(sample("europarl_de", "train")[:60], "csv")), "de.csv")


@pytest.fixture
def fit(cli, german, tmp_path):
    def fit(*arguments, out="out", target=None):
        target = target or f"de={german}"
        return cli(
            "fit",
            "--target",
            target,
            "--out",
            tmp_path / out,
            "--epochs",
            2,
            "--no-subwords",
            *arguments,
        )

    return fit
