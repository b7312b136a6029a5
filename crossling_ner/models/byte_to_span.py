"""The byte-to-span tagger of Gillick, Brunk, Vinyals and Subramanya 2016."""

import math
import random
from collections.abc import Sequence
from typing import Any, Optional

import torch
import torch.nn.functional as F
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model

from crossling_ner.corpus import Sentence
from crossling_ner.models.base import SpanTagger
from crossling_ner.modules.byte_segments import ByteText, Mention, Segment
from crossling_ner.runtime.search import Found

# The LSTM's inputs are the 256 bytes, these three, and then the symbols that it writes.
_PADDING, _DROPPED, _GO, _FIRST_SYMBOL = 256, 257, 258, 259
_STOP = 0
_NO_TARGET = -100  # which `cross_entropy` passes over


@Model.register("byte_to_span")
class ByteToSpan(SpanTagger):
    """
    An LSTM reads a segment of a sentence's UTF-8 bytes backwards, then writes each name in it as
    three symbols (start, length, type), and a stop. It is never told the language. Tagging is
    greedy, over segments that overlap by half, and keeps to the edges of tokens.

    Args:
        segment_length: In bytes. No longer name can be found.
        embedding_size, hidden_size, layers: The LSTM's.
        dropout: Falls on each layer's output.
        byte_dropout: The share of bytes that training replaces with a marker.
        bfloat16: Does nothing; stored models' configs name it.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        languages: list[str],
        tag_scheme: str = "iob2",
        segment_length: int = 60,
        embedding_size: int = 64,
        hidden_size: int = 320,
        layers: int = 1,
        dropout: float = 0.0,
        byte_dropout: float = 0.0,
        bfloat16: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, languages, tag_scheme, **kwargs)
        if segment_length < 2:
            raise ConfigurationError(f"expected a `segment_length` over 1, got {segment_length}")
        self._length = segment_length
        self._types = sorted({tag.type for tag in self.tags.tags} - {""})
        self._dropout, self._byte_dropout = dropout, byte_dropout
        # After the stop come the symbols for starts, for lengths and for types.
        self._first_start, self._first_length = 1, 1 + segment_length
        self._first_type = 1 + 2 * segment_length
        symbols = self._first_type + len(self._types)
        self.embedding = torch.nn.Embedding(_FIRST_SYMBOL + symbols, embedding_size)
        between = dropout if layers > 1 else 0.0
        self.lstm = torch.nn.LSTM(embedding_size, hidden_size, layers, dropout=between)
        self.output = torch.nn.Linear(hidden_size, symbols)
        with torch.no_grad():  # keep gates start open, or the first bytes read are forgotten
            for layer in range(layers):
                getattr(self.lstm, f"bias_hh_l{layer}").chunk(4)[1].add_(1)

    def forward(
        self, tokens: list[Sentence], language: list[str], tags: Optional[torch.Tensor] = None
    ) -> dict[str, Any]:
        """`tags` only says that the sentences' own spans are gold."""
        self.check_batch_languages(language)
        output: dict[str, Any] = {}
        if tags is not None:
            output["loss"] = self._loss(tokens)
        if not self.training or tags is None:
            found = self.find(tokens, language)
            output |= self.report(found, tokens, language, score=tags is not None)
        return output

    @torch.no_grad()
    def find(self, sentences: Sequence[Sentence], languages: Sequence[str]) -> list[Found]:
        texts = [ByteText(sentence) for sentence in sentences]
        by_text = [text.overlapping(self._length) for text in texts]
        written = iter(self._write([segment for own in by_text for segment in own]))
        return [
            text.merge([(segment, next(written)) for segment in own])
            for text, own in zip(texts, by_text, strict=True)
        ]

    def _loss(self, sentences: Sequence[Sentence]) -> torch.Tensor:
        generator = random if self.training else random.Random(0)
        segments = [
            s
            for text in map(ByteText, sentences)
            for s in text.tiled(self._length, generator.random())
        ]
        rows = [torch.tensor([*self._symbols_of(segment), _STOP]) for segment in segments]
        # shape: (symbols, segments)
        targets = torch.nn.utils.rnn.pad_sequence(rows, padding_value=_NO_TARGET)
        targets = targets.to(self.output.weight.device)
        inputs = torch.cat([self._inputs(segments), targets[:-1].clamp(min=0) + _FIRST_SYMBOL])
        states, _ = self.lstm(self.embedding(inputs))
        writing = F.dropout(states[-len(targets) :], self._dropout, self.training)
        scores = self.output(writing).flatten(0, 1)
        return F.cross_entropy(scores, targets.flatten(), reduction="sum") / len(segments)

    def _symbols_of(self, segment: Segment) -> list[int]:
        return [
            symbol
            for start, end, name in segment.names
            if name in self._types
            for symbol in (
                self._first_start + start,
                self._first_length + end - start - 1,
                self._first_type + self._types.index(name),
            )
        ]

    def _inputs(self, segments: Sequence[Segment]) -> torch.Tensor:
        """Each segment's bytes, last first, then the sign to write. shape: (steps, segments)"""
        padded = [[*s.content, *[_PADDING] * (self._length - len(s.content))] for s in segments]
        inputs = torch.tensor(padded, device=self.output.weight.device).T.flip(0)
        if self.training:
            is_dropped = torch.rand(inputs.shape, device=inputs.device) < self._byte_dropout
            inputs = inputs.masked_fill(is_dropped & (inputs != _PADDING), _DROPPED)
        return F.pad(inputs, (0, 0, 0, 1), value=_GO)

    def _write(self, segments: Sequence[Segment]) -> list[list[Mention]]:
        """The names of each segment. The probability of a name is that of its three symbols."""
        mentions: list[list[Mention]] = [[] for _ in segments]
        inputs, memory = self._inputs(segments), None

        def choose(allowed: Sequence[Sequence[int]]) -> list[tuple[int, float]]:
            """For each segment, the likeliest of its `allowed` symbols, and its probability."""
            nonlocal inputs, memory
            states, memory = self.lstm(self.embedding(inputs), memory)
            rows = self.output(states[-1]).softmax(dim=1).tolist()
            best = [max(own, key=row.__getitem__) for own, row in zip(allowed, rows, strict=True)]
            inputs = inputs.new_tensor([best]) + _FIRST_SYMBOL
            return [(symbol, row[symbol]) for symbol, row in zip(best, rows, strict=True)]

        # Where each segment's next name may start, which is past its end once it has stopped.
        free = [0] * len(segments)
        while min(free) < self._length:
            starts = choose(list(map(self._allowed_starts, segments, free)))
            lengths = choose(list(map(self._allowed_lengths, segments, (s for s, _ in starts))))
            types = choose([range(self._first_type, self.output.out_features)] * len(segments))
            for n, chosen in enumerate(zip(starts, lengths, types, strict=True)):
                start, length, name = (symbol for symbol, _ in chosen)
                if start == _STOP:
                    free[n] = self._length
                    continue
                start -= self._first_start
                free[n] = start + length - self._first_length + 1
                probability = math.prod(chance for _, chance in chosen)
                entity_type = self._types[name - self._first_type]
                mentions[n].append(Mention(start, free[n], entity_type, probability))
        return mentions

    def _allowed_starts(self, segment: Segment, free: int) -> list[int]:
        return [_STOP, *(self._first_start + s for s, _ in segment.tokens if s >= free)]

    def _allowed_lengths(self, segment: Segment, start_symbol: int) -> list[int]:
        if start_symbol == _STOP:
            return [_STOP]
        start = start_symbol - self._first_start
        return [self._first_length + end - start - 1 for _, end in segment.tokens if end > start]
