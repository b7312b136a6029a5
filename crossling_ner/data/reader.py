"""The dataset reader: any tagged files, in any number of languages."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Optional

from allennlp.data import DatasetReader, Instance, Token, TokenIndexer
from allennlp.data.fields import Field, MetadataField, SequenceLabelField, TextField

from crossling_ner.corpus import ReaderOptions, Sentence
from crossling_ner.corpus.datasets import Dataset, sharing_types
from crossling_ner.corpus.pieces import split_long
from crossling_ner.corpus.retokenising import retokenise
from crossling_ner.corpus.schemes import scheme_named
from crossling_ner.corpus.source import Source
from crossling_ner.data.fields import LanguageField, SentenceField, TagsField
from crossling_ner.data.splitting import RawTextRules
from crossling_ner.errors import without_traceback
from crossling_ner.text.normalising import normalise
from crossling_ner.text.rules import SplittingRules

DataPath = str | Path | Mapping[str, Any]


@DatasetReader.register("crossling")
class CrosslingReader(DatasetReader):
    """
    A data path is a source (see `Source.parse`) in the `target` language, or an object from
    languages to a source or a list of them. The reader options here apply to every file.

    `types` are those that the target's files were annotated for: by default, every type that any
    of them has. Another language's file has the types that occur in it. A source given as an
    object may state its own, as in `{path: 'dates.txt', types: ['DATE']}`. Where a file was not
    annotated for a type, its O leaves the model free to see that type.

    Files of raw text with marks are split as tagging will split them, by rules that are learned
    from the training data and stored in the model.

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
        nested: Optional[str] = None,
        offsets: Optional[str] = None,
        annotator: Optional[str] = None,
        layer: Optional[str] = None,
        types: Optional[list[str]] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._target = target
        self._types = types
        self._raw_text_rules = RawTextRules(self.serialization_dir)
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
            nested=nested,
            offsets=offsets,
            annotator=annotator,
            layer=layer,
        )

    @property
    def splitting_rules(self) -> dict[str, SplittingRules]:
        """By language, the rules that raw text has been split by."""
        return self._raw_text_rules.known

    def _read(self, file_path: DataPath) -> Iterator[Instance]:
        with without_traceback():
            datasets = self.datasets(file_path)
        rules = self._raw_text_rules.of(datasets)
        for dataset in datasets:
            sentences = dataset.sentences
            if dataset.language in rules:
                sentences = retokenise(sentences, rules[dataset.language])
            for sentence in sentences:
                for piece in split_long(sentence, self._max_length):
                    yield self.text_to_instance(piece, dataset.language, dataset.types)

    def datasets(self, data_path: DataPath) -> list[Dataset]:
        """The files of `data_path`, as they are and with their types."""
        if not isinstance(data_path, Mapping) or "path" in data_path:
            data_path = {self._target: data_path}
        datasets: list[Dataset] = []
        of_target: list[int] = []
        for language, specs in data_path.items():
            for spec in specs if isinstance(specs, list) else [specs]:
                own_types = None
                if isinstance(spec, Mapping):
                    spec = dict(spec)
                    own_types = spec.pop("types", None)
                source = Source.parse(spec).with_defaults(self._options)
                dataset = Dataset.read(source, source.language or language)
                if own_types is not None:
                    dataset = dataset.annotated_for(own_types)
                elif dataset.language == self._target:
                    of_target.append(len(datasets))
                datasets.append(dataset)
        shared = sharing_types([datasets[n] for n in of_target], self._types)
        for position, dataset in zip(of_target, shared, strict=True):
            datasets[position] = dataset
        return datasets

    def text_to_instance(
        self,
        sentence: Sentence,
        language: str | None = None,
        annotated: Collection[str] | None = None,
    ) -> Instance:
        """`annotated` names the types that the sentence was tagged for; without it, no tags."""
        language = language or self._target
        tokens = tuple(map(normalise, sentence.tokens))
        if tokens != sentence.tokens:
            sentence = replace(sentence, tokens=tokens, raw=None)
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
