"""
What it costs to add a type after 100 of 200 sentences, with no second look at the first 100.

    python benchmarks/late_type.py                     # about 3 minutes of one core
    python benchmarks/late_type.py --text --seeds 1    # with the other sentences, as the page does

The sentences are random ones of a MasakhaNER training set, and the late type is DATE. Scores are
F1 on the test set.
"""

import argparse
import statistics
import tempfile

from record import record
from simulated_user import LANGUAGES, TYPES, documents, trained, true_f1

from crossling_ner.workbench.answers import Confirmed

LATE = "DATE"
OTHERS = tuple(name for name in TYPES if name != LATE)
SENTENCES = 200
COLUMNS = (f"{LATE} from the start", "its other types", f"{LATE} added late", "their other types")


def scores(language: str, seed: int, answers_before: int, *, with_text: bool) -> list[float]:
    """Of the late type, and of the others together."""
    gold, confirmed = documents(language, seed), []
    for key, (text, marks) in enumerate(gold[:SENTENCES]):
        types = OTHERS if key < answers_before else TYPES
        confirmed.append(Confirmed(key, text, [m for m in marks if m.type in types], False, types))
    with tempfile.TemporaryDirectory() as folder:
        model = trained(confirmed, [text for text, _ in gold] if with_text else [], folder)
        return true_f1(model, language, "test", [LATE], OTHERS)


def means(rows: list[list[float]]) -> list[float]:
    return [round(statistics.mean(column), 4) for column in zip(*rows, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3])
    parser.add_argument("--text", action="store_true")
    arguments = parser.parse_args()
    print("|", *(f"| {column}" for column in COLUMNS), "|\n" + "|---" * 5 + "|")
    rows = {}
    for language in [*LANGUAGES, "mean"]:
        runs = (
            scores(language, seed, 0, with_text=arguments.text)
            + scores(language, seed, SENTENCES // 2, with_text=arguments.text)
            for seed in arguments.seeds
        )
        rows[language] = means(list(rows.values() if language == "mean" else runs))
        print(f"| {language} |", *(f"{100 * f1:.1f} |" for f1 in rows[language]), flush=True)
    figures = {name: dict(zip(COLUMNS, row, strict=True)) for name, row in rows.items()}
    record("late_type" + "_text" * arguments.text, figures)


if __name__ == "__main__":
    main()
