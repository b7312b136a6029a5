"""spaCy's DocBin, the `.spacy` files that it trains on."""

import zlib
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from crossling_ner.corpus.formats.tagged_file import Contents, NothingTaggedError, TaggedFile
from crossling_ner.corpus.sentence import Span
from crossling_ner.corpus.shapes import UNTYPED, Mark, MarkedText, Place, Record
from crossling_ner.errors import UserError, shorten
from crossling_ner.limits import MAX_ZIP_BYTES
from crossling_ner.stack import import_extra

DOCUMENT_KEY = "document"
"""Where a `Doc`'s `user_data` has its name."""

_BLOCK_BYTES = 2**16


def fits(file: TaggedFile) -> bool:
    return file.suffix in (".spacy", ".docbin")


def read(file: TaggedFile) -> Contents:
    return Contents("spaCy's DocBin", _items(file))


def _items(file: TaggedFile) -> Iterator[Record | MarkedText]:
    kept = total = 0
    for total, doc in enumerate(_docs(file), 1):
        place = file.place(total, "record")
        for part in _annotated_parts(doc, file, place) if file.tagged else [doc]:
            kept += 1
            yield from _items_of(part, doc, file, place)
    if total and not kept:
        wanted = f"the spans {shorten(file.options.layer)}" if file.options.layer else "entities"
        fault = (
            f"no sentence is wholly annotated for {wanted}; set `doc.ents`, even to an empty list"
        )
        raise NothingTaggedError(fault, file.path)


def _items_of(part: Any, doc: Any, file: TaggedFile, place: Place) -> Iterator[Record | MarkedText]:
    """`part` is a `Doc` too: `doc` itself, or some of its sentences."""
    name = doc.user_data.get(DOCUMENT_KEY)
    name = name if isinstance(name, int | str) else None
    group = _group_of_spans(doc, file, place) if file.tagged else None
    entities = list(part.ents if group is None else doc.spans[group]) if file.tagged else []
    sentences = list(part.sents) if part.has_annotation("SENT_START") else []
    # Such a Doc was made from words, so it has no text but what spaCy made up.
    if doc.has_unknown_spaces and (records := _records(sentences or [part[:]], entities)):
        for record in records:
            record.lines = [place.number or 0] * len(record.tokens)
            record.document, record.place = name, place
            yield record
    else:
        yield MarkedText(
            part.text,
            [Mark(e.start_char, e.end_char, e.label_ or UNTYPED) for e in entities],
            place,
            name,
            tokens=[(word.idx, word.idx + len(word)) for word in part if word.text.strip()],
            sentences=[(sentence.start_char, sentence.end_char) for sentence in sentences],
        )


def _annotated_parts(doc: Any, file: TaggedFile, place: Place) -> Iterator[Any]:
    """spaCy tells a word outside any entity from one that nobody has judged, and so must we."""
    if (group := _group_of_spans(doc, file, place)) is not None:
        if group in doc.spans:
            yield doc
        else:
            message = "left out {count} texts that have no group of spans called {example}"
            file.warnings.add(message, place, group)
        return
    if _is_annotated(doc):
        yield doc
        return
    sentences = doc.sents if doc.has_annotation("SENT_START") else [doc[:]]
    for is_annotated, run in groupby(sentences, _is_annotated):
        own = list(run)
        part = doc[own[0].start : own[-1].end]
        edges = [edge for edge in (part.start, part.end) if edge < len(doc)]
        if is_annotated and not any(doc[edge].ent_iob_ == "I" for edge in edges):
            yield part.as_doc()
        else:
            message = "left out {count} passages whose annotation is missing, such as {example}"
            file.warnings.add(message, place, part.text)


def _is_annotated(words: Any) -> bool:
    return all(word.ent_iob_ or not word.text.strip() for word in words)


def _docs(file: TaggedFile) -> Iterator[Any]:
    spacy = import_extra("spacy", "spacy")
    try:
        packed = _read_within_limit(file)
        yield from spacy.tokens.DocBin().from_bytes(packed).get_docs(spacy.vocab.Vocab())
    except (zlib.error, ValueError, KeyError, TypeError, IndexError) as error:
        fault = f"cannot be read ({shorten(str(error))}) as spaCy's DocBin; write it again"
        raise UserError(fault, file.path) from None


def _read_within_limit(file: TaggedFile) -> bytes:
    """spaCy unpacks a file whole, however large that is, so it is measured first."""
    blocks, unpacker, size = [], zlib.decompressobj(), 0
    with file.open() as stream:
        while block := stream.read(_BLOCK_BYTES):
            blocks.append(block)
            size += len(unpacker.decompress(block))
            if size > MAX_ZIP_BYTES:
                fault = f"unpacks to over the limit of {MAX_ZIP_BYTES:,} bytes; divide it"
                raise UserError(fault, file.path)
    return b"".join(blocks)


def _group_of_spans(doc: Any, file: TaggedFile, place: Place) -> str | None:
    """The group that has the entities, as for the span categoriser, unless `doc.ents` has them."""
    if layer := file.options.layer:
        return None if layer == "ents" and layer not in doc.spans else layer
    if doc.has_annotation("ENT_IOB") or not doc.spans:
        return None
    groups = [name for name, group in doc.spans.items() if len(group)]
    if len(groups) > 1:
        fault = f"the entities may be in {' or '.join(groups)}; choose with `layer`"
        raise place.error(f"{fault} (--layer {groups[0]})")
    return str((groups or list(doc.spans))[0])


def _records(sentences: list[Any], entities: list[Any]) -> list[Record]:
    """The sentences as they are; or none, if a space token or a crossing entity is in the way."""
    records = {
        sentence.start: Record(
            [word.text for word in sentence],
            pos=[word.tag_ for word in sentence] if all(word.tag for word in sentence) else [],
            spans=[],
        )
        for sentence in sentences
    }
    first_of = [sentence.start for sentence in sentences for _ in sentence]
    if not first_of or any(not t.strip() for record in records.values() for t in record.tokens):
        return []
    for entity in entities:
        if (
            not (len(entity) and entity.label_)
            or first_of[entity.start] != first_of[entity.end - 1]
        ):
            return []
        first = first_of[entity.start]
        spans = records[first].spans
        assert spans is not None
        spans.append(Span(entity.start - first, entity.end - first, entity.label_))
    return list(records.values())
