"""The Python API."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import replace
from functools import lru_cache, partial
from multiprocessing.reduction import ForkingPickler
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from crossling_ner.corpus import Sentence
from crossling_ner.corpus.sentence import ANY_LANGUAGE
from crossling_ner.errors import InputTypeError, UserError
from crossling_ner.runtime.card import ModelCard
from crossling_ner.runtime.cascade import Cascade
from crossling_ner.runtime.lattice import Weights
from crossling_ner.runtime.maxent.lexicon import Memory
from crossling_ner.runtime.model_file import write_model_file
from crossling_ner.runtime.network import check_language
from crossling_ner.runtime.opening import open_model
from crossling_ner.runtime.stored import StoredModel
from crossling_ner.runtime.vocabulary import words_of
from crossling_ner.tagging.batching import BatchRunner
from crossling_ner.tagging.engine import Engine, FileVersion
from crossling_ner.tagging.given import check_is_many, content_of, sentence_of
from crossling_ner.tagging.passages import Passage, TaggedText
from crossling_ner.tagging.respelling import Respeller
from crossling_ner.tagging.streaming import Answer, CountedResults, Request, Stream
from crossling_ner.text.rules import SplittingRules
from crossling_ner.text.splitter import Splitter

if TYPE_CHECKING:
    from crossling_ner.models.base import SpanTagger

BLOCK_TOKENS = 40_000
"""How far ahead a stream is read, so that sentences can be batched by length."""
_CAREFUL_BLOCK_TOKENS = 2000  # a few seconds' work, so that results and progress keep coming

Text = str | Sequence[str] | Sentence


class Tagger:
    """
    Made by `crossling_ner.load`. Threads and processes may share one, and it can be pickled.

    Args:
        model: A stored model's files, or a PyTorch model.
        device: Where to run the files, as PyTorch names it.
    """

    def __init__(self, model: "StoredModel | SpanTagger", *, device: str = "cpu") -> None:
        self._engine = Engine(model, device)
        self._types = self._engine.network.tags.types
        self._runner = BatchRunner(self._engine.network)
        self._splitters: dict[str, Splitter] = {}
        self._respellers: dict[str, Respeller] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._engine.source, self._engine.device)

    def __repr__(self) -> str:
        return f"<Tagger for {', '.join(self.languages)}: {', '.join(self.types())}>"

    @property
    def languages(self) -> list[str]:
        """The first is the target, which is the default."""
        return list(self._types)

    @property
    def card(self) -> ModelCard:
        """What the model tags, how well, and what it learned from."""
        return self._engine.card

    @property
    def model(self) -> "SpanTagger":
        """The AllenNLP model, which needs the full install and is built when first asked for."""
        return self._engine.model

    def types(self, language: str | None = None) -> list[str]:
        """The entity types of `language`, by default the target."""
        return list(self._types[self.choose_language(language)])

    @overload
    def tag(  # type: ignore[overload-overlap]
        self, texts: str | Sentence, language: str | None = None, *, min_confidence: float = 0.0
    ) -> TaggedText: ...

    @overload
    def tag(
        self, texts: Sequence[Text], language: str | None = None, *, min_confidence: float = 0.0
    ) -> list[TaggedText]: ...

    @overload
    def tag(
        self, texts: Iterable[Text], language: str | None = None, *, min_confidence: float = 0.0
    ) -> Iterable[TaggedText]: ...

    def tag(self, texts: Any, language: str | None = None, *, min_confidence: float = 0.0) -> Any:
        """
        Tag one text, or many.

        Args:
            texts: One string gives one result. A list gives a list of results, and any other
                iterable an iterator that tags as it is read. Each of many is raw text or a list of
                one sentence's tokens.
            language: By default the model's target.
            min_confidence: From 0 to 1; entities of a lower confidence are left out.
        """
        language = self.choose_language(language)
        if isinstance(texts, str | Sentence):
            return self.tag([texts], language, min_confidence=min_confidence)[0]
        check_is_many(texts)
        results = self.stream(self._passages(texts, language), min_confidence=min_confidence)
        if isinstance(texts, Sequence):
            return list(results)
        return CountedResults(results, len(texts)) if isinstance(texts, Sized) else results

    def tag_tokens(
        self, tokens: Sequence[str], language: str | None = None, *, min_confidence: float = 0.0
    ) -> TaggedText:
        """`tag` for one sentence's own `tokens`. Offsets are into them, joined by spaces."""
        if isinstance(tokens, str):
            raise InputTypeError("expected a list of tokens, got a string; use `tag` for raw text")
        passage = self.passage(tokens, self.choose_language(language))
        return next(self.stream([passage], min_confidence=min_confidence))

    def stream(
        self,
        passages: Iterable[Passage],
        block_tokens: int = BLOCK_TOKENS,
        memory: Memory | None = None,
        *,
        min_confidence: float = 0.0,
        jobs: int = 1,
    ) -> Iterator[TaggedText]:
        """
        Tag texts that are already split, lazily and in order.

        Args:
            passages: From `passage` or `passage_from_json`.
            block_tokens: How far to read ahead.
            memory: Give one to several calls if a document runs on through them.
            min_confidence: As for `tag`.
            jobs: How many processes may share a long stream, if the model allows that.
        """
        if not 0 <= min_confidence <= 1:
            raise UserError(f"expected a `min_confidence` from 0 to 1, got {min_confidence}")
        if isinstance(self._engine.network, Cascade):
            block_tokens = min(block_tokens, _CAREFUL_BLOCK_TOKENS)
        memory = memory or Memory()
        find = partial(self._find, memory=memory)
        stream = Stream(find, self._respeller, self._engine.manifest, memory, min_confidence)
        return stream.tag(passages, block_tokens, jobs if self._engine.can_share_work else 1)

    def doubts(self, sentences: Sequence[Sentence], language: str | None = None) -> list[Weights]:
        """For each token of `sentences`, the probability that its likeliest tag is wrong."""
        language = self.choose_language(language)
        return self._runner.doubts(list(map(self._respeller(language), sentences)), language)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model to `path`, as a `model.xner` that `load` opens."""
        if not isinstance(self._engine.source, StoredModel):
            raise UserError("only a tagger that `load` made can be saved; load its archive")
        write_model_file(self._engine.source, Path(path).expanduser())

    def choose_language(self, language: str | None) -> str:
        """The model's name for `language`, which it must have."""
        languages = self.languages
        if language is None or (languages[0] == ANY_LANGUAGE and language not in languages):
            return languages[0]
        check_language(language, languages)
        return language

    def splitter(self, language: str) -> Splitter:
        """What splits raw text in `language` as the model's training did."""
        if language not in self._splitters:
            rules = self._engine.manifest.splitting.get(language, SplittingRules())
            self._splitters[language] = Splitter(rules)
        return self._splitters[language]

    def passage(self, text: Text, language: str) -> Passage:
        """Raw `text`, split, or one sentence's tokens, for `stream`."""
        if isinstance(text, str):
            return Passage.of_text(text, language, list(self.splitter(language).sentences([text])))
        sentence = text if isinstance(text, Sentence) else sentence_of(text)
        return Passage.of_tokens(sentence, language)

    def passage_from_json(self, row: Mapping[str, Any], language: str | None = None) -> Passage:
        """
        Args:
            row: A list of `tokens` (with `pos` and `document`, if any), else raw `sentence` or
                `text`; and perhaps its `language`. All its fields come back in the result.
            language: For a row that has none, or one that the model lacks.
        """
        fields = {key.lower(): value for key, value in row.items()}
        own = fields.get("language")
        if own not in (None, "") and (language is None or own in self.languages):
            language = own
        language = self.choose_language(language)
        text, sentence = content_of(fields)
        if sentence is None:
            passage = self.passage(text or "", language)
        else:
            passage = Passage.of_tokens(sentence, language, text)
        return replace(passage, extra=row)

    def _passages(self, texts: Iterable[Text], language: str) -> Iterator[Passage]:
        for position, text in enumerate(texts):
            try:
                yield self.passage(text, language)
            except InputTypeError as error:
                raise InputTypeError(f"the text at position {position}: {error}") from None

    def _respeller(self, language: str) -> Respeller:
        if language not in self._respellers:
            is_old = self._engine.manifest.format == 1
            words = self._engine.vocabulary(words_of(language)) if is_old else ()
            self._respellers[language] = Respeller(words)
        return self._respellers[language]

    def _find(self, request: Request, memory: Memory) -> Answer:
        return {
            language: self._runner.find(sentences, language, documents, memory)
            for language, (sentences, documents) in request.items()
        }


def _unpickle(model: "StoredModel | SpanTagger", device: str) -> Tagger:
    """Stored pickles name this function and its module."""
    return Tagger(model, device=device)


@lru_cache(maxsize=4)
def _reopen(file: FileVersion, device: str) -> Tagger:
    if FileVersion.of(file.path) != file:
        raise UserError("changed while other processes were opening it; load it again", file.path)
    return Tagger(open_model(file.path), device=device)


def _reduce_for_a_pool(tagger: Tagger) -> tuple[Any, ...]:
    """A pool pickles anew for every task, so its workers get the file's name and open it once."""
    file = tagger._engine.file
    if file and FileVersion.of(file.path) == file:
        return _reopen, (file, tagger._engine.device)
    return tagger.__reduce__()


ForkingPickler.register(Tagger, _reduce_for_a_pool)
