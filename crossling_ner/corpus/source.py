"""Naming sentences to read: a file or a known corpus, its options, and how much of it."""

import json
import os
import random
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from crossling_ner.corpus.catalogue import CORPORA, SPLITS, options_at
from crossling_ner.corpus.options import OPTION_KINDS, ReaderOptions
from crossling_ner.corpus.reading import Corpus, read_corpus
from crossling_ner.corpus.sentence import Sentence
from crossling_ner.errors import UserError

_OWN_KINDS: dict[str, Any] = {
    "split": str,
    "language": str,
    "fraction": (float, int),
    "count": int,
    "seed": int,
}
_KINDS = {**OPTION_KINDS, **_OWN_KINDS}
# A colon starts a setting only before a setting's name, so `C:\data\a.txt` stays whole.
_SETTING = re.compile(rf":(?=[a-z_-]+=|(?:{'|'.join(SPLITS)}|strict)(?::|$))")


@dataclass(frozen=True)
class Source:
    path: str
    """A file, a folder or zip of files, or the name of a known corpus."""
    options: ReaderOptions = field(default_factory=ReaderOptions)
    split: str | None = None
    language: str | None = None
    fraction: float | None = None
    count: int | None = None
    seed: int = 0

    @classmethod
    def parse(cls, spec: str | Path | Mapping[str, Any]) -> "Source":
        """Read `PATH:name=value:...`, `CORPUS:dev`, or an object with `path` and those names."""
        settings = dict(spec) if isinstance(spec, Mapping) else _parse_text(str(spec))
        settings = {name: value for name, value in settings.items() if value is not None}
        if "path" not in settings:
            raise UserError(f"expected a `path` (a file or a known corpus) in {settings}")
        path = str(settings.pop("path"))
        for name, value in settings.items():
            if name not in _KINDS:
                raise UserError(f"unknown option {name!r}; choose from {', '.join(_KINDS)}", path)
            if name in _OWN_KINDS and not isinstance(value, _OWN_KINDS[name]):
                raise UserError(f"`{name}` cannot be {value!r}", path)
        options = {name: settings.pop(name) for name in OPTION_KINDS if name in settings}
        return cls(path, ReaderOptions(**options), **settings)

    def __post_init__(self) -> None:
        if self.split is not None and (self.split not in SPLITS or not self.is_known):
            raise UserError(f"only a known corpus has splits, named {', '.join(SPLITS)}", self.path)
        if self.fraction is not None and not 0 < self.fraction <= 1:
            raise UserError(
                f"expected a `fraction` over 0 and up to 1, got {self.fraction}", self.path
            )
        if self.count is not None and (self.count < 1 or self.fraction is not None):
            raise UserError("expected a `count` of 1 or more, and no `fraction` with it", self.path)

    @property
    def is_known(self) -> bool:
        return self.path in CORPORA and not Path(self.path).is_file()

    def with_defaults(self, options: ReaderOptions) -> "Source":
        """Options meant for every file. A known corpus keeps its own encoding."""
        defaults = replace(options, encoding=None) if self.is_known else options
        return replace(self, options=self.options.over(defaults))

    def resolve(self) -> tuple[Path, ReaderOptions]:
        if self.is_known:
            path = CORPORA[self.path].require(self.split or "train")
        else:
            path = Path(self.path).expanduser()
        return path, self.options.over(options_at(path))

    def read(self) -> Corpus:
        corpus = read_corpus(*self.resolve())
        if self.fraction is None and self.count is None:
            return corpus
        total = len(corpus.sentences)
        count = self.count or max(1, round(total * (self.fraction or 1)))
        if count > total:
            raise UserError(f"`count` is {count}, but there are {total} sentences", corpus.path)
        chosen = sorted(shuffled_positions(corpus.sentences, self.seed)[:count])
        return replace(
            corpus,
            sentences=[corpus.sentences[position] for position in chosen],
            tags=[corpus.tags[position] for position in chosen],
        )


def shuffled_positions(sentences: Sequence[Sentence], seed: int) -> list[int]:
    """One order for each seed, so that a smaller subset lies inside every larger one."""
    generator = random.Random(seed)
    # Of `random`'s methods, only `random()` is promised to repeat across Python versions.
    return sorted(range(len(sentences)), key=lambda _: generator.random())


def split_settings(spec: str) -> list[str]:
    """The path in `PATH:name=value:...`, and then each setting."""
    return [spec] if os.path.exists(spec) else _SETTING.split(spec)


def _parse_text(spec: str) -> dict[str, Any]:
    path, *parts = split_settings(spec)
    settings: dict[str, Any] = {"path": path}
    for part in parts:
        name, equals, text = part.partition("=")
        name = name.replace("-", "_")
        if not equals:
            settings.update({"split": name} if name in SPLITS else {name: True})
            continue
        settings[name] = text
        if _KINDS.get(name) is not str:
            with suppress(ValueError):  # left as text, it fails the check of its kind
                settings[name] = json.loads(text)
    return settings
