"""Tagging a stream of passages block by block, lazily and in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice

import numpy as np

from crossling_ner.corpus import Sentence
from crossling_ner.errors import UserError
from crossling_ner.processes import map_in_processes
from crossling_ner.runtime.manifest import Manifest
from crossling_ner.runtime.maxent.lexicon import Memory
from crossling_ner.runtime.search import Found
from crossling_ner.tagging.passages import Passage, TaggedText
from crossling_ner.tagging.respelling import Respeller

Request = dict[str, tuple[list[Sentence], list[object]]]
"""By language, the sentences of a block as the network takes them, and the document of each."""
Answer = Mapping[str, list[Found]]
"""By language, what the network found in each sentence of a `Request`."""


@dataclass(frozen=True)
class Stream:
    """Only the network's work is shared, so that the results are those of one process."""

    find: Callable[[Request], Answer]
    """It is pickled if other processes help."""
    respeller_of: Callable[[str], Respeller]
    """By language."""
    manifest: Manifest
    memory: Memory
    min_confidence: float

    def tag(
        self, passages: Iterable[Passage], block_tokens: int, jobs: int
    ) -> Iterator[TaggedText]:
        """Read about `block_tokens` at a time, and share the blocks among `jobs` processes."""
        unanswered: deque[tuple[list[Passage], Request]] = deque()

        def requests() -> Iterator[Request]:
            for block in _blocks(passages, block_tokens):
                unanswered.append((block, self._request(block)))
                yield unanswered[-1][1]

        with closing(map_in_processes(self.find, requests(), jobs)) as answers:
            for answer in answers:
                yield from self._results(*unanswered.popleft(), answer)

    def _request(self, block: Sequence[Passage]) -> Request:
        request: Request = {}
        for passage in block:
            sentences, documents = request.setdefault(passage.language, ([], []))
            sentences += map(self.respeller_of(passage.language), passage.sentences)
            documents += [passage.document] * len(passage.sentences)
        return request

    def _results(
        self, block: Sequence[Passage], request: Request, answer: Answer
    ) -> Iterator[TaggedText]:
        found = {
            language: zip(sentences, answer[language], strict=True)
            for language, (sentences, _) in request.items()
        }
        in_order = []
        for passage in block:
            document = (passage.document, passage.language)
            for sentence, result in islice(found[passage.language], len(passage.sentences)):
                if self.manifest.mentions_agree:
                    result = self.memory.mentions.settle(sentence.tokens, result, document)
                in_order.append(result)
        final = iter(self._final(in_order))
        for passage in block:
            yield TaggedText.of(passage, [next(final) for _ in passage.sentences])

    def _final(self, results: list[Found]) -> list[Found]:
        """With confidences as the user sees them, and without the entities under the minimum."""
        confidences = [confidence for result in results for confidence in result.confidences]
        if calibration := self.manifest.calibration:
            confidences = calibration(confidences)
        shown = iter(np.round(confidences, 4).tolist())
        final = []
        for spans, _ in results:
            kept = Found([], [])
            for span, confidence in zip(spans, shown, strict=False):
                if confidence >= self.min_confidence:
                    kept.spans.append(span)
                    kept.confidences.append(confidence)
            final.append(kept)
        return final


class CountedResults(Iterator[TaggedText]):
    """An iterator with a length, which pandas needs of a new column."""

    def __init__(self, results: Iterator[TaggedText], count: int) -> None:
        self._results = results
        self._left = count

    def __next__(self) -> TaggedText:
        result = next(self._results)
        self._left -= 1
        return result

    def __len__(self) -> int:
        return self._left


def _blocks(passages: Iterable[Passage], tokens: int) -> Iterator[list[Passage]]:
    block: list[Passage] = []
    size = 0
    try:
        for passage in passages:
            block.append(passage)
            size += 1 + sum(len(sentence.tokens) for sentence in passage.sentences)
            if size >= tokens:
                yield block
                block, size = [], 0
    except UserError:
        yield block  # all before the bad input is still tagged
        raise
    if block:
        yield block
