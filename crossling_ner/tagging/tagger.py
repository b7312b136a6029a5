"""The Python API."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, overload

from crossling_ner.corpus import Sentence
from crossling_ner.corpus.layouts.json_lines import parse_record
from crossling_ner.corpus.sentence import ANY_LANGUAGE
from crossling_ner.errors import UserError
from crossling_ner.models.base import SpanTagger
from crossling_ner.modules.maxent.lexicon import Memory
from crossling_ner.tagging.batching import BatchRunner
from crossling_ner.tagging.passages import Passage, TaggedText
from crossling_ner.text.rules import SplittingRules
from crossling_ner.text.splitter import Splitter

BLOCK_TOKENS = 40_000
"""How far ahead a stream is read, so that sentences can be batched by length."""

Text = str | Sequence[str] | Sentence


class Tagger:
    """Made by `crossling_ner.load`. Threads may share one."""

    def __init__(self, model: SpanTagger) -> None:
        self.model = model.eval()
        self._runner = BatchRunner(model)
        self._splitters: dict[str, Splitter] = {}

    @property
    def languages(self) -> list[str]:
        """The first is the target, which is the default."""
        return list(self.model.languages)

    def types(self, language: str | None = None) -> list[str]:
        return list(self.model.tags.types[self.choose_language(language)])

    @overload
    def tag(self, texts: str | Sentence, language: str | None = None) -> TaggedText: ...  # type: ignore[overload-overlap]

    @overload
    def tag(self, texts: Sequence[Text], language: str | None = None) -> list[TaggedText]: ...

    @overload
    def tag(self, texts: Iterable[Text], language: str | None = None) -> Iterable[TaggedText]: ...

    def tag(self, texts: Any, language: str | None = None) -> Any:
        """
        Tag one text, or many. Each of many is raw text or a list of one sentence's tokens.
        A list of texts gives a list of results; any other iterable is tagged lazily, in order.
        """
        language = self.choose_language(language)
        if isinstance(texts, str | Sentence):
            return self.tag([texts], language)[0]
        results = self.stream(self.passage(text, language) for text in texts)
        return list(results) if isinstance(texts, Sequence) else results

    def tag_tokens(self, tokens: Sequence[str], language: str | None = None) -> TaggedText:
        """Tag one sentence's own tokens. Offsets are into the tokens joined by spaces."""
        if isinstance(tokens, str):
            raise TypeError("expected a list of tokens, got a string; use `tag` for raw text")
        return self.tag([tokens], language)[0]

    def stream(
        self,
        passages: Iterable[Passage],
        block_tokens: int = BLOCK_TOKENS,
        memory: Memory | None = None,
    ) -> Iterator[TaggedText]:
        """Give one `memory` to several calls if a document runs on through them."""
        memory = memory or Memory()
        block: list[Passage] = []
        size = 0
        try:
            for passage in passages:
                block.append(passage)
                size += 1 + sum(len(sentence.tokens) for sentence in passage.sentences)
                if size >= block_tokens:
                    full, block, size = block, [], 0
                    yield from self._tag_block(full, memory)
        except UserError:
            yield from self._tag_block(block, memory)  # all before the bad input is still tagged
            raise
        yield from self._tag_block(block, memory)

    def choose_language(self, language: str | None) -> str:
        languages = self.model.languages
        if language is None or (languages[0] == ANY_LANGUAGE and language not in languages):
            return languages[0]
        self.model.check_language(language)
        return language

    def splitter(self, language: str) -> Splitter:
        if language not in self._splitters:
            rules = self.model.splitting_rules.get(language, SplittingRules())
            self._splitters[language] = Splitter(rules)
        return self._splitters[language]

    def passage(self, text: Text, language: str) -> Passage:
        if isinstance(text, str):
            return Passage.of_text(text, language, list(self.splitter(language).sentences([text])))
        if isinstance(text, Sentence):
            return Passage.of_tokens(text, language)
        if not isinstance(text, Sequence) or not all(isinstance(token, str) for token in text):
            raise TypeError(f"expected a string or a list of tokens, got {type(text).__name__}")
        return Passage.of_tokens(Sentence(tuple(text)), language)

    def passage_from_json(self, row: Mapping[str, Any], language: str | None = None) -> Passage:
        """From `tokens` (with `pos` and `document`, if any), else from raw `sentence` or `text`."""
        fields = {key.lower(): value for key, value in row.items()}
        language = self.choose_language(fields.get("language", language))
        text = next(
            (fields[k] for k in ("sentence", "text") if isinstance(fields.get(k), str)), None
        )
        if "tokens" in fields or "words" in fields:
            record = parse_record(fields, 0, tagged=False)
            sentence = Sentence(
                tuple(record.tokens), (), tuple(record.pos) or None, record.document
            )
            passage = Passage.of_tokens(sentence, language, text)
        elif text is not None:
            passage = self.passage(text, language)
        else:
            raise UserError('nothing to tag; give "tokens", or a string as "sentence" or "text"')
        return replace(passage, extra=row)

    def _tag_block(self, block: Sequence[Passage], memory: Memory) -> Iterator[TaggedText]:
        found = {}
        for language in {passage.language for passage in block}:
            own = [passage for passage in block if passage.language == language]
            sentences = [sentence for passage in own for sentence in passage.sentences]
            documents = [passage.document for passage in own for _ in passage.sentences]
            found[language] = iter(self._runner.find(sentences, language, documents, memory))
        for passage in block:
            yield TaggedText.of(passage, [next(found[passage.language]) for _ in passage.sentences])
