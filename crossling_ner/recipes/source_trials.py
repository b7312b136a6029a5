"""Which language helps mine? A short `fit` with each candidate, scored on the same sentences."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from crossling_ner.corpus import Span
from crossling_ner.errors import UserError
from crossling_ner.recipes.fit_data import FitData
from crossling_ner.recipes.fit_folder import FitFolder
from crossling_ner.recipes.fit_job import FitJob
from crossling_ner.recipes.fit_run import FitRun
from crossling_ner.scoring.bootstrap import difference_interval, f1_interval
from crossling_ner.scoring.spans import SpanScores

TRIAL_EPOCHS = 6


@dataclass(frozen=True)
class Trial:
    sources: tuple[str, ...]
    f1: float
    interval: tuple[float, float]
    gain_interval: tuple[float, float]
    """Of this F1 minus that with no source, paired by sentence."""

    @property
    def name(self) -> str:
        return " + ".join(self.sources) or "none"


def try_sources(job: FitJob, work: Path) -> list[Trial]:
    """No source, each of the job's source languages, and all of them together; the best first."""
    languages = tuple(dict.fromkeys(language for language, _ in job.sources))
    if not languages or not job.target or job.language in languages:
        raise UserError("give a --target, and a --source of another name for each candidate")
    everything = FitData(job)
    everything.describe()
    held_out, dev = everything.split()
    gold = [sentence.spans for sentence in dev]
    if not any(gold):
        raise UserError("the sentences to score on have no entities; give a --dev that has")
    predicted: dict[tuple[str, ...], list[Sequence[Span]]] = {}
    for chosen in dict.fromkeys([(), *((name,) for name in languages), languages]):
        trial = replace(
            job,
            sources=[source for source in job.sources if source[0] in chosen],
            vectors={k: v for k, v in job.vectors.items() if k in (job.language, *chosen)},
            epochs=job.epochs or TRIAL_EPOCHS,
        )
        folder = FitFolder(work / "trial")
        run = FitRun(trial, everything.restricted_to(trial), folder, force=True)
        archive = run.train("trial", f"With {' + '.join(chosen) or 'no source'}", held_out, dev)
        predicted[chosen] = run.tag(archive, dev)
        shutil.rmtree(folder.path)
    trials = [
        Trial(
            chosen,
            SpanScores.of(gold, spans).overall().f1,
            f1_interval(gold, spans),
            difference_interval(gold, predicted[()], spans),
        )
        for chosen, spans in predicted.items()
    ]
    return sorted(trials, key=lambda trial: -trial.f1)


def report(trials: Sequence[Trial]) -> str:
    alone = next(trial for trial in trials if not trial.sources)
    width = max(len("source"), *(len(trial.name) for trial in trials))
    lines = [f"{'source':{width}}    F1   95% interval   gain   95% interval"]
    for trial in trials:
        low, high = (100 * bound for bound in trial.interval)
        line = f"{trial.name:{width}} {100 * trial.f1:5.1f} {low:6.1f} to {high:4.1f}"
        if trial.sources:
            low, high = (100 * bound for bound in trial.gain_interval)
            line += f" {100 * (trial.f1 - alone.f1):+6.1f} {low:+5.1f} to {high:+5.1f}"
        lines.append(line)
    clear = [trial.name for trial in trials if trial.gain_interval[0] > 0]
    if clear:
        verdict = f"Clearly better than no source: {', '.join(clear)}."
    elif trials[0] is alone:
        verdict = "No source helped."
    else:
        verdict = f"{trials[0].name} leads, but these sentences cannot tell that from chance."
    return "\n".join([*lines, "", verdict])
