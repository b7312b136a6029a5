"""Keeping a frozen transformer's layers, and remembering its states."""

import functools
import shutil
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
from huggingface_hub import constants
from hypothesis import given
from hypothesis import strategies as st

from crossling_ner.errors import UserError
from crossling_ner.fitting import careful_base
from crossling_ner.locations import STATES_VARIABLE
from crossling_ner.runtime.transformer import states as states_module
from crossling_ner.runtime.transformer.layers_file import layers_path, open_reader
from crossling_ner.runtime.transformer.states import WordStates, word_states
from tests import careful
from tests.careful import PIECES, POSITIONS

SENTENCES = [["Dodoma", "in", "a"], ["b"], ["in", "Do", "\u200b", "\ud800"]]


@pytest.fixture
def files(tmp_path):
    return tmp_path / "hub" / careful.REPOSITORY / "resolve" / careful.REVISION


@pytest.fixture
def kept(tmp_path, monkeypatch):
    """The place of the layers, on a machine that lacks them yet."""
    for name, value in careful.stand_in(tmp_path).items():
        monkeypatch.setenv(name, value)
    path = layers_path(careful_base.transformer().checksum)
    path.rename(tmp_path / path.name)
    return path


@pytest.fixture
def hub(tmp_path, monkeypatch, kept):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path / "hub")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(
            "huggingface_hub.hf_hub_url",
            lambda repository, name, revision: f"{address}/{repository}/resolve/{revision}/{name}",
        )
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield
        server.shutdown()


def test_a_download_shows_progress_and_leaves_only_the_layers(hub, kept):
    seen = []
    assert not careful_base.is_here()
    careful_base.download(lambda *now: seen.append(now))
    size = careful_base.download_size()
    assert seen == sorted(seen)
    assert seen[-1] == (size, size)
    assert list(kept.parent.iterdir()) == [kept]
    assert open_reader(kept.stem).depth == careful.LAYERS


def test_a_wrong_download_is_not_kept_and_the_next_goes_on(hub, files):
    weights = files / "model.safetensors"
    right = weights.read_bytes()
    weights.write_bytes(right[:-1] + b"?")
    with pytest.raises(UserError, match="wrong checksum"):
        careful_base.download()
    assert not careful_base.is_here()
    weights.write_bytes(right)
    (files / "tokenizer.json").unlink()  # which has arrived already
    careful_base.download()
    assert careful_base.is_here()


def test_offline_the_hubs_cache_serves_or_nothing_does(kept, files, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HUGGINGFACE_HUB_CACHE", str(tmp_path / "cache"))
    with pytest.raises(UserError, match="download --from FOLDER"):
        careful_base.download(offline=True)
    shutil.copytree(files, tmp_path / "cache/models--tests--tiny-xlm-r/snapshots" / files.name)
    careful_base.download(offline=True)
    assert careful_base.is_here()


@pytest.mark.parametrize("kind", ["the hub's files", "the layers", "their folder"])
def test_the_layers_come_from_a_folder_or_another_machine(kept, files, tmp_path, cli, kind):
    source = {"the hub's files": files, "the layers": tmp_path / kept.name}.get(kind, tmp_path)
    assert cli("download", "--from", source) == (0, f"The transformer is in {kept}\n", "")
    assert open_reader(kept.stem).depth == careful.LAYERS


def test_other_or_broken_files_are_refused(kept, files, tmp_path, cli):
    other = careful.write_transformer(tmp_path / "other", seed=1)
    assert f"not {kept.stem}" in cli("download", "--from", other).err
    assert "has no config.json" in cli("download", "--from", files.parent).err
    assert "no such folder" in cli("download", "--from", tmp_path / "absent").err
    (files / "model.safetensors").write_bytes((other / "model.safetensors").read_bytes()[:-9])
    assert "not a whole XLM-R" in cli("download", "--from", files).err
    assert not kept.exists()


@pytest.mark.parametrize("damage", [lambda b: b[:-4], lambda b: b[:-1] + b"?", lambda b: b""])
def test_damaged_layers_say_how_to_get_them_again(kept, tmp_path, damage):
    kept.write_bytes(damage((tmp_path / kept.name).read_bytes()))
    with pytest.raises(UserError, match=r"damaged.*crossling-ner download"):
        open_reader(kept.stem)


def test_a_checksum_cannot_name_another_file():
    with pytest.raises(UserError, match="checksum"):
        word_states("../../0123456789", [1])


@given(length=st.integers(1, 300))
def test_windows_answer_for_each_piece_once_and_with_context(tiny_careful, length):
    pieces = np.arange(100, 100 + length)
    windows = list(open_reader(tiny_careful).windows(pieces))
    assert np.concatenate([w.pieces[w.own] for w in windows]).tolist() == pieces.tolist()
    assert all(len(window.pieces) <= POSITIONS - 2 for window in windows)
    assert all(window.own.start > 7 for window in windows[1:])
    assert all(len(window.pieces) - window.own.stop > 7 for window in windows[:-1])


def test_words_of_a_script_without_spaces_get_none(tiny_careful):
    pieces, counts = open_reader(tiny_careful).pieces(["a", "ก", "กก", "a"])
    assert "".join(PIECES[piece] for piece in pieces) == "▁a▁กกก▁a"
    assert counts.tolist() == [2, 2, 2, 2]


def test_kept_sentences_are_read_once_however_many(tiny_careful, sentences_read, monkeypatch):
    monkeypatch.setattr(states_module, "_RECENT_BYTES", 0)
    states = WordStates(tiny_careful, [2], None)
    first = states(SENTENCES[:1])
    states.keep(SENTENCES * 2)
    assert np.allclose(states(SENTENCES[::-1])[-3:], first, atol=0.01)
    assert list(map(list, sentences_read)) == SENTENCES[:1] + SENTENCES


def test_a_folder_keeps_states_for_later_processes(
    tiny_careful, sentences_read, tmp_path, monkeypatch
):
    monkeypatch.setenv(STATES_VARIABLE, str(tmp_path / "states"))
    first = word_states(tiny_careful, [2])(SENTENCES)
    assert np.array_equal(WordStates(tiny_careful, [2], tmp_path / "states")(SENTENCES), first)
    assert sentences_read == SENTENCES
    assert not np.array_equal(word_states(tiny_careful, [1])(SENTENCES), first)
