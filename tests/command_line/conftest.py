"""These tests need no torch, so their model is a stored one."""

import pytest

import crossling_ner
from tests.paths import FIXTURES

STORY = "Laut Uwe Rehberg schneit es in Bad Tölz. Dr. Zorvik arbeitet bei Nordwerft AG.\n"
GOLD = '{"id": 7, "text": "Uwe lacht.", "entities": [{"start": 0, "end": 3, "label": "PER"}]}\n'


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model.xner"
    crossling_ner.load(FIXTURES / "formats/archive-1-recipe.tar.gz").save(path)
    return path


@pytest.fixture
def desk(tmp_path, monkeypatch, model):
    """The working folder, with a user's files in it."""
    files = {
        "story.txt": STORY,
        "articles/a.txt": STORY,
        "articles/deeper/b.txt": "Anna wohnt in Hamburg.\n",
        "known.csv": "name,type\nZorvik,PER\n",
        "g.jsonl": GOLD,
        "marks.txt": "Uwe lacht.",
        "marks.ann": "T1\tPER 0 3\tUwe\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    (tmp_path / "folder").mkdir()
    for name in ("m.xner", "folder/model.xner"):
        (tmp_path / name).write_bytes(model.read_bytes())
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def link():
    def link(path, target):
        try:
            path.symlink_to(target)
        except OSError:
            pytest.skip("this account may not make symbolic links")
        if not path.is_symlink():
            pytest.skip("this system has no symbolic links")

    return link
