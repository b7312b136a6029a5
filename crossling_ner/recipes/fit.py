"""From tagged files to a model and an honest score."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path

from crossling_ner.corpus import Sentence, Span
from crossling_ner.corpus.source import shuffled_positions
from crossling_ner.files import written_whole
from crossling_ner.recipes.fit_data import FitData
from crossling_ner.recipes.fit_folder import FitFolder
from crossling_ner.recipes.fit_job import FitJob, FitResult
from crossling_ner.recipes.fit_run import FitRun
from crossling_ner.scoring.bootstrap import f1_interval
from crossling_ner.scoring.spans import SpanScores


def fit(job: FitJob, out: Path, *, force: bool = False) -> FitResult:
    folder = FitFolder(out)
    folder.check_free(force)
    data = FitData(job)
    data.describe()
    run = FitRun(job, data, folder, force)
    if job.folds:
        gold, predicted = _cross_validate(run, data.scored, job.folds, job.seed, folder.runs)
        archive = run.train("final", "Training", held_out=frozenset(), dev=None)
        method = f"by {job.folds}-fold cross-validation; the model was then fitted on everything"
    else:
        held_out, gold = data.split()
        archive = run.train("final", "Training", held_out, gold)
        predicted = run.tag(archive, gold)
        kind = "dev" if data.dev else "held-out"
        method = f"on the {len(gold):,} {kind} sentences, which also chose the best epoch"
    if data.scored_language != job.language:
        method += f". They are of {data.scored_language}; a new language will score far lower"
    wanted = [sentence.spans for sentence in gold]
    result = FitResult(
        folder.model, SpanScores.of(wanted, predicted), f1_interval(wanted, predicted), method
    )
    folder.scores.write_text(json.dumps(result.to_json(), indent=2) + "\n")
    folder.finish(archive)
    return result


def _cross_validate(
    run: FitRun, sentences: Sequence[Sentence], folds: int, seed: int, work: Path
) -> tuple[list[Sentence], list[Sequence[Span]]]:
    """Each fold trains for a fixed time, so that its sentences choose nothing."""
    order = shuffled_positions(sentences, seed)
    gold: list[Sentence] = []
    predicted: list[Sequence[Span]] = []
    for fold in range(1, folds + 1):
        positions = order[fold - 1 :: folds]
        held_out = [sentences[n] for n in positions]
        saved = work / f"fold{fold}.json"
        if not saved.exists():
            archive = run.train(saved.stem, f"Fold {fold} of {folds}", frozenset(positions), None)
            with written_whole(saved) as file:
                json.dump(run.tag(archive, held_out), file)
            shutil.rmtree(archive.parent)
        gold += held_out
        predicted += [[Span(*span) for span in spans] for spans in json.loads(saved.read_text())]
    return gold, predicted
