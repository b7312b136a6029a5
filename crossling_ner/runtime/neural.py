"""The forward pass of `crossling_tagger`: embedders, an encoder and a decoder."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, NamedTuple, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from crossling_ner.corpus import Sentence
from crossling_ner.runtime.decoders import DECODERS
from crossling_ner.runtime.embedders.base import ContextEmbedder, WordEmbedder
from crossling_ner.runtime.embedders.kinds import EMBEDDERS
from crossling_ner.runtime.encoders import ENCODERS
from crossling_ner.runtime.lattice import Lattice, Weights
from crossling_ner.runtime.network import Network
from crossling_ner.runtime.packing import Floats, Packing
from crossling_ner.runtime.parts import Part, build
from crossling_ner.runtime.search import Found, Search
from crossling_ner.runtime.stored import StoredModel
from crossling_ner.runtime.word_cache import CACHED_WORDS, WordCache
from crossling_ner.text.normalising import case_says_nothing, without_case

T = TypeVar("T")

_TRIAL = Sentence(("A",))


class NeuralNetwork(Network):
    """
    Args:
        model: Its weights.
        cached_words: For each language.

    The other arguments are the config's; those that only training reads are passed over.
    """

    def __init__(
        self,
        model: StoredModel,
        cached_words: int = CACHED_WORDS,
        /,
        *,
        languages: list[str],
        embedders: dict[str, Any],
        encoder: Any,
        decoder: Any,
        tag_scheme: str = "iobes",
        fold_foreign_types: bool = False,
        caseless_rate: float = 0.0,
        sharing: Any = None,
        dropout: Any = None,
        output_dropout: Any = None,
        loss_weights: Any = None,
        loss_per: Any = None,
        initializer: Any = None,
        bfloat16: Any = None,
    ) -> None:
        self._model = model
        self._cached_words = cached_words
        self._folds = fold_foreign_types
        self._knows_caseless = caseless_rate > 0
        self.tags = model.tag_set(tag_scheme)
        self._readers: dict[str, _Reader] = {}
        self._blas = ThreadpoolController().select(user_api="blas")
        # The target's parts are tried now, so that a damaged model is refused as it is opened.
        self.find([_TRIAL], languages[0])

    def find(self, sentences: Sequence[Sentence], language: str) -> list[Found]:
        return self._search(Search.find, sentences, language)

    def doubts(self, sentences: Sequence[Sentence], language: str) -> list[Weights]:
        return self._search(Search.doubts, sentences, language)

    def lattice(self, sentences: Sequence[Sentence], language: str) -> tuple[Search, Lattice]:
        """The scores of one batch, and what reads entities from them."""
        return self._search(lambda search, scores, _: [(search, scores)], sentences, language)[0]

    def forget(self) -> None:
        for reader in self._readers.values():
            reader.forget()

    def _search(
        self,
        question: Callable[[Search, Lattice, str], list[T]],
        sentences: Sequence[Sentence],
        language: str,
    ) -> list[T]:
        # These products are too small to gain from threads, which would only fight other processes.
        with self._blas.limit(limits=1):
            if language not in self._readers:
                whole = Part(self._model, language, self._model.languages)
                self._readers[language] = _Reader(
                    whole, self, self._folds, self._knows_caseless, self._cached_words
                )
            reader = self._readers[language]
            return question(reader.decoder.search, reader.lattice(sentences), language)


class Embedders(NamedTuple):
    """Each by its name in the config, in the order in which the encoder reads them."""

    of_words: dict[str, WordEmbedder]
    of_context: dict[str, ContextEmbedder]
    columns: dict[str, range]
    """Where each one's output lies in the encoder's input."""


def embedder_part(whole: Part, name: str) -> Part:
    """The weights of the embedder that the config of the model `whole` calls `name`."""
    return whole.shared(f"embedders.parts.{name}", name)


def build_embedders(whole: Part) -> Embedders:
    """One language's embedders of the model `whole`."""
    embedders = {
        name: build(EMBEDDERS, settings, embedder_part(whole, name))
        for name, settings in sorted(whole.model.config["embedders"].items())
    }
    of_words = {n: e for n, e in embedders.items() if isinstance(e, WordEmbedder)}
    of_context = {n: e for n, e in embedders.items() if isinstance(e, ContextEmbedder)}
    widths = {name: embedder(_TRIAL.tokens).shape[1] for name, embedder in of_words.items()}
    widths |= {name: embedder([_TRIAL]).shape[1] for name, embedder in of_context.items()}
    ends = np.cumsum(list(widths.values())).tolist()
    columns = {n: range(end - widths[n], end) for n, end in zip(widths, ends, strict=True)}
    return Embedders(of_words, of_context, columns)


class _Reader:
    """One language's copies of the parts."""

    # A word of a sentence whose case says nothing is cached under this and the word. No normalised
    # word that has a letter can start with it.
    _CASELESS = "\u2060"

    def __init__(
        self, whole: Part, network: Network, folds: bool, knows_caseless: bool, cached_words: int
    ) -> None:
        config = whole.model.config
        of_words, of_context, columns = build_embedders(whole)
        self._of_words, self._of_context = list(of_words.values()), list(of_context.values())
        self._caseless = whole.weight("embedders.caseless") if knows_caseless and of_words else None
        encoder, decoder = (whole.shared(name, name) for name in ("encoder", "decoder"))
        self._encoder = build(ENCODERS, config["encoder"], encoder, columns)
        self.decoder = build(DECODERS, config["decoder"], decoder, network.tags, folds)
        self._cached_words = cached_words
        self.forget()

    def forget(self) -> None:
        width = self._from_words_alone(_TRIAL.tokens).shape[1]
        self._cache = WordCache(self._from_words_alone, width, self._cached_words)

    def lattice(self, sentences: Sequence[Sentence]) -> Lattice:
        packing = Packing([len(sentence.tokens) for sentence in sentences])
        rows = self._cache.rows(list(chain.from_iterable(map(self._keys, sentences))))
        prepared = self._cache.vectors
        if self._of_context:
            inputs = [prepared[rows], *(embedder(sentences) for embedder in self._of_context)]
            prepared, rows = self._encoder.prepare(np.hstack(inputs)), np.arange(len(rows))
        return self.decoder.lattice(self._encoder.encode(prepared, rows, packing), packing)

    def _keys(self, sentence: Sentence) -> Sequence[str]:
        if self._caseless is not None and case_says_nothing(sentence.tokens):
            return [self._CASELESS + token for token in sentence.tokens]
        return sentence.tokens

    def _from_words_alone(self, keys: Sequence[str]) -> Floats:
        """With no context embedder, that is everything up to the encoder's first step."""
        words = list(keys)
        caseless = []
        if self._caseless is not None:
            caseless = [n for n, key in enumerate(keys) if key.startswith(self._CASELESS)]
            for n in caseless:
                words[n] = without_case(keys[n][1:])
        nothing = np.empty((len(words), 0), np.float32)
        vectors = np.hstack([nothing, *(embedder(words) for embedder in self._of_words)])
        if caseless:
            vectors[caseless] += self._caseless
        return vectors if self._of_context else self._encoder.prepare(vectors)
