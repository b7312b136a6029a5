"""The actions of `crossling-ner vectors` that write tables."""

import logging
import re
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from crossling_ner.commands.arguments import split_named
from crossling_ner.errors import UserError
from crossling_ner.stack import import_extra
from crossling_ner.vectors import bilbowa
from crossling_ner.vectors.importing import read_vectors
from crossling_ner.vectors.joining import join_tables
from crossling_ner.vectors.plain_text import default_text, encode_text
from crossling_ner.vectors.store import open_table, table_folder
from crossling_ner.vectors.subwords import build_subword_table, subword_table_name
from crossling_ner.vectors.table import VectorTable, refuse_to_overwrite, write_table

logger = logging.getLogger(__name__)


def run_import(arguments: Namespace) -> None:
    folder = _claim(arguments, arguments.language, "imported")
    vectors = read_vectors(arguments.source, arguments.encoding, arguments.limit)
    facts = {"method": "imported", "source": Path(arguments.source).name}
    _write(
        folder,
        vectors.words,
        vectors.values,
        rows=vectors.rows,
        precision=arguments.precision,
        facts=facts,
    )


def run_spectral(arguments: Namespace) -> None:
    import_extra("sklearn", "vectors")
    from crossling_ner.vectors.spectral import spectral_vectors

    folder = _claim(arguments, arguments.language, "spectral")
    text = encode_text(
        arguments.files or [default_text(arguments.language)], **_text_options(arguments)
    )
    logger.info("Decomposing the contexts of %s words", f"{len(text.words):,}")
    vectors = spectral_vectors(
        text, width=arguments.width, method=arguments.method, seed=arguments.seed
    )
    _write(folder, text.words, vectors, facts={"method": arguments.method, "seed": arguments.seed})


def run_bilbowa(arguments: Namespace) -> None:
    import_extra("numba", "vectors")
    languages = _several(arguments.languages)
    folders = {k: _claim(arguments, k, "-".join(["bilbowa", *languages])) for k in languages}
    parallel = []
    for specs in arguments.parallel:
        (left, left_path), (right, right_path) = (_file_of(spec, languages) for spec in specs)
        parallel.append(bilbowa.ParallelText((left, right), (left_path, right_path)))
    named = [_file_of(spec, languages) for spec in arguments.text]
    # Someone who names their own files means those alone; parallel text is plain text as well.
    plain = {
        language: [path for k, path in named if k == language]
        if named or parallel
        else [default_text(language)]
        for language in languages
    }
    texts, aligned = bilbowa.read_texts(
        plain, parallel or bilbowa.default_parallel(languages), **_text_options(arguments)
    )
    names = ("width", "window", "negatives", "epochs", "weight", "threads", "seed")
    settings = {name: getattr(arguments, name) for name in names}
    for language, vectors in bilbowa.bilbowa_vectors(
        texts, aligned, bilbowa.Settings(**settings)
    ).items():
        _write(
            folders[language],
            texts[language].words,
            vectors,
            facts={"method": "bilbowa", **settings},
        )


def run_align(arguments: Namespace) -> None:
    import_extra("scipy", "vectors")
    from crossling_ner.vectors.alignment import identical_strings, rotate, standardise
    from crossling_ner.vectors.similarity import read_word_list

    first, *others = languages = _several(arguments.languages)
    folders = {k: _claim(arguments, k, "-".join(["aligned", *languages])) for k in languages}
    tables = {language: open_table(f"{language}.{arguments.source_kind}") for language in languages}
    word_lists = dict(_file_of(spec, others) for spec in arguments.word_list)
    aligned = {first: standardise(tables[first])}
    for language in others:
        if language in word_lists:
            pairs = read_word_list(word_lists[language], arguments.encoding)
        else:
            pairs = identical_strings(tables[language], tables[first])
        aligned[language], used = rotate(tables[language], tables[first], aligned[first], pairs)
        logger.info("Aligned %s to %s on %s word pairs", language, first, f"{used:,}")
    for language, table in tables.items():
        facts = {"method": "aligned", "source": table.folder.name}
        _write(folders[language], table.words, aligned[language], rows=table.rows, facts=facts)


def run_join(arguments: Namespace) -> None:
    folder = _claim(arguments, arguments.language, "joined")
    tables = [open_table(name) for name in arguments.tables]
    vectors = join_tables(tables)
    facts = {"method": "joined", "source": " and ".join(table.folder.name for table in tables)}
    _write(folder, vectors.words, vectors.values, rows=vectors.rows, facts=facts)


def run_subwords(arguments: Namespace) -> None:
    folder = _claim(arguments, *subword_table_name(arguments.model).split(".", 1))
    _announce(build_subword_table(arguments.model, folder, width=arguments.width, overwrite=True))


def _claim(arguments: Namespace, language: str, kind: str) -> Path:
    """The new table's folder, checked before any long work begins."""
    name = f"{language}.{arguments.kind or kind}"
    if not re.fullmatch(r"[\w-]+\.[\w.-]+", name):
        raise UserError(f"{name!r} cannot name a table; use letters, digits and hyphens")
    refuse_to_overwrite(table_folder(name), arguments.force)
    return table_folder(name)


def _write(*contents: Any, **options: Any) -> None:
    _announce(write_table(*contents, overwrite=True, **options))


def _announce(table: VectorTable) -> None:
    print(f"Wrote {table.folder}: {len(table.words):,} words, {table.width} wide")


def _text_options(arguments: Namespace) -> dict[str, Any]:
    options = {name: getattr(arguments, name) for name in ("min_count", "max_words", "encoding")}
    return options | {"lowercase": not arguments.keep_case}


def _several(languages: list[str]) -> list[str]:
    if len(set(languages)) < max(2, len(languages)):
        raise UserError(
            "--languages needs two or more different languages, as in --languages de en"
        )
    return languages


def _file_of(spec: str, languages: Sequence[str]) -> tuple[str, Path]:
    language, path = split_named(spec, f"{languages[0]}=FILE")
    if language not in languages:
        raise UserError(f"expected a file of {' or '.join(languages)}, got {spec!r}")
    return language, Path(path).expanduser()
