"""Carrying out a job: training, scoring, and putting the model in its place."""

import hashlib
import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from crossling_ner.fitting import careful_base
from crossling_ner.fitting.card import model_card
from crossling_ner.fitting.data import FitData, read_data
from crossling_ner.fitting.earlier_model import EarlierModel
from crossling_ner.fitting.holding_out import fold_positions, held_out_positions
from crossling_ner.fitting.progress import ProgressCallback
from crossling_ner.fitting.request import FitJob
from crossling_ner.fitting.resources import Names, gather_resources, read_gazetteers
from crossling_ner.fitting.result import FitResult
from crossling_ner.fitting.scoring import Answers, answers_of, how_scored
from crossling_ner.fitting.teacher import model_labelled
from crossling_ner.fitting.trained import Trained
from crossling_ner.fitting.training import Training
from crossling_ner.fitting.workspace import Workspace
from crossling_ner.locations import ARCHIVE, MODEL_FILE
from crossling_ner.runtime.manifest import Calibration
from crossling_ner.safe_writing import written_whole
from crossling_ner.scoring.bootstrap import f1_interval
from crossling_ner.scoring.calibration import fit_line
from crossling_ner.scoring.spans import SpanScores

logger = logging.getLogger(__name__)

# The mean over the Amharic, Kinyarwanda and Yorùbá dev sets, from a base with 200 sentences.
_USUAL_CALIBRATION = Calibration(slope=0.57, intercept=-0.13)


def run(job: FitJob, workspace: Workspace, force: bool, progress: ProgressCallback) -> FitResult:
    """Do a checked `job`. See `api.fit` for the other arguments."""
    with prepared(job, workspace, force, progress) as training:
        trained, answers, method = _train_and_score(training)
        scores = interval = None
        if answers:
            scores = SpanScores.of(answers.gold, answers.predicted)
            interval = f1_interval(answers.gold, answers.predicted)
        file = MODEL_FILE if trained.model.recipe.from_base else ARCHIVE
        result = FitResult(workspace.path / file, scores, interval, method)
        trained.write(
            workspace.aside,
            card=model_card(training, trained.model, result).to_json(),
            calibration=_calibration(training, answers)._asdict(),
        )
        if trained.model.recipe.from_base:
            workspace.remove_imported_tables()
        if scores:
            with written_whole(workspace.aside / "scores.json") as output:
                print(
                    json.dumps(result.to_json() | {"history": trained.history}, indent=2),
                    file=output,
                )
        workspace.swap_in()
    _suggest_the_careful_base(training, scores)
    return result


@contextmanager
def prepared(
    job: FitJob, workspace: Workspace, force: bool, progress: ProgressCallback
) -> Iterator[Training]:
    """Read the job's data, claim the workspace, and gather all that training needs."""
    earlier = EarlierModel(job.start_from) if job.start_from else None
    data = read_data(job, earlier.types(job.language) if earlier and job.target else ())
    names = read_gazetteers(job)
    with workspace.claimed(_fingerprint(job, data, names), force):
        resources = gather_resources(job, data, names, earlier, workspace, progress)
        labelled = None
        if job.teacher:
            labelled = model_labelled(job, job.teacher, data, workspace, progress)
        yield Training(job, data, resources, workspace, progress, labelled)


def _train_and_score(training: Training) -> tuple[Trained, Answers | None, str]:
    """The final model, its answers unless the job wants no score, and the method in words."""
    job, data = training.job, training.data
    if not job.scored:
        return training.run("Training"), None, "every sentence was trained on"
    if data.dev:
        gold = data.dev.sentences
        trained = training.run("Training", dev=gold)
        answers = answers_of(trained.model, gold, data.scored_language, job.device)
        recipe, choice = trained.model.recipe, "they also chose the best epoch"
        if recipe.keep_from_epoch == recipe.epochs:
            choice = "they chose no epoch, and the last was kept"
        return trained, answers, f"on the {len(gold):,} dev sentences, {how_scored(gold)}; {choice}"

    scorable = data.scorable
    if job.folds:
        folds = enumerate(fold_positions(scorable, job.folds, job.seed), 1)
        parts = {f"Fold {number} of {job.folds}": positions for number, positions in folds}
        method = f"by {job.folds}-fold cross-validation of {len(scorable):,} sentences"
    else:
        parts = {"Trial": held_out_positions(scorable, job.seed)}
        method = f"of a trial model on the {len(parts['Trial']):,} sentences held out of it"
    answers = Answers()
    for stage, positions in parts.items():
        answers.add(**_held_out_answers(training, stage, positions))
    method += f", {how_scored(scorable)}; the model that is kept then learned from every sentence"
    if data.scored_language != job.language:
        method += f". They are of {data.scored_language}; a new language will score far lower"
    if job.start_from or job.teacher:
        method += ". If the earlier model was trained on them, the scores are too high"
    return training.run("Training"), answers, method


def _held_out_answers(training: Training, stage: str, positions: Sequence[int]) -> dict:
    """The training takes a fixed time, so that the held-out sentences choose nothing."""
    data, saved = training.data, training.workspace.runs / f"{stage}.json"
    if not saved.exists():
        trained, scorable = training.run(stage, positions), data.scorable
        gold = [scorable[n] for n in positions]
        answers = answers_of(trained.model, gold, data.scored_language, training.job.device)
        with written_whole(saved) as file:
            json.dump(asdict(answers), file)
        trained.discard()
    return json.loads(saved.read_bytes())


def _calibration(training: Training, answers: Answers | None) -> Calibration:
    """Answers in a source's language say nothing of how sure to be in a new one."""
    if answers is None or training.data.scored_language != training.job.language:
        return _USUAL_CALIBRATION
    return Calibration(*fit_line(*answers.confidences_and_verdicts(), _USUAL_CALIBRATION))


def _suggest_the_careful_base(training: Training, scores: SpanScores | None) -> None:
    data, resources = training.data, training.resources
    is_new_and_quick = resources.base and not (resources.careful_start or training.job.teacher)
    f1 = scores.overall().f1 if scores else None
    reason = careful_base.reason_to_try(data.scorable, data.scored_types, f1)
    if is_new_and_quick and data.target and reason:
        logger.info(
            "Since %s, --base careful would probably do much better. It is slower, and needs one "
            "download of 1.1 GB.",
            reason,
        )


def _fingerprint(job: FitJob, data: FitData, names: Names) -> str:
    """Equal for two jobs only if one can resume the other."""
    digest = hashlib.sha256(json.dumps([repr(job), names, _times_of_change(job)]).encode())
    for text in job.text.strings:
        digest.update(json.dumps(text).encode())
    for dataset in filter(None, [*data.datasets, data.dev]):
        for sentence in dataset.sentences:
            starts = list(sentence.raw.starts) if sentence.raw else None
            digest.update(json.dumps([sentence.to_json(), starts]).encode())
    return digest.hexdigest()


def _times_of_change(job: FitJob) -> list[float]:
    """Of the inputs that are too large to read twice."""
    models = [
        path for path in (job.start_from, job.base, job.teacher and job.teacher.model) if path
    ]
    paths = [Path(model, file) for model in models for file in ("", ARCHIVE, MODEL_FILE)]
    for source in [*job.text.paths, *(job.teacher.texts if job.teacher else ())]:
        text = Path(source[0] if isinstance(source, tuple) else source)
        paths += [text, *sorted(text.rglob("*"))]
    return [path.stat().st_mtime for path in paths if path.is_file()]
