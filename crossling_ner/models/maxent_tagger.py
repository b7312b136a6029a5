"""Curran and Clark's log-linear tagger."""

import json
from array import array
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Optional

import numpy as np
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from scipy import sparse

from crossling_ner.corpus import Sentence
from crossling_ner.corpus.gazetteer import fold_of
from crossling_ner.errors import without_traceback
from crossling_ner.locations import STORED_FEATURES, STORED_NAMES
from crossling_ner.models.base import SpanTagger
from crossling_ner.modules.maxent_estimation import estimate
from crossling_ner.modules.name_lists import NameLists
from crossling_ner.runtime.maxent.features import history_features, sentence_features
from crossling_ner.runtime.maxent.lexicon import Lexicon, Memory
from crossling_ner.runtime.maxent.network import MaxentNetwork, check_parts_of_speech
from crossling_ner.runtime.search import METHODS, Found


@Model.register("maxent_tagger")
class MaxentTagger(SpanTagger):
    """
    Trained by the "lbfgs" trainer. `history` is how many previous tags it sees. With `pos`, it
    uses the training data's POS column if there is one. With `tag_dictionary`, a frequent word
    gets only O or a type that it had in training. See `NameLists` for the gazetteer's arguments.
    A model that is being loaded names the folder of its archive as `stored`.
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
        stored: Optional[str] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, languages, tag_scheme, **kwargs)
        if len(languages) > 1 or history not in (1, 2):
            raise ConfigurationError(
                f"expected one language and a `history` of 1 or 2, got {languages} and {history}"
            )
        if search not in METHODS:
            raise ConfigurationError(f"expected `search` to be one of {METHODS}, got {search!r}")
        self._history = history
        self._settings = (history, tag_dictionary, search, beam_size)
        self._memory = Memory()
        learned: dict[str, Any] = {"features": [], "lexicon": {}, "pos": pos}
        if stored:
            learned = json.loads(Path(stored, STORED_FEATURES).read_bytes())
        with without_traceback():
            stored_names = stored and str(Path(stored, STORED_NAMES))
            self._names = NameLists(lists or {}, training_names, stored_names)
            self._adopt(learned, np.zeros((len(learned["features"]), len(self.tags))))

    @classmethod
    def stored_arguments(cls, arguments: dict[str, Any], folder: Path) -> dict[str, Any]:
        return arguments | {"stored": str(folder)}

    def _adopt(self, learned: dict[str, Any], weights: np.ndarray) -> None:
        self._learned = learned
        self.weights = torch.nn.Parameter(torch.from_numpy(weights).float(), requires_grad=False)
        self._build_network()

    def _build_network(self) -> None:
        weights = self.weights.detach().cpu().numpy()
        self.network = MaxentNetwork(
            self.tags, self._learned, weights, self._names.gazetteer, *self._settings
        )

    def load_state_dict(self, *args: Any, **kwargs: Any) -> Any:
        result = super().load_state_dict(*args, **kwargs)
        self._build_network()
        return result

    def study(self, sentences: Sequence[Sentence]) -> None:
        self._names.study(sentences)

    def store(self, folder: Path) -> None:
        self._names.store(folder)
        (folder / STORED_FEATURES).write_text(json.dumps(self._learned))

    def fit(self, sentences: Sequence[Sentence], sigma: float, iterations: int) -> float:
        """Returns the loss for each token."""
        pos = self._learned["pos"] and any(sentence.pos for sentence in sentences)
        lexicon = Lexicon.of(sentences)
        tag_ids = {str(tag): n for n, tag in enumerate(self.tags.tags)}
        rows: dict[str, int] = {}
        columns, ends, gold = array("i"), [0], []
        for features, tag in self._training_contexts(sentences, lexicon, pos):
            columns.extend([rows.setdefault(feature, len(rows)) for feature in features])
            ends.append(len(columns))
            gold.append(tag_ids[tag])
        contexts = sparse.csr_matrix((np.ones(len(columns)), columns, ends))
        weights, loss = estimate(contexts, np.array(gold), len(self.tags), sigma, iterations)
        self._adopt({"features": list(rows), "lexicon": lexicon.counts, "pos": pos}, weights)
        return loss / len(gold)

    def _training_contexts(
        self, sentences: Sequence[Sentence], lexicon: Lexicon, pos: bool
    ) -> Iterator[tuple[list[str], str]]:
        folds = [fold_of(position, len(sentences)) for position in range(len(sentences))]
        memory, fold = Memory(), None
        for sentence, own_fold in zip(sentences, folds, strict=True):
            if own_fold != fold:
                # A word seen once would otherwise give its own gold tag away to its neighbours.
                fold = own_fold
                others = Lexicon.of(s for s, f in zip(sentences, folds, strict=True) if f != fold)
            if pos:
                check_parts_of_speech(sentence)
            of_tokens = sentence_features(
                sentence,
                lexicon,
                remembered=memory.recall(sentence.tokens, sentence.document),
                matches=self._names.matches(sentence, training=True),
                with_pos=pos,
                unigram_lexicon=others,
            )
            tags = list(map(str, self.tags.scheme.encode(sentence.spans, len(sentence.tokens))))
            before = ["O"] * self._history + tags
            for n, features in enumerate(of_tokens):
                yield features + history_features(before[n : n + self._history]), tags[n]
            memory.update(sentence)

    def forward(
        self, tokens: list[Sentence], language: list[str], tags: Optional[torch.Tensor] = None
    ) -> dict[str, Any]:
        """Batches must come in the corpus's order, since the memory runs on through them."""
        self.check_batch_languages(language)
        with without_traceback():
            found = [self.network.find_in_order(s, s.document, self._memory) for s in tokens]
        return self.report(found, tokens, language, score=tags is not None)

    def find(self, sentences: Sequence[Sentence], languages: Sequence[str]) -> list[Found]:
        return self.network.find(sentences, self.languages[0])

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        if reset:
            self._memory = Memory()
        return super().get_metrics(reset)
