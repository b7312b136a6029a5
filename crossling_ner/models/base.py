"""What every tagger here offers to the trainer and to the tagging API."""

from collections.abc import Sequence
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model

from crossling_ner.corpus import Sentence
from crossling_ner.corpus.schemes import scheme_named
from crossling_ner.errors import UserError, without_traceback
from crossling_ner.modules.decoders.search import Found
from crossling_ner.modules.embedders.base import Embedder
from crossling_ner.modules.tag_set import TagSet
from crossling_ner.training.archive_parts import read_splitting_rules
from crossling_ner.training.span_metric import LanguageSpanF1


class SpanTagger(Model):
    """`languages` starts with the target, whose scores are the unsuffixed metrics."""

    default_predictor = "crossling"

    def __init__(
        self, vocab: Vocabulary, languages: list[str], tag_scheme: str, **kwargs: Any
    ) -> None:
        super().__init__(vocab, **kwargs)
        if not languages or len(set(languages)) < len(languages):
            raise ConfigurationError(f"expected one or more distinct languages, got {languages}")
        self.languages = languages
        with without_traceback():
            self.tags = TagSet.from_vocab(vocab, scheme_named(tag_scheme), languages)
        folder = self.serialization_dir
        self.splitting_rules = read_splitting_rules(folder) if folder else {}
        self._metric = LanguageSpanF1(languages[0])

    def study(self, sentences: Sequence[Sentence]) -> None:
        """Sees the training sentences, in order, before training starts."""
        for module in self.modules():
            if isinstance(module, Embedder):
                module.study(sentences)

    def find(self, sentences: Sequence[Sentence], languages: Sequence[str]) -> list[Found]:
        """One batch's entities, with confidences."""
        raise NotImplementedError

    def check_language(self, language: str) -> None:
        if language not in self.languages:
            raise UserError(
                f"the model has no language {language!r}; it has {', '.join(self.languages)}"
            )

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
