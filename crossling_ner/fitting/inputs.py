"""The many ways in which a caller may give tagged sentences, brought to one."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, NamedTuple

from crossling_ner.corpus import ReaderOptions, Sentence, Span, sentences_from_marks
from crossling_ner.corpus.catalogue import CORPORA
from crossling_ner.corpus.sentence import NO_NAME
from crossling_ner.corpus.source import Source
from crossling_ner.errors import UserError, shorten
from crossling_ner.fitting.request import FitJob, InMemory, Tagged

_WITH_LANGUAGE = re.compile(r"([^=:/\\]+)=(.+)", re.DOTALL)


class PartlyMarked(NamedTuple):
    """A text for `fit` to learn from, in which some names may stand unmarked."""

    text: str
    marks: Iterable[Sequence]
    """Each `(start, end, type)`, counting characters."""
    types: Iterable[str] = ()
    """Those of which every name is marked."""
    not_names: Iterable[tuple[int, int]] = ()
    """Stretches that hold no name of any type."""


class Given(NamedTuple):
    language: str | None
    """`None` if the caller did not say."""
    tagged: Tagged


def tagged_inputs(given: Any, role: str, options: ReaderOptions) -> list[Given]:
    """
    given: a file or corpus, or many items: such files, `Sentence`s, (text, marks) pairs and
        `PartlyMarked` texts.
    role: the argument's name, for messages.
    options: for the files that give none of their own.
    """
    if given is None:
        return []
    if isinstance(given, str | os.PathLike | Source | Sentence):
        given = [given]
    if isinstance(given, Mapping | bytes) or not isinstance(given, Iterable):
        raise UserError(f"expected a path or a list as `{role}`, got {type(given).__name__}")
    if hasattr(given, "columns"):  # iterating over a table gives its headings
        raise UserError(f"`{role}` is a table; give its rows as a list of (text, marks) pairs")
    inputs: list[Given] = []
    by_types: dict[frozenset[str] | None, list[Sentence]] = defaultdict(list)
    for position, item in enumerate(given):
        if isinstance(item, str | os.PathLike | Source):
            inputs.append(_file(item, options))
            continue
        try:
            if isinstance(item, PartlyMarked) and role == "target":
                marks = [*item.marks, *((start, end, NO_NAME) for start, end in item.not_names)]
                by_types[frozenset(item.types)] += sentences_from_marks(item.text, marks)
            else:
                by_types[None] += (
                    [_checked(item)] if isinstance(item, Sentence) else _marked_text(item)
                )
        except UserError as error:
            raise UserError(str(error), f"{role}[{position}]") from None
    for types, own in by_types.items():
        if sentences := [sentence for sentence in own if sentence.tokens]:
            inputs.append(Given(None, InMemory(f"the given {role}", sentences, types)))
    return inputs


def common_language(languages: Iterable[str | None]) -> str | None:
    """The one language that the target's files name, if any does."""
    named = set(filter(None, languages))
    if len(named) > 1:
        raise UserError("every --target must have the same language; give the others as --source")
    return next(iter(named), None)


def source_inputs(given: Any, options: ReaderOptions) -> list[tuple[str, Tagged]]:
    """`given` maps languages to sentences, or lists known corpora and `LANG=FILE` strings."""
    if isinstance(given, Mapping):
        return [
            (language, tagged)
            for language, own in given.items()
            for _, tagged in tagged_inputs(own, f"sources[{language!r}]", options)
        ]
    sources = []
    for language, tagged in tagged_inputs(given, "sources", options):
        if language is None:
            raise UserError("a source needs its language; write sources={'en': 'eng.train'}")
        sources.append((language, tagged))
    return sources


def dev_input(given: Any, options: ReaderOptions) -> Tagged | None:
    inputs = tagged_inputs(given, "dev", options)
    if given is not None and len(inputs) != 1:
        raise UserError("expected one file, or a list of sentences, as `dev`")
    return inputs[0].tagged if inputs else None


def with_dev(job: FitJob, dev: Tagged | None) -> FitJob:
    """A known corpus stands for its dev split. With no `dev`, a known target brings its own."""
    first = job.target[0] if job.target and job.scored and not job.folds else None
    if dev is None and isinstance(first, Source) and first.is_known and first.split != "dev":
        dev = Source(first.path, first.options)
    if isinstance(dev, Source) and dev.is_known:
        dev = replace(dev, split=dev.split or "dev")
    return replace(job, dev=dev)


def _file(item: str | os.PathLike | Source, options: ReaderOptions) -> Given:
    language = None
    if isinstance(item, str) and not os.path.exists(item) and (m := _WITH_LANGUAGE.fullmatch(item)):
        language, item = m.groups()
    if isinstance(item, os.PathLike):
        item = Source(os.fspath(item))
    source = (item if isinstance(item, Source) else Source.parse(item)).with_defaults(options)
    known = CORPORA[source.path].language if source.is_known else None
    return Given(language or source.language or known, source)


def _marked_text(item: Any) -> list[Sentence]:
    is_pair = isinstance(item, Sequence) and len(item) == 2 and isinstance(item[0], str)
    if not is_pair:
        raise UserError(
            f"expected a path, a Sentence or (text, [(start, end, type)]), got {shorten(str(item))}"
        )
    text, marks = item
    if isinstance(marks, Mapping) and "entities" in marks:  # as spaCy's examples have it
        marks = marks["entities"]
    if isinstance(marks, str | Mapping) or not isinstance(marks, Iterable):
        raise UserError(f"expected a list of (start, end, type), got {shorten(str(marks))}")
    return sentences_from_marks(text, marks)


def _checked(sentence: Sentence) -> Sentence:
    tokens = sentence.tokens
    if isinstance(tokens, str) or not all(isinstance(token, str) and token for token in tokens):
        raise UserError("expected a Sentence's tokens as a list of words, none of them empty")
    spans = sorted(map(_span, sentence.spans))
    last_end = 0
    for span in spans:
        if not last_end <= span.start < span.end <= len(tokens):
            raise UserError(f"{tuple(span)} overlaps another span, or is not within the tokens")
        last_end = span.end
    return replace(sentence, tokens=tuple(tokens), spans=tuple(spans))


def _span(given: Any) -> Span:
    match given:
        case (Integral() as start, Integral() as end, str() as name) if name.strip():
            return Span(int(start), int(end), name)
    raise UserError(f"expected a span as (start, end, type), got {given!r}")
