"""What `fit` trains with besides tagged sentences: vectors, name lists and a model to continue."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from crossling_ner.corpus.source import Source
from crossling_ner.errors import UserError
from crossling_ner.modules.name_lists import write_lists
from crossling_ner.recipes.continuing import continuation
from crossling_ner.recipes.fit_job import FitJob
from crossling_ner.tagging.archive import build_model, unpack
from crossling_ner.vectors.importing import read_vectors
from crossling_ner.vectors.pretrained import CannotLoad
from crossling_ner.vectors.store import table_folder
from crossling_ner.vectors.subwords import DEFAULT_MODEL, cached_subword_table
from crossling_ner.vectors.table import VectorTable, write_table

logger = logging.getLogger(__name__)


def gather_resources(
    job: FitJob, languages: Sequence[str], names: dict[str, list[str]], folder: Path
) -> dict[str, Any]:
    """The arguments of `recipe.experiment`, with whatever had to be made put in `folder`."""
    tables = {k: _table(name, folder / f"{k}.imported") for k, name in job.vectors.items()}
    if job.subwords not in (None, DEFAULT_MODEL) and (job.start_from or job.encoder):
        raise UserError("--from and --encoder bring their own vectors; leave out --subwords")
    if job.start_from:
        if job.encoder:
            raise UserError("a continued model keeps its own encoder; leave out --encoder")
        return {"start": _start(job.start_from, folder / "start", languages, tables, names)}
    resources: dict[str, Any] = {"tables": tables, "lists": write_lists(names, folder)}
    if job.encoder:
        name = str(Path(job.encoder).resolve()) if Path(job.encoder).is_dir() else job.encoder
        return resources | {"encoder": name, "offline": job.offline or None}
    subwords = job.subwords and _subword_table(job.subwords, job.offline)
    if not subwords and not job.target:
        logger.warning("Without subword vectors, only spelling carries over to a new language")
    return resources | {"subwords": subwords}


def _subword_table(model: str, offline: bool) -> str | None:
    try:
        return str(cached_subword_table(model, offline=offline).folder.resolve())
    except CannotLoad as error:
        if model != DEFAULT_MODEL:
            raise
        if not offline:
            raise UserError(f"{error}; or add --offline to train without it") from None
    logger.warning("The subword table is not here, so training goes on without it and scores lower")
    return None


def _table(name: str, imported: Path) -> str:
    for folder in (Path(name), table_folder(name)):
        if (folder / "table.json").exists():
            return str(VectorTable(folder).folder.resolve())
    if not imported.exists():
        source = Source.parse(name)
        vectors = read_vectors(source.resolve()[0], source.options.encoding)
        write_table(imported, vectors.words, vectors.values, rows=vectors.rows)
    return str(imported)


def _start(
    model: Path,
    folder: Path,
    languages: Sequence[str],
    tables: dict[str, str],
    names: dict[str, list[str]],
) -> dict[str, Any]:
    archive = unpack(model, folder)
    try:
        build_model(folder)  # a damaged model is better found before the data is read again
        return {"folder": str(folder), **continuation(folder, languages, tables, names)}
    except UserError as error:
        raise UserError(str(error), archive) from None
