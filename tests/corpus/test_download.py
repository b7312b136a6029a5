import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from crossling_ner.corpus import Span
from crossling_ner.corpus.catalogue import CORPORA
from crossling_ner.corpus.provenance import known_corpora_in
from crossling_ner.corpus.source import Source
from crossling_ner.locations import DATA_VARIABLE


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """The address of a local server for the files in `tmp_path`."""
    monkeypatch.setenv(DATA_VARIABLE, str(tmp_path / "corpora"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def expect_sizes(monkeypatch):
    def expect(name, checksums=(), **tokens):
        changed = replace(CORPORA[name], tokens=tokens, checksums=dict(checksums))
        monkeypatch.setitem(CORPORA, name, changed)

    return expect


@pytest.fixture
def serve_spanish(write, expect_sizes):
    checksum = hashlib.sha256("en\tLeón\t1 2 LOC\n".encode()).hexdigest()[:16]
    expect_sizes("conll2002_es", {"train": checksum}, train=2, dev=2, test=2)
    return lambda content: [write(content, f"esp.{name}") for name in ("train", "testa", "testb")]


@pytest.mark.parametrize("content", ["en O\nLeÃ³n B-LOC\n", "en O\nLeón B-PER\n"])
def test_a_copy_with_other_words_or_tags_is_refused(cli, mirror, serve_spanish, content):
    serve_spanish(content)
    run = cli("data", "download", "conll2002_es", "--mirror", mirror)
    assert run.status == 1 and "the train split has the wrong checksum" in run.err


@pytest.mark.parametrize(
    "content", ["en O\nLeón B-LOC\n".encode("latin-1"), "en SP O\nLeón NP B-LOC\n".encode()]
)
def test_a_download_can_then_be_read_by_name(cli, mirror, serve_spanish, content):
    serve_spanish(content)
    assert cli("data", "download", "conll2002_es", "--mirror", mirror).status == 0
    assert Source("conll2002_es", split="dev").read().sentences[0].tokens == ("en", "León")
    assert "conll2002_es    yes" in cli("data").out


def test_german_is_split_after_3000_sentences(cli, write, mirror, expect_sizes):
    expect_sizes("europarl_de", train=6000, dev=4, test=2)
    sentence = "aus aus APPR I-PC 0\nstray row\nKöln Köln NE I-NC I-LOC\n\n".encode("latin-1")
    write(sentence * 3002, "ep-96-04-16.conll")
    write(sentence, "ep-96-04-15.conll")
    assert cli("data", "download", "europarl_de", "--mirror", mirror).status == 0
    (read,) = Source("europarl_de", split="test").read().sentences
    assert (read.tokens, read.spans) == (("aus", "Köln"), (Span(1, 2, "LOC"),))


@pytest.mark.parametrize(("served", "fault"), [(3, "has 1 tokens, not 56,599"), (2, "404")])
def test_nothing_is_kept_of_a_bad_download(cli, write, mirror, tmp_path, served, fault):
    for name in ("train.txt", "dev.txt", "test.txt")[:served]:
        write("Nairobi B-LOC\n", name)
    run = cli("data", "download", "masakhaner_swa", "--mirror", mirror)
    assert run.status == 1 and fault in run.err
    assert not [path for path in (tmp_path / "corpora").rglob("*") if path.is_file()]


def test_english_says_where_to_put_it(cli, mirror, tmp_path):
    run = cli("data", "download", "conll2003_en", "--mirror", mirror)
    assert run.status == 1
    assert f"eng.train, eng.testa, eng.testb in {tmp_path}/corpora/conll2003" in run.err


@pytest.mark.parametrize("to", ["jsonl", "iobes", "xlsx"])
def test_a_known_corpus_is_recognised_after_conversion(cli, serve_spanish, tmp_path, to):
    original, *_ = serve_spanish("en O\nLeón B-LOC\n")
    assert cli("convert", original, "--to", to, "--out", tmp_path / f"mine.{to}").status == 0
    sentences = Source(str(tmp_path / f"mine.{to}")).read().sentences
    assert known_corpora_in(sentences) == [CORPORA["conll2002_es"]]
    assert known_corpora_in([replace(sentences[0], tokens=("in", "Kiel"))]) == []


def test_so_are_parts_of_the_corpora_that_are_here(cli, tmp_path):
    sentences = []
    for name in ("conll2002_es", "conll2002_nl"):
        assert cli("convert", f"{name}:count=60", "--out", tmp_path / "part.jsonl").status == 0
        sentences += Source(str(tmp_path / "part.jsonl")).read().sentences
    found = known_corpora_in(sentences, tmp_path / "part.jsonl")
    assert [corpus.name for corpus in found] == ["conll2002_es", "conll2002_nl"]
    assert known_corpora_in([replace(s, tokens=s.tokens[::-1]) for s in sentences]) == []
