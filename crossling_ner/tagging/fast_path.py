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
        encoder = model.encoder[language]
        directions = (encoder.rightward, encoder.leftward)
        self._size = encoder.rightward.hidden_size

        def both(name: str) -> torch.Tensor:
            # tanh(x) = 2 sigmoid(2x) - 1, so with the cell gate doubled one sigmoid serves all.
            stacked = torch.stack([getattr(lstm, name).detach() for lstm in directions])
            stacked[:, 2 * self._size : 3 * self._size] *= 2
            return stacked

        self._input_weight = both("weight_ih_l0").flatten(0, 1)
        self._bias = (both("bias_ih_l0") + both("bias_hh_l0")).flatten()
        # shape: (direction, size, 4 * size)
        self._recurrent_weight = both("weight_hh_l0").transpose(1, 2).contiguous()
        # shape: (direction, size, tags)
        self._emission_weight = self._decoder.emission.weight.detach().T.reshape(2, self._size, -1)

        self._gates = self._bias.new_empty(capacity, len(self._bias))
        self._slot_of: dict[str, int] = {}
        self._word_in: list[str | None] = [None] * capacity
        self._last_used = np.zeros(capacity, dtype=np.int64)
        self._clock = 0

    def find(self, sentences: Sequence[Sentence]) -> list[Found]:
        """`sentences` go from the longest to the shortest."""
        mask = self._model.mask_of(sentences)
        edges = self._decoder.edges(self.emissions(sentences), mask)
        return self._model.search(edges, [self._language] * len(sentences), mask, confidence=True)

    def emissions(self, sentences: Sequence[Sentence]) -> torch.Tensor:
        """shape: (batch, length, tags)"""
        lengths = np.array([len(sentence.tokens) for sentence in sentences])
        slots = self._slots([token for sentence in sentences for token in sentence.tokens])
        # Step by step, the sentences that are still running: always the first few.
        steps, rows = np.nonzero(np.arange(lengths[0])[:, None] < lengths)
        positions = np.stack([steps, lengths[rows] - 1 - steps])
        tokens = (np.cumsum(lengths) - lengths)[rows] + positions
        device = self._gates.device
        gate_rows = torch.from_numpy(2 * slots[tokens] + np.arange(2)[:, None]).to(device)
        states = self._recur(gate_rows, np.bincount(steps).tolist())

        scores = torch.bmm(states, self._emission_weight).flatten(0, 1)
        places = torch.from_numpy(rows * lengths[0] + positions).flatten().to(device)
        emissions = self._decoder.emission.bias.repeat(len(lengths) * int(lengths[0]), 1)
        return emissions.index_add_(0, places, scores).view(len(lengths), int(lengths[0]), -1)

    def _recur(self, gate_rows: torch.Tensor, running: list[int]) -> torch.Tensor:
        """Both directions at once. shape: (direction, tokens, size)"""
        table = self._gates.view(-1, 4 * self._size)
        states = table.new_empty(2, gate_rows.size(1), self._size)
        hidden, cell = table.new_zeros(2, 2, running[0], self._size)
        for rows, output in zip(gate_rows.split(running, 1), states.split(running, 1), strict=True):
            count = rows.size(1)
            gates = table.index_select(0, rows.flatten()).view(2, count, -1)
            gates.baddbmm_(hidden[:, :count], self._recurrent_weight).sigmoid_()
            admit, keep, candidate, expose = gates.chunk(4, dim=2)
            cell = (cell[:, :count] * keep).addcmul_(admit, candidate, value=2).sub_(admit)
            hidden = torch.mul(cell.tanh(), expose, out=output)
        return states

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
