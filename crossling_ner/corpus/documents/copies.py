"""Finding the files that are copies of one another, such as `a.txt` and `a (1).txt`."""

import codecs
import hashlib
import os
from collections import Counter
from collections.abc import Sequence

from crossling_ner.corpus.documents.contents import TextSource
from crossling_ner.corpus.documents.kinds import refusal_by_name

_BLOCK_BYTES = 1 << 20
_LARGEST_RESAVED = 20_000_000  # bytes; a larger file is compared only with those of its size


def originals(sources: Sequence[TextSource]) -> list[str | None]:
    """
    For each of `sources`, the path of the one that it is a copy of, if any. Of equal files that are
    to be read in the same way, the original is the one with the shortest name.

    Line ends, a byte-order mark and blank space at the end do not tell two files apart.
    """
    found: list[str | None] = [None] * len(sources)
    sizes = {n: os.path.getsize(s.path) for n, s in enumerate(sources) if _is_candidate(s)}
    files_of_size = Counter(sizes.values())
    first: dict[tuple[bytes, str], str] = {}
    for number in sorted(sizes, key=lambda n: len(sources[n].path)) if len(sizes) > 1 else ():
        source, size = sources[number], sizes[number]
        may_be_a_copy = size <= _LARGEST_RESAVED or files_of_size[size] > 1
        if may_be_a_copy and (digest := _digest(source.path)):
            key = digest, repr(source._replace(path="", own_settings=()))
            found[number] = first.get(key)
            first.setdefault(key, source.path)
    return found


def _is_candidate(source: TextSource) -> bool:
    """A file that will be refused must not take the place of one that can be read."""
    return os.path.isfile(source.path) and not refusal_by_name(source, in_folder=True)


def _digest(path: str) -> bytes | None:
    """`None` for a file that is empty or cannot be read."""
    digest = hashlib.sha256()
    try:
        with open(path, "rb") as file:
            block = file.read(_BLOCK_BYTES).removeprefix(codecs.BOM_UTF8)
            if not block.strip():
                return None
            while following := file.read(_BLOCK_BYTES):
                digest.update(block.replace(b"\r", b""))
                block = following
    except OSError:
        return None
    digest.update(block.replace(b"\r", b"").rstrip())
    return digest.digest()
