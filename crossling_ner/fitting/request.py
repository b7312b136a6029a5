"""What `fit` is asked to do, with every default and every check that needs no data."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from crossling_ner.corpus import Sentence
from crossling_ner.corpus.documents.contents import AnySource
from crossling_ner.corpus.source import Source
from crossling_ner.errors import UserError
from crossling_ner.fitting.untagged import UntaggedText
from crossling_ner.vectors.pretrained import DEFAULT_MODEL

AUTOMATIC = "auto"
"""As a `base`: the default one, unless another setting rules it out."""


@dataclass(frozen=True)
class InMemory:
    """Tagged sentences that lie in no file. Messages and the model card call them by `name`."""

    name: str
    sentences: Sequence[Sentence] = field(repr=False)
    complete_for: frozenset[str] | None = None
    """Set if they are only partly marked: the types of which no name is left unmarked."""


Tagged = Source | InMemory


@dataclass(frozen=True)
class Teacher:
    """A model that labels up to `sentences` of the `texts`, to be trained on with the target."""

    model: Path
    texts: Sequence[AnySource]
    sentences: int = 10_000


@dataclass(frozen=True, kw_only=True)
class FitJob:
    """`crossling_ner.fit` documents the fields that are also its arguments."""

    language: str
    target: Sequence[Tagged]
    """Empty, with `ANY_LANGUAGE`, for a model of the sources alone that tags new languages."""
    types: Sequence[str] | None = None
    dev: Tagged | None = None
    scored: bool = True
    """If not, every sentence is trained on and there is no score."""
    sources: Sequence[tuple[str, Tagged]] = ()
    base: str | None = AUTOMATIC
    text: UntaggedText = field(default_factory=UntaggedText)
    vectors: Mapping[str, str] = field(default_factory=dict)
    subwords: str | None = DEFAULT_MODEL
    encoder: str | None = None
    offline: bool = False
    teacher: Teacher | None = None
    gazetteers: Sequence[tuple[str, str]] = ()
    """Each a type and a file of its names."""
    start_from: Path | None = None
    folds: int | None = None
    epochs: int | None = None
    seed: int = 1
    device: str = "cpu"
    changes: str | None = None
    """A Jsonnet object to add to the recipe, as for an ablation."""

    @property
    def languages(self) -> list[str]:
        """The target's first."""
        return list(dict.fromkeys([self.language, *(language for language, _ in self.sources)]))

    @property
    def names_a_base(self) -> bool:
        return self.base not in (AUTOMATIC, None)

    @property
    def rules_out_a_base(self) -> bool:
        """Whether a setting asks for another network than the default base's."""
        return bool(
            self.subwords != DEFAULT_MODEL or self.encoder or self.start_from or self.changes
        )

    def check(self) -> None:
        """Refuse settings that cannot work, before anything slow begins."""
        self._check_numbers()
        self._check_roles()
        self._check_vectors()
        self._check_base_and_text()
        if not re.fullmatch(r"cpu|cuda(:\d+)?", self.device):
            raise UserError(f"`fit` cannot train on {self.device!r}; use --device cpu or cuda")

    def _check_numbers(self) -> None:
        if self.epochs is not None and (type(self.epochs) is not int or self.epochs < 1):
            raise UserError(f"expected --epochs of 1 or more, got {self.epochs!r}")
        if self.folds is not None and (type(self.folds) is not int or self.folds < 2):
            raise UserError(f"expected --folds of 2 or more, got {self.folds!r}")
        if type(self.seed) is not int or not 0 <= self.seed < 2**32:
            raise UserError(f"expected a --seed from 0 to {2**32 - 1}, got {self.seed!r}")

    def _check_roles(self) -> None:
        if not self.target and not self.sources:
            raise UserError("nothing to learn from; give a --target, a --source or both")
        if self.types is not None and not (self.target and self.types):
            raise UserError("--types names one or more types of the --target; give both")
        if sum(map(bool, (self.dev, self.folds, not self.scored))) > 1:
            raise UserError("--dev, --folds and --no-dev each say how to score; give only one")
        if self.teacher and (self.folds or not self.target):
            raise UserError(
                "`distill` needs a --target, and no --folds, which the teacher has seen"
            )

    def _check_vectors(self) -> None:
        if unknown := set(self.vectors) - set(self.languages):
            known = ", ".join(self.languages)
            raise UserError(f"--vectors names {min(unknown)}, but the languages are {known}")
        if self.vectors and not self.target:
            raise UserError("a new language has no word vectors; leave out --vectors")
        if self.subwords not in (None, DEFAULT_MODEL) and (self.start_from or self.encoder):
            raise UserError("--from and --encoder bring their own vectors; leave out --subwords")
        if self.start_from and self.encoder:
            raise UserError("a continued model keeps its own encoder; leave out --encoder")

    def _check_base_and_text(self) -> None:
        # Whether a base does without subwords is known only once it is opened.
        if (
            self.names_a_base
            and replace(self, subwords=self.subwords or DEFAULT_MODEL).rules_out_a_base
        ):
            raise UserError(
                "a base brings its own network and subword table; leave out --base, or "
                "--subwords, --encoder and --from"
            )
        if self.text and self.start_from:
            raise UserError(
                "a continued model keeps what it learned from text; leave out --text, or fit a "
                "new model on all your sentences"
            )
        self.text.check()
