"""Which language helps mine? A short `fit` with each candidate, scored on the same sentences."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from crossling_ner.errors import UserError
from crossling_ner.fitting.holding_out import held_out_positions
from crossling_ner.fitting.progress import ProgressCallback, ignore
from crossling_ner.fitting.request import FitJob
from crossling_ner.fitting.running import prepared
from crossling_ner.fitting.scoring import Answers, answers_of, how_scored
from crossling_ner.fitting.training import Training
from crossling_ner.fitting.workspace import Workspace
from crossling_ner.scoring.bootstrap import difference_interval, f1_interval
from crossling_ner.scoring.spans import SpanScores

logger = logging.getLogger(__name__)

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


def try_sources(job: FitJob, work: Path, progress: ProgressCallback = ignore) -> list[Trial]:
    """
    No source, each of the `job`'s source languages, and all of them together; the best first.
    `work` is an empty folder to train in.
    """
    languages = tuple(dict.fromkeys(language for language, _ in job.sources))
    if not languages or not job.target or job.language in languages:
        raise UserError("give a --target, and a --source of another name for each candidate")
    job = replace(job, epochs=job.epochs or TRIAL_EPOCHS)
    job.check()
    answers: dict[tuple[str, ...], Answers] = {}
    with prepared(job, Workspace(work), force=True, progress=progress) as training:
        data = training.data
        held_out = [] if data.dev else held_out_positions(data.scorable, job.seed)
        dev = data.dev.sentences if data.dev else [data.scorable[n] for n in held_out]
        if not any(sentence.spans for sentence in dev):
            raise UserError("the sentences to score on have no entities; give a --dev that has")
        logger.info("Each trial is scored on %s sentences, %s", f"{len(dev):,}", how_scored(dev))
        for chosen in dict.fromkeys([(), *((name,) for name in languages), languages]):
            stage = f"With {' + '.join(chosen) or 'no source'}"
            trained = _with_only(chosen, training).run(stage, held_out, dev)
            answers[chosen] = answers_of(trained.model, dev, job.language, job.device)
            trained.discard()
    trials = [
        Trial(
            chosen,
            SpanScores.of(own.gold, own.predicted).overall().f1,
            f1_interval(own.gold, own.predicted),
            difference_interval(own.gold, answers[()].predicted, own.predicted),
        )
        for chosen, own in answers.items()
    ]
    return sorted(trials, key=lambda trial: -trial.f1)


def _with_only(sources: Sequence[str], training: Training) -> Training:
    job, data, resources = training.job, training.data, training.resources
    tables = {
        k: table for k, table in resources.word_tables.items() if k in (job.language, *sources)
    }
    return replace(
        training,
        job=replace(job, sources=[source for source in job.sources if source[0] in sources]),
        data=replace(data, sources=[own for own in data.sources if own.language in sources]),
        resources=replace(resources, word_tables=tables),
    )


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
