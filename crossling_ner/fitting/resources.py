"""What `fit` trains with besides sentences: vectors, name lists and a model to start from."""

import json
import logging
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from crossling_ner.corpus.source import Source
from crossling_ner.errors import UserError
from crossling_ner.fitting.base_transfer import open_base
from crossling_ner.fitting.continuing import continuation
from crossling_ner.fitting.data import FitData
from crossling_ner.fitting.progress import Progress, ProgressCallback
from crossling_ner.fitting.request import AUTOMATIC, FitJob
from crossling_ner.modules.name_lists import read_lists, write_lists
from crossling_ner.runtime.bases import BaseModel, WrongTable, bundled_base
from crossling_ner.vectors.importing import read_vectors
from crossling_ner.vectors.pretrained import DEFAULT_MODEL, TOKENIZER_FILE, CannotLoad
from crossling_ner.vectors.store import table_folder
from crossling_ner.vectors.subwords import cached_subword_table
from crossling_ner.vectors.table import VectorTable, write_table

logger = logging.getLogger(__name__)

Names = Mapping[str, list[str]]

# With this many tagged tokens and this many words' vectors, a base and subwords lower dev scores.
_AMPLE_TOKENS = 50_000
_AMPLE_WORDS = 100_000


@dataclass(frozen=True)
class Resources:
    arguments: dict[str, Any]
    """For `recipe.experiment`."""
    subword_table: str | None = None
    has_transformer: bool = False
    base: BaseModel | None = None
    is_pretrained: bool = False
    """Whether training starts from a base, or from a model that did."""
    mentions_agree: bool = False
    """For the model's manifest."""

    def pieces(self) -> Iterator[tuple[str, float]]:
        """The subword table's pieces with their log probabilities, if its tokenizer has any."""
        if self.subword_table:
            model = json.loads(Path(self.subword_table, TOKENIZER_FILE).read_bytes())["model"]
            if isinstance(model["vocab"], list):
                yield from map(tuple, model["vocab"])


def read_gazetteers(job: FitJob) -> Names:
    """The job's listed names, by type."""
    names: dict[str, list[str]] = {}
    for entity_type, file in job.gazetteers:
        names.setdefault(entity_type, []).extend(read_lists(file))
    return names


def gather_resources(
    job: FitJob, data: FitData, names: Names, folder: Path, progress: ProgressCallback
) -> Resources:
    """Find, or make in `folder`, what `job` needs for its `data` and its gazetteers' `names`."""
    arguments: dict[str, Any]
    tables = {
        language: _word_table(name, folder / f"{language}.imported")
        for language, name in job.vectors.items()
    }
    if job.start_from:
        start = continuation(job.start_from, folder / "start", job.languages, tables, names)
        embedders = {part["type"]: part for part in start["model"]["embedders"].values()}
        subwords = embedders.get("subwords", {}).get("table")
        # Only a base or ample data leaves a model with a reading for text without letter case.
        reads_caseless = bool(start["model"].get("caseless_rate"))
        is_pretrained = reads_caseless and "usage" in embedders
        return Resources(
            {"start": start, "is_pretrained": is_pretrained or None},
            subwords,
            has_transformer="transformer" in embedders,
            is_pretrained=is_pretrained,
            mentions_agree=reads_caseless,
        )
    arguments = {"tables": tables, "lists": write_lists(names, folder)}
    if job.encoder:
        name = str(Path(job.encoder).resolve()) if Path(job.encoder).is_dir() else job.encoder
        arguments |= {"encoder": name, "offline": job.offline or None}
        return Resources(arguments, has_transformer=True)
    if job.base == AUTOMATIC and job.chosen_base and _is_ample(data, tables):
        logger.info("With this much data, the word vectors replace the base; --base open keeps it")
        # Raw text is still split with the help of the table's pieces.
        is_raw = any(dataset.has_raw_text for dataset in data.datasets)
        pieces = _subword_table(DEFAULT_MODEL, job.offline, progress) if is_raw else None
        return Resources(arguments | {"has_ample_data": True}, pieces, mentions_agree=True)
    base = open_base(job.chosen_base) if job.chosen_base else None
    subwords = None
    if job.subwords and (base is None or base.has_subwords):
        subwords = _subword_table(job.subwords, job.offline, progress)
    if not subwords and not job.target:
        logger.warning("Without subword vectors, only spelling carries over to a new language")
    arguments["subwords"] = subwords
    if base is None or not _suits(base, subwords, job):
        return Resources(arguments, subwords)
    logger.info("Starting from the base %s", base.name)
    path = base.stored.path
    arguments["base"] = {
        "name": path.stem if path == bundled_base(path.stem) else str(path.resolve()),
        "embedders": base.stored.config["embedders"],
        "encoder": base.stored.config["encoder"],
    }
    arguments["is_pretrained"] = True
    return Resources(arguments, subwords, base=base, is_pretrained=True, mentions_agree=True)


def _is_ample(data: FitData, tables: Mapping[str, str]) -> bool:
    """Whether the target has enough tagged tokens, and its own word table enough words."""
    return (
        data.language in tables
        and sum(dataset.token_count() for dataset in data.target) >= _AMPLE_TOKENS
        and len(VectorTable(tables[data.language]).words) >= _AMPLE_WORDS
    )


def _suits(base: BaseModel, subwords: str | None, job: FitJob) -> bool:
    """Whether `base` can read the table `subwords`. One that was asked for by name must."""
    try:
        base.weights_for(VectorTable(Path(subwords)) if subwords else None)
    except WrongTable as error:
        if job.base != AUTOMATIC:
            raise
        logger.warning("%s. Until then, training goes on without a base and scores lower", error)
        return False
    return True


def _subword_table(model: str, offline: bool, progress: ProgressCallback) -> str | None:
    def downloading(done: int, total: int) -> None:
        progress(Progress("Downloading", done, total))

    try:
        table = cached_subword_table(model, offline=offline, progress=downloading)
        return str(table.folder.resolve())
    except CannotLoad as error:
        if model != DEFAULT_MODEL:
            raise
        if not offline:
            raise UserError(f"{error}; or add --offline to train without it") from None
    logger.warning("The subword table is not here, so training goes on without it and scores lower")
    return None


def _word_table(name: str, imported: Path) -> str:
    for folder in (Path(name), table_folder(name)):
        if (folder / "table.json").exists():
            return str(VectorTable(folder).folder.resolve())
    if not imported.exists():
        source = Source.parse(name)
        vectors = read_vectors(source.resolve()[0], source.options.encoding)
        write_table(imported, vectors.words, vectors.values, rows=vectors.rows)
    return str(imported)
