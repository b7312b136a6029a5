"""
Tagging with a BiLSTM over context-free embedders. Everything up to the LSTM's input gates then
depends on the word alone and is cached, which leaves only the recurrent product for each token.
"""

from collections.abc import Sequence

import numpy as np
import torch

from crossling_ner.corpus import Sentence
from crossling_ner.models.base import SpanTagger
from crossling_ner.models.crossling_tagger import CrosslingTagger
from crossling_ner.modules.bilstm import BiLstm
from crossling_ner.modules.decoders.search import Found
from crossling_ner.modules.recurrence import Steps, recur_over_table

CACHED_WORDS = 40_000
"""For each language. It must exceed a batch's tokens."""


class FastPath:
    """One language of a model. Not thread-safe, and blind to later changes of the weights."""

    @staticmethod
    def fits(model: SpanTagger) -> bool:
        return (
            type(model) is CrosslingTagger
            and model.embedders.is_context_free
            and type(model.encoder.copies[0]) is BiLstm
        )

    def __init__(self, model: CrosslingTagger, language: str, capacity: int = CACHED_WORDS) -> None:
        self._model = model
        self._language = language
        self._decoder = model.decoder[language]
        with torch.no_grad():
            self._input_weight, self._bias, weight = model.encoder[language].stacked_weights()
        self._recurrent_weight = weight.contiguous()
        # shape: (direction, size, tags)
        self._emission_weight = self._decoder.emission.weight.detach().T.reshape(
            2, weight.size(1), -1
        )

        self._gates = self._bias.new_empty(capacity, len(self._bias))
        self._slot_of: dict[str, int] = {}
        self._word_in: list[str | None] = [None] * capacity
        self._last_used = np.zeros(capacity, dtype=np.int64)
        self._clock = 0

    def find(self, sentences: Sequence[Sentence]) -> list[Found]:
        mask = self._model.mask_of(sentences)
        languages = [self._language] * len(sentences)
        edges = self._model.edges_from(self.emissions(sentences), languages, mask)
        return self._model.search(edges, languages, mask, confidence=True)

    def emissions(self, sentences: Sequence[Sentence]) -> torch.Tensor:
        """shape: (batch, length, tags)"""
        lengths = np.array([len(sentence.tokens) for sentence in sentences])
        mask = np.arange(lengths.max()) < lengths[:, None]
        slots = np.zeros(mask.shape, dtype=np.int64)
        slots[mask] = self._slots([token for sentence in sentences for token in sentence.tokens])
        steps = Steps(lengths.tolist(), mask.shape[1])
        device = self._gates.device
        rows = torch.from_numpy(2 * slots.ravel()[steps.places] + np.arange(2)[:, None]).to(device)
        table = self._gates.view(-1, self._recurrent_weight.size(2))
        states = recur_over_table(table, rows, self._recurrent_weight, steps.running)

        scores = torch.bmm(states, self._emission_weight).flatten(0, 1)
        places = torch.from_numpy(steps.places).flatten().to(device)
        emissions = self._decoder.emission.bias.repeat(mask.size, 1)
        return emissions.index_add_(0, places, scores).view(*mask.shape, -1)

    def _slots(self, tokens: list[str]) -> np.ndarray:
        """Each token's row of the cache, where new words replace the least recently used."""
        self._clock += 1
        slot_of = self._slot_of
        distinct = dict.fromkeys(tokens)
        self._last_used[[slot_of[word] for word in distinct if word in slot_of]] = self._clock
        if new := [word for word in distinct if word not in slot_of]:
            embedded = self._model.embedders.embed_words(new, self._language)
            if len(slot_of) + len(new) <= len(self._word_in):
                free = np.arange(len(slot_of), len(slot_of) + len(new))
            else:
                free = np.argpartition(self._last_used, len(new) - 1)[: len(new)]
            gates = torch.nn.functional.linear(embedded, self._input_weight, self._bias)
            self._gates.index_copy_(0, torch.from_numpy(free).to(gates.device), gates)
            self._last_used[free] = self._clock
            for slot, word in zip(free.tolist(), new, strict=True):
                if (evicted := self._word_in[slot]) is not None:
                    del slot_of[evicted]
                slot_of[word], self._word_in[slot] = slot, word
        return np.fromiter(map(slot_of.__getitem__, tokens), np.int64, len(tokens))
