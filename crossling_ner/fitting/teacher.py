"""A teacher's labels for a user's plain text."""

import json
import logging
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import crossling_ner
from crossling_ner.corpus import Sentence, Span
from crossling_ner.corpus.datasets import Dataset
from crossling_ner.corpus.retokenising import retokenise
from crossling_ner.corpus.sentence import RawText
from crossling_ner.corpus.source import shuffled_positions
from crossling_ner.fitting.data import FitData
from crossling_ner.fitting.progress import Progress, ProgressCallback
from crossling_ner.fitting.request import FitJob, Teacher
from crossling_ner.fitting.workspace import Workspace
from crossling_ner.runtime.opening import open_model
from crossling_ner.safe_writing import written_whole
from crossling_ner.tagging.pool import new_sentences
from crossling_ner.tagging.tagger import Tagger
from crossling_ner.text.rules import SplittingRules

logger = logging.getLogger(__name__)

_TOKENS_AT_A_TIME = 2000  # few, so that a slow teacher shows progress


def model_labelled(
    job: FitJob, teacher: Teacher, data: FitData, workspace: Workspace, progress: ProgressCallback
) -> Dataset:
    """The labels are kept in the workspace, so that a resumed run does not label again."""
    saved = workspace.runs / "model-labelled.json"
    if not saved.exists():
        tagger = crossling_ner.load(teacher.model, device=job.device)
        types = tagger.types(job.language)
        if extra := set(types) ^ data.scored_types:
            logger.warning(
                "Only one of the teacher and the target has %s", ", ".join(sorted(extra))
            )
        rows = list(_label(tagger, teacher, data, job.seed, progress))
        with written_whole(saved) as file:
            json.dump({"types": types, "rows": rows}, file)
    labels = json.loads(saved.read_bytes())
    sentences = list(map(_sentence, labels["rows"]))
    if not any(dataset.has_raw_text for dataset in data.target):
        sentences = [replace(sentence, raw=None) for sentence in sentences]
    workspace.keep("model-labelled", sentences)
    return Dataset(job.language, str(saved), sentences, frozenset(labels["types"]))


def _label(
    tagger: Tagger, teacher: Teacher, data: FitData, seed: int, progress: ProgressCallback
) -> Iterator[dict[str, Any]]:
    language = tagger.choose_language(data.language)
    # The sentences that will be scored must not come back with the teacher's labels, wherever the
    # teacher takes raw text's sentences to end.
    tagged = [*data.scorable, *(data.dev.sentences if data.dev else ())]
    if raw := [sentence for sentence in tagged if sentence.raw]:
        rules = open_model(teacher.model).manifest.splitting.get(language, SplittingRules())
        tagged += retokenise(raw, rules)
    pool = new_sentences(tagger, teacher.texts, language, tagged)
    order = shuffled_positions([passage.sentences[0] for passage in pool], seed)
    chosen = [pool[n] for n in sorted(order[: teacher.sentences])]
    logger.info("The teacher labels %s of them", f"{len(chosen):,}")
    results = tagger.stream(chosen, _TOKENS_AT_A_TIME)
    for done, (passage, result) in enumerate(zip(chosen, results, strict=True), 1):
        progress(Progress("Labelling", done, len(chosen)))
        sentence = replace(result.sentences[0], document=passage.extra.get("file"))
        yield sentence.to_json() | {"raw": [passage.text, list(passage.starts[0])]}


def _sentence(row: dict[str, Any]) -> Sentence:
    spans = tuple(Span(*span) for span in row["spans"])
    return Sentence(
        tuple(row["tokens"]), spans, document=row.get("document"), raw=RawText(*row["raw"])
    )
