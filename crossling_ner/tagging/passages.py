"""What goes into the tagger and what comes out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from crossling_ner.corpus import Sentence, Span
from crossling_ner.runtime.search import Found
from crossling_ner.tagging.notebook import highlighted
from crossling_ner.text.divided_words import whole_words
from crossling_ner.text.splitter import TextSentence, locate_tokens


@dataclass(frozen=True, slots=True)
class Entity:
    """`start` and `end` count code points in the caller's text: `text[start:end]` is the name."""

    text: str
    type: str
    start: int
    end: int
    confidence: float

    @property
    def name(self) -> str:
        """`text` as a table shows it: on one line, and with its divided words whole."""
        return " ".join(whole_words(self.text).split())

    def to_json(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "type": self.type,
            "start": self.start,
            "end": self.end,
            "confidence": self.confidence,
        }


@dataclass(frozen=True, slots=True)
class Passage:
    """A text, already split. `offset` is where it lies in a longer one that is being streamed."""

    text: str
    language: str
    sentences: Sequence[Sentence]
    starts: Sequence[Sequence[int]]
    offset: int = 0
    extra: Mapping[str, Any] = field(default_factory=dict)
    """The caller's own fields, which come back in the output."""
    document: object = field(default_factory=object)
    """Equal for neighbouring passages of one document."""

    @classmethod
    def of_text(
        cls, text: str, language: str, split: Sequence[TextSentence], offset: int = 0
    ) -> "Passage":
        sentences = [Sentence(tuple(sentence.tokens)) for sentence in split]
        return cls(text, language, sentences, [sentence.starts for sentence in split], offset)

    @classmethod
    def of_tokens(cls, sentence: Sentence, language: str, text: str | None = None) -> "Passage":
        """Offsets are into `text` if it holds the tokens, else into the tokens joined by spaces."""
        starts = None if text is None else locate_tokens(sentence.tokens, text)
        if text is None or starts is None:
            text = " ".join(sentence.tokens)
            starts = list(accumulate((len(token) + 1 for token in sentence.tokens), initial=0))[:-1]
        document = object() if sentence.document is None else sentence.document
        return cls(text, language, [sentence], [starts], document=document)


@dataclass(frozen=True, slots=True)
class TaggedText:
    text: str
    entities: list[Entity]
    sentences: list[Sentence]
    """Each has the `tokens` that the model saw, and the entities as `spans` of them."""
    offset: int = field(default=0, repr=False)
    extra: Mapping[str, Any] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, passage: Passage, found: Sequence[Found]) -> "TaggedText":
        entities, sentences = [], []
        for sentence, starts, result in zip(passage.sentences, passage.starts, found, strict=True):
            tokens = sentence.tokens
            sentences.append(
                Sentence(
                    tokens, tuple(result.spans), sentence.pos, sentence.document, sentence.lines
                )
            )
            for span, confidence in zip(*result, strict=True):
                start, end = starts[span.start], starts[span.end - 1] + len(tokens[span.end - 1])
                name = passage.text[start - passage.offset : end - passage.offset]
                entities.append(Entity(name, span.type, start, end, confidence))
        return cls(passage.text, entities, sentences, passage.offset, passage.extra)

    def to_json(self) -> dict[str, Any]:
        """One JSON Lines row: all the sentences' `tokens` and `spans`, and the `entities`."""
        whole = self.sentences[0] if len(self.sentences) == 1 else _join(self.sentences)
        entities = [entity.to_json() for entity in self.entities]
        row = {**self.extra, **whole.to_json(), "entities": entities}
        if whole_words(self.text) is not self.text:
            row["tokens"] = list(map(whole_words, whole.tokens))
        return row

    def segments(self) -> Iterator[tuple[str, Entity | None]]:
        """The whole text in order: each entity's text with that entity, and the text between."""
        position = 0
        for entity in self.entities:
            yield self.text[position : entity.start - self.offset], None
            yield entity.text, entity
            position = entity.end - self.offset
        yield self.text[position:], None

    def _repr_html_(self) -> str:
        return highlighted(
            (text, entity.type if entity else None) for text, entity in self.segments()
        )


def _join(sentences: Sequence[Sentence]) -> Sentence:
    tokens: list[str] = []
    spans: list[Span] = []
    for sentence in sentences:
        spans += [
            Span(len(tokens) + start, len(tokens) + end, name)
            for start, end, name in sentence.spans
        ]
        tokens += sentence.tokens
    return Sentence(tuple(tokens), tuple(spans))
