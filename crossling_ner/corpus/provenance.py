"""Which known corpora some sentences come from, so that their terms outlast a conversion."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from crossling_ner.corpus.catalogue import CORPORA, KnownCorpus, checksum
from crossling_ner.corpus.sentence import Sentence

_SAMPLED_SENTENCES = 30
_SAMPLED_TOKENS = 10  # fewer could be the same by chance
_FEWEST_SHARED = 2  # one may be a quotation


def known_corpora_in(
    sentences: Sequence[Sentence], path: str | Path | None = None
) -> list[KnownCorpus]:
    """
    The known corpora that `sentences` were taken from. A whole split is always recognised, and a
    part of one if that corpus lies under the data root. None found means that the terms are
    unknown, and not that there are none.

    Args:
        sentences: In any format, and perhaps among others.
        path: The file that they were read from, if any.
    """
    for corpus in CORPORA.values():
        if path and os.path.realpath(path) in map(os.path.realpath, map(corpus.path, corpus.files)):
            return [corpus]
    tokens = sum(len(sentence.tokens) for sentence in sentences)
    for corpus in CORPORA.values():
        for split, expected in corpus.checksums.items():
            if tokens == corpus.tokens[split] and checksum(sentences) == expected:
                return [corpus]
    long = [s.tokens[:_SAMPLED_TOKENS] for s in sentences if len(s.tokens) >= _SAMPLED_TOKENS]
    sample = set(long[:: 1 + len(long) // _SAMPLED_SENTENCES])
    return [corpus for corpus in CORPORA.values() if _shared(corpus, sample) >= _FEWEST_SHARED]


def _shared(corpus: KnownCorpus, sample: set[tuple[str, ...]]) -> int:
    """Its files have a token a line, and are searched as bytes, since reading takes seconds."""
    files = filter(os.path.isfile, map(corpus.path, corpus.files))
    content = b"\n".join(file.read_bytes() for file in files)
    encodings = {"utf-8", corpus.options.encoding or "utf-8"}
    return sum(any(_holds(content, tokens, name) for name in encodings) for tokens in sample)


def _holds(content: bytes, tokens: Sequence[str], encoding: str) -> bool:
    words = [token.encode(encoding, "replace") for token in tokens]
    if not all(word in content for word in sorted(words, key=len, reverse=True)):
        return False
    return bool(re.search(rb"[ \t].*\n".join(map(re.escape, words)), content))
