"""`crossling_ner.fit`."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from crossling_ner.corpus import ReaderOptions
from crossling_ner.fitting.building import File, build_job
from crossling_ner.fitting.progress import ProgressCallback, ignore
from crossling_ner.fitting.request import FitJob
from crossling_ner.fitting.result import FitResult
from crossling_ner.fitting.running import run
from crossling_ner.fitting.workspace import Workspace
from crossling_ner.stack import import_allennlp


def fit(
    target: File | Iterable[Any] | None,
    *,
    out: File,
    language: str | None = None,
    types: Iterable[str] | None = None,
    dev: File | Iterable[Any] | bool | None = None,
    folds: int | None = None,
    sources: Mapping[str, Any] | Iterable[File] = (),
    text: File | Iterable[File] | None = None,
    base: File | bool | None = FitJob.base,
    vectors: Mapping[str, File] | None = None,
    subwords: File | None = FitJob.subwords,
    encoder: File | None = None,
    offline: bool = False,
    gazetteers: Mapping[str, File | Sequence[File]] | None = None,
    start_from: File | None = None,
    epochs: int | None = None,
    seed: int = FitJob.seed,
    device: str = FitJob.device,
    force: bool = False,
    progress: ProgressCallback | None = None,
    **reader_options: Any,
) -> FitResult:
    """
    Train a tagger, write it to a folder, and return it as `.tagger` with its `.scores`.

    It prints nothing, and leaves the caller's logging and random numbers as they were. Notes and
    warnings go to the logger "crossling_ner". Repeat an interrupted call to resume it.

    target: the tagged sentences. A file, a folder or a known corpus's name; or a list of those, of
        `Sentence`s, of `(text, [(start, end, type), ...])` pairs, which count characters, and of
        `PartlyMarked` texts.
        `None` trains on the `sources` alone, for languages with no tagged sentences.
    out: the folder that gets model.xner and the scores.
    language: the target's name. By default a known corpus's own, that of `start_from`, or "und".
    types: what the target was annotated for. By default every type that its files have, and those
        that `start_from` has for the language.
    dev: sentences to score on, given as `target` is. By default a known corpus's dev set, or else
        some of the target are held out of a trial model. `False` gives no score.
    folds: score by cross-validation in this many folds, then train on every sentence.
    sources: other languages' sentences, as `{"en": "eng.train"}` or a list of known corpora.
    text: untagged text in the target's language, the more the better: a file or a folder, or a list
        of those and of texts. A string in the list is a path if it looks like one.
    base: the pretrained model to start from: "open", "africa", a base's file, or `None` for none.
        By default "open", unless `subwords`, `encoder` or `start_from` is given. "careful", or
        "careful+africa", is slower and better, and downloads a transformer of 1.1 GB once.
    vectors: by language, a table's name or folder, or anything that `vectors import` reads.
    subwords: the transformer, by hub name or folder, whose subword table to use; `None` for none.
    encoder: a transformer to fine-tune, which takes the place of `subwords`.
    offline: download no transformer for `base`, `subwords` or `encoder`.
    gazetteers: by type, a file of names or a list of such files.
    start_from: a trained model to go on from.
    epochs: by default by the size of the data.
    seed: of the held-out sentences and of training.
    device: "cpu", "cuda" or "cuda:1", for training without a base.
    force: replace a model that is there, once the new one is whole.
    progress: called with a `fitting.progress.Progress` after every batch. To stop, raise in it.
    reader_options: `encoding`, `tag_column`, `type_map` and the others, for every file.
    """
    job = build_job(
        target,
        ReaderOptions(**reader_options),
        language=language,
        types=types,
        dev=dev,
        sources=sources,
        text=text,
        base=base,
        vectors=vectors,
        subwords=subwords,
        encoder=encoder,
        gazetteers=gazetteers,
        start_from=start_from,
        folds=folds,
        offline=offline,
        epochs=epochs,
        seed=seed,
        device=str(device),
    )
    result = fit_job(job, Path(out), force=force, progress=progress)
    _ = result.tagger  # opened now, since the caller may move the folder or fit into it again
    return result


def fit_job(
    job: FitJob, out: Path, *, force: bool = False, progress: ProgressCallback | None = None
) -> FitResult:
    """Do `job`. The other arguments are those of `fit`."""
    workspace = Workspace(Path(out))
    job.check()
    if job.encoder or not (job.base or job.start_from):  # known before any file is read or made
        import_allennlp("training without a base")
    workspace.check_free(force)
    return run(job, workspace, force, progress or ignore)
