"""The neural tagger: embedders, an encoder and a decoder, each shared between languages or not."""

from collections.abc import Sequence
from typing import Any, Optional

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import is_distributed
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder
from allennlp.nn import InitializerApplicator

from crossling_ner.corpus import Sentence
from crossling_ner.errors import without_traceback
from crossling_ner.models.base import SpanTagger
from crossling_ner.modules.bilstm import BiLstm
from crossling_ner.modules.decoders.base import Decoder
from crossling_ner.modules.decoders.lattice import FORBIDDEN
from crossling_ner.modules.decoders.search import Found
from crossling_ner.modules.embedders.base import Embedder
from crossling_ner.modules.embedders.stack import EmbedderStack
from crossling_ner.modules.sharing import Sharing


@Model.register("crossling_tagger")
class CrosslingTagger(SpanTagger):
    """
    `sharing` gives a mode (see `Sharing`) to "encoder", "decoder", "projector" or an embedder's
    name. `dropout` falls on the embedders' output, once for each distinct word of a batch, and
    `output_dropout` on the encoder's. The loss is weighted by language with `loss_weights`, and
    averaged over each "sentence" or "token". With `fold_foreign_types`, the scores of types that a
    language lacks count as its O, and do not compete with O for the best path.

    With a `caseless_rate` over 0, a sentence whose letter case says nothing is read in small
    letters and marked as such, and so in training is that share of the other sentences.

    `bfloat16` does nothing; stored models' configs name it.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        languages: list[str],
        embedders: dict[str, Lazy[Embedder]],
        encoder: Lazy[Seq2SeqEncoder],
        decoder: Lazy[Decoder],
        tag_scheme: str = "iobes",
        sharing: Optional[dict[str, Any]] = None,
        dropout: float = 0.5,
        output_dropout: float = 0.0,
        loss_weights: Optional[dict[str, float]] = None,
        loss_per: str = "sentence",
        initializer: Optional[InitializerApplicator] = None,
        fold_foreign_types: bool = False,
        caseless_rate: float = 0.0,
        bfloat16: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, languages, tag_scheme, **kwargs)
        if loss_per not in ("sentence", "token"):
            raise ConfigurationError(f'expected `loss_per` "sentence" or "token", got {loss_per!r}')
        self._loss_per = loss_per
        self._loss_weights = loss_weights or {}
        if not set(self._loss_weights) <= set(languages):
            raise ConfigurationError(f"expected `loss_weights` for {languages}, got {loss_weights}")
        self._dropout = dropout
        self._output_dropout = output_dropout
        self._folds = fold_foreign_types and not all(all(self.tags.own(k)) for k in languages)

        parts = Sharing(languages, sharing or {})
        with without_traceback():
            self.embedders = EmbedderStack(embedders, parts, caseless_rate)
        size = self.embedders.get_output_dim()
        # AllenNLP's encoders call their input's size by either name.
        inputs = {"input_size": size, "input_dim": size, "input_parts": self.embedders.columns}
        self.encoder = parts.build("encoder", lambda _: encoder.construct(**inputs))
        state_size = self.encoder.get_output_dim()
        self.decoder = parts.build(
            "decoder", lambda _: decoder.construct(input_dim=state_size, tags=self.tags)
        )
        parts.check_all_parts_exist()
        if initializer is not None:
            initializer(self)

    def forward(
        self, tokens: list[Sentence], language: list[str], tags: Optional[torch.Tensor] = None
    ) -> dict[str, Any]:
        """`tags` marks the tags allowed at each token. shape: (batch, length, tags)"""
        self.check_batch_languages(language)
        with without_traceback():
            mask = self.mask_of(tokens)
            edges = self.edges(tokens, language, mask)
        output: dict[str, Any] = {}
        if tags is not None:
            decoder = self.decoder[language[0]]  # its copies differ in their weights alone
            if self._folds:
                tags = tags & self._own_tags(language, tags.device)
            weights = edges.new_tensor([self._loss_weights.get(name, 1.0) for name in language])
            count = len(tokens) if self._loss_per == "sentence" else mask.sum()
            output["loss"] = decoder.losses(edges, tags, mask) @ weights / count
            if self.training and is_distributed():
                # Workers wait for every weight's gradient, even an absent language's.
                output["loss"] += 0 * sum(weight.flatten()[0] for weight in self.parameters())
        if not self.training or tags is None:
            found = self.search(edges, language, mask, confidence=False)
            output |= self.report(found, tokens, language, score=tags is not None)
        return output

    def edges(
        self, sentences: Sequence[Sentence], languages: Sequence[str], mask: torch.Tensor
    ) -> torch.Tensor:
        """shape: (batch, length, previous tag, tag)"""
        encoded = self._drop(self.encode(sentences, languages, mask), self._output_dropout)
        emissions = self.decoder.by_rows(languages, lambda d, x: d.emission(x), encoded)
        return self.edges_from(emissions, languages, mask)

    def encode(
        self, sentences: Sequence[Sentence], languages: Sequence[str], mask: torch.Tensor
    ) -> torch.Tensor:
        """The encoder's states. shape: (batch, length, size)"""
        vectors, ids = self.embedders(sentences, languages, mask)
        vectors = self._drop(vectors, self._dropout)

        def encode(encoder: Seq2SeqEncoder, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
            if type(encoder) is BiLstm:
                return encoder.encode_rows(vectors, ids, mask)
            return encoder(torch.nn.functional.embedding(ids, vectors) * mask.unsqueeze(2), mask)

        return self.encoder.by_rows(languages, encode, ids, mask)

    def edges_from(
        self, emissions: torch.Tensor, languages: Sequence[str], mask: torch.Tensor
    ) -> torch.Tensor:
        if self._folds:
            own = self._own_tags(languages, emissions.device)
            is_outside = torch.arange(len(self.tags), device=own.device) == self.tags.outside
            outside = emissions.masked_fill(own & ~is_outside, FORBIDDEN).logsumexp(2, keepdim=True)
            emissions = torch.where(is_outside, outside, emissions.masked_fill(~own, FORBIDDEN))
        return self.decoder.by_rows(languages, lambda d, x, m: d.edges(x, m), emissions, mask)

    def search(
        self, edges: torch.Tensor, languages: Sequence[str], mask: torch.Tensor, *, confidence: bool
    ) -> list[Found]:
        decoder = self.decoder[languages[0]]
        return decoder.search.find(decoder.for_search(edges, mask), mask, languages, confidence)

    def find(self, sentences: Sequence[Sentence], languages: Sequence[str]) -> list[Found]:
        mask = self.mask_of(sentences)
        return self.search(self.edges(sentences, languages, mask), languages, mask, confidence=True)

    def _own_tags(self, languages: Sequence[str], device: torch.device) -> torch.Tensor:
        """shape: (batch, 1, tags)"""
        own = {language: self.tags.own(language) for language in set(languages)}
        return torch.tensor([[own[language]] for language in languages], device=device)

    def _drop(self, values: torch.Tensor, rate: float) -> torch.Tensor:
        if not self.training or not rate:
            return values
        # Drawing random numbers is slow on a CPU, so each draw serves four values.
        draws = values.new_empty(values.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
        chances = draws.view(torch.int16)[: values.numel()].view(values.shape).to(values.dtype)
        return values * chances.ge_((rate - 0.5) * 2**16).div_(1 - rate)
