"""
Whether the page's band and its advice to stop are true, for a simulated user.

    python benchmarks/advice_simulation.py                 # about 15 minutes of one core
    python benchmarks/advice_simulation.py --split dev     # to choose a setting
    python benchmarks/advice_simulation.py --unread 0.25 --most 400

Each language and seed is a run. Its sentences are picked, learned, scored and judged by the page's
own functions, with these savings:

- A round follows only when the sentences have doubled, from 100.
- Only the scored model is trained. The kept one has a quarter more sentences, so its true F1 is
  taken to be the scored one's plus that share of a doubling's gain.
- The models do not learn from the unmarked sentences, unless with --text.
- Each run is judged with --draws different samples of held-out sentences.

What the models find is kept in --work, so a second run trains nothing.
"""

import argparse
import math
import random
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from record import record
from simulated_user import FIRST_ROUND, LANGUAGES, TYPES, User, reserved_marks, rounds_of

from crossling_ner.corpus.checking import ENOUGH_EXAMPLES
from crossling_ner.workbench.advice import WORTHWHILE_GAIN, Evidence, advise
from crossling_ner.workbench.answers import Confirmed
from crossling_ner.workbench.choosing import HELD_OUT_EVERY
from crossling_ner.workbench.estimating import Score, compare, score

DOUBLINGS_TO_KEPT_MODEL = math.log2(HELD_OUT_EVERY / (HELD_OUT_EVERY - 1))
SHARE_UNREAD = 0.25


class Outcome(NamedTuple):
    """What the page said after a round, and the truth."""

    user: User
    sentences: int
    score: Score
    verdict: str
    true_f1: float
    true_gain: float | None
    """From the next doubling."""


def said_in_each_round(
    rounds: Sequence[dict[str, Any]], held_out: Sequence[Confirmed]
) -> Iterator[tuple[Score | None, str]]:
    verdict, earlier = "", None
    for now in rounds:
        drawn, trial = held_out[: now["sentences"] // HELD_OUT_EVERY], dict(now["trial"])
        evidence = Evidence(
            score=score(drawn, trial, TYPES),
            sentences=now["sentences"],
            comparison=earlier and compare(drawn, earlier, trial, TYPES),
            too_few=[name for name in TYPES if now["examples"].get(name, 0) < ENOUGH_EXAMPLES],
            last_verdict=verdict,
        )
        verdict, earlier = advise(evidence).verdict, trial
        yield evidence.score, verdict


def outcomes(user: User, arguments: argparse.Namespace, left_blank: float) -> Iterator[Outcome]:
    """`left_blank` is the share of held-out sentences that are confirmed unread, with no marks."""
    played = rounds_of(user, arguments.work)
    rounds = list(islice(played, round(math.log2(arguments.most / FIRST_ROUND)) + 1))
    gold, said = reserved_marks(user), []
    for draw in range(arguments.draws):
        generator = random.Random(draw)
        held_out = [
            Confirmed(key, "", [] if generator.random() < left_blank else gold[key], True, TYPES)
            for key in generator.sample(list(gold), len(gold))
        ]
        said.append(list(said_in_each_round(rounds, held_out)))
    truths = [each[arguments.split] for each in rounds]
    if any(own[-1][1] == "enough" for own in said):  # the longest training, only if it is needed
        truths += [each[arguments.split] for each in islice(played, 1)]
    for own in said:
        for number, (given, verdict) in enumerate(own):
            gain = truths[number + 1] - truths[number] if number + 1 < len(truths) else None
            nearest_gain = truths[number] - truths[number - 1] if gain is None else gain
            kept = truths[number] + DOUBLINGS_TO_KEPT_MODEL * nearest_gain
            if given:
                yield Outcome(user, rounds[number]["sentences"], given, verdict, kept, gain)


def figures_of(found: Sequence[Outcome]) -> dict[str, Any]:
    stops = [each for each in found if each.verdict == "enough" and each.true_gain is not None]
    gains = {(each.user, each.sentences): each.true_gain for each in stops}
    figures = {
        "cases": len(found),
        "band_holds": statistics.mean(o.score.low <= o.true_f1 <= o.score.high for o in found),
        "band_width": statistics.mean(o.score.high - o.score.low for o in found),
        "score_minus_truth": statistics.mean(o.score.f1 - o.true_f1 for o in found),
        "stops": len(stops),
        "right_stops": sum(o.true_gain < WORTHWHILE_GAIN for o in stops),
    }
    return {name: round(figure, 3) for name, figure in figures.items()} | {
        "gain_after_each_model_that_got_a_stop": sorted(round(g, 3) for g in gains.values()),
        "advice": dict(Counter(each.verdict for each in found)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--languages", nargs="+", default=LANGUAGES)
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--split", default="test", help="what the true F1 is measured on")
    parser.add_argument("--unread", type=float, default=0.0, help="suggestions accepted as shown")
    parser.add_argument("--text", action="store_true")
    parser.add_argument("--most", type=int, default=800, help="sentences of the last advice")
    parser.add_argument("--draws", type=int, default=10)
    parser.add_argument("--work", type=Path, default=Path("out/advice"))
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    users = [
        User(language, seed, arguments.unread, arguments.text)
        for seed in arguments.seeds
        for language in arguments.languages
    ]
    figures: dict[str, dict[str, Any]] = {}
    for way, blank in {"held-out read": 0.0, "a quarter of them unread": SHARE_UNREAD}.items():
        found = [each for user in users for each in outcomes(user, arguments, blank)]
        figures[way] = {"all": figures_of(found)} | {
            str(size): figures_of([each for each in found if each.sentences == size])
            for size in sorted({each.sentences for each in found})
        }
        print(way, *(f"{size}: {own}" for size, own in figures[way].items()), sep="\n  ")
    if arguments.split == "test":
        record("advice" + "_unread" * bool(arguments.unread) + "_text" * arguments.text, figures)


if __name__ == "__main__":
    main()
