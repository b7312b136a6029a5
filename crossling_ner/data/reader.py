"""The dataset reader: any tagged files, in any number of languages."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any, Optional

from allennlp.data import DatasetReader, Instance, Token, TokenIndexer
from allennlp.data.fields import Field, MetadataField, SequenceLabelField, TextField

from crossling_ner.corpus import Corpus, ReaderOptions, Sentence
from crossling_ner.corpus.pieces import split_long
from crossling_ner.corpus.schemes import scheme_named
from crossling_ner.corpus.source import Source
from crossling_ner.data.fields import LanguageField, SentenceField, TagsField
from crossling_ner.data.namespaces import check_language
from crossling_ner.errors import UserError, without_traceback
from crossling_ner.limits import MAX_ENTITY_TOKENS


@DatasetReader.register("crossling")
class CrosslingReader(DatasetReader):
    """
    A data path is a source (see `Source.parse`) in the `target` language, or an object from
    languages to a source or a list of them. The reader options here apply to every file.

    `tag_scheme` is the model's scheme. With `token_indexers`, instances have the `tokens`, `tags`
    and `metadata` that AllenNLP's own taggers expect.
    """

    def __init__(
        self,
        target: str,
        tag_scheme: str = "iobes",
        max_length: int = 256,
        token_indexers: Optional[dict[str, TokenIndexer]] = None,
        encoding: Optional[str] = None,
        token_column: Optional[int] = None,
        tag_column: Optional[int] = None,
        pos_column: Optional[int] = None,
        scheme: Optional[str] = None,
        strict: bool = False,
        type_map: Optional[dict[str, Any]] = None,
        token_prefix: Optional[str] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._target = target
        self._scheme = scheme_named(tag_scheme)
        self._max_length = max_length
        self._token_indexers = token_indexers
        self._options = ReaderOptions(
            encoding=encoding,
            token_column=token_column,
            tag_column=tag_column,
            pos_column=pos_column,
            scheme=scheme,
            strict=strict,
            type_map=type_map,
            token_prefix=token_prefix,
        )

    def _read(self, file_path: str | Path | Mapping[str, Any]) -> Iterator[Instance]:
        with without_traceback():
            corpora = [(language, source.read()) for language, source in self._sources(file_path)]
            for _, corpus in corpora:
                check_entity_lengths(corpus)
        for language, corpus in corpora:
            for sentence in corpus.sentences:
                for piece in split_long(sentence, self._max_length):
                    yield self.text_to_instance(piece, language, corpus.types)

    def _sources(self, data_path: str | Path | Mapping[str, Any]) -> Iterator[tuple[str, Source]]:
        if not isinstance(data_path, Mapping) or "path" in data_path:
            data_path = {self._target: data_path}
        for language, specs in data_path.items():
            for spec in specs if isinstance(specs, list) else [specs]:
                source = Source.parse(spec).with_defaults(self._options)
                yield check_language(source.language or language), source

    def text_to_instance(
        self,
        sentence: Sentence,
        language: str | None = None,
        annotated: Collection[str] | None = None,
    ) -> Instance:
        """`annotated` names the types that the sentence was tagged for; without it, no tags."""
        language = language or self._target
        tags = None if annotated is None else TagsField(sentence, language, self._scheme, annotated)
        fields: dict[str, Field] = {"language": LanguageField(language)}
        if self._token_indexers is None:
            fields["tokens"] = SentenceField(sentence, language)
            if tags is not None:
                fields["tags"] = tags
        else:
            fields["tokens"] = TextField([Token(token) for token in sentence.tokens])
            fields["metadata"] = MetadataField({"words": list(sentence.tokens)})
            if tags is not None:
                fields["tags"] = SequenceLabelField(tags.labels, fields["tokens"])
        return Instance(fields)

    def apply_token_indexers(self, instance: Instance) -> None:
        if self._token_indexers is not None:
            instance["tokens"].token_indexers = self._token_indexers


def check_entity_lengths(corpus: Corpus) -> None:
    for sentence in corpus.sentences:
        for span in sentence.spans:
            if span.end - span.start > MAX_ENTITY_TOKENS:
                raise UserError(
                    f"this {span.type} is over the limit of {MAX_ENTITY_TOKENS:,} tokens; "
                    "check the tag column",
                    corpus.path,
                    sentence.lines[span.start],
                )
