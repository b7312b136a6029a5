"""How good each round's model is, and whether to go on."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from crossling_ner.corpus.checking import ENOUGH_EXAMPLES
from crossling_ner.workbench.advice import ENOUGH_HELD_OUT_NAMES, Evidence, advise
from crossling_ner.workbench.answers import Confirmed, confirmed_sentences
from crossling_ner.workbench.contradictions import contradictions
from crossling_ner.workbench.estimating import Score, Trial, compare, looks_overlooked, score
from crossling_ner.workbench.project import Project
from crossling_ner.workbench.rounds import Round, all_rounds, half_round, latest_round, trial_of
from crossling_ner.workbench.settings import read_settings

_MOST_POINTS = 12
_MOST_LISTED = 50
_VERDICTS = "verdicts_of_rounds"  # a setting: the last but one round's and the last one's
_TRUSTED_F1 = "trusted_f1"  # a setting
_LARGEST_HARMLESS_SKEW = 0.25


class _Standing:
    """The latest round, and the sentences that were held out by then."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.types = read_settings(project).types
        self.confirmed = confirmed_sentences(project)
        self.examples = Counter(mark.type for s in self.confirmed for mark in s.marks)
        self.too_few = [name for name in self.types if self.examples[name] < ENOUGH_EXAMPLES]
        self.latest = latest_round(project)
        self.trial = trial_of(project, self.latest.id) if self.latest else {}
        # Later ones wait for the next round, so that the advice holds still in between.
        drawn = "SELECT id FROM sentences WHERE held_out AND first_answer BETWEEN 1 AND ?"
        since = self.latest.last_answer if self.latest else 0
        keys = {row["id"] for row in project.rows(drawn, since)}.intersection(self.trial)
        self.held_out = [sentence for sentence in self.confirmed if sentence.id in keys]
        learned = self.latest.recipe.get("types", self.types) if self.latest else []
        self._scored_types = [name for name in self.types if name in learned]

    def evidence(self, last_verdict: str) -> Evidence:
        project, latest, keys = self._project, self.latest, [s.id for s in self.held_out]
        if not (latest and latest.trained_on and keys):
            return Evidence()
        from_files = "SELECT sentences.id FROM sentences JOIN answers ON answers.id = first_answer"
        tagged = {row["id"] for row in project.rows(f"{from_files} WHERE held_out AND file")}
        drawn, types = set(keys) - tagged, self._scored_types
        evidence = Evidence(
            score=score(self.held_out, self.trial, types),
            sentences=latest.confirmed,
            too_few=self.too_few,
            is_fair_sample=_is_fair_sample(project, drawn),
            is_of_tagged_files=2 * len(drawn) < len(keys),
            last_verdict=last_verdict,
        )
        if half := half_round(project, latest, keys):
            comparison = compare(self.held_out, trial_of(project, half.id), self.trial, types)
            return evidence._replace(comparison=comparison, sentences_before=half.confirmed)
        return evidence

    def curve(self) -> list[dict[str, Any]]:
        """Only rounds that had today's types can be compared. The base's has no types."""
        wanted = self.latest and self.latest.recipe.get("types")
        rounds = [r for r in all_rounds(self._project) if r.recipe.get("types", wanted) == wanted]
        points = (self._point(learned) for learned in _thinned(rounds))
        return [point for point in points if point["all"]]

    def _point(self, learned: Round) -> dict[str, Any]:
        trial = trial_of(self._project, learned.id)
        by_type = {name: score(self.held_out, trial, [name]) for name in self._scored_types}
        return {
            "sentences": learned.confirmed,
            "all": _as_json(score(self.held_out, trial, self._scored_types)),
            "types": {name: _as_json(own) for name, own in by_type.items() if own},
        }


def report_progress(project: Project) -> dict[str, Any]:
    """
    The `advice`, the learning `curve` and the number of `held_out` sentences behind it, each of the
    `types`, and what needs a second look: `contradictions` and `overlooked` sentences.
    """
    standing = _Standing(project)
    last_verdict, _ = project.setting(_VERDICTS) or ("", "")
    curve = standing.curve()
    scores = curve[-1]["types"] if curve else {}
    disputed = contradictions(standing.confirmed)
    return {
        "advice": advise(standing.evidence(last_verdict))._asdict(),
        "curve": curve,
        "held_out": len(standing.held_out),
        "types": [
            {
                "type": name,
                "examples": standing.examples[name],
                "too_few": name in standing.too_few,
                "score": scores.get(name),
            }
            for name in standing.types
        ],
        "contradictions": disputed[:_MOST_LISTED],
        "contradiction_count": len(disputed),
        "overlooked": _overlooked(standing.held_out, standing.trial)[:_MOST_LISTED],
    }


def remember_verdict(project: Project) -> None:
    """Call once after each round, so that the advice changes only on clear evidence."""
    _, last_verdict = project.setting(_VERDICTS) or ("", "")
    evidence = _Standing(project).evidence(last_verdict)
    project.set_setting(_VERDICTS, [last_verdict, advise(evidence).verdict])
    trusted = evidence.score and evidence.score.names >= ENOUGH_HELD_OUT_NAMES and evidence.score.f1
    project.set_setting(_TRUSTED_F1, trusted or 0.0)


def trusted_f1(project: Project) -> float:
    """The latest round's score, without working it out again; 0 if too few names are behind it."""
    return project.setting(_TRUSTED_F1) or 0.0


def _is_fair_sample(project: Project, held_out: Collection[int]) -> bool:
    """
    Sentences are numbered as they are added. So files that came after the draw, or have gone since,
    show in a Kolmogorov-Smirnov test of the drawn numbers against those of all that could be drawn.
    """
    could = "SELECT id FROM sentences WHERE reserved AND id IN (SELECT sentence FROM places)"
    pool = np.array([row["id"] for row in project.rows(could + " ORDER BY id")])
    if not (len(pool) and held_out):
        return True
    drawn = np.array(sorted(held_out))
    steps = np.concatenate([pool, drawn])
    shares = [np.searchsorted(numbers, steps, "right") / len(numbers) for numbers in (pool, drawn)]
    by_chance = 1.95 / math.sqrt(len(drawn))  # once in a thousand
    return bool(np.abs(shares[0] - shares[1]).max() < max(by_chance, _LARGEST_HARMLESS_SKEW))


def _overlooked(held_out: Sequence[Confirmed], trial: Trial) -> list[dict[str, Any]]:
    """Without what the model found in them, which would sway the user."""
    return [
        {"sentence": s.id, "text": s.text} for s in held_out if looks_overlooked(s, trial[s.id])
    ]


def _thinned(rounds: Sequence[Round]) -> list[Round]:
    """The first, the last, and some that are evenly spread between them."""
    last = len(rounds) - 1
    kept = {round(n * last / (_MOST_POINTS - 1)) for n in range(_MOST_POINTS)}
    return [learned for position, learned in enumerate(rounds) if position in kept]


def _as_json(measured: Score | None) -> dict[str, Any] | None:
    return measured._asdict() if measured else None
