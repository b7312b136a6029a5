"""One training of the recipe in a `fit` folder."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from allennlp.common import Params

from crossling_ner.corpus import Sentence, Span
from crossling_ner.modules.name_lists import read_lists
from crossling_ner.recipes.distilling import model_labelled
from crossling_ner.recipes.fit_config import as_jsonnet, gold_copies, schedule
from crossling_ner.recipes.fit_data import FitData
from crossling_ner.recipes.fit_folder import FitFolder
from crossling_ner.recipes.fit_job import FitJob
from crossling_ner.recipes.fit_resources import gather_resources
from crossling_ner.recipes.quiet_training import train_quietly
from crossling_ner.tagging.archive import load_model, parse_device
from crossling_ner.tagging.tagger import Tagger

logger = logging.getLogger(__name__)

_MOST_TYPES_FOR_IOBES = 20  # beyond this, decoding four tags a type costs more than it gains


class FitRun:
    def __init__(self, job: FitJob, data: FitData, folder: FitFolder, force: bool) -> None:
        self._job = job
        self._data = data
        self._folder = folder
        self._device = parse_device(job.device)
        names: dict[str, list[str]] = {}
        for entity_type, file in job.gazetteers:
            names.setdefault(entity_type, []).extend(read_lists(file))

        corpora = [corpus for _, corpus in data.corpora] + ([data.dev] if data.dev else [])
        content = [[sentence.to_json() for sentence in corpus.sentences] for corpus in corpora]
        texts = [Path(file.path) for file in job.teacher.texts] if job.teacher else []
        changed = [text.stat().st_mtime for text in texts if text.is_file()]
        if folder.begin([repr(job), content, names, changed], force):
            logger.info("Resuming the interrupted run in %s", folder.path)
        self._resources = gather_resources(job, data.languages, names, folder.inputs)
        self._model_labelled = model_labelled(job, data, folder) if job.teacher else None

    def train(
        self, name: str, title: str, held_out: frozenset[int], dev: Sequence[Sentence] | None
    ) -> Path:
        """`held_out` are positions in the data's scored sentences. Returns the archive."""
        job, data, folder = self._job, self._data, self._folder
        files: dict[str, list[str]] = {}
        tokens: dict[str, int] = {}
        position = 0
        for number, (language, corpus) in enumerate(data.corpora, 1):
            # The scored corpora come first, so these positions are theirs.
            kept = [s for n, s in enumerate(corpus.sentences, position) if n not in held_out]
            position += len(corpus.sentences)
            if kept:
                path = folder.keep(f"train{number}.{language}", kept)
                files.setdefault(language, []).append(path)
                tokens[language] = tokens.get(language, 0) + sum(len(s.tokens) for s in kept)
        types = frozenset().union(*(corpus.types for _, corpus in data.corpora))
        if extra := self._model_labelled:
            copies = gold_copies(tokens[job.language], extra.token_count())
            files[job.language] = copies * files[job.language] + [extra.path]
            tokens[job.language] = copies * tokens[job.language] + extra.token_count()
            types |= extra.types
        arguments: dict[str, Any] = {
            "languages": data.languages,
            "train": files,
            "dev": {data.scored_language: folder.keep("dev", dev)} if dev else None,
            **schedule(tokens, job.language, with_encoder=self._fine_tunes()),
            **({"epochs": job.epochs} if job.epochs else {}),
            "tag_scheme": "iobes" if len(types) <= _MOST_TYPES_FOR_IOBES else "iob2",
            **self._resources,
            "seed": job.seed,
            "cuda_device": (self._device.index or 0) if self._device.type == "cuda" else None,
        }
        folder.config.write_text(as_jsonnet(arguments, job.changes), encoding="utf-8")
        return train_quietly(Params.from_file(folder.config), folder.runs / name, title)

    def tag(self, archive: Path, sentences: Sequence[Sentence]) -> list[Sequence[Span]]:
        tagger = Tagger(load_model(archive, self._job.device))
        return [r.sentences[0].spans for r in tagger.tag(sentences, self._data.scored_language)]

    def _fine_tunes(self) -> bool:
        start = self._resources.get("start")
        return "transformer" in start["model"]["embedders"] if start else bool(self._job.encoder)
