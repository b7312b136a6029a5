"""Random actions through the routes, against a plain model of what should be stored."""

import copy
import random
import sqlite3
from contextlib import ExitStack, closing

import pytest
from starlette.testclient import TestClient

from crossling_ner.workbench.bench import Workbench
from crossling_ner.workbench.server import workbench_app
from tests.workbench import stand_ins
from tests.workbench.conftest import User

STEPS = 60
TYPES = ["PER", "LOC", "ORG", "DATE", "RIVER", "CLAN"]


class Trial:
    """
    The model is `files`, `answers` and `types`. A sentence is a tuple of made-up words, and an
    answer is its status, the type of each marked word by position, and the types asked for.
    """

    def __init__(self, folder, seed):
        self.folder, self.random, self.running = folder, random.Random(seed), ExitStack()
        self.files, self.answers, self.types = {}, {}, TYPES[:3]
        self.last_answer = self.last_change = None
        self.restart()
        self.user.send("PUT", "settings", {"language": "Made up", "learn_unasked": False})

    def restart(self):
        self.running.close()
        bench = self.running.enter_context(Workbench(self.folder, stand_ins.JOBS))
        bench.project.rows("PRAGMA synchronous = OFF")
        self.user = User(self.running.enter_context(TestClient(workbench_app(bench))))

    def add_file(self):
        self.upload(f"{self.word()}.txt", [self.sentence() for _ in range(3)])

    def add_moved_copy(self):
        name = self.random.choice(list(self.files))
        self.user.add("documents", f"moved/{name}", self.content(self.files[name]))

    def replace_file(self):
        """It grows by a sentence, and the last word of another, never marked, is respelled."""
        name = self.random.choice(list(self.files))
        old = self.random.choice(self.files[name])
        new = (*old[:-1], old[-1] + "a")
        answer = self.answers.pop(old, None)
        if answer and answer[0] == "confirmed":
            self.answers[new] = answer
        self.upload(name, [*(new if s == old else s for s in self.files[name]), self.sentence()])

    def remove_file(self):
        file = self.random.choice(self.user.get("files/documents"))
        self.user.send("DELETE", f"files/documents/{file['id']}")
        for sentence in self.files.pop(file["name"]):
            if self.answers.get(sentence, [""])[0] != "confirmed":
                self.answers.pop(sentence, None)

    def confirm(self):
        marks = {n: self.random.choice(self.types) for n in (0, 2) if self.random.random() < 0.7}
        self.answer(self.random.choice(self.sentences()), ("confirmed", marks, set(self.types)))

    def skip(self):
        self.answer(self.random.choice(self.sentences()), ("skipped", {}, set()))

    def undo_answer(self):
        if self.last_answer and self.last_answer[0] in self.sentences():
            sentence, earlier = self.last_answer
            self.answer(sentence, None)
            self.answer(sentence, earlier)

    def add_type(self):
        if unused := [name for name in TYPES if name not in self.types]:
            self.types = [*self.types, self.random.choice(unused)]
            self.user.send("PUT", "settings", {"types": self.types})

    def change_type(self):
        """Renames, merges or removes it."""
        old = self.random.choice(self.types)
        new = self.random.choice([None, *(name for name in TYPES if name != old)])
        if len(self.types) == 1 and new is None:
            return
        made = self.user.send("PUT", "types", {"old": old, "new": new})["latest_change"]["id"]
        self.last_answer, self.last_change = None, (made, self.types, copy.deepcopy(self.answers))
        renamed = {name: name for name in self.types} | {old: new}
        is_renaming = new and new not in self.types
        self.types = [renamed[name] for name in self.types if is_renaming or name != old]
        for sentence, (status, marks, asked) in self.answers.items():
            marks = {n: renamed[name] for n, name in marks.items() if renamed[name]}
            self.answers[sentence] = (status, marks, {renamed[name] for name in asked} - {None})

    def change_type_and_undo(self):
        self.last_change = None
        self.change_type()
        if self.last_change:
            self.check()
            self.restart()
            made, self.types, self.answers = self.last_change
            self.user.send("PUT", "types/undo", {"change": made})

    def check(self):
        assert self.user.get("status")["settings"]["types"] == self.types
        sizes = {file["name"]: file["size"] for file in self.user.get("files/documents")}
        assert sizes == {name: len(sentences) for name, sentences in self.files.items()}
        stored, expected = {}, {}
        for offset in range(0, len(self.sentences()) + 1, 30):
            for found in self.user.get("sentences", offset=offset)["sentences"]:
                stored[found["text"]] = (found["status"], found["marks"])
        for sentence in self.sentences():
            status, marks, _ = self.answers.get(sentence) or ("open", {}, set())
            expected[self.text(sentence)] = (status, self.spans(sentence, marks))
        assert stored == expected

    def check_types_asked(self):
        for sentence, (status, _, asked) in self.answers.items():
            unchecked = self.user.find(self.text(sentence))["unchecked_types"]
            assert status != "confirmed" or set(self.types) - set(unchecked) == asked

    def answer(self, sentence, answer):
        status, marks, asked = answer or ("open", {}, set())
        found, earlier = self.user.find(self.text(sentence)), self.answers.get(sentence)
        body = {"status": status, "marks": self.spans(sentence, marks), "types": sorted(asked)}
        self.user.send("PUT", f"sentences/{found['id']}", body | {"revision": found["revision"]})
        self.last_answer = (sentence, earlier)
        if answer is None:
            self.answers.pop(sentence, None)
        elif (found["status"], status) != ("confirmed", "skipped"):
            self.answers[sentence] = answer

    def upload(self, name, sentences):
        self.user.add("documents", name, self.content(sentences))
        self.files[name] = sentences

    def sentences(self):
        return sorted({*self.answers, *(s for file in self.files.values() for s in file)})

    def word(self):
        return "".join(
            self.random.choice("bdgklmnprst") + self.random.choice("aeiou") for _ in "abc"
        )

    def sentence(self):
        return (self.word().title(), self.word(), self.word().title(), self.word(), self.word())

    def text(self, sentence):
        return " ".join(sentence) + "."

    def content(self, sentences):
        return " ".join(map(self.text, sentences))

    def spans(self, sentence, marks):
        ends = {n: len(" ".join(sentence[: n + 1])) for n in marks}
        return [[end - len(sentence[n]), end, marks[n]] for n, end in ends.items()]


WEIGHTS = {
    Trial.add_file: 2,
    Trial.add_moved_copy: 1,
    Trial.replace_file: 3,
    Trial.remove_file: 1,
    Trial.confirm: 8,
    Trial.skip: 3,
    Trial.undo_answer: 3,
    Trial.add_type: 2,
    Trial.change_type: 2,
    Trial.change_type_and_undo: 1,
    Trial.restart: 1,
}


@pytest.mark.parametrize("seed", range(3))
def test_what_is_stored_is_what_a_plain_model_says(folder, seed):
    trial = Trial(folder, seed)
    with trial.running:
        for action in trial.random.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS):
            (action if trial.files else Trial.add_file)(trial)
            trial.check()
        trial.check_types_asked()
    with closing(sqlite3.connect(folder / "project.sqlite")) as connection:
        assert connection.execute("PRAGMA foreign_key_check").fetchall() == []
