"""Running a model over sentences of any number and length."""

import threading
from collections.abc import Iterator, Sequence
from typing import cast

import torch

from crossling_ner.corpus import Sentence, Span
from crossling_ner.models.base import SpanTagger
from crossling_ner.models.crossling_tagger import CrosslingTagger
from crossling_ner.models.maxent_tagger import MaxentTagger
from crossling_ner.modules.decoders.search import Found
from crossling_ner.modules.maxent.lexicon import Memory
from crossling_ner.tagging.fast_path import FastPath

_BATCH_TOKENS = 8192
_BATCH_EDGES = 2_500_000
_WINDOW = 900
_MARGIN = 50


class BatchRunner:
    def __init__(self, model: SpanTagger) -> None:
        self._model = model
        self._batch_tokens = min(_BATCH_TOKENS, _BATCH_EDGES // len(model.tags) ** 2)
        self._fast_paths: dict[str, FastPath] = {}
        self._lock = threading.Lock()

    def find(
        self,
        sentences: Sequence[Sentence],
        language: str,
        documents: Sequence[object],
        memory: Memory,
    ) -> list[Found]:
        """Each sentence's document, and the `memory` of the last, matter only to a maxent model."""
        windows = [(n, *window) for n, s in enumerate(sentences) for window in _windows(s)]
        with self._lock, torch.inference_mode():
            if isinstance(model := self._model, MaxentTagger):
                results = [model.find_in_order(s, documents[n], memory) for n, _, _, s in windows]
            else:
                results = self._find_by_length([piece for *_, piece in windows], language)
        found = [Found([], []) for _ in sentences]
        for (n, offset, owned, piece), result in zip(windows, results, strict=True):
            if piece is sentences[n]:
                found[n] = result
                continue
            spans, confidences = found[n]
            for (start, end, entity_type), confidence in zip(*result, strict=True):
                if offset + start in owned and (not spans or spans[-1].end <= offset + start):
                    spans.append(Span(offset + start, offset + end, entity_type))
                    confidences.append(confidence)
        return found

    def _find_by_length(self, sentences: Sequence[Sentence], language: str) -> list[Found]:
        found: dict[int, Found] = {}
        for batch in batches_by_length(sentences, self._batch_tokens):
            found.update(
                zip(batch, self._find([sentences[n] for n in batch], language), strict=True)
            )
        return [found[n] for n in range(len(sentences))]

    def _find(self, batch: list[Sentence], language: str) -> list[Found]:
        if not FastPath.fits(self._model):
            return self._model.find(batch, [language] * len(batch))
        if language not in self._fast_paths:
            self._fast_paths[language] = FastPath(cast(CrosslingTagger, self._model), language)
        return self._fast_paths[language].find(batch)


def batches_by_length(sentences: Sequence[Sentence], tokens: int) -> Iterator[list[int]]:
    """Positions of like length, the longest first, within `tokens` once they are padded."""
    order = sorted(range(len(sentences)), key=lambda n: -len(sentences[n].tokens))
    start = 0
    while start < len(order):
        end = start + max(1, tokens // len(sentences[order[start]].tokens))
        yield order[start:end]
        start = end


def _windows(sentence: Sentence) -> Iterator[tuple[int, range, Sentence]]:
    """
    A very long sentence is tagged in overlapping windows, each answering for the entities that
    start in its middle. Yields a window's offset, that range and the window.
    """
    length = len(sentence.tokens)
    if length > _WINDOW + 2 * _MARGIN:
        for start in range(0, length, _WINDOW):
            offset, end = max(0, start - _MARGIN), start + _WINDOW
            yield offset, range(start, end), sentence.slice(offset, end + _MARGIN)
    elif length:
        yield 0, range(length), sentence
