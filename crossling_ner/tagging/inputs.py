"""Streaming files to the tagger."""

from collections.abc import Iterator
from dataclasses import replace

from crossling_ner.corpus import ReaderOptions
from crossling_ner.corpus.layouts.json_lines import parse_object
from crossling_ner.corpus.reading import stream_tokens
from crossling_ner.errors import UserError
from crossling_ner.files import read_lines, read_pieces
from crossling_ner.tagging.passages import Passage
from crossling_ner.tagging.tagger import Tagger

_PIECE_CHARACTERS = 16_384


def read_passages(
    tagger: Tagger, path: str, kind: str, language: str, options: ReaderOptions
) -> Iterator[Passage]:
    readers = {"text": _text, "lines": _lines, "conll": _conll, "jsonl": _jsonl}
    for passage in readers[kind](tagger, path, language, options):
        # A text file is one document, and no document runs on into the next file.
        yield replace(passage, document=(path, None if kind == "text" else passage.document))


def _text(tagger: Tagger, path: str, language: str, options: ReaderOptions) -> Iterator[Passage]:
    """A passage for each sentence, with the space before it. Offsets are into the whole file."""
    unread, offset = "", 0

    def pieces() -> Iterator[str]:
        nonlocal unread
        for _, piece in read_pieces(path, options.encoding, _PIECE_CHARACTERS):
            unread += piece
            yield piece

    for sentence in tagger.splitter(language).sentences(pieces()):
        length = sentence.starts[-1] + len(sentence.tokens[-1]) - offset
        yield Passage.of_text(unread[:length], language, [sentence], offset)
        unread, offset = unread[length:], offset + length


def _lines(tagger: Tagger, path: str, language: str, options: ReaderOptions) -> Iterator[Passage]:
    splitter = tagger.splitter(language)
    for _, text in read_lines(path, options.encoding):
        yield replace(
            Passage.of_text(text, language, [splitter.tokens(text)]), extra={"text": text}
        )


def _conll(tagger: Tagger, path: str, language: str, options: ReaderOptions) -> Iterator[Passage]:
    return (Passage.of_tokens(sentence, language) for sentence in stream_tokens(path, options))


def _jsonl(tagger: Tagger, path: str, language: str, options: ReaderOptions) -> Iterator[Passage]:
    for number, text in read_lines(path, options.encoding):
        if text.strip():
            try:
                passage = tagger.passage_from_json(parse_object(text), language)
            except UserError as error:
                raise UserError(str(error), path, number) from None
            yield passage
