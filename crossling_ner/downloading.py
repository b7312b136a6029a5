"""Downloading one file: with progress and a checksum, and on from where an earlier try stopped."""

import json
import re
import urllib.request
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from urllib.error import HTTPError

from filelock import FileLock, Timeout

from crossling_ner.errors import UserError
from crossling_ner.files import sha256_of

_BLOCK_BYTES = 1 << 18
_TIMEOUT_SECONDS = 30
_MOST_TRIES = 10

OnProgress = Callable[[int, int | None], object]
"""Is given the bytes that are here, and the file's size if it is known."""


class BrokenDownload(UserError):
    """The connection failed. What has arrived is kept for the next try."""


def download_file(
    url: str,
    destination: Path,
    *,
    sha256: str | None = None,
    headers: Mapping[str, str] | None = None,
    on_progress: OnProgress | None = None,
    advice: str = "check the connection, and try again",
) -> Path:
    """
    Download `url`, unless `destination` is there already. It appears only whole and checked.

    A connection that breaks is taken up again for as long as that brings more. After Ctrl-C or a
    `BrokenDownload`, a later call goes on from the hidden part that lies beside `destination`.

    Args:
        url: What to download.
        destination: The file to make; its folder is made too.
        sha256: The digest that the file must have, in hexadecimal.
        headers: For the server of `url` alone, and not for one that it redirects to.
        on_progress: By default, a bar on standard error if that is a terminal.
        advice: What a message about a failure tells the user to do.
    """
    if destination.exists():
        return destination
    destination.parent.mkdir(parents=True, exist_ok=True)
    part = _Part(destination)
    with _alone(destination), _progress(destination.name, on_progress) as report:
        if destination.exists():
            return destination
        _complete(part, url, headers or {}, report, advice)
        if sha256 and sha256_of(part.path) != sha256.lower():
            part.discard()
            raise UserError(f"arrived with the wrong checksum, so it was not kept; {advice}", url)
        part.path.replace(destination)
        part.discard()
    return destination


class _Part:
    """The start of a file, and a note of what it is the start of."""

    def __init__(self, destination: Path) -> None:
        self.path = destination.with_name(f".{destination.name}.part")
        self._note = destination.with_name(f".{destination.name}.origin")

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0

    def request_for_the_rest(self, url: str) -> dict[str, str]:
        """Under these headers a server sends the rest, or the whole file if that has changed."""
        with suppress(OSError, ValueError):
            own_url, version = json.loads(self._note.read_bytes())
            if own_url == url and self.size:
                return {"Range": f"bytes={self.size}-"} | ({"If-Range": version} if version else {})
        return {}

    def begin(self, url: str, response: HTTPResponse) -> None:
        tag = response.headers.get("ETag", "")
        is_strong = tag.startswith('"')  # only such a tag may stand in If-Range
        version = tag if is_strong else response.headers.get("Last-Modified")
        self.path.write_bytes(b"")
        self._note.write_text(json.dumps([url, version]), encoding="ascii")

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
        self._note.unlink(missing_ok=True)


class _ConnectionLost(Exception):
    """Unlike a failure to write, which is an `OSError` too."""


def _complete(
    part: _Part, url: str, headers: Mapping[str, str], report: OnProgress, advice: str
) -> None:
    for tries_left in reversed(range(_MOST_TRIES)):
        had = part.size
        try:
            return _fetch_the_rest(part, url, headers, report)
        except HTTPError as refusal:
            if refusal.code != HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE or not had:
                raise UserError(f"cannot be downloaded ({refusal}); {advice}", url) from None
            part.discard()
            return _complete(part, url, headers, report, advice)
        except _ConnectionLost as reason:
            if part.size <= had or not tries_left:
                kept = f", and the {part.size:,} bytes so far are kept" if part.size else ""
                fault = f"cannot be downloaded ({reason}){kept}; {advice}"
                raise BrokenDownload(fault, url) from None


def _fetch_the_rest(part: _Part, url: str, headers: Mapping[str, str], report: OnProgress) -> None:
    with _on_the_network():
        request = urllib.request.Request(url, headers=part.request_for_the_rest(url))
        for name, value in headers.items():
            request.add_unredirected_header(name, value)
        response = urllib.request.urlopen(request, timeout=_TIMEOUT_SECONDS)
    with response:
        if response.status != HTTPStatus.PARTIAL_CONTENT:
            part.begin(url, response)
        elif not re.match(f"bytes {part.size}-", response.headers.get("Content-Range", "")):
            part.discard()
            raise _ConnectionLost("the server sent the wrong part")
        here, length = part.size, response.headers.get("Content-Length", "")
        size = here + int(length) if length.isdecimal() else None
        with part.path.open("ab") as file:
            for block in _blocks(response):
                here += file.write(block)
                report(here, size)
    if size is not None and here < size:
        raise _ConnectionLost("the connection closed early")


def _blocks(response: HTTPResponse) -> Iterator[bytes]:
    with _on_the_network():
        while block := response.read1(_BLOCK_BYTES):
            yield block


@contextmanager
def _on_the_network() -> Iterator[None]:
    try:
        yield
    except HTTPError:
        raise
    except (OSError, HTTPException, ValueError) as error:
        raise _ConnectionLost(getattr(error, "reason", error)) from None


@contextmanager
def _alone(destination: Path) -> Iterator[None]:
    lock = FileLock(destination.with_name(f".{destination.name}.lock"), timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise BrokenDownload(
            "another command is downloading it; wait for that", destination
        ) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _progress(name: str, on_progress: OnProgress | None) -> Iterator[OnProgress]:
    if on_progress:
        yield on_progress
        return
    from tqdm import tqdm

    with tqdm(desc=name, unit="B", unit_scale=True, delay=1, leave=False, disable=None) as bar:

        def show(here: int, size: int | None) -> None:
            bar.total = size
            bar.update(here - bar.n)

        yield show
