"""Taking the subword table from a transformer's files, whole or damaged."""

import json
import shutil

import numpy as np
import pytest

from crossling_ner.errors import UserError
from crossling_ner.vectors import pretrained
from crossling_ner.vectors.subwords import build_subword_table, cached_subword_table

pytest.importorskip("transformers")


def cut_weights(folder):
    weights = next(path for path in folder.iterdir() if path.suffix in (".safetensors", ".bin"))
    weights.write_bytes(weights.read_bytes()[:1000])


def newer_tokenizer(folder):
    rules = json.loads((folder / "tokenizer.json").read_bytes())
    rules["pre_tokenizer"] = {"type": "NotYetInvented"}
    (folder / "tokenizer.json").write_text(json.dumps(rules))


@pytest.fixture
def hub(transformer, tmp_path, monkeypatch, vectors_root):
    """The default model's snapshot in a cache of the hub's, and the revisions asked of it."""
    from safetensors.numpy import save_file

    folder, revisions = tmp_path / "model/snapshots/1", set()
    folder.mkdir(parents=True)
    shutil.copy(transformer / "tokenizer.json", folder)
    embeddings = np.random.default_rng(0).gamma(2, size=(60, 6)).astype(np.float32)
    save_file({pretrained._DEFAULT_EMBEDDINGS: embeddings}, folder / "model.safetensors")

    def download(model, name, *, revision, local_files_only):
        revisions.add(revision)
        return str(folder / name)

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    return folder, revisions


@pytest.mark.parametrize("damage", [cut_weights, newer_tokenizer])
def test_files_that_cannot_be_read_give_one_message(damage, transformer, hub, tmp_path):
    damage(other := shutil.copytree(transformer, tmp_path / "other"))
    with pytest.raises(UserError, match=r"cannot (read|load)"):
        build_subword_table(str(other), tmp_path / "table")
    damage(hub[0])
    with pytest.raises(UserError, match=r"cannot read the files of .*model .*download it again"):
        cached_subword_table(pretrained.DEFAULT_MODEL)


def test_the_default_revision_is_pinned_and_recorded(hub):
    table = cached_subword_table(pretrained.DEFAULT_MODEL)
    assert hub[1] == {table.facts["revision"]} == {"e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"}


def test_the_table_is_the_same_whichever_way_the_axes_come_out(hub, tmp_path, monkeypatch):
    first, eigh = cached_subword_table(pretrained.DEFAULT_MODEL), np.linalg.eigh
    monkeypatch.setattr(np.linalg, "eigh", lambda matrix: (None, -eigh(matrix)[1]))
    second = build_subword_table(pretrained.DEFAULT_MODEL, tmp_path / "second")
    np.testing.assert_array_equal(first.decode(first.rows), second.decode(second.rows))
