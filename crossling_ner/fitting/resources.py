"""What `fit` trains with besides sentences: vectors, name lists, text and a model to start from."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from crossling_ner.corpus.datasets import tokens_by_language
from crossling_ner.corpus.gazetteer import read_names
from crossling_ner.corpus.source import Source
from crossling_ner.errors import UserError
from crossling_ner.fitting import careful_base
from crossling_ner.fitting.data import FitData
from crossling_ner.fitting.earlier_model import EarlierModel
from crossling_ner.fitting.plan import Amounts, plan
from crossling_ner.fitting.progress import Progress, ProgressCallback
from crossling_ner.fitting.request import FitJob
from crossling_ner.fitting.workspace import Workspace
from crossling_ner.runtime.bases import DEFAULT_BASE, BaseModel
from crossling_ner.runtime.careful_bases import pretrained_half, quick_base_within
from crossling_ner.runtime.mixture import careful_half, is_careful, quick_half
from crossling_ner.runtime.opening import open_base
from crossling_ner.runtime.stored import StoredModel
from crossling_ner.stack import import_allennlp
from crossling_ner.vectors.importing import read_vectors
from crossling_ner.vectors.pretrained import DEFAULT_MODEL
from crossling_ner.vectors.store import open_table, table_folder
from crossling_ner.vectors.subwords import cached_subword_table
from crossling_ner.vectors.table import VectorTable, write_table
from crossling_ner.vectors.table_pieces import DEFAULT_TABLE, scored_pieces

logger = logging.getLogger(__name__)

Names = Mapping[str, list[str]]


@dataclass(frozen=True, kw_only=True)
class Resources:
    amounts: Amounts
    """Of all the job's sentences."""
    names: Names
    """For the gazetteer, by type."""
    word_tables: Mapping[str, Path]
    """By language."""
    texts: Sequence[str]
    earlier: EarlierModel | None
    base: BaseModel | None = None
    start: StoredModel | None = None
    """The base with its table, or the earlier model. Of a careful one, its quick half."""
    careful_start: StoredModel | None = None
    subword_table: VectorTable | None = None

    def pieces(self) -> Iterator[tuple[str, float]]:
        """What helps to split scripts without spaces: the subword table's scored pieces."""
        yield from scored_pieces(self.subword_table or open_table(DEFAULT_TABLE))


def read_gazetteers(job: FitJob) -> Names:
    """The job's listed names, by type."""
    names: dict[str, list[str]] = {}
    for entity_type, file in job.gazetteers:
        source = Source.parse(file)
        own = read_names(source.resolve()[0], source.options.encoding)
        names.setdefault(entity_type, []).extend(own)
    return names


def gather_resources(
    job: FitJob,
    data: FitData,
    names: Names,
    earlier: EarlierModel | None,
    workspace: Workspace,
    progress: ProgressCallback,
) -> Resources:
    """Find, or make in `workspace`, what `job` needs for its `data` and its gazetteers' `names`."""
    tables = {
        language: _word_table(name, workspace.imported_table(language))
        for language, name in job.vectors.items()
    }
    amounts = Amounts(
        tokens=tokens_by_language(data.datasets),
        all_target_tokens=sum(dataset.token_count() for dataset in data.target),
        types=len(frozenset().union(*(dataset.types for dataset in data.datasets))),
        mentions=data.mentions(),
        target_vectors=len(tables[job.language].words) if job.language in tables else 0,
        earlier=earlier.stored.recipe if earlier else None,
    )
    recipe = plan(job, amounts)
    if recipe.is_ample and not earlier:
        logger.info("With this much data, the word vectors replace the base; --base open keeps it")
    if not recipe.from_base:
        import_allennlp("training without a base")
    elif job.device != "cpu":
        logger.info("A base is trained on the CPU, which is quick enough")
    resources = Resources(
        amounts=amounts,
        names=names,
        word_tables={language: table.folder.resolve() for language, table in tables.items()},
        texts=job.text.read(),
        earlier=earlier,
    )
    if earlier:
        if is_careful(earlier.stored):
            resources = replace(resources, careful_start=careful_half(earlier.stored))
        return _starting_from(quick_half(earlier.stored), resources)
    if recipe.from_base:
        base = _base_of(job)
        if quick_base_within(str(job.base)):
            resources = replace(resources, careful_start=_careful_start(job, progress))
        return _starting_from(base.whole(), replace(resources, base=base))
    if job.subwords and not (recipe.is_ample or recipe.has_transformer):
        return replace(resources, subword_table=_subword_table(job.subwords, job.offline))
    return resources


def _starting_from(start: StoredModel, resources: Resources) -> Resources:
    embedders = start.config.get("embedders", {})
    subwords = (
        embedders["subwords"].get("table", DEFAULT_TABLE) if "subwords" in embedders else None
    )
    return replace(resources, start=start, subword_table=subwords and start.table(subwords))


def _base_of(job: FitJob) -> BaseModel:
    name = str(job.base) if job.names_a_base else DEFAULT_BASE
    base = open_base(quick_base_within(name) or name)
    if base.has_subwords and not job.subwords:
        raise UserError(
            "this base reads the subword table; leave out --no-subwords, or --base", job.base
        )
    logger.info("Starting from the base %s", base.name)
    return base


def _careful_start(job: FitJob, progress: ProgressCallback) -> StoredModel:
    if not (careful_base.is_here() or job.offline):
        logger.info("Getting XLM-R, once: %.1f GB", careful_base.download_size() / 1e9)
    careful_base.download(
        lambda here, total: progress(Progress("Downloading", here, total or here)),
        offline=job.offline,
    )
    return pretrained_half().whole()


def _subword_table(model: str, offline: bool) -> VectorTable:
    if model == DEFAULT_MODEL:
        return open_table(DEFAULT_TABLE)
    return cached_subword_table(model, offline=offline)


def _word_table(name: str, imported: Path) -> VectorTable:
    for folder in (Path(name), table_folder(name), imported):
        if (folder / "table.json").exists():
            return VectorTable(folder)
    source = Source.parse(name)
    vectors = read_vectors(source.resolve()[0], source.options.encoding)
    return write_table(imported, vectors.words, vectors.values, rows=vectors.rows)
