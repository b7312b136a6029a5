"""The corpora known by name: their files, terms, addresses and sizes."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from os.path import realpath
from pathlib import Path

from crossling_ner.corpus.options import ReaderOptions
from crossling_ner.corpus.sentence import Sentence
from crossling_ner.errors import UserError
from crossling_ner.locations import DATA_VARIABLE, data_root

SPLITS = ("train", "dev", "test")


@dataclass(frozen=True)
class KnownCorpus:
    name: str
    language: str
    credit: str
    terms: str
    folder: str
    files: Mapping[str, str]
    """File name by split."""
    tokens: Mapping[str, int]
    """Token count by split, without `-DOCSTART-` lines; a download must match it."""
    address: str
    downloadable: bool = True
    options: ReaderOptions = field(default_factory=ReaderOptions)
    checksums: Mapping[str, str] = field(default_factory=dict)
    """`checksum` by split, where it is known; a download must match it too."""

    def path(self, split: str) -> Path:
        return data_root() / self.folder / self.files[split]

    def how_to_get(self) -> str:
        if self.downloadable:
            return f"get it with `crossling-ner data download {self.name}`"
        return (
            f"it cannot be downloaded: obtain it as {self.address} describes and put "
            f"{', '.join(self.files.values())} in {data_root() / self.folder}"
        )

    def require(self, split: str) -> Path:
        path = self.path(split)
        if not path.exists():
            raise UserError(
                f"corpus {self.name} is missing; {self.how_to_get()}, or set {DATA_VARIABLE} "
                "to the folder that has it",
                path,
            )
        return path


def _by_split(*values: object) -> dict:
    return dict(zip(SPLITS, values, strict=True))


_CHECKSUMS = {
    "es": ("a96d1b7968c9ec01", "6898f0a1dcb50d00", "24bbedcfdbeb9c35"),
    "nl": ("86f591c4c8bb08fa", "bd87b01c80d1cde9", "0bb912fb39aecdbb"),
    "amh": ("35ed80b15aa5063d", "9a943fe702d83171", "bfccd17056084982"),
    "ibo": ("72cc5e2b6b3e599c", "1d2c0cf4191a3780", "daf1482144cf6dfc"),
    "kin": ("0a2e66a83119c70c", "8465c04960664ebb", "357b4f3bdc95f9da"),
    "swa": ("ffb52eb895fc201b", "570f36cdab9064d1", "44b76e6b9919b3cb"),
    "yor": ("5a3b31f0d429b121", "93b447111a3e30cd", "352986b5cae27940"),
}


def _conll2002(language: str, stem: str, *tokens: int) -> KnownCorpus:
    return KnownCorpus(
        f"conll2002_{language}",
        language,
        "Tjong Kim Sang 2002",
        "research use only",
        "conll2002",
        _by_split(f"{stem}.train", f"{stem}.testa", f"{stem}.testb"),
        _by_split(*tokens),
        "https://raw.githubusercontent.com/teropa/nlp/"
        "f89bc5a15b516208de1cfe2abe9692b7ed9a43e2/resources/corpora/conll2002/",
        options=ReaderOptions(encoding="latin-1"),  # as published; a UTF-8 copy is read as that
        checksums=_by_split(*_CHECKSUMS[language]),
    )


def _masakhaner(language: str, *tokens: int) -> KnownCorpus:
    return KnownCorpus(
        f"masakhaner_{language}",
        language,
        "Adelani et al. 2021",
        "CC BY-NC 4.0",
        f"masakhaner/{language}",
        _by_split("train.txt", "dev.txt", "test.txt"),
        _by_split(*tokens),
        "https://raw.githubusercontent.com/masakhane-io/masakhane-ner/"
        f"ba5843cd08aa491d5f96a5e809e71eb9ec461391/data/{language}/",
        checksums=_by_split(*_CHECKSUMS[language]),
    )


CORPORA = {
    corpus.name: corpus
    for corpus in (
        KnownCorpus(
            "europarl_de",
            "de",
            "Faruqui and Padó 2010",
            "no terms stated",
            "europarl_de",
            _by_split("train.txt", "dev.txt", "test.txt"),
            _by_split(74_907, 14_801, 20_697),
            "https://nlpado.de/~sebastian/software/ner/",
        ),
        _conll2002("es", "esp", 264_715, 52_923, 51_533),
        _conll2002("nl", "ned", 202_644, 37_687, 68_875),
        KnownCorpus(
            "conll2003_en",
            "en",
            "Tjong Kim Sang and De Meulder 2003",
            "Reuters text; bring your own copy",
            "conll2003",
            _by_split("eng.train", "eng.testa", "eng.testb"),
            _by_split(203_621, 51_362, 46_435),
            "https://www.clips.uantwerpen.be/conll2003/ner/",
            downloadable=False,
        ),
        _masakhaner("amh", 25_819, 3_749, 7_449),
        _masakhaner("ibo", 42_719, 6_304, 12_645),
        _masakhaner("kin", 47_912, 6_711, 14_196),
        _masakhaner("swa", 56_599, 7_263, 15_409),
        _masakhaner("yor", 56_274, 7_115, 19_896),
    )
}


def corpus_named(name: str) -> KnownCorpus:
    if name not in CORPORA:
        raise UserError(f"unknown corpus {name!r}; the known ones are {', '.join(CORPORA)}")
    return CORPORA[name]


def options_at(path: Path) -> ReaderOptions:
    """The options of the known corpus that has this very file under the data root."""
    for corpus in CORPORA.values():
        for split, name in corpus.files.items():
            if name == path.name and realpath(corpus.path(split)) == realpath(path):
                return corpus.options
    return ReaderOptions()


def checksum(sentences: Iterable[Sentence]) -> str:
    """
    The start of a SHA-256 of the words and entities. Copies of a corpus differ in encoding, line
    ends and spare columns, none of which changes this.
    """
    digest = hashlib.sha256()
    for sentence in sentences:
        entities = (f"{start} {end} {name}" for start, end, name in sentence.spans)
        digest.update(("\t".join([*sentence.tokens, *entities]) + "\n").encode())
    return digest.hexdigest()[:16]
