"""Offering the careful model, and downloading its transformer while all other work goes on."""

import threading
from typing import Any

from crossling_ner.errors import UserError
from crossling_ner.fitting import careful_base
from crossling_ner.workbench import modelling
from crossling_ner.workbench.answers import confirmed_sentences
from crossling_ner.workbench.learner import Learner
from crossling_ner.workbench.progress import trusted_f1
from crossling_ner.workbench.project import Project
from crossling_ner.workbench.rounds import IS_CAREFUL, latest_round
from crossling_ner.workbench.schedule import WANTS_CAREFUL, uses_careful_base
from crossling_ner.workbench.worker import Worker, WorkFailed

OFFERED_FROM = 50
"""Sentences that the model has learned. Fewer cannot show whether the careful one is better."""
NEEDLESS_FROM = 0.9
"""Of F1. So little is then left to gain that the user can have it, but is not asked."""

_SAMPLE_SENTENCES = 200
_QUICK_FITS_IN_A_CAREFUL_ONE = 3
_SHARE_SENT_ON = 0.7  # of the documents' sentences, from the quick half to the careful one


class CarefulOffer:
    """
    Once it is accepted and the transformer is here, every round starts from the careful base. `fit`
    weighs that against the quick one on the user's sentences, and gives whichever is better.

    :param offline: never download.
    """

    def __init__(self, project: Project, learner: Learner, *, offline: bool) -> None:
        self._project = project
        self._learner = learner
        self._offline = offline
        self._worker = Worker()
        self._turn = threading.Lock()
        self._download: threading.Thread | None = None
        self._share: float | None = None  # of a download that is under way
        self._error: str | None = None

    def status(self) -> dict[str, Any]:
        """The `state`, the `share` that is downloaded, and the `error` that ended a download."""
        share = self._share
        state = self._state() if share is None else "downloading"
        return {"state": state, "share": share or 0.0, "error": self._error}

    def costs(self) -> dict[str, float]:
        """
        The `bytes` left to download, and roughly the seconds that this computer will need for
        `learning` from the answers so far, and for `reading` all the documents.
        """
        project, latest = self._project, latest_round(self._project)
        marked = [word for s in confirmed_sentences(project) for word in s.text.split()]
        sample = project.rows("SELECT text FROM sentences ORDER BY lot LIMIT ?", _SAMPLE_SENTENCES)
        words = [word for (text,) in sample for word in text.split()]
        samples = project.value("SELECT count(*) FROM places") / max(1, len(sample))
        fitting = _QUICK_FITS_IN_A_CAREFUL_ONE * latest.seconds if latest else 0
        return {
            "bytes": 0 if careful_base.is_here() else careful_base.download_size(),
            "learning": fitting + careful_base.reading_seconds(marked),
            "reading": _SHARE_SENT_ON * samples * careful_base.reading_seconds(words),
        }

    def answer(self, wanted: object) -> None:
        """Accept the offer, or decline it, which also stops a download."""
        if not isinstance(wanted, bool):
            raise UserError('say whether the careful model is "wanted", with true or false')
        must_download = wanted and not careful_base.is_here()
        if must_download and self._offline:
            raise UserError("the careful model needs a download; start again without --offline")
        with self._turn:
            self._project.set_setting(WANTS_CAREFUL, wanted)
            if not wanted:
                self._end_download()
            self._error = None
            if must_download and self._share is None:
                self._share = 0.0
                self._download = threading.Thread(target=self._fetch, name="download", daemon=True)
                self._download.start()

    def stop(self) -> None:
        with self._turn:
            self._end_download()

    def _state(self) -> str:
        latest = latest_round(self._project)
        if uses_careful_base(self._project):
            if not (latest and modelling.is_careful_base(latest.recipe.get("base"))):
                return "waiting"
            return "better" if latest.recipe.get(IS_CAREFUL) else "no better"
        if self._offline and not careful_base.is_here():
            return "unavailable"
        if self._project.setting(WANTS_CAREFUL) is False:
            return "declined"
        if not (latest and latest.trained_on >= OFFERED_FROM):
            return "unavailable"
        # Even one who accepted is asked again: this may be another computer, or another network.
        return "needless" if trusted_f1(self._project) >= NEEDLESS_FROM else "offered"

    def _fetch(self) -> None:
        try:
            self._worker.call(modelling.download_transformer, report=self._report)
        except WorkFailed as error:
            self._error = str(error)
        finally:
            self._worker.rest()
            self._share = None
        self._learner.wake()

    def _end_download(self) -> None:
        while self._download and self._download.is_alive():  # its process may be just starting
            self._worker.rest()
            self._download.join(0.1)

    def _report(self, share: float) -> None:
        self._share = share
