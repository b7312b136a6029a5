"""Learning in the background: a thread hands work to child processes and stores the results."""

import logging
import sqlite3
import threading
from typing import Any

from crossling_ner.workbench import modelling, readings, rounds
from crossling_ner.workbench.modelling import Jobs
from crossling_ner.workbench.project import Project
from crossling_ner.workbench.rounds import Round
from crossling_ner.workbench.schedule import Backlog, backlog
from crossling_ner.workbench.settings import read_settings
from crossling_ner.workbench.trainer import Trainer
from crossling_ner.workbench.worker import Worker, WorkFailed

logger = logging.getLogger(__name__)

_READING_BATCH = 500
_SETTLING_SECONDS = 0.3
_IDLE_SECONDS = 300  # after which the child processes end, since many projects may be open


class Learner:
    """The child processes never touch the project's file, so no failure of theirs harms it."""

    def __init__(self, project: Project, jobs: Jobs) -> None:
        self._project = project
        self._tries_base = jobs.tries_base
        self._worker, self._scorer = Worker(), Worker()
        self._trainer = Trainer(project, jobs.train, self._worker, self._scorer)
        self._thread = threading.Thread(target=self._run, name="learner", daemon=True)
        self._woken = threading.Event()
        self._stopped = threading.Event()
        self._asked = False
        self._training: float | None = None  # the share done
        self._error: str | None = None
        self._failed: Backlog | None = None
        self._unreadable_round: int | None = None

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self._woken.set()
        self._worker.close()
        self._scorer.close()
        self._thread.join()
        self._trainer.close()

    def wake(self) -> None:
        """Say that the project has changed."""
        self._woken.set()

    def learn_now(self) -> None:
        """Train as soon as possible, if there is anything new to learn."""
        self._asked = True
        self._error = self._failed = self._unreadable_round = None
        self.wake()

    def status(self) -> dict[str, Any]:
        # These two are read first, so that a round that ends meanwhile is not taken for failed.
        asked, training = self._asked, self._training
        waiting = backlog(self._project)
        latest = waiting.latest
        share = self._share_read(latest) if latest else 1.0
        state = (
            "reading" if latest and share < 1 and latest.id != self._unreadable_round else "idle"
        )
        if training is not None or self._is_due(waiting, asked):
            state, share = "training", training or 0.0
        return {
            "state": state,
            "share": share,
            "error": self._error,
            "round": latest and latest.id,
            "trained_on": latest.trained_on if latest else 0,
            "seconds": latest and latest.seconds,
            "unlearned": waiting.unlearned,
            "has_new_verdicts": waiting.has_new_verdicts,
            "ready": waiting.ready,
            "is_comparing": self._trainer.is_comparing,
        }

    def _run(self) -> None:
        while not self._stopped.is_set():
            self._woken.clear()
            try:
                has_worked = self._step()
            except sqlite3.OperationalError as error:  # the routes tell the user what to do
                has_worked, self._error = False, str(error)
            if not has_worked:
                if not self._woken.wait(_IDLE_SECONDS):
                    self._worker.rest()
                    if not self._trainer.is_comparing:
                        self._scorer.rest()
                    self._woken.wait()
                self._stopped.wait(_SETTLING_SECONDS)  # files come in bursts

    def _step(self) -> bool:
        """Do the most pressing job, and return whether there was one."""
        asked, waiting = self._asked, backlog(self._project)
        is_due = self._is_due(waiting, asked)
        self._training = 0.0 if is_due else None
        if asked:
            self._asked = False
        is_learning = is_due or self._base_is_due(waiting)
        try:
            if not is_learning:
                return self._read_some(waiting.latest)
            if is_due:
                self._trainer.learn(waiting.recipe, self._report)
            else:
                self._trainer.use_base(self._base_recipe())
            self._error = self._failed = None
        except Exception as error:  # whatever it was, marking goes on
            if not self._stopped.is_set():
                logger.warning("Learning failed: %s", error, exc_info=type(error) is not WorkFailed)
            self._error = str(error)
            if is_learning:
                self._failed = waiting
            else:
                self._unreadable_round = waiting.latest and waiting.latest.id
        finally:
            self._training = None
        return True

    def _is_due(self, waiting: Backlog, asked: bool) -> bool:
        """Verdicts alone start no round, since the table must not shift under its reviewer."""
        if not (waiting.ready and (waiting.unlearned or waiting.has_new_verdicts)):
            return False
        if asked or not read_settings(self._project).learn_unasked:
            return asked
        if self._failed and self._failed.recipe == waiting.recipe:
            return waiting.unlearned >= self._failed.unlearned + waiting.step
        return waiting.outdated or waiting.unlearned >= waiting.step

    def _base_is_due(self, waiting: Backlog) -> bool:
        """Until there is a model of the user's own, the base picks and pre-marks."""
        latest, recipe = waiting.latest, self._base_recipe()
        if self._failed and self._failed.recipe == waiting.recipe:
            return False
        is_needed = latest is None or (not latest.trained_on and latest.recipe != recipe)
        return bool(self._tries_base and recipe["last_sentence"] and is_needed)

    def _base_recipe(self) -> dict[str, Any]:
        last = self._project.value("SELECT max(id) FROM sentences")
        return {"base": read_settings(self._project).base, "last_sentence": last}

    def _read_some(self, latest: Round | None) -> bool:
        """The model reads a batch at a time, so that new training never waits long."""
        if latest is None or latest.id == self._unreadable_round:
            return False
        project, model = self._project, rounds.model_of(self._project, latest)
        unread = rounds.unread_on_screen(project)
        if not unread and (documents := readings.unread_documents(project, latest.id)):
            found = self._worker.call(modelling.read, model, documents)
            readings.store_readings(project, latest.id, documents, found)
            return True
        if unread := unread or rounds.unread_sentences(project, latest.id, _READING_BATCH):
            found = self._worker.call(modelling.read, model, unread)
            rounds.store_predictions(project, latest.id, found)
        return bool(unread)

    def _share_read(self, latest: Round) -> float:
        return min(
            rounds.share_read(self._project, latest.id),
            readings.share_of_documents_read(self._project, latest.id),
        )

    def _report(self, share: float) -> None:
        self._training = share
