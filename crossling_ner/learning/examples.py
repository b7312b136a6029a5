"""Training sentences, and the tags that each allows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from crossling_ner.corpus import Span
from crossling_ner.corpus.sentence import NO_NAME
from crossling_ner.runtime.tag_set import TagSet


class Example(NamedTuple):
    language: str
    tokens: tuple[str, ...]
    """Normalised, and one or more."""
    spans: tuple[Span, ...]
    """One of the type `NO_NAME` is known to hold no name."""
    types: frozenset[str]
    """What the sentence was marked for. Its other tokens may be names of any other type."""


def allowed_tags(examples: Sequence[Example], tags: TagSet) -> NDArray[np.bool_]:
    """Which tags each token of `examples` may have. shape: (tokens, tags)"""
    number_of = {tag: number for number, tag in enumerate(tags.tags)}
    allowed = np.empty((sum(len(example.tokens) for example in examples), len(tags)), dtype=bool)
    offset = 0
    for _, tokens, spans, types in examples:
        own = allowed[offset : offset + len(tokens)]
        own[:] = [tag.type not in types for tag in tags.tags]
        gold = tags.scheme.encode([span for span in spans if span.type != NO_NAME], len(tokens))
        for start, end, _ in spans:
            own[start:end] = False
            own[range(start, end), [number_of[tag] for tag in gold[start:end]]] = True
        offset += len(tokens)
    return allowed
