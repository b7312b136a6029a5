"""A model's tags: which may follow which, and which types each language has."""

from collections.abc import Callable, Mapping, Sequence

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary

from crossling_ner.corpus import Span
from crossling_ner.corpus.schemes import OUTSIDE, Scheme, Tag, decode
from crossling_ner.data import namespaces
from crossling_ner.errors import UserError
from crossling_ner.limits import MAX_MODEL_TYPES


class TagSet:
    def __init__(
        self, tags: Sequence[Tag], scheme: Scheme, types: Mapping[str, Sequence[str]]
    ) -> None:
        self.tags = list(tags)
        self.scheme = scheme
        self.types = {language: sorted(names) for language, names in types.items()}
        self.outside = self.tags.index(OUTSIDE)

    @classmethod
    def from_vocab(cls, vocab: Vocabulary, scheme: Scheme, languages: Sequence[str]) -> "TagSet":
        tags = [Tag.parse(label) for label in namespaces.entries(vocab, namespaces.LABELS)]
        every_type = sorted({tag.type for tag in tags} - {""})
        if not every_type:
            raise UserError("the training data has no entities; tag some, or check `tag_column`")
        if len(every_type) > MAX_MODEL_TYPES:
            raise UserError(
                f"{len(every_type)} entity types is over the limit of {MAX_MODEL_TYPES}; "
                "check `tag_column`, or join types with `type_map`"
            )
        if set(tags) != {OUTSIDE}.union(*map(scheme.tags_of, every_type)):
            raise ConfigurationError(f"expected the reader's `tag_scheme` to be {scheme.name} too")
        # A language with no tagged data of its own is given every type.
        types = {
            language: namespaces.entries(vocab, namespaces.types_of(language)) or every_type
            for language in languages
        }
        return cls(tags, scheme, types)

    def __len__(self) -> int:
        return len(self.tags)

    def pairs(self, holds: Callable[[Tag, Tag], bool]) -> torch.Tensor:
        """`holds(previous, tag)` for every pair of tags."""
        return torch.tensor([[holds(previous, tag) for tag in self.tags] for previous in self.tags])

    def own(self, language: str) -> list[bool]:
        """For each tag, whether the language uses it."""
        return [tag == OUTSIDE or tag.type in self.types[language] for tag in self.tags]

    def spans(self, path: Sequence[int], language: str) -> list[Span]:
        """
        A path's entities of the language's own types. Others are dropped rather than forbidden,
        because training leaves the model free to see them wherever the language has O.
        """
        own = self.types[language]
        return [span for span in decode([self.tags[i] for i in path]) if span.type in own]
