"""Tagging files and folders as one stream, for `tag` and `names`."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from crossling_ner.corpus.documents import FileWalk
from crossling_ner.corpus.documents.contents import Pause
from crossling_ner.errors import shorten
from crossling_ner.runtime.maxent.lexicon import Memory
from crossling_ner.tagging.inputs import Origin, PassageReader
from crossling_ner.tagging.names.name_list import NameList
from crossling_ner.tagging.passages import Passage, TaggedText
from crossling_ner.tagging.tagger import Tagger

logger = logging.getLogger(__name__)


class TaggedPassage(NamedTuple):
    origin: Origin
    result: TaggedText


def tag_files(
    tagger: Tagger,
    files: FileWalk,
    language: str | None = None,
    *,
    min_confidence: float = 0.0,
    names: NameList | None = None,
    skip_bad_rows: bool = False,
    on_pause: Callable[[], object] = lambda: None,
    jobs: int = 1,
) -> Iterator[TaggedPassage]:
    """
    Yield a result for each sentence or row of `files`, in order and in flat memory.

    Args:
        tagger: The model.
        files: What to tag.
        language: For text that names no language, or one that the model lacks.
        min_confidence: Entities of less are left out.
        names: These are found whatever the model says.
        skip_bad_rows: Log a row that cannot be tagged, and go on with its file.
        on_pause: Called when a pipe has no more for now, and all its results have been taken.
        jobs: How many processes may share the work.
    """
    runs_on = names.may_run_on if names else None
    reader = PassageReader(tagger, language, skip_bad_rows=skip_bad_rows, runs_on=runs_on)
    stream = partial(tagger.stream, memory=Memory(), min_confidence=min_confidence, jobs=jobs)
    tagged = _tag_between_pauses(stream, files.read(reader.passages), on_pause)
    yield from _with_listed_names(tagged, names) if names else tagged
    if reader.bad_rows:
        logger.warning("Bad rows passed over: %s", f"{reader.bad_rows:,}")


def _tag_between_pauses(
    stream: Callable[[Iterable[Passage]], Iterator[TaggedText]],
    inputs: Iterator[tuple[Origin, Passage] | Pause],
    on_pause: Callable[[], object],
) -> Iterator[TaggedPassage]:
    origins: deque[Origin] = deque()  # of the passages that the tagger has read ahead
    paused = True

    def until_a_pause() -> Iterator[Passage]:
        nonlocal paused
        for item in inputs:
            if isinstance(item, Pause):
                paused = True
                return
            origins.append(item[0])
            yield item[1]

    while paused:
        paused = False
        for result in stream(until_a_pause()):
            yield TaggedPassage(origins.popleft(), result)
        on_pause()


def _with_listed_names(tagged: Iterable[TaggedPassage], names: NameList) -> Iterator[TaggedPassage]:
    displaced, example = 0, ""
    for origin, result in tagged:
        listed = names.apply(result, keep_tokens=origin.has_own_tokens)
        if listed is not result:
            starts = {entity.start: entity.end for entity in listed.entities}
            ends = {entity.end: entity.start for entity in listed.entities}
            for e in result.entities:
                if starts.get(e.start, e.end) < e.end or ends.get(e.end, e.start) > e.start:
                    displaced, example = displaced + 1, example or e.text
        yield TaggedPassage(origin, listed)
    if displaced:
        logger.warning(
            "Longer names that gave way to a listed name inside them: %s, such as %s. "
            "List those that should stay whole.",
            f"{displaced:,}",
            shorten(example),
        )
