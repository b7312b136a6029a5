import json
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from os import environ

import numpy as np
import pytest

import crossling_ner
from crossling_ner import UserError
from crossling_ner.runtime.opening import open_model
from crossling_ner.runtime.tensors import checksum, read_tensors, tensor_bytes
from crossling_ner.stack import is_lite
from crossling_ner.vectors.table import as_entry
from tests.paths import FIXTURES
from tests.runtime.conftest import ARCHIVE, TEXT

PAPER = FIXTURES / "formats/archive-1-paper.tar.gz"


@pytest.fixture
def model_file(small, tmp_path):
    small.save(tmp_path / "model.xner")
    return tmp_path / "model.xner"


def rewritten(path, files=(), **metadata):
    tensors, stored = read_tensors(np.fromfile(path, np.uint8))
    tensors |= {f"files/{name}": as_entry(value) for name, value in dict(files).items()}
    copy = path.with_name("rewritten.xner")
    copy.write_bytes(tensor_bytes(tensors, stored | {"crc32": checksum(tensors)} | metadata))
    return copy


@pytest.mark.parametrize("kind", ["paper", "lecture", "maxent", "recipe"])
def test_an_exported_model_finds_the_same(kind, cli, tmp_path):
    archive, out = FIXTURES / f"formats/archive-1-{kind}.tar.gz", tmp_path / "model.xner"
    assert cli("export", archive, "--out", out).status == 0
    assert crossling_ner.load(tmp_path).tag(TEXT) == crossling_ner.load(archive).tag(TEXT)
    assert "add --force" in cli("export", archive, "--out", out).err


def test_a_loaded_tagger_keeps_its_answers_when_its_file_is_written_over(model_file, small):
    tagger = crossling_ner.load(model_file)
    with model_file.open("r+b") as file:
        file.write(bytes(model_file.stat().st_size))
        file.truncate(10)
    assert tagger.tag(TEXT) == small.tag(TEXT)


@pytest.mark.parametrize("place", [0.5, 0.9, 0.999])
def test_a_changed_byte_is_noticed(model_file, place):
    content = bytearray(model_file.read_bytes())
    content[int(place * len(content))] ^= 1
    model_file.write_bytes(content)
    with pytest.raises(UserError, match="checksum does not match; copy it again"):
        crossling_ner.load(model_file)


def test_a_model_file_holds_no_path_of_the_training_machine(tmp_path):
    stored = open_model(PAPER)
    config = stored.json("config.json")
    config["model"]["embedders"]["words"]["tables"]["de"] = "/home/private/de.imported"
    config["train_data_path"] = {"de": "C:\\private\\mine.conll"}
    files = {**stored.files, "config.json": as_entry(config)}
    crossling_ner.Tagger(type(stored)(stored.path, files, stored.weights)).save(tmp_path / "m")
    assert b"private/" not in (tmp_path / "m").read_bytes().replace(b"\\", b"/")
    tagger = crossling_ner.load(tmp_path / "m")
    assert [corpus.name for corpus in tagger.card.corpora] == ["mine.conll"]
    assert tagger.tag(TEXT) == crossling_ner.load(PAPER).tag(TEXT)


def test_a_replaced_archive_outranks_the_model_file_beside_it(small, tmp_path):
    shutil.copy(ARCHIVE, tmp_path / "model.tar.gz")
    small.save(tmp_path / "model.xner")
    assert open_model(tmp_path).path.name == "model.xner"
    shutil.copy(PAPER, tmp_path / "model.tar.gz")
    assert open_model(tmp_path).path.name == "model.tar.gz"


@pytest.mark.parametrize("kept", [0, 0.01, 0.5, 0.9999])
def test_a_cut_off_model_file(model_file, write, kept):
    content = model_file.read_bytes()
    with pytest.raises(UserError, match=r"cut\.xner: damaged"):
        crossling_ner.load(write(content[: int(kept * len(content))], "cut.xner"))


def test_a_newer_or_unsafe_model_file(model_file):
    with pytest.raises(UserError, match=r"format 99 is newer .* upgrade"):
        crossling_ner.load(rewritten(model_file, crossling_ner_model_file="99"))
    with pytest.raises(UserError, match="is not a plain file inside it"):
        crossling_ner.load(rewritten(model_file, {"../outside": 1}))


@pytest.mark.skipif(not is_lite(), reason="needs the lite install")
def test_what_needs_torch_says_how_to_get_it(model_file, small, cli):
    config = open_model(model_file).json("config.json")
    config["model"]["embedders"]["more"] = {"type": "transformer"}
    with pytest.raises(UserError, match=r"'transformer', needs the full install.*pip install"):
        crossling_ner.load(rewritten(model_file, {"config.json": config}))
    with pytest.raises(UserError, match="needs the full install"):
        _ = small.model
    for command in (["export", model_file, "--out", "a.tar.gz"], ["reproduce", "table2"]):
        run = cli(*command)
        assert run.status != 0 and "needs the full install" in run.err


def test_opening_needs_no_room_on_disk(monkeypatch, small, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "no such folder"))
    assert crossling_ner.load(ARCHIVE).tag(TEXT) == small.tag(TEXT)


def test_the_home_folder_is_expanded(model_file, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(model_file.parent))
    assert crossling_ner.load("~/model.xner").languages == ["de", "nl"]


def test_the_card(cli, model_file):
    text = cli("info", model_file).out
    assert "Types       LOC, MISC, ORG, PER\n" in text
    assert "conll2002_nl (nl): Tjong Kim Sang 2002; research use only" in text
    assert json.loads(cli("info", ARCHIVE, "--json").out)["languages"] == ["de", "nl"]


def test_a_mistyped_path_is_not_taken_to_the_hub(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "out").mkdir()
    for name in ("out/modle", "other/model.tar.gz", "modle", "./a/b"):
        with pytest.raises(UserError, match="no such model; give the folder"):
            crossling_ner.load(name)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", None)
    with pytest.raises(UserError, match=r"no such model; .* write hf://modles/swa"):
        crossling_ner.load("modles/swa")


def test_a_hub_name_is_downloaded_and_no_torch_is_imported(model_file, small, tmp_path):
    content = model_file.read_bytes()

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            found = self.path == "/someone/tagger/resolve/v1/model.xner"
            self.send_response(200 if found else 404)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", '"abc"')
            self.send_header("Content-Length", str(len(content) * found))
            self.end_headers()

        def do_GET(self):
            self.path = self.path.replace("a" * 40, "v1")
            self.do_HEAD()
            self.wfile.write(content)

    program = f"""
import sys, crossling_ner
tagger = crossling_ner.load("hf://someone/tagger@v1")
print(len(tagger.tag({TEXT!a}).entities), "torch" in sys.modules)
crossling_ner.load("hf://someone/other")"""
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        hub = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(tmp_path / "cache"),
            "HF_HUB_OFFLINE": "0",
        }
        run = subprocess.run(
            [sys.executable, "-c", program], env=environ | hub, capture_output=True, text=True
        )
        server.shutdown()
    assert run.stdout == f"{len(small.tag(TEXT).entities)} False\n"
    assert "someone/other: no model.xner came from" in run.stderr
