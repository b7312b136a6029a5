"""A model's card: what it tags, how well, what it learned from and on what terms."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import PureWindowsPath
from typing import Any

from crossling_ner.corpus.catalogue import CORPORA

SUBWORD_CREDIT = "XLM-R (Conneau et al. 2020; Facebook AI), MIT licence"

_UNKNOWN_TERMS = (
    "INCOMPLETE: some of the data above has no recorded terms. If it is not your own,\n"
    "its terms may limit the use of this model, or forbid commercial use."
)


@dataclass(frozen=True)
class TrainingCorpus:
    name: str
    """A known corpus, or a file's name without its folder."""
    language: str
    sentences: int | None = None
    credit: str | None = None
    terms: str | None = None
    """`None` where they are not known, as for a user's own file."""


@dataclass(frozen=True, kw_only=True)
class ModelCard:
    languages: Sequence[str]
    """The target first."""
    types: Mapping[str, Sequence[str]]
    """By language."""
    scores: Mapping[str, Any] | None = None
    """As in `scores.json`: `f1` and the other rates from 0 to 1, `types`, `interval`, `method`."""
    corpora: Sequence[TrainingCorpus] = field(default_factory=list)
    """Those of its base model too."""
    recipe: str | None = None
    base: str | None = None
    """The name of the model that training started from."""
    version: str | None = None
    """Of the crossling_ner that trained it."""
    lists: Sequence[str] | None = None
    """The lists of words that can be read out of the model, or `None` if that is not recorded."""
    credits: Sequence[str] = field(default_factory=list)
    """For others' work in the model, besides the corpora."""

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "ModelCard":
        known = {each.name: stored[each.name] for each in fields(cls) if each.name in stored}
        known["corpora"] = [TrainingCorpus(**corpus) for corpus in stored.get("corpora", ())]
        return cls(**known)

    @classmethod
    def of_config(
        cls, config: Mapping[str, Any], types: Mapping[str, Sequence[str]], version: str | None
    ) -> "ModelCard":
        """The card of a model that was trained without one, from its whole AllenNLP `config`."""
        languages = config["model"]["languages"]
        return cls(
            languages=languages,
            types=types,
            corpora=list(dict.fromkeys(_corpora(config.get("train_data_path"), languages[0]))),
            recipe=describe_parts(config["model"]),
            version=version,
        )

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        target, *others = self.languages
        rows = [
            ("Language", target + (f"; also {', '.join(others)}" if others else "")),
            ("Types", ", ".join(self.types.get(target, ()))),
            ("Scores", "\n".join(_describe_scores(self.scores)) if self.scores else ""),
            ("Recipe", self.recipe or ""),
            *([("Base", self.base)] if self.base else []),
            ("Trained on", "\n".join(_describe_corpora(self.corpora))),
            *([("Built on", "\n".join(self.credits))] if self.credits else []),
            *([("Terms", _UNKNOWN_TERMS)] if any(not c.terms for c in self.corpora) else []),
            ("Word lists", "" if self.lists is None else "\n".join(self.lists) or "none"),
            ("Version", f"crossling_ner {self.version}" if self.version else ""),
        ]
        indent = "\n" + " " * 12
        text = "\n".join(
            f"{name:12}" + (value or "not recorded").replace("\n", indent) for name, value in rows
        )
        # A stranger's card must not send control codes to the terminal.
        return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


def describe_parts(model: Mapping[str, Any]) -> str:
    """One line on the `model` of a config, such as `character_cnn + word_vectors, bilstm, crf`."""

    def name_of(part: Any) -> str:
        return str(part.get("type") if isinstance(part, Mapping) else part)

    if "embedders" not in model:
        return name_of(model)
    embedders = " + ".join(map(name_of, model["embedders"].values()))
    return ", ".join(
        [embedders, *(name_of(model[k]) for k in ("encoder", "decoder") if k in model)]
    )


def _corpora(data_path: Any, language: str) -> Iterator[TrainingCorpus]:
    if isinstance(data_path, list):
        for each in data_path:
            yield from _corpora(each, language)
    elif isinstance(data_path, Mapping) and "path" in data_path:
        yield from _corpora(data_path["path"], data_path.get("language") or language)
    elif isinstance(data_path, Mapping):
        for name, each in data_path.items():
            yield from _corpora(each, name)
    elif isinstance(data_path, str):
        if known := CORPORA.get(data_path.partition(":")[0]):
            yield TrainingCorpus(known.name, language, credit=known.credit, terms=known.terms)
        else:
            # This kind of path knows both kinds of slash.
            yield TrainingCorpus(PureWindowsPath(data_path).name, language)


def _describe_scores(scores: Mapping[str, Any]) -> Iterator[str]:
    overall = f"F1 {100 * scores['f1']:.1f}"
    if interval := scores.get("interval"):
        overall += f" (95% interval {100 * interval[0]:.1f} to {100 * interval[1]:.1f})"
    yield f"{overall} {scores.get('method', '')}".rstrip()
    if by_type := scores.get("types"):
        yield ", ".join(f"{name} {100 * rates['f1']:.1f}" for name, rates in by_type.items())


def _describe_corpora(corpora: Sequence[TrainingCorpus]) -> Iterator[str]:
    """A base has hundreds, so those with the same makers and terms share a line."""
    groups: dict[object, list[TrainingCorpus]] = {}
    for corpus in corpora:
        groups.setdefault((corpus.credit, corpus.terms) if corpus.credit else corpus, []).append(
            corpus
        )
    for first, *others in groups.values():
        if others:
            languages = ", ".join(dict.fromkeys(each.language for each in [first, *others]))
            first = replace(
                first, name=f"{1 + len(others)} corpora", language=languages, sentences=None
            )
        yield _describe_corpus(first)


def _describe_corpus(corpus: TrainingCorpus) -> str:
    size = "" if corpus.sentences is None else f", {corpus.sentences:,} sentences"
    origin = "; ".join(filter(None, [corpus.credit, corpus.terms or "terms not recorded"]))
    return f"{corpus.name} ({corpus.language}{size}): {origin}"
