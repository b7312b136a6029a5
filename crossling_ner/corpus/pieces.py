"""Cutting a very long tagged sentence so that it fits in a batch."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

from crossling_ner.corpus.sentence import Sentence

_FULL_STOPS = frozenset(".!?;。！？።।؟")


def split_long(sentence: Sentence, max_length: int) -> Iterator[Sentence]:
    """Yield pieces of about `max_length` tokens at most, losing no token and cutting no entity."""
    length = len(sentence.tokens)
    if length <= max_length:
        yield sentence
        return
    starts = [span.start for span in sentence.spans]
    inside = {cut for span in sentence.spans for cut in range(span.start + 1, span.end)}
    start = 0
    while start < length:
        end = min(start + max_length, length)
        if end < length:
            cuts = [cut for cut in range(end, start + max_length // 2, -1) if cut not in inside]
            natural = [cut for cut in cuts if sentence.tokens[cut - 1] in _FULL_STOPS]
            end = (natural or cuts or [end])[0]
            while end in inside:
                end += 1
        nearby = sentence.spans[bisect_left(starts, start) : bisect_left(starts, end)]
        yield replace(sentence, spans=nearby).slice(start, end)
        start = end
