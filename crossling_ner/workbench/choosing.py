"""Which sentence comes next, and which sentences are held out."""

import hashlib

from crossling_ner.workbench.answers import WITH_MARKS, confirmed_sentences
from crossling_ner.workbench.premarking import Premarker, listed_marks
from crossling_ner.workbench.project import Project
from crossling_ner.workbench.searching import fold
from crossling_ner.workbench.settings import read_settings

HELD_OUT_EVERY = 5
"""One confirmed sentence in this many is held out."""

_LOOK_AHEAD = 10
_STARTING_ANSWERS = 20  # until which listed names come first
_MOST_SEARCHED = 5000  # sentences at one request
_OPEN_BY_LOT = f"{WITH_MARKS} WHERE sentences.status = 'open' AND reserved = ? ORDER BY lot LIMIT ?"


def draw_lot(project: Project, folded: str) -> tuple[int, bool]:
    """
    A sentence's place in the random order, and whether it is reserved for holding out. Both come
    from the letters of its `folded` text, so that near copies fall on the same side.
    """
    letters = "".join(filter(str.isalpha, folded))
    digest = hashlib.blake2b((project.identity + letters).encode(), digest_size=12).digest()
    lot, draw = int.from_bytes(digest[:6], "big"), int.from_bytes(digest[6:], "big")
    return lot, draw % HELD_OUT_EVERY == 0


class Chooser:
    def __init__(self, project: Project, premarker: Premarker) -> None:
        self._project = project
        self._premarker = premarker
        self._searched_in: object = None
        self._searched_to = -1  # a lot
        self._with_listed: dict[int, set[str]] = {}  # the listed names of each sentence with any

    def next_sentence(self) -> int | None:
        """The one to mark now, or None if all are answered. Asking again gives the same one."""
        project = self._project
        with project.transaction():
            if corrected := project.value(
                "SELECT id FROM carried_marks CROSS JOIN sentences ON id = sentence "
                "WHERE status = 'open' ORDER BY id LIMIT 1"
            ):
                return corrected
            confirmed, held_out = project.rows(
                "SELECT count(*), total(held_out) FROM sentences WHERE status = 'confirmed'"
            )[0]
            reserved = project.row(_OPEN_BY_LOT, True, 1)
            if reserved and held_out < (confirmed + 1) // HELD_OUT_EVERY:
                return self._hold_out(reserved["id"])
            chosen = self._to_learn_from(is_starting=confirmed < _STARTING_ANSWERS)
            if chosen is None and reserved:
                return self._hold_out(reserved["id"])
            return chosen

    def _hold_out(self, sentence: int) -> int:
        # One that the user has found by searching and answered before is no random draw.
        self._project.write(
            "UPDATE sentences SET held_out = 1 WHERE id = ? AND answer = 0 AND NOT held_out",
            sentence,
        )
        return sentence

    def _to_learn_from(self, *, is_starting: bool) -> int | None:
        project = self._project
        candidates = project.rows(_OPEN_BY_LOT, False, _LOOK_AHEAD)
        if not candidates:
            return None
        if not read_settings(project).assist:
            return candidates[0]["id"]
        picked = (is_starting and self._with_a_new_listed_name()) or project.value(
            "SELECT id FROM picks CROSS JOIN sentences ON id = sentence "
            "WHERE status = 'open' ORDER BY rank LIMIT 1"
        )
        # With no model to choose, a sentence that shows a known name is the better lesson.
        return picked or next(filter(self._premarker.suggest_for, candidates), candidates[0])["id"]

    def _with_a_new_listed_name(self) -> int | None:
        """The first by lot with a listed name that no confirmed sentence has shown yet."""
        project, names = self._project, self._premarker.name_list()
        if not len(names):
            return None
        searched_in = (names, project.value("SELECT max(id) FROM sentences"))
        if searched_in != self._searched_in:
            self._searched_in, self._searched_to, self._with_listed = searched_in, -1, {}
        shown = {name for s in confirmed_sentences(project) for name in self._listed_in(s.text)}
        is_open = "SELECT 1 FROM sentences WHERE id = ? AND status = 'open'"
        for sentence, listed in self._with_listed.items():
            if listed - shown and project.row(is_open, sentence):
                return sentence
        for sentence, text, lot in project.rows(
            "SELECT id, text, lot FROM sentences WHERE status = 'open' AND reserved = 0 "
            f"AND lot > ? ORDER BY lot LIMIT {_MOST_SEARCHED}",
            self._searched_to,
        ):
            self._searched_to = lot
            if listed := self._listed_in(text):
                self._with_listed[sentence] = listed
                if listed - shown:
                    return sentence
        return None

    def _listed_in(self, text: str) -> set[str]:
        marks = listed_marks(self._premarker.name_list(), text, with_endings=True)
        return {fold(text[mark.start : mark.end]) for mark in marks}
