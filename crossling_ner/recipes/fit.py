"""From tagged files to a model and an honest score."""

import json
import logging
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from allennlp.common import Params

from crossling_ner.corpus import Corpus, Sentence, Span
from crossling_ner.corpus.source import shuffled_positions
from crossling_ner.data.namespaces import check_language
from crossling_ner.data.reader import check_entity_lengths
from crossling_ner.errors import UserError, locate
from crossling_ner.modules.name_lists import read_lists
from crossling_ner.recipes.fit_config import as_jsonnet, schedule
from crossling_ner.recipes.fit_folder import FitFolder
from crossling_ner.recipes.fit_job import FitJob, FitResult
from crossling_ner.recipes.fit_resources import gather_resources
from crossling_ner.recipes.quiet_training import train_quietly
from crossling_ner.scoring.bootstrap import f1_interval
from crossling_ner.scoring.spans import SpanScores
from crossling_ner.tagging.archive import load_model, parse_device
from crossling_ner.tagging.tagger import Tagger

logger = logging.getLogger(__name__)

_HELD_OUT_SHARE = 0.15
_MOST_HELD_OUT = 1000
_MOST_TYPES_FOR_IOBES = 20  # beyond this, decoding four tags a type costs more than it gains


def fit(job: FitJob, out: Path, *, force: bool = False) -> FitResult:
    folder = FitFolder(out)
    folder.check_free(force)
    run = _Run(job, folder, force)
    if job.folds:
        gold, predicted = run.cross_validate(job.folds)
        archive = run.train("final", held_out=frozenset(), dev=None)
        method = f"by {job.folds}-fold cross-validation; the model was then fitted on everything"
    else:
        held_out = frozenset() if run.dev else run.hold_out()
        gold = run.dev.sentences if run.dev else [run.target[n] for n in sorted(held_out)]
        archive = run.train("final", held_out, gold)
        predicted = run.tag(archive, gold)
        kind = "dev" if run.dev else "held-out"
        method = f"on the {len(gold):,} {kind} sentences, which also chose the best epoch"
    wanted = [sentence.spans for sentence in gold]
    result = FitResult(
        folder.model, SpanScores.of(wanted, predicted), f1_interval(wanted, predicted), method
    )
    folder.scores.write_text(json.dumps(result.to_json(), indent=2) + "\n")
    folder.finish(archive)
    return result


class _Run:
    def __init__(self, job: FitJob, folder: FitFolder, force: bool) -> None:
        self._job = job
        self._folder = folder
        self._device = parse_device(job.device)
        named = [(job.language, source) for source in job.target] + list(job.sources)
        self._corpora = [(check_language(language), source.read()) for language, source in named]
        self._languages = list(dict.fromkeys(language for language, _ in self._corpora))
        self.target = [
            s for _, corpus in self._corpora[: len(job.target)] for s in corpus.sentences
        ]
        self.dev = job.dev.read() if job.dev else None
        self._check()
        names: dict[str, list[str]] = {}
        for entity_type, file in job.gazetteers:
            names.setdefault(entity_type, []).extend(read_lists(file))

        corpora = [corpus for _, corpus in self._corpora] + ([self.dev] if self.dev else [])
        content = [[sentence.to_json() for sentence in corpus.sentences] for corpus in corpora]
        if folder.begin([repr(job), content, names], force):
            logger.info("Resuming the interrupted run in %s", folder.path)
        self._resources = gather_resources(job, self._languages, names, folder.inputs)

    def hold_out(self) -> frozenset[int]:
        count = min(_MOST_HELD_OUT, max(1, round(_HELD_OUT_SHARE * len(self.target))))
        return frozenset(shuffled_positions(self.target, self._job.seed)[:count])

    def cross_validate(self, folds: int) -> tuple[list[Sentence], list[Sequence[Span]]]:
        """Each fold trains for a fixed time, so that its sentences choose nothing."""
        order = shuffled_positions(self.target, self._job.seed)
        gold: list[Sentence] = []
        predicted: list[Sequence[Span]] = []
        for fold in range(folds):
            name = f"fold{fold + 1}"
            sentences = [self.target[n] for n in order[fold::folds]]
            saved = self._folder.runs / f"{name}.json"
            if not saved.exists():
                archive = self.train(name, frozenset(order[fold::folds]), dev=None)
                saved.write_text(json.dumps(self.tag(archive, sentences)))
                shutil.rmtree(archive.parent)
            gold += sentences
            predicted += [
                [Span(*span) for span in spans] for spans in json.loads(saved.read_text())
            ]
        return gold, predicted

    def train(self, name: str, held_out: frozenset[int], dev: Sequence[Sentence] | None) -> Path:
        job, folder = self._job, self._folder
        files: dict[str, list[str]] = {language: [] for language in self._languages}
        tokens = dict.fromkeys(self._languages, 0)
        position = 0
        for number, (language, corpus) in enumerate(self._corpora, 1):
            # The target's corpora come first, so these positions are those of `self.target`.
            kept = [s for n, s in enumerate(corpus.sentences, position) if n not in held_out]
            position += len(corpus.sentences)
            if kept:
                files[language].append(folder.keep(f"train{number}.{language}", kept))
                tokens[language] += sum(len(sentence.tokens) for sentence in kept)
        types = frozenset().union(*(corpus.types for _, corpus in self._corpora))
        arguments: dict[str, Any] = {
            "languages": self._languages,
            "train": files,
            "dev": folder.keep("dev", dev) if dev else None,
            **schedule(tokens),
            **({"epochs": job.epochs} if job.epochs else {}),
            "tag_scheme": "iobes" if len(types) <= _MOST_TYPES_FOR_IOBES else "iob2",
            **self._resources,
            "seed": job.seed,
            "cuda_device": (self._device.index or 0) if self._device.type == "cuda" else None,
        }
        folder.config.write_text(as_jsonnet(arguments), encoding="utf-8")
        title = "Training" if name == "final" else f"Fold {name[4:]} of {job.folds}"
        return train_quietly(Params.from_file(folder.config), folder.runs / name, title)

    def tag(self, archive: Path, sentences: Sequence[Sentence]) -> list[Sequence[Span]]:
        results = Tagger(load_model(archive)).tag(sentences, self._job.language)
        return [result.sentences[0].spans for result in results]

    def _check(self) -> None:
        job = self._job
        first: Corpus = self._corpora[0][1]
        if not any(sentence.spans for sentence in self.target):
            raise UserError(
                "no entities to learn from; tag some, or check `tag_column`", first.path
            )
        if job.folds is not None and (job.dev or not 2 <= job.folds <= len(self.target)):
            raise UserError(
                f"--folds must be from 2 to {len(self.target)}, and takes the place of --dev"
            )
        if len(self.target) < 2 and not job.dev:
            raise UserError(
                "one sentence is too few to hold some out; are empty lines missing?", first.path
            )
        if unknown := set(job.vectors) - set(self._languages):
            known = ", ".join(self._languages)
            raise UserError(f"--vectors names {min(unknown)}, but the languages are {known}")
        own = {span.type for sentence in self.target for span in sentence.spans}
        for language, corpus in self._corpora:
            check_entity_lengths(corpus)
            if not corpus.types & own:
                wanted = ", ".join(sorted(own))
                message = f"none of its types is one of {wanted}; `type_map` can rename them"
                logger.warning(locate(message, corpus.path))
            logger.info(
                "%s: %s sentences with %s from %s",
                language,
                f"{len(corpus.sentences):,}",
                ", ".join(sorted(corpus.types)),
                corpus.path,
            )
