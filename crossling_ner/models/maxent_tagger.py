"""Curran and Clark's log-linear tagger."""

import json
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any, Optional

import numpy as np
import torch
import torch.nn.functional as F
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from scipy import sparse

from crossling_ner.corpus import Sentence
from crossling_ner.corpus.gazetteer import fold_of
from crossling_ner.errors import UserError, without_traceback
from crossling_ner.models.base import SpanTagger
from crossling_ner.modules.decoders.lattice import FORBIDDEN
from crossling_ner.modules.decoders.search import Found, Search
from crossling_ner.modules.maxent.estimation import estimate
from crossling_ner.modules.maxent.features import RARE_BELOW, history_features, sentence_features
from crossling_ner.modules.maxent.histories import Histories
from crossling_ner.modules.maxent.lexicon import Lexicon, Memory
from crossling_ner.modules.name_lists import NameLists
from crossling_ner.vectors.store import ARCHIVE_FOLDER

_STORED = f"{ARCHIVE_FOLDER}/maxent.json"


@Model.register("maxent_tagger")
class MaxentTagger(SpanTagger):
    """
    Trained by the "lbfgs" trainer. `history` is how many previous tags it sees. With `pos`, it
    uses the training data's POS column if there is one. With `tag_dictionary`, a frequent word
    gets only O or a type that it had in training. See `NameLists` for the gazetteer's arguments.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        languages: list[str],
        tag_scheme: str = "iob2",
        history: int = 2,
        pos: bool = True,
        tag_dictionary: bool = False,
        search: str = "viterbi",
        beam_size: int = 5,
        lists: Optional[dict[str, Any]] = None,
        training_names: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, languages, tag_scheme, **kwargs)
        if len(languages) > 1 or history not in (1, 2):
            raise ConfigurationError(
                f"expected one language and a `history` of 1 or 2, got {languages} and {history}"
            )
        with without_traceback():
            self.histories = Histories(self.tags, history)
            self._names = NameLists(lists or {}, training_names, self.serialization_dir)
        self.search = Search(self.histories.as_tags, search, beam_size)
        self._history = history
        self._tag_dictionary = tag_dictionary
        self._memory = Memory()
        self._stored = Path(self.serialization_dir, _STORED) if self.serialization_dir else None
        if self._stored and self._stored.exists():
            self._adopt(**json.loads(self._stored.read_bytes()))
        else:
            self._adopt(features=[], lexicon={}, pos=pos)

    def _adopt(self, features: list[str], lexicon: dict[str, Any], pos: bool) -> None:
        self._rows = {feature: row for row, feature in enumerate(features)}
        self._lexicon = Lexicon(lexicon)
        self._pos = pos
        self.weights = torch.nn.Parameter(torch.zeros(len(features), len(self.tags)), False)
        states = self.histories.states
        self._history_rows = self._bags([history_features(list(map(str, s))) for s in states])

    def study(self, sentences: Sequence[Sentence]) -> None:
        self._names.study(sentences)

    def fit(self, sentences: Sequence[Sentence], sigma: float, iterations: int) -> float:
        """Returns the loss for each token."""
        self._pos = self._pos and any(sentence.pos for sentence in sentences)
        self._lexicon = Lexicon.of(sentences)
        tag_ids = {str(tag): n for n, tag in enumerate(self.tags.tags)}
        rows: dict[str, int] = {}
        columns, ends, gold = array("i"), [0], []
        for features, tag in self._training_contexts(sentences):
            columns.extend([rows.setdefault(feature, len(rows)) for feature in features])
            ends.append(len(columns))
            gold.append(tag_ids[tag])
        contexts = sparse.csr_matrix((np.ones(len(columns)), columns, ends))
        weights, loss = estimate(contexts, np.array(gold), len(self.tags), sigma, iterations)

        stored: dict[str, Any] = {
            "features": list(rows),
            "lexicon": self._lexicon.counts,
            "pos": self._pos,
        }
        self._adopt(**stored)
        self.weights.copy_(torch.from_numpy(weights))
        if self._stored:
            self._stored.parent.mkdir(exist_ok=True)
            self._stored.write_text(json.dumps(stored))
        return loss / len(gold)

    def _training_contexts(self, sentences: Sequence[Sentence]) -> Iterator[tuple[list[str], str]]:
        folds = [fold_of(position, len(sentences)) for position in range(len(sentences))]
        memory, fold = Memory(), None
        for sentence, own_fold in zip(sentences, folds, strict=True):
            if own_fold != fold:
                # A word seen once would otherwise give its own gold tag away to its neighbours.
                fold = own_fold
                others = Lexicon.of(s for s, f in zip(sentences, folds, strict=True) if f != fold)
            remembered = memory.recall(sentence.tokens, sentence.document)
            tags = list(map(str, self.tags.scheme.encode(sentence.spans, len(sentence.tokens))))
            before = ["O"] * self._history + tags
            for n, features in enumerate(self._features(sentence, remembered, others)):
                yield features + history_features(before[n : n + self._history]), tags[n]
            memory.update(sentence)

    def _features(
        self, sentence: Sentence, remembered: Sequence[str], held_out: Lexicon | None = None
    ) -> list[list[str]]:
        if self._pos and not sentence.pos:
            raise UserError(
                'this model needs each token\'s part of speech; give a POS column or "pos" in '
                "JSON, or train one without POS (lecture/maxent_no_pos.jsonnet)"
            )
        return sentence_features(
            sentence,
            self._lexicon,
            remembered=remembered,
            matches=self._names.matches(sentence, training=held_out is not None),
            with_pos=self._pos,
            unigram_lexicon=held_out,
        )

    def forward(
        self, tokens: list[Sentence], language: list[str], tags: Optional[torch.Tensor] = None
    ) -> dict[str, Any]:
        """Batches must come in the corpus's order, since the memory runs on through them."""
        with without_traceback():
            for name in set(language):
                self.check_language(name)
            found = [self.find_in_order(s, s.document, self._memory) for s in tokens]
        return self.report(found, tokens, language, score=tags is not None)

    def find(self, sentences: Sequence[Sentence], languages: Sequence[str]) -> list[Found]:
        memory = Memory()
        return [self.find_in_order(sentence, sentence.document, memory) for sentence in sentences]

    def find_in_order(self, sentence: Sentence, document: object, memory: Memory) -> Found:
        edges = self.edges(sentence, memory.recall(sentence.tokens, document))
        mask = self.mask_of([sentence])
        (found,) = self.search.find(self.search.constrain(edges, mask), mask, self.languages, True)
        memory.update(replace(sentence, spans=tuple(found.spans)))
        return found

    def edges(self, sentence: Sentence, remembered: Sequence[str]) -> torch.Tensor:
        """shape: (1, length, states, states)"""
        own = self._scores(self._bags(self._features(sentence, remembered)))
        log_probabilities = (own.unsqueeze(1) + self._scores(self._history_rows)).log_softmax(2)
        if self._tag_dictionary:
            unseen = own.new_tensor([self._unseen_tags(word) for word in sentence.tokens]).bool()
            log_probabilities.masked_fill_(unseen.unsqueeze(1), FORBIDDEN)
        return self.histories.edges(log_probabilities.unsqueeze(0))

    def strongest_features(self, count: int) -> dict[str, list[tuple[str, float]]]:
        names = list(self._rows)
        weights, rows = self.weights.T.topk(min(count, len(names)))
        return {
            str(tag): [
                (names[row], weight) for row, weight in zip(*best, strict=True) if weight > 0
            ]
            for tag, *best in zip(self.tags.tags, rows.tolist(), weights.tolist(), strict=True)
        }

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        if reset:
            self._memory = Memory()
        return super().get_metrics(reset)

    def _unseen_tags(self, word: str) -> list[bool]:
        if self._lexicon.frequency(word) < RARE_BELOW:
            return [False] * len(self.tags)
        return [tag.type not in ("", *self._lexicon.counts[word]) for tag in self.tags.tags]

    def _bags(self, features: Sequence[Sequence[str]]) -> tuple[torch.Tensor, torch.Tensor]:
        bags = [[self._rows[name] for name in names if name in self._rows] for names in features]
        starts = list(accumulate(map(len, bags[:-1]), initial=0))
        return torch.tensor([row for bag in bags for row in bag]).long(), torch.tensor(starts)

    def _scores(self, bags: tuple[torch.Tensor, torch.Tensor]) -> torch.Tensor:
        rows, starts = (part.to(self.weights.device) for part in bags)
        return F.embedding_bag(rows, self.weights, starts, mode="sum")
