"""A user who answers from a MasakhaNER training set, and the models that the page gives them."""

import json
import random
import tempfile
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from annotating import gold_texts

from crossling_ner.corpus import Span
from crossling_ner.runtime.bases import DEFAULT_BASE
from crossling_ner.scoring.spans import SpanScores
from crossling_ner.workbench import modelling
from crossling_ner.workbench.answers import Confirmed
from crossling_ner.workbench.choosing import HELD_OUT_EVERY
from crossling_ner.workbench.trainer import UNTAGGED_SENTENCES, examples_of

LANGUAGES = ("amh", "ibo", "kin", "swa", "yor")
TYPES = ("DATE", "LOC", "ORG", "PER")
FIRST_ROUND = 100


class User(NamedTuple):
    language: str
    seed: int
    unread: float
    """The share of suggestions that they accept as shown."""
    with_text: bool
    """Whether the models also learn from the unmarked sentences, which takes far longer."""


def trained(confirmed: Sequence[Confirmed], untagged: Sequence[str], folder: str) -> str:
    """The file of a model that is trained as the page trains it."""
    place, text = Path(tempfile.mkdtemp(dir=folder)), list(untagged[:UNTAGGED_SENTENCES])
    lesson = modelling.Lesson(examples_of(confirmed), text, "und", list(TYPES), DEFAULT_BASE)
    modelling.train(lesson, place / "work", place / "model.xner", lambda share: None)
    return str(place / "model.xner")


def true_f1(model: str, language: str, split: str, *groups: Collection[str]) -> list[float]:
    """On a `split` of the corpus, for each of the `groups` of types."""
    texts = gold_texts(language, split)
    found = modelling.read(model, {key: text for key, (text, _) in enumerate(texts)})
    return [
        SpanScores.of(
            [[mark for mark in marks if mark.type in types] for _, marks in texts],
            [[Span(*mark[:3]) for mark in marks if mark[2] in types] for marks in found.values()],
        )
        .overall()
        .f1
        for types in groups
    ]


def documents(language: str, seed: int) -> list[tuple[str, list[Span]]]:
    """The distinct training sentences with their marks, in random order."""
    gold = list(dict(gold_texts(language, "train")).items())
    random.Random(seed).shuffle(gold)
    return gold


def reserved_marks(user: User) -> dict[int, list[Span]]:
    """Of the sentences that held-out ones are drawn from, and that no model here has seen."""
    gold = documents(user.language, user.seed)
    return {key: gold[key][1] for key in range(0, len(gold), HELD_OUT_EVERY)}


def rounds_of(user: User, work: Path) -> Iterator[dict[str, Any]]:
    """
    The scored model's record at 100 confirmed sentences, and at each doubling. Records are kept in
    the folder `work`, and a model is trained only when a missing one is asked for.
    """
    gold = documents(user.language, user.seed)
    reserved = {key: gold[key][0] for key in reserved_marks(user)}
    pool = {key: text for key, (text, _) in enumerate(gold) if key not in reserved}
    untagged = list(pool.values()) if user.with_text else []
    confirmed: list[Confirmed] = []
    size, picks = FIRST_ROUND, None
    while (wanted := size - size // HELD_OUT_EVERY - len(confirmed)) <= len(pool):
        file = work / ("-".join(map(str, (*user, size))) + ".json")
        if file.exists():
            picks = json.loads(file.read_text())["shown"]
        elif picks is None:
            picks = list(modelling.pick(DEFAULT_BASE, pool, wanted).items())
        for key, shown in picks:
            is_unread = random.Random(f"{user.seed} {key}").random() < user.unread
            accepted = [Span(*mark[:3]) for mark in shown if mark[2] in TYPES]
            marks = accepted if is_unread else gold[key][1]
            confirmed.append(Confirmed(key, pool.pop(key), marks, False, TYPES))
        if not file.exists():
            with tempfile.TemporaryDirectory() as folder:
                model = trained(confirmed, untagged, folder)
                can_double = len(confirmed) <= len(pool)
                following = modelling.pick(model, pool, len(confirmed)) if can_double else {}
                record = {
                    "sentences": size,
                    "shown": picks,
                    "picks": list(following.items()),
                    "examples": Counter(mark.type for s in confirmed for mark in s.marks),
                    "trial": list(modelling.read(model, reserved).items()),
                    "dev": true_f1(model, user.language, "dev", TYPES)[0],
                    "test": true_f1(model, user.language, "test", TYPES)[0],
                }
            file.write_text(json.dumps(record))
        yield (record := json.loads(file.read_text()))
        size, picks = 2 * size, record["picks"]
