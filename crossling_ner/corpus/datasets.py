"""Tagged sentences together with the types that they were annotated for."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from crossling_ner.corpus import Sentence
from crossling_ner.corpus.sentence import NO_NAME, check_language_name
from crossling_ner.corpus.source import Source
from crossling_ner.errors import UserError
from crossling_ner.limits import MAX_ENTITY_TOKENS


@dataclass(frozen=True)
class Dataset:
    language: str
    path: str
    """The file that the sentences are from, or what messages should call them."""
    sentences: Sequence[Sentence] = field(repr=False)
    types: frozenset[str]
    """What the annotator looked for. Here O says that a token is none of these, and no more."""
    is_partial: bool = False
    """Whether some names of other types are marked too, and perhaps stretches of `NO_NAME`."""

    @classmethod
    def read(cls, source: Source, language: str) -> "Dataset":
        """The sentences of `source`, with the types of its whole file, even if they are a part."""
        corpus = source.read()
        return cls(language, corpus.path, corpus.sentences, corpus.types)

    def __post_init__(self) -> None:
        check_language_name(self.language)
        for sentence in self.sentences:
            for start, end, name in sentence.spans:
                if end - start > MAX_ENTITY_TOKENS:
                    fault = (
                        f"this {name} is over the limit of {MAX_ENTITY_TOKENS:,} tokens; "
                        "check the tag column"
                    )
                elif name not in self.types and not self.is_partial:
                    fault = (
                        f"{name} is not one of the types {', '.join(sorted(self.types))}; "
                        "add it to them, or rename or drop it with `type_map`"
                    )
                else:
                    continue
                line = sentence.lines[start] if sentence.lines else None
                raise UserError(fault, sentence.file or self.path, line)

    def annotated_for(self, types: Collection[str]) -> "Dataset":
        """The same sentences with these `types`, which must cover all of their entities."""
        if isinstance(types, str) or not all(isinstance(name, str) and name for name in types):
            raise UserError(f"expected a list of names as `types`, got {types!r}", self.path)
        return replace(self, types=frozenset(types))

    @property
    def found_types(self) -> frozenset[str]:
        """The types that the sentences have an example of."""
        return frozenset(span.type for s in self.sentences for span in s.spans) - {NO_NAME}

    @property
    def has_raw_text(self) -> bool:
        return any(sentence.raw for sentence in self.sentences)

    def token_count(self) -> int:
        return sum(len(sentence.tokens) for sentence in self.sentences)


def tokens_by_language(datasets: Iterable[Dataset]) -> dict[str, int]:
    tokens: Counter[str] = Counter()
    for dataset in datasets:
        tokens[dataset.language] += dataset.token_count()
    return dict(+tokens)


def with_names_only(sentence: Sentence) -> Sentence:
    """`sentence` without its spans of `NO_NAME`."""
    spans = tuple(span for span in sentence.spans if span.type != NO_NAME)
    return sentence if len(spans) == len(sentence.spans) else replace(sentence, spans=spans)


def sharing_types(parts: Sequence[Dataset], types: Collection[str] | None = None) -> list[Dataset]:
    """The `parts` as one annotator's work: each gets `types`, by default all that any part has."""
    if types is None:
        types = frozenset().union(*(part.types for part in parts))
    return [part.annotated_for(types) for part in parts]
