"""An open project with all that works on it."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from crossling_ner.runtime.bases import BUNDLED_BASES
from crossling_ner.workbench.answers import tally
from crossling_ner.workbench.careful_offer import CarefulOffer
from crossling_ner.workbench.choosing import Chooser
from crossling_ner.workbench.learner import Learner
from crossling_ner.workbench.modelling import JOBS, Jobs
from crossling_ner.workbench.premarking import Premarker
from crossling_ner.workbench.project import Project
from crossling_ner.workbench.results import Results
from crossling_ner.workbench.settings import read_settings


class Workbench:
    """
    A context manager: learning goes on from entering it to leaving it.

    :param folder: the project's.
    :param jobs: the slow work.
    :param offline: offer no download.
    """

    def __init__(self, folder: Path, jobs: Jobs = JOBS, *, offline: bool = False) -> None:
        self.project = Project(folder, exclusive=True)
        self.premarker = Premarker(self.project)
        self.chooser = Chooser(self.project, self.premarker)
        self.results = Results(self.project)
        self.learner = Learner(self.project, jobs)
        self.careful = CarefulOffer(self.project, self.learner, offline=offline)

    def __enter__(self) -> "Workbench":
        self.learner.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.careful.stop()
        self.learner.stop()
        self.project.close()

    def status(self) -> dict[str, Any]:
        settings = read_settings(self.project)
        return {
            "project": self.project.folder.name,
            "identity": self.project.identity,
            "settings": asdict(settings),
            "bases": BUNDLED_BASES,
            "counts": tally(self.project)._asdict(),
            "learning": self.learner.status(),
            "careful": self.careful.status(),
        }
