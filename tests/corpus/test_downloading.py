"""`download_file`, against a server on this machine that breaks off when it is told to."""

import hashlib
import random
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from crossling_ner import UserError
from crossling_ner.downloading import BrokenDownload, download_file

CONTENT = random.Random(0).randbytes(1000)
DIGEST = hashlib.sha256(CONTENT).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        tag, size = f'"{hashlib.sha256(server.content).hexdigest()}"', len(server.content)
        resumes = server.resumes and self.headers["If-Range"] == tag
        start = int(self.headers["Range"][len("bytes=") : -1]) if resumes else 0
        server.starts.append(start)
        if start >= size:
            return self.send_error(416)
        self.send_response(206 if resumes else 200)
        self.send_header("ETag", tag)
        self.send_header("Content-Length", str(size - start))
        self.send_header("Content-Range", f"bytes {start}-{size - 1}/{size}")
        self.end_headers()
        self.wfile.write(server.content[start:][: server.cuts.pop(0) if server.cuts else None])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.content, server.resumes, server.cuts, server.starts = CONTENT, True, [], []
        server.url = f"http://127.0.0.1:{server.server_port}/file"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_a_connection_that_breaks_is_taken_up_again(server, tmp_path):
    server.cuts, seen = [300, 300], []
    path = download_file(
        server.url, tmp_path / "new/f", sha256=DIGEST, on_progress=lambda *now: seen.append(now)
    )
    assert (path.read_bytes(), server.starts, seen[-1]) == (CONTENT, [0, 300, 600], (1000, 1000))
    download_file(server.url, path)
    assert len(server.starts) == 3


@pytest.mark.parametrize(
    ("change", "start"), [({}, 300), ({"resumes": False}, 0), ({"content": CONTENT[::-1]}, 0)]
)
def test_a_later_call_goes_on_if_the_server_can_and_the_file_is_the_same(
    server, tmp_path, change, start
):
    server.cuts = [300, 0]
    with pytest.raises(BrokenDownload, match="300 bytes so far are kept"):
        download_file(server.url, tmp_path / "f")
    assert not (tmp_path / "f").exists()
    vars(server).update(change)
    assert download_file(server.url, tmp_path / "f").read_bytes() == server.content
    assert server.starts[-1] == start


@pytest.mark.parametrize(("cut", "starts"), [(400, [0, 400]), (1000, [0, 1000, 0])])
def test_ctrl_c_stops_at_once_and_keeps_what_came(server, tmp_path, cut, starts):
    def interrupt(here, size):
        if here == cut:
            raise KeyboardInterrupt

    server.cuts = [cut]
    with pytest.raises(KeyboardInterrupt):
        download_file(server.url, tmp_path / "f", on_progress=interrupt)
    assert download_file(server.url, tmp_path / "f", sha256=DIGEST).read_bytes() == CONTENT
    assert server.starts == starts


def test_a_file_with_the_wrong_checksum_is_not_kept(server, tmp_path):
    with pytest.raises(UserError, match="wrong checksum"):
        download_file(server.url, tmp_path / "f", sha256="0" * 64)
    assert not any(path.stat().st_size for path in tmp_path.iterdir())
