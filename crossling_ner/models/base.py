"""What every tagger here offers to the trainer and to the tagging API."""

import json
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model

from crossling_ner.corpus import Sentence
from crossling_ner.corpus.schemes import OUTSIDE, scheme_named
from crossling_ner.data import namespaces
from crossling_ner.errors import UserError, without_traceback
from crossling_ner.limits import MAX_MODEL_TYPES
from crossling_ner.locations import MANIFEST
from crossling_ner.modules.embedders.base import Embedder
from crossling_ner.modules.span_metric import LanguageSpanF1
from crossling_ner.runtime.manifest import Manifest
from crossling_ner.runtime.network import check_language
from crossling_ner.runtime.search import Found
from crossling_ner.runtime.tag_set import TagSet
from crossling_ner.text.rules import SplittingRules


class SpanTagger(Model):
    """
    `languages` starts with the target, whose scores are the unsuffixed metrics.

    A constructor opens only what its arguments name. To start training, `study` and `store` follow
    it. To load a model, `stored_arguments` comes before it, and `restore` and the weights after.
    """

    default_predictor = "crossling"

    def __init__(
        self, vocab: Vocabulary, languages: list[str], tag_scheme: str, **kwargs: Any
    ) -> None:
        super().__init__(vocab, **kwargs)
        if not languages or len(set(languages)) < len(languages):
            raise ConfigurationError(f"expected one or more distinct languages, got {languages}")
        self.languages = languages
        self.tags = TagSet.of(self.vocabulary, scheme_named(tag_scheme), languages)
        with without_traceback():
            _check_tags(self.tags)
        self.manifest = Manifest()
        self._metric = LanguageSpanF1(languages[0])

    @classmethod
    def stored_arguments(cls, arguments: dict[str, Any], folder: Path) -> dict[str, Any]:
        """The model's config, made to name what `store` put in the archive's `folder`."""

        def stored(embedder: Any) -> Any:
            settings = {"type": embedder} if isinstance(embedder, str) else embedder
            kind, _ = Embedder.resolve_class_name(settings["type"])
            return kind.stored_arguments(settings, folder)

        if "embedders" not in arguments:
            return arguments
        return arguments | {"embedders": {k: stored(e) for k, e in arguments["embedders"].items()}}

    @classmethod
    def from_params(cls, params: Params, *args: Any, **extras: Any) -> "SpanTagger":
        """
        A run that is being recovered is loaded, from its own copies of its files. AllenNLP gives
        no sign of `--recover` but the run's checkpoints.
        """
        folder = extras.get("serialization_dir")
        if not folder or not any(Path(folder).glob("training_state_*.th")):
            return super().from_params(params, *args, **extras)
        stored = Params(cls.stored_arguments(params.params, Path(folder)), params.history)
        model = super().from_params(stored, *args, **extras)
        model.restore(Path(folder))
        return model

    @classmethod
    def _load(
        cls, config: Params, serialization_dir: str | PathLike[str], *args: Any, **kwargs: Any
    ) -> "SpanTagger":
        """AllenNLP's `load_archive` comes through here."""
        folder, config = Path(serialization_dir), config.duplicate()
        config.params["model"] = cls.stored_arguments(config.params["model"], folder)
        model = super()._load(config, serialization_dir, *args, **kwargs)
        model.restore(folder)
        return model

    @property
    def splitting_rules(self) -> dict[str, SplittingRules]:
        return self.manifest.splitting

    @splitting_rules.setter
    def splitting_rules(self, rules: dict[str, SplittingRules]) -> None:
        self.manifest.splitting = rules

    def vocabulary(self, namespace: str) -> list[str]:
        return namespaces.entries(self.vocab, namespace)

    def study(self, sentences: Sequence[Sentence]) -> None:
        """Sees the training sentences, in order, before training starts."""
        for embedder in self._embedders():
            embedder.study(sentences)

    def store(self, folder: Path) -> None:
        """Put what tagging needs besides weights in `folder`, which becomes the archive."""
        for embedder in self._embedders():
            embedder.store(folder)

    def restore(self, folder: Path) -> None:
        """Read the manifest of the archive that is unpacked in `folder`."""
        if (folder / MANIFEST).exists():  # a config may have left it out of the archive
            self.manifest = Manifest.from_json(json.loads((folder / MANIFEST).read_bytes()))

    def _embedders(self) -> list[Embedder]:
        return [module for module in self.modules() if isinstance(module, Embedder)]

    def find(self, sentences: Sequence[Sentence], languages: Sequence[str]) -> list[Found]:
        """One batch's entities, with confidences."""
        raise NotImplementedError

    def check_language(self, language: str) -> None:
        check_language(language, self.languages)

    def check_batch_languages(self, languages: Sequence[str]) -> None:
        """For `forward`, whose errors AllenNLP's commands would show with a traceback."""
        with without_traceback():
            for language in set(languages):
                self.check_language(language)

    def mask_of(self, sentences: Sequence[Sentence]) -> torch.Tensor:
        lengths = torch.tensor([len(sentence.tokens) for sentence in sentences])
        mask = torch.arange(int(lengths.max())) < lengths.unsqueeze(1)
        return mask.to(next(self.parameters()).device)

    def report(
        self,
        found: Sequence[Found],
        sentences: Sequence[Sentence],
        languages: Sequence[str],
        *,
        score: bool,
    ) -> dict[str, Any]:
        """A batch's output, which is also counted in the metric if `score`."""
        spans = [result.spans for result in found]
        if score:
            self._metric(spans, (sentence.spans for sentence in sentences), languages)
        tags = (
            self.tags.scheme.encode(sentence_spans, len(sentence.tokens))
            for sentence_spans, sentence in zip(spans, sentences, strict=True)
        )
        return {"spans": spans, "tags": [list(map(str, sentence_tags)) for sentence_tags in tags]}

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        return self._metric.get_metric(reset)


def _check_tags(tags: TagSet) -> None:
    types = {tag.type for tag in tags.tags} - {""}
    if not types:
        raise UserError("the training data has no entities; tag some, or check `tag_column`")
    if len(types) > MAX_MODEL_TYPES:
        raise UserError(
            f"{len(types)} entity types is over the limit of {MAX_MODEL_TYPES}; "
            "check `tag_column`, or join types with `type_map`"
        )
    if set(tags.tags) != {OUTSIDE}.union(*map(tags.scheme.tags_of, types)):
        raise ConfigurationError(f"expected the reader's `tag_scheme` to be {tags.scheme.name} too")
