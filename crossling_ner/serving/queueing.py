"""One thread tags for all clients, so that requests which wait together share a batch."""

import asyncio
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from crossling_ner.tagging.passages import Passage, TaggedText
from crossling_ner.tagging.tagger import Tagger

_BATCH_CHARACTERS = 250_000  # about one of the tagger's own blocks
_SENTENCES_A_PART = 500


class _Job(NamedTuple):
    texts: Sequence[str]
    language: str
    min_confidence: float
    results: Future[list[TaggedText]]
    """It stays pending until they are ready, so that it can be cancelled at any time."""

    @property
    def settings(self) -> tuple[str, float]:
        return self.language, self.min_confidence


class TaggingQueue:
    """Tags in order of arrival. More threads would only share one interpreter, and cost memory."""

    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger
        self._thread = ThreadPoolExecutor(1, "tagging")
        self._waiting: deque[_Job] = deque()

    async def tag(
        self, texts: Sequence[str], language: str, min_confidence: float = 0.0
    ) -> list[TaggedText]:
        """As `Tagger.tag`, while the server goes on. Cancelling it stops the work."""
        job = _Job(texts, language, min_confidence, Future())
        self._waiting.append(job)
        self._thread.submit(self._tag_a_batch)
        return await asyncio.wrap_future(job.results)

    def _tag_a_batch(self) -> None:
        """Runs once for each job, and finds nothing to do if an earlier batch took that job."""
        jobs = self._take_jobs()
        try:
            results = self._tag(jobs) if jobs else []
        except Exception as error:  # raised again in each request, which would else wait for ever
            for job in jobs:
                if job.results.set_running_or_notify_cancel():
                    job.results.set_exception(error)
            return
        for job, own in zip(jobs, results, strict=True):
            if job.results.set_running_or_notify_cancel():
                job.results.set_result(own)

    def _tag(self, jobs: Sequence[_Job]) -> list[list[TaggedText]]:
        places: deque[tuple[int, int]] = deque()  # the job and the text of each part being tagged

        def wanted_parts() -> Iterator[Passage]:
            for job_number, job in enumerate(jobs):
                for text_number, part in self._parts(job):
                    if job.results.cancelled():
                        break
                    places.append((job_number, text_number))
                    yield part

        results: list[list[TaggedText]] = [[] for _ in jobs]
        tagged = self._tagger.stream(wanted_parts(), min_confidence=jobs[0].min_confidence)
        for (job_number, _), parts in groupby(tagged, lambda _: places.popleft()):
            results[job_number].append(_joined(list(parts)))
        return results

    def _parts(self, job: _Job) -> Iterator[tuple[int, Passage]]:
        """A long text goes in parts, between which the work can stop."""
        for number, text in enumerate(job.texts):
            whole = self._tagger.passage(text, job.language)
            if len(whole.sentences) <= _SENTENCES_A_PART:
                yield number, whole
                continue
            for start in range(0, len(whole.sentences), _SENTENCES_A_PART):
                own = slice(start, start + _SENTENCES_A_PART)
                part = replace(whole, sentences=whole.sentences[own], starts=whole.starts[own])
                yield number, part

    def _take_jobs(self) -> list[_Job]:
        """The first waiting job, and those behind it that ask for the same."""
        jobs: list[_Job] = []
        size = 0
        while self._waiting and size < _BATCH_CHARACTERS:
            if jobs and self._waiting[0].settings != jobs[0].settings:
                break
            if not (job := self._waiting.popleft()).results.cancelled():
                jobs.append(job)
                size += sum(map(len, job.texts)) + len(job.texts)
        return jobs


def _joined(parts: Sequence[TaggedText]) -> TaggedText:
    if len(parts) == 1:
        return parts[0]
    entities = [entity for part in parts for entity in part.entities]
    sentences = [sentence for part in parts for sentence in part.sentences]
    return replace(parts[0], entities=entities, sentences=sentences)
