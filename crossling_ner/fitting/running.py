"""Carrying out a job: training, scoring, and putting the model in its place."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import torch

from crossling_ner.errors import UserError
from crossling_ner.files import written_whole
from crossling_ner.fitting.card import model_card
from crossling_ner.fitting.data import FitData, read_data
from crossling_ner.fitting.earlier_model import EarlierModel
from crossling_ner.fitting.guest import as_guest
from crossling_ner.fitting.holding_out import fold_positions
from crossling_ner.fitting.progress import ProgressCallback
from crossling_ner.fitting.quiet_training import LOG_FILE, write_archive
from crossling_ner.fitting.request import FitJob
from crossling_ner.fitting.resources import Names, gather_resources, read_gazetteers
from crossling_ner.fitting.result import FitResult
from crossling_ner.fitting.scoring import Answers, answers_of, how_scored
from crossling_ner.fitting.teacher import model_labelled
from crossling_ner.fitting.training import Trained, Training
from crossling_ner.fitting.workspace import Workspace
from crossling_ner.locations import ARCHIVE, MODEL_FILE
from crossling_ner.runtime.manifest import Calibration, update_manifest
from crossling_ner.runtime.model_file import write_model_file
from crossling_ner.scoring.bootstrap import f1_interval
from crossling_ner.scoring.calibration import fit_line
from crossling_ner.scoring.spans import SpanScores
from crossling_ner.training.history import read_history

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
        result = FitResult(workspace.path / ARCHIVE, scores, interval, method)
        update_manifest(
            trained.folder,
            card=model_card(training, trained, result).to_json(),
            calibration=_calibration(training, answers)._asdict(),
        )
        _write_outputs(trained.folder, result, workspace.aside)
        workspace.swap_in()
    return result


@contextmanager
def prepared(
    job: FitJob, workspace: Workspace, force: bool, progress: ProgressCallback
) -> Iterator[Training]:
    """Read the job's data, claim the workspace, and gather all that training needs."""
    _check_device(job.device)
    with as_guest():
        earlier = EarlierModel(job.start_from) if job.start_from else None
        data = read_data(job, earlier.types(job.language) if earlier and job.target else ())
        names = read_gazetteers(job)
        with workspace.claimed(_fingerprint(job, data, names), force):
            resources = gather_resources(job, data, names, workspace.inputs, progress)
            labelled = None
            if job.teacher:
                labelled = model_labelled(job, job.teacher, data, workspace, progress)
            yield Training(job, data, resources, workspace, progress, earlier, labelled)


def _train_and_score(training: Training) -> tuple[Trained, Answers | None, str]:
    """The final model, its answers unless the job wants no score, and the method in words."""
    job, data = training.job, training.data
    if not job.scored:
        return training.run("Training", (), None), None, "every sentence was trained on"
    if job.folds:
        answers = _cross_validate(training, job.folds)
        trained = training.run("Training", (), None)
        method = (
            f"by {job.folds}-fold cross-validation of {len(data.scorable):,} sentences, "
            f"{how_scored(data.scorable)}; the model was then fitted on everything"
        )
    else:
        held_out, gold = data.to_score(job.seed)
        trained = training.run("Training", held_out, gold)
        answers = answers_of(trained.folder, gold, data.scored_language, job.device)
        kind = "dev" if data.dev else "held-out"
        choice = "they also chose the best epoch"
        if not trained.dev_chose_epoch:
            choice = "they have too few entities to choose an epoch, so the last was kept"
        method = f"on the {len(gold):,} {kind} sentences, {how_scored(gold)}; {choice}"
    if data.scored_language != job.language:
        method += f". They are of {data.scored_language}; a new language will score far lower"
    if not data.dev and (job.start_from or job.teacher):
        method += ". If the earlier model was trained on them, the scores are too high"
    return trained, answers, method


def _cross_validate(training: Training, folds: int) -> Answers:
    """Each fold trains for a fixed time, so that its sentences choose nothing."""
    job, data, sentences = training.job, training.data, training.data.scorable
    answers = Answers()
    for number, positions in enumerate(fold_positions(sentences, folds, job.seed), 1):
        saved = training.workspace.runs / f"fold{number}.json"
        if not saved.exists():
            folder = training.run(f"Fold {number} of {folds}", positions, None).folder
            gold = [sentences[n] for n in positions]
            with written_whole(saved) as file:
                json.dump(asdict(answers_of(folder, gold, data.scored_language, job.device)), file)
            shutil.rmtree(folder)
        answers.add(**json.loads(saved.read_bytes()))
    return answers


def _calibration(training: Training, answers: Answers | None) -> Calibration:
    """Answers in a source's language say nothing of how sure to be in a new one."""
    if answers is None or training.data.scored_language != training.job.language:
        return _USUAL_CALIBRATION
    return Calibration(*fit_line(*answers.confidences_and_verdicts(), _USUAL_CALIBRATION))


def _write_outputs(trained: Path, result: FitResult, folder: Path) -> None:
    write_archive(trained).replace(folder / ARCHIVE)
    write_model_file(trained, folder / MODEL_FILE)
    shutil.copyfile(trained / LOG_FILE, folder / "training.log")
    if result.scores:
        scores = result.to_json() | {"history": read_history(trained)}
        (folder / "scores.json").write_text(json.dumps(scores, indent=2) + "\n")


def _check_device(device: str) -> None:
    if device != "cpu" and (torch.device(device).index or 0) >= torch.cuda.device_count():
        raise UserError(f"device {device!r} is not available here; use cpu")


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
    paths = [file for model in models for file in (Path(model), Path(model, ARCHIVE))]
    for source in [*job.text.paths, *(job.teacher.texts if job.teacher else ())]:
        text = Path(source[0] if isinstance(source, tuple) else source)
        paths += [text, *sorted(text.rglob("*"))]
    return [path.stat().st_mtime for path in paths if path.is_file()]
