import os
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from crossling_ner.commands.main import main
from crossling_ner.locations import DATA_VARIABLE, SAMPLE, STATES_VARIABLE, VECTORS_VARIABLE

# Tiny models gain nothing from threads, and parallel test workers would fight over them.
os.environ["OMP_NUM_THREADS"] = "1"
os.environ["HF_HUB_OFFLINE"] = "1"
# With this machine's own cache in view, `fit` would build the real subword table inside the sample.
_EMPTY_HUB_CACHE = tempfile.TemporaryDirectory()
os.environ["HF_HOME"] = _EMPTY_HUB_CACHE.name
os.environ.pop("HF_HUB_CACHE", None)
os.environ.pop(STATES_VARIABLE, None)
REAL_DATA = os.environ.get(DATA_VARIABLE)
os.environ[DATA_VARIABLE] = str(SAMPLE / "data")
os.environ[VECTORS_VARIABLE] = str(SAMPLE / "vectors")
if REAL_DATA and Path(REAL_DATA) != SAMPLE / "data":
    os.environ["CROSSLING_NER_TEST_DATA"] = REAL_DATA  # parallel workers inherit the sample's roots

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        return Run(status, *capsys.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    def write(content, name="file.txt"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def real_data(monkeypatch):
    root = os.environ.get("CROSSLING_NER_TEST_DATA")
    if not root:
        pytest.skip(f"needs the real corpora; set {DATA_VARIABLE}")
    monkeypatch.setenv(DATA_VARIABLE, root)
    return Path(root)


@pytest.fixture
def vectors_root(tmp_path, monkeypatch):
    """A copy of the sample's tables that a test may change."""
    root = shutil.copytree(SAMPLE / "vectors", tmp_path / "vectors")
    monkeypatch.setenv(VECTORS_VARIABLE, str(root))
    return root


@pytest.fixture(scope="session")
def archive(tmp_path_factory):
    """The paper's joint model, trained just long enough to find entities."""
    pytest.importorskip("allennlp")
    from tests.training_tools import config, train

    params = config("de_nl_both", sentences=150, epochs=8)
    return train(params, tmp_path_factory.mktemp("joint"))


@pytest.fixture(scope="session")
def tagger(archive):
    import crossling_ner

    return crossling_ner.load(archive)


@pytest.fixture(scope="session")
def transformer(tmp_path_factory):
    """The folder of a tiny random transformer, with a tokenizer of XLM-R's kind."""
    torch = pytest.importorskip("torch")
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    folder = tmp_path_factory.mktemp("transformer")
    pieces = ["<unk>", "▁", "▁Ham", "burg", "▁in", *"abcdefghijklmnopqrstuvwxyzABCDEFGHKLMNPRSW"]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 0))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, unk_token="<unk>").save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 12, "num_hidden_layers": 1, "num_attention_heads": 1}
    BertModel(BertConfig(vocab_size=len(pieces), intermediate_size=8, **sizes)).save_pretrained(
        folder
    )
    return folder


@pytest.fixture(scope="session")
def _stand_in(tmp_path_factory):
    from tests.careful import stand_in

    return stand_in(tmp_path_factory.mktemp("careful"))


@pytest.fixture
def tiny_careful(_stand_in, monkeypatch):
    """Makes "careful" a tiny random base, and gives the checksum of its transformer."""
    from crossling_ner.fitting import careful_base

    for name, value in _stand_in.items():
        monkeypatch.setenv(name, value)
    return careful_base.transformer().checksum


@pytest.fixture
def sentences_read(monkeypatch):
    """Those that a frozen transformer reads during the test, with none remembered before it."""
    from crossling_ner.runtime.transformer import reading, states

    seen, read = [], reading.WordReader.states

    def counting(self, sentences, layers):
        seen.extend(sentences)
        return read(self, sentences, layers)

    states._shared.cache_clear()
    monkeypatch.setattr(reading.WordReader, "states", counting)
    return seen
