"""The one path from a file to sentences, shared by the dataset readers and every command."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from pathlib import Path

from crossling_ner.corpus.labels import interpret, type_of, usual_spellings
from crossling_ner.corpus.layouts import Record, recognise_layout
from crossling_ner.corpus.options import ReaderOptions
from crossling_ner.corpus.schemes import OUTSIDE, Scheme, Tag, decode, recognise, scheme_named
from crossling_ner.corpus.sentence import Sentence, Span
from crossling_ner.errors import UserError, locate
from crossling_ner.files import Line, content_suffix, read_lines
from crossling_ner.limits import MAX_CORPUS_CHARACTERS

logger = logging.getLogger(__name__)

_LINES_TO_RECOGNISE_A_STREAM = 2000
_OFFICE_SUFFIXES = (".xlsx", ".xls", ".ods", ".numbers", ".docx", ".doc", ".odt")


@dataclass(frozen=True)
class Corpus:
    path: str
    sentences: list[Sentence]
    layout: str
    scheme: Scheme | None
    """`None` for a file of spans."""
    tags: list[list[Tag] | None]
    """Each sentence's tags before any repair."""
    repaired_lines: list[int]
    """Where each ill-formed entity starts."""
    types: frozenset[str]
    """The types that the whole file annotates, even if `sentences` is a part of it."""

    def type_counts(self) -> Counter[str]:
        return Counter(span.type for sentence in self.sentences for span in sentence.spans)

    def token_count(self) -> int:
        return sum(len(sentence.tokens) for sentence in self.sentences)


def read_corpus(path: str | Path, options: ReaderOptions | None = None) -> Corpus:
    """Read a tagged file in any layout and scheme, or raise a `UserError` that names the line."""
    path, options = str(path), options or ReaderOptions()
    type_map = options.type_map or {}
    if content_suffix(path) in _OFFICE_SUFFIXES:
        raise UserError("is not a text file; save it as CSV or plain text, in UTF-8", path)
    lines = list(_within_limit(read_lines(path, options.encoding), path))
    layout = recognise_layout(path, lines, options)
    records = list(layout.records(lines))
    if not records:
        raise UserError("no sentences in the file; check that it is the right one", path)

    tags = _read_types(records, type_map, path)
    found = recognise(filter(None, tags))
    scheme = scheme_named(options.scheme) if options.scheme else found
    sentences: list[Sentence] = []
    repaired_lines: list[int] = []
    for record, sentence_tags in zip(records, tags, strict=True):
        if sentence_tags is None:
            spans = record.spans or []
        else:
            if options.scheme:
                _check_prefixes(record, sentence_tags, scheme, found, path)
            spans = decode(sentence_tags)
            if spans and (ill_formed := set(spans) - set(scheme.well_formed_spans(sentence_tags))):
                if options.strict:
                    raise _strict_error(record, sentence_tags, scheme, path)
                repaired_lines += sorted(record.lines[span.start] for span in ill_formed)
            if type_map and scheme.first == "I":
                spans = list(_split_merged_types(spans, record.labels))
        sentences.append(record.sentence(path, options.token_prefix, spans))

    types = frozenset(span.type for sentence in sentences for span in sentence.spans)
    corpus = Corpus(
        path,
        sentences,
        layout.description,
        scheme if any(tags) else None,
        tags,
        repaired_lines,
        types,
    )
    _warn(corpus)
    return corpus


def stream_tokens(path: str | Path, options: ReaderOptions | None = None) -> Iterator[Sentence]:
    """Read a file's sentences one by one, tagged or not, leaving out any tags."""
    path, options = str(path), options or ReaderOptions()
    lines = read_lines(path, options.encoding)
    head = list(islice(lines, _LINES_TO_RECOGNISE_A_STREAM))
    if any(line.text.strip() for line in head) or len(head) == _LINES_TO_RECOGNISE_A_STREAM:
        for record in recognise_layout(path, head, options, tagged=False).records(
            chain(head, lines)
        ):
            yield record.sentence(path, options.token_prefix)


def _within_limit(lines: Iterator[Line], path: str) -> Iterator[Line]:
    size = 0
    for line in lines:
        size += len(line.text) + 1
        if size > MAX_CORPUS_CHARACTERS:
            raise UserError(
                f"over the limit of {MAX_CORPUS_CHARACTERS:,} characters; split the file", path
            )
        yield line


def _read_types(
    records: Sequence[Record], type_map: Mapping[str, str | None], path: str
) -> list[list[Tag] | None]:
    """Each record's tags. A record of spans has none, and its types are renamed in place."""
    labels = Counter(chain.from_iterable(record.labels for record in records))
    tags, faults = interpret(labels, type_map)
    if faults:
        for record in records:
            for label, line in zip(record.labels, record.lines, strict=False):
                if label in faults:
                    raise UserError(faults[label], path, line)
    counts = Counter(span.type for record in records for span in record.spans or ())
    names = {name: type_map.get(name, name) or "" for name in counts}
    uses: Counter[str] = Counter()
    for name, count in counts.items():
        uses[names[name]] += count
    for label, count in labels.items():
        uses[tags[label].type] += count
    usual = usual_spellings(uses)
    for name, other in usual.items():
        logger.warning(locate(f"read type {name} as {other}, its usual spelling here", path))
    tags = {label: Tag(prefix, usual.get(name, name)) for label, (prefix, name) in tags.items()}
    names = {old: usual.get(new, new) for old, new in names.items()}
    for record in records:
        if record.spans:
            record.spans = [Span(a, b, names[name]) for a, b, name in record.spans if names[name]]
    return [[tags[label] for label in record.labels] or None for record in records]


def _check_prefixes(
    record: Record, tags: list[Tag], scheme: Scheme, found: Scheme, path: str
) -> None:
    prefixes = scheme.prefixes
    for tag, line in zip(tags, record.lines, strict=True):
        if tag.type and tag.prefix not in prefixes:
            raise UserError(
                f"{tag} is not an {scheme.name.upper()} tag and the file looks like "
                f"{found.name.upper()}; change or leave out the `scheme` option",
                path,
                line,
            )


def _strict_error(record: Record, tags: list[Tag], scheme: Scheme, path: str) -> UserError:
    cure = f"in {scheme.name.upper()}; correct it, or leave out `strict` to have it repaired"
    for position, (previous, tag) in enumerate(pairwise([OUTSIDE, *tags])):
        if not scheme.allows(previous, tag) or (tag.type and tag.prefix not in scheme.prefixes):
            place = f"follow {previous}" if position else "start a sentence"
            return UserError(f"{tag} cannot {place} {cure}", path, record.lines[position])
    return UserError(f"{tags[-1]} cannot end a sentence {cure}", path, record.lines[-1])


def _split_merged_types(spans: list[Span], labels: list[str]) -> Iterator[Span]:
    """Where only a change of type divides two entities, giving both one name must not join them."""
    for start, end, entity_type in spans:
        for position in range(start + 1, end):
            before, after = type_of(labels[position - 1]), type_of(labels[position])
            if before.casefold() != after.casefold() and not (before.isdigit() or after.isdigit()):
                yield Span(start, position, entity_type)
                start = position
        yield Span(start, end, entity_type)


def _warn(corpus: Corpus) -> None:
    if corpus.repaired_lines and corpus.scheme:
        count = len(corpus.repaired_lines)
        message = (
            f"{count} ill-formed {corpus.scheme.name.upper()} "
            f"{'entity' if count == 1 else 'entities, the first here,'} read as conlleval does"
        )
        logger.warning(locate(message, corpus.path, corpus.repaired_lines[0]))
