"""A teacher's labels for a user's plain text."""

import logging
from collections.abc import Iterable

from rich.console import Console
from rich.progress import track

from crossling_ner.corpus import Corpus, Sentence
from crossling_ner.corpus.reading import read_corpus
from crossling_ner.corpus.source import shuffled_positions
from crossling_ner.errors import UserError
from crossling_ner.recipes.fit_data import FitData
from crossling_ner.recipes.fit_folder import FitFolder
from crossling_ner.recipes.fit_job import FitJob
from crossling_ner.recipes.plain_sentences import new_sentences
from crossling_ner.tagging.archive import load_model
from crossling_ner.tagging.tagger import Tagger

logger = logging.getLogger(__name__)

_NAME = "model-labelled"
_TOKENS_AT_A_TIME = 2000  # few, so that a slow teacher shows progress


def model_labelled(job: FitJob, data: FitData, folder: FitFolder) -> Corpus:
    """Kept in the folder, so that a resumed run does not label again."""
    path = folder.inputs / f"{_NAME}.jsonl"
    if not path.exists():
        folder.keep(_NAME, _label(job, data))
    return read_corpus(path)


def _label(job: FitJob, data: FitData) -> Iterable[Sentence]:
    assert job.teacher is not None
    if job.folds or not job.target:
        raise UserError("`distill` needs a --target, and no --folds, which the teacher has seen")
    tagger = Tagger(load_model(job.teacher.model, job.device))
    language = tagger.choose_language(job.language)
    if extra := set(tagger.types(language)) ^ {s.type for row in data.scored for s in row.spans}:
        logger.warning("Only one of the teacher and the target has %s", ", ".join(sorted(extra)))
    # The sentences that will be scored must not come back with the teacher's labels.
    tagged = data.scored + (data.dev.sentences if data.dev else [])
    pool = new_sentences(tagger, job.teacher.texts, language, tagged)
    order = shuffled_positions([passage.sentences[0] for passage in pool], job.seed)
    chosen = [pool[n] for n in sorted(order[: job.teacher.sentences])]
    logger.info("The teacher labels %s of them", f"{len(chosen):,}")
    console = Console(stderr=True)
    results = track(
        tagger.stream(chosen, _TOKENS_AT_A_TIME),
        "Labelling",
        len(chosen),
        console=console,
        disable=not console.is_terminal,
    )
    return [result.sentences[0] for result in results]
