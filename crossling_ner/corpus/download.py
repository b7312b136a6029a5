"""Fetching the known corpora."""

import shutil
from pathlib import Path

from crossling_ner.corpus.catalogue import KnownCorpus, checksum
from crossling_ner.corpus.formats.columns.delimiters import split_on_spaces
from crossling_ner.corpus.reading import read_corpus
from crossling_ner.downloading import BrokenDownload, download_file
from crossling_ner.errors import UserError
from crossling_ner.files import read_lines

_GERMAN_TRAINING_SENTENCES = 3000


def download(corpus: KnownCorpus, mirror: str | None = None) -> None:
    """
    Put a corpus's missing files under the data root, once all have the right contents. What came
    before a broken connection or Ctrl-C is not downloaded again.
    """
    if not corpus.downloadable:
        raise UserError(f"{corpus.name}: {corpus.how_to_get()}")
    address = (mirror or corpus.address).rstrip("/") + "/"
    staging = corpus.path("train").parent / f".{corpus.name}.download"
    try:
        if corpus.name == "europarl_de":
            _fetch_german(address, staging)
        else:
            for name in corpus.files.values():
                _fetch(address, name, staging)
        for split, name in corpus.files.items():
            _check(corpus, split, staging / name, address)
    except UserError as error:
        if not isinstance(error, BrokenDownload):
            shutil.rmtree(staging, ignore_errors=True)
        raise
    for split, name in corpus.files.items():
        if not corpus.path(split).exists():
            (staging / name).replace(corpus.path(split))
    shutil.rmtree(staging, ignore_errors=True)


def _fetch(address: str, name: str, folder: Path) -> Path:
    advice = "check the connection and try again, or give --mirror"
    return download_file(address + name, folder / name, advice=advice)


def _check(corpus: KnownCorpus, split: str, path: Path, address: str) -> None:
    try:
        sentences = read_corpus(path, corpus.options).sentences
    except UserError:
        sentences = []
    tokens = sum(len(sentence.tokens) for sentence in sentences)
    if tokens != corpus.tokens[split]:
        fault = f"has {tokens:,} tokens, not {corpus.tokens[split]:,}"
    elif split in corpus.checksums and checksum(sentences) != corpus.checksums[split]:
        fault = "has the wrong checksum: its words or tags are not the published ones"
    else:
        return
    raise UserError(
        f"the {split} split {fault}, so nothing was kept; try again, or give another --mirror",
        address,
    )


def _fetch_german(address: str, folder: Path) -> None:
    """Split two days of parliament as the paper's authors did."""
    first = _german_sentences(_fetch(address, "ep-96-04-16.conll", folder))
    splits = {
        "train.txt": first[:_GERMAN_TRAINING_SENTENCES],
        "dev.txt": first[_GERMAN_TRAINING_SENTENCES:],
        "test.txt": _german_sentences(_fetch(address, "ep-96-04-15.conll", folder)),
    }
    for name, sentences in splits.items():
        (folder / name).write_text("\n".join(sentences), encoding="utf-8")


def _german_sentences(path: Path) -> list[str]:
    """Keep word and bare type from rows of word, lemma, POS, chunk and tag."""
    sentences = [""]
    for _, text in read_lines(path, "latin-1"):
        cells = split_on_spaces(text)
        if len(cells) > 2:
            entity_type = "O" if cells[-1] == "0" else cells[-1].rpartition("-")[2]
            sentences[-1] += f"{cells[0]}\t{entity_type}\n"
        elif not text.strip():
            sentences.append("")
    return [sentence for sentence in sentences if sentence]
