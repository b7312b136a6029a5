"""The model that training starts from: a base or an earlier model, fitted out for a new job."""

import copy
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from crossling_ner.corpus.schemes import scheme_named
from crossling_ner.corpus.sentence import ANY_LANGUAGE
from crossling_ner.learning.examples import Example
from crossling_ner.learning.retyping import decoder_weights, tags_for
from crossling_ner.locations import CONFIG, STORED_NAMES
from crossling_ner.runtime.embedders.gazetteer import MARKS, NO_MATCH, weights_name
from crossling_ner.runtime.model_file import needs_vocabulary
from crossling_ner.runtime.neural import build_embedders
from crossling_ner.runtime.parts import Part
from crossling_ner.runtime.stored import StoredModel, table_files, table_prefix
from crossling_ner.runtime.vocabulary import LABELS, namespace_file, types_of, words_of
from crossling_ner.vectors.table import Entries, VectorTable, as_entry
from crossling_ner.vectors.usage import UsageCounts

_MARKER_SIZE, _GAZETTEER_SIZE = 8, 20
_OF_ONE_LANGUAGE = re.compile(r"(.*\.(markers|vectors|projector)\.copies\.)0(\..*)")


@dataclass(frozen=True, kw_only=True)
class Outfit:
    """What a job needs of its model."""

    languages: Sequence[str]
    """The target first."""
    types: Mapping[str, Collection[str]]
    """By language. One that is left out has every type."""
    tag_scheme: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Of the model's config, such as its `dropout`."""
    thinning_rate: float = 0.0
    """Of the `usage` embedder."""
    usage: Mapping[str, UsageCounts] = field(default_factory=dict)
    """By language, the counts for the model to keep."""
    marks_languages: bool = False
    word_tables: Mapping[str, Entries] = field(default_factory=dict)
    """By language."""
    names: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By type, for its gazetteer."""


def fitted_out(
    old: StoredModel, outfit: Outfit, examples: Sequence[Example], seed: int
) -> StoredModel:
    """
    A model with this `outfit` that tags as the `old` one does: a new embedder starts with no say.

    Args:
        old: A base with its subword table, or a model that began as one.
        outfit: What the new model has.
        examples: Training sentences, which show what each new type is like.
        seed: Of the new weights.
    """
    draft = _Draft(old, outfit.languages, np.random.default_rng(seed))
    draft.config |= {"tag_scheme": outfit.tag_scheme, **outfit.settings}
    draft.set_types(outfit.types, outfit.tag_scheme)
    draft.set_usage(outfit.usage, outfit.thinning_rate)
    if outfit.marks_languages and "language" not in draft.embedders:
        draft.add_language_markers()
    for language, table in outfit.word_tables.items():
        draft.add_word_vectors(language, table)
    if outfit.names:
        draft.add_names(outfit.names)
    model = old.changed(
        files=draft.files | {CONFIG: as_entry({"model": draft.config})}, weights=draft.weights
    )
    tags = model.tag_set(outfit.tag_scheme)
    changes = input_weights(old, model) | decoder_weights(old, tags, examples)
    return model.changed(weights=draft.weights | changes)


class _Draft:
    """The config, files and weights of the `old` model, for these `languages`."""

    def __init__(
        self, old: StoredModel, languages: Sequence[str], random: np.random.Generator
    ) -> None:
        self.config: dict[str, Any] = {**copy.deepcopy(old.config), "languages": list(languages)}
        self.embedders: dict[str, dict[str, Any]] = self.config["embedders"]
        self.files, self.weights = dict(old.files), dict(old.weights)
        self._old, self._languages, self._random = old, languages, random
        self._lists_words = needs_vocabulary(old)
        for language in () if self._lists_words else old.languages:
            self.files.pop(f"vocabulary/{words_of(language)}.txt", None)
        self._renumber_languages()
        # Its table lists the words of the user's text, and adds little.
        if neighbours := self.embedders.pop("neighbours", None):
            self._remove_table(neighbours["table"])

    def set_types(self, types: Mapping[str, Collection[str]], tag_scheme: str) -> None:
        every_type = {name for own in types.values() for name in own}
        self.files |= namespace_file(
            LABELS, map(str, tags_for(every_type, scheme_named(tag_scheme)))
        )
        self.files.pop(f"vocabulary/{types_of(ANY_LANGUAGE)}.txt", None)
        if ANY_LANGUAGE in self._languages:
            types = {ANY_LANGUAGE: every_type, **types}
        for language, own in types.items():
            self.files |= namespace_file(types_of(language), sorted(own))

    def set_usage(self, usage: Mapping[str, UsageCounts], thinning_rate: float) -> None:
        """A language keeps the counts that it has."""
        settings = self.embedders["usage"]
        for language, name in (settings.get("tables") or {}).items():
            if name:
                kept = UsageCounts.from_table(self._old.table(name)).concealed()
                usage = {**usage, language: kept}
                self._remove_table(name)
        tables = {language: f"{language}.usage" for language, own in usage.items() if own.hashes}
        for language, name in tables.items():
            self.files |= table_files(name, usage[language].entries())
        settings |= {"tables": tables, "thinning_rate": thinning_rate}

    def add_language_markers(self) -> None:
        self.embedders["language"] = {"type": "language", "size": _MARKER_SIZE}
        for number in range(len(self._languages)):
            key = f"embedders.parts.language.copies.0.markers.copies.{number}.weight"
            self.weights[key] = self._random.standard_normal((1, _MARKER_SIZE), np.float32)

    def add_word_vectors(self, language: str, table: Entries) -> None:
        """An embedder of its own, so that the encoder's weights for it serve as a projector."""
        name, width = f"words_{language}", VectorTable(language, table).width
        tables = dict.fromkeys(self._languages) | {language: f"{language}.words"}
        self.embedders[name] = {"type": "word_vectors", "tables": tables, "fine_tune": False}
        self.files |= table_files(f"{language}.words", table)
        for number, other in enumerate(self._languages):
            key = f"embedders.parts.{name}.copies.0.vectors.copies.{number}.corrections.weight"
            # A language with no table has a row for each word that the model lists.
            listed = self._old.vocabulary(words_of(other)) if self._lists_words else ()
            rows = 1 if other == language else 1 + len(listed)
            self.weights[key] = np.zeros((rows, width), np.float32)

    def add_names(self, names: Mapping[str, Sequence[str]]) -> None:
        is_new = "gazetteer" not in self.embedders
        settings = self.embedders.setdefault("gazetteer", {"type": "gazetteer"})
        stored = {"listed": {}, "learned": {}} if is_new else self._old.json(STORED_NAMES)
        for entity_type, own in names.items():
            stored["listed"][entity_type] = [*stored["listed"].get(entity_type, ()), *own]
            shape = (MARKS, settings.get("size", _GAZETTEER_SIZE))
            # Where the encoder reads the gazetteer already, a new type must start at zero.
            marks = self._random.standard_normal(shape, np.float32) * is_new
            marks[NO_MATCH] = 0
            key = f"embedders.parts.gazetteer.copies.0.marks.{weights_name(entity_type)}.weight"
            self.weights.setdefault(key, marks)
        self.files[STORED_NAMES] = as_entry(stored)

    def _renumber_languages(self) -> None:
        """A new language starts with the old target's marker, and with no word vectors."""
        old = self._old
        for settings in self.embedders.values():
            if settings["type"] == "word_vectors":
                settings["tables"] = dict.fromkeys(self._languages) | settings["tables"]
        for match in filter(None, map(_OF_ONE_LANGUAGE.fullmatch, old.weights)):
            before, kind, after = match.groups()
            first = old.weights[match[0]]
            new = {"markers": first, "vectors": 0 * first[:1], "projector": 0 * first}[kind]
            for number, language in enumerate(self._languages):
                own = new
                if language in old.languages:
                    own = old.weights[f"{before}{old.languages.index(language)}{after}"]
                self.weights[f"{before}{number}{after}"] = own

    def _remove_table(self, name: str) -> None:
        self.files = {k: v for k, v in self.files.items() if not k.startswith(table_prefix(name))}


def input_weights(old: StoredModel, new: StoredModel) -> dict[str, np.ndarray]:
    """The weights of the `old` model that span all its embedders, laid out for the `new` one's."""
    old_columns = build_embedders(Part(old, old.languages[0], old.languages)).columns
    of_words, _, columns = build_embedders(Part(new, new.languages[0], new.languages))
    weights = {}
    for key, weight in old.weights.items():
        if ".weight_ih_" in key or key == "embedders.caseless":
            blocks = [
                weight[..., old_columns[name]]
                if name in old_columns
                else np.zeros((*weight.shape[:-1], len(columns[name])), np.float32)
                for name in (columns if weight.ndim > 1 else of_words)
            ]
            weights[key] = np.ascontiguousarray(np.concatenate(blocks, axis=-1))
    return weights
