"""One round of learning: a model to score, a model to keep, and the files that they leave."""

import logging
import secrets
import shutil
import sqlite3
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any

from crossling_ner.fitting.inputs import PartlyMarked
from crossling_ner.workbench import modelling, rounds
from crossling_ner.workbench.answers import Confirmed, confirmed_sentences, last_answer
from crossling_ner.workbench.estimating import Trial
from crossling_ner.workbench.modelling import Lesson
from crossling_ner.workbench.progress import remember_verdict
from crossling_ner.workbench.project import Project
from crossling_ner.workbench.review.teaching import examples_from_verdicts
from crossling_ner.workbench.review.verdicts import verdict_state
from crossling_ner.workbench.rounds import IS_CAREFUL, VERDICTS, Round, half_round
from crossling_ner.workbench.worker import Report, Worker, WorkFailed

logger = logging.getLogger(__name__)

TRIAL_SENTENCES = 400
"""Reserved ones that are yet to be drawn. Two models are compared on them, unmarked."""
POOL_SENTENCES = 2000
"""The random ones that a model picks from."""
UNTAGGED_SENTENCES = 5000

_PICKS = 100
_FEWEST_TO_COMPARE = 100
_NAME = "[0-9a-f]" * 8


class Trainer:
    """
    The model that is kept learns from every answer, and from the verdicts on the table of names.
    Its score is that of a second one, trained at the same time in the same way, which never sees
    the sentences that it is tried on, nor the verdicts, which may have been given on them.

    Cross-validation would score more sentences, but those that a model chose are harder than the
    rest and were pre-marked, so only the random draw is scored.

    :param train: the job that makes a model, with the arguments of `modelling.train`.
    :param worker: trains the model that is kept.
    :param scorer: trains those that are scored.
    """

    def __init__(
        self, project: Project, train: Callable[..., None], worker: Worker, scorer: Worker
    ) -> None:
        self._project = project
        self._train = train
        self._worker = worker
        self._scorer = scorer
        self._beside = ThreadPoolExecutor(1, "scorer")
        self._comparing: list[Future] = []

    @property
    def is_comparing(self) -> bool:
        """Whether the latest round still waits for the model that it is compared with."""
        return not all(job.done() for job in self._comparing)

    def close(self) -> None:
        """Call once the workers are closed."""
        self._beside.shutdown()

    def use_base(self, recipe: dict[str, Any]) -> None:
        """Store a round in which the base of `recipe` picks and is scored, as it came."""
        started, base = time.monotonic(), recipe["base"]
        since = last_answer(self._project)
        picks = self._worker.call(modelling.pick, base, self._pool(since), _PICKS)
        trial = self._worker.call(modelling.read, base, self._trial_sentences())
        learned = Round(0, since, 0, 0, recipe, base, time.monotonic() - started)
        rounds.store_round(self._project, learned, trial, picks)

    def learn(self, recipe: dict[str, Any], report: Report) -> None:
        """Train on the answers so far, and store the round: all of it or, after an error, none."""
        wait(self._comparing)
        project, started = self._project, time.monotonic()
        with project.transaction():
            since, confirmed = last_answer(project), confirmed_sentences(project)
            tried, verdicts = self._trial_sentences(), {VERDICTS: verdict_state(project)}
        learned = Round(0, since, len(confirmed), len(confirmed), recipe | verdicts, "", 0.0)
        self._remove_drafts()
        scoring = self._beside.submit(self._trial, confirmed, tried, recipe)
        try:
            examples = [*examples_of(confirmed), *examples_from_verdicts(project)]
            lesson = Lesson(examples, self._untagged("true"), **recipe)
            draft = self._draft(self._worker, lesson, report)
            picks = self._worker.call(modelling.pick, str(draft), self._pool(since), _PICKS)
            if modelling.is_careful_base(lesson.base):
                learned.recipe[IS_CAREFUL] = self._worker.call(
                    modelling.has_careful_half, str(draft)
                )
            trial = scoring.result()
            self._keep(draft, learned._replace(seconds=time.monotonic() - started), trial, picks)
        finally:
            wait([scoring])
            self._remove_drafts()
        held_out = [sentence.id for sentence in confirmed if sentence.held_out]
        if len(confirmed) >= _FEWEST_TO_COMPARE and not half_round(project, learned, held_out):
            self._comparing = [
                self._beside.submit(self._compare, learned, confirmed, tried, recipe)
            ]

    def _keep(self, draft: Path, learned: Round, trial: Trial, picks: Trial) -> None:
        project = self._project
        superseded = [r.model for r in rounds.all_rounds(project) if r.trained_on and r.model]
        model = draft.replace(project.models / f"{secrets.token_hex(4)}.xner")
        try:
            with project.transaction():
                rounds.store_round(project, learned._replace(model=model.name), trial, picks)
                remember_verdict(project)
        except Exception:
            model.unlink()
            raise
        # Only what this project's own rounds made. Any other model may be all that is left of a
        # project whose file was lost or emptied.
        for old in project.models.glob(f"{_NAME}.xner"):
            if old.name in superseded:
                with suppress(OSError):  # Windows keeps a file that is being downloaded
                    old.unlink()

    def _compare(
        self,
        learned: Round,
        confirmed: Sequence[Confirmed],
        tried: Mapping[int, str],
        recipe: Mapping[str, Any],
    ) -> None:
        """
        Store a round of the first half of the answers, since no earlier one will serve to compare
        with, as after a change of types or a file of tagged sentences. Only the advice waits.
        """
        try:
            first = self._in_first_order(confirmed)[: len(confirmed) // 2]
            trial = self._trial(first, tried, recipe)
            with self._project.transaction():
                half = learned._replace(trained_on=len(first), confirmed=len(first))
                rounds.store_earlier_round(self._project, half, trial)
                remember_verdict(self._project)
        except (WorkFailed, sqlite3.OperationalError) as error:  # the advice does without
            logger.debug("No model to compare with: %s", error)
        finally:
            self._remove_drafts()

    def _trial(
        self, confirmed: Sequence[Confirmed], tried: Mapping[int, str], recipe: Mapping[str, Any]
    ) -> Trial:
        """What a model of the answers that are not held out finds in the `tried` sentences."""
        examples = examples_of([sentence for sentence in confirmed if not sentence.held_out])
        lesson = Lesson(examples, self._untagged("NOT reserved"), **recipe)
        draft = self._draft(self._scorer, lesson, _ignore)
        return self._scorer.call(modelling.read, str(draft), tried)

    def _draft(self, worker: Worker, lesson: Lesson, report: Report) -> Path:
        stem = self._project.models / secrets.token_hex(4)
        draft = stem.with_suffix(".draft.xner")
        worker.call(self._train, lesson, stem.with_suffix(".work"), draft, report=report)
        return draft

    def _remove_drafts(self) -> None:
        for path in self._project.models.glob(f"{_NAME}.work"):
            shutil.rmtree(path, ignore_errors=True)
        for path in self._project.models.glob(f"{_NAME}.draft.xner"):
            with suppress(OSError):
                path.unlink()

    def _in_first_order(self, confirmed: Sequence[Confirmed]) -> list[Confirmed]:
        """A change of types answers sentences anew, in no order that the user worked in."""
        order = self._sentences("first_answer ORDER BY first_answer")
        by_id = {sentence.id: sentence for sentence in confirmed}
        return [by_id[key] for key in order if key in by_id]

    def _trial_sentences(self) -> dict[int, str]:
        coming = "reserved AND NOT held_out AND answer = 0 ORDER BY lot LIMIT ?"
        return self._sentences("held_out") | self._sentences(coming, TRIAL_SENTENCES)

    def _untagged(self, condition: str) -> list[str]:
        chosen = self._sentences(f"{condition} ORDER BY lot LIMIT ?", UNTAGGED_SENTENCES)
        return list(chosen.values())

    def _pool(self, since: int) -> dict[int, str]:
        """Each round looks at another stretch of the random order."""
        return self._sentences(
            "status = 'open' AND NOT reserved ORDER BY (lot + ?) % 1000003 LIMIT ?",
            *(since * 400_009, POOL_SENTENCES),
        )

    def _sentences(self, condition: str, *values: object) -> dict[int, str]:
        rows = self._project.rows(f"SELECT id, text FROM sentences WHERE {condition}", *values)
        return {row["id"]: row["text"] for row in rows}


def examples_of(confirmed: Sequence[Confirmed]) -> list[PartlyMarked]:
    """Each teaches only the types that it was answered for."""
    return [PartlyMarked(sentence.text, sentence.marks, sentence.types) for sentence in confirmed]


def _ignore(share: float) -> None:
    pass
