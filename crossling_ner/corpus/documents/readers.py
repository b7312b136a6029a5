"""The reader for each kind of input, from a file or from a pipe."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from pkgutil import resolve_name

import regex

from crossling_ner.corpus.documents.contents import BadRow, Content, Pause, Prose, Row, TextSource
from crossling_ner.corpus.documents.json_rows import is_one_value, json_rows
from crossling_ner.corpus.documents.kinds import kind_of_file, kind_of_opening
from crossling_ner.corpus.documents.pipes import PIECE_CHARACTERS, Pipe, is_pipe
from crossling_ner.corpus.documents.table_rows import SAMPLE_ROWS, table_rows
from crossling_ner.corpus.options import OPTION_KINDS
from crossling_ner.corpus.reading import stream_tokens
from crossling_ner.errors import UserError
from crossling_ner.files import LINE_PIECE, Line, read_lines, read_pieces, whole_lines

_ENDS_A_SENTENCE = regex.compile(r"(?r)(^|\p{Sentence_Terminal}[\p{Pe}\p{Pf}\"']*)\s*$")
_KINDS_THAT_USE = {
    **{name: ("conll",) for name in OPTION_KINDS if name != "encoding"},
    "text_column": ("table", "jsonl"),
    "tier": ("elan", "flex", "textgrid"),
}


def read_contents(source: TextSource, *, in_folder: bool = False) -> tuple[str, Iterable[Content]]:
    """The kind of the file or pipe at `source`, and what it holds. See `kind_of_file`."""
    if not is_pipe(source.path):
        kind = kind_of_file(source, in_folder=in_folder)
        if not in_folder:
            _check_settings(source, kind)
        return kind, READERS[kind](source)
    if in_folder:
        raise UserError("is a pipe or a device, not a file", source.path)
    if source.kind in ("conll", "table"):
        return source.kind, READERS[source.kind](source)
    pipe = Pipe(source.path, source.options.encoding)
    opening = pipe.opening(1 if source.kind else SAMPLE_ROWS)
    kind = source.kind or kind_of_opening(opening, source.text_column is not None, source.path)
    if kind in ("text", "lines") or (kind == "jsonl" and not is_one_value(opening)):
        return kind, _as_it_arrives(pipe, kind, source)
    return kind, _from_a_copy(pipe, kind, source)


def _check_settings(source: TextSource, kind: str) -> None:
    for name in source.own_settings:
        if name in _KINDS_THAT_USE and kind not in _KINDS_THAT_USE[name]:
            fault = f"`{name}` does not apply to a file that is read as {kind}"
            raise UserError(f"{fault}; leave it out", source.path)


def _sentence_lines(lines: Iterable[Line]) -> Iterator[Row]:
    return (Row(n, {"text": text}, {"text": text}, is_one_sentence=True) for n, text in lines)


def _prose(reader: str, source: TextSource) -> Iterator[Prose]:
    """A `reader` is imported only now, since together they would slow every command's start."""
    yield resolve_name(f"{__package__}.{reader}")(source)


def _json(source: TextSource) -> Iterator[Content]:
    return json_rows(read_pieces(source.path, source.options.encoding, PIECE_CHARACTERS), source)


_PROSE_READERS = {
    "text": "plain_text:read_text",
    "html": "web_pages:read_web_page",
    "markdown": "web_pages:read_markdown",
    "mail": "mail:read_mail",
    "subtitles": "subtitles:read_subtitles",
    "elan": "transcripts:read_elan",
    "flex": "transcripts:read_flex",
    "textgrid": "transcripts:read_text_grid",
    "alto": "ocr:read_alto",
    "page-xml": "ocr:read_page_xml",
    "docx": "word:read_word",
    "odt": "open_document:read_open_document",
    "pdf": "pdf:read_pdf",
}
READERS: dict[str, Callable[[TextSource], Iterable[Content]]] = {
    "lines": lambda source: _sentence_lines(read_lines(source.path, source.options.encoding)),
    "conll": lambda source: stream_tokens(source.path, source.options),
    "jsonl": _json,
    "table": table_rows,
    **{kind: partial(_prose, reader) for kind, reader in _PROSE_READERS.items()},
}
NAMED_KINDS = ("text", "lines", "conll", "jsonl", "table", "html", "markdown", "mail", "subtitles")
"""Those that `--from` offers. The others are always known by a file's name or opening."""


def _as_it_arrives(pipe: Pipe, kind: str, source: TextSource) -> Iterator[Content]:
    for burst in pipe.bursts(_ENDS_A_SENTENCE.match if kind == "text" else bool):
        if kind == "text":
            yield Prose(text for _, text in burst)
        elif kind == "lines":
            yield from _sentence_lines(whole_lines(_joined(burst), source.path))
        else:
            yield from json_rows(burst, source)
        yield Pause()


def _joined(pieces: Iterable[Line]) -> Iterator[Line]:
    """Small pieces as the large ones that `whole_lines` takes."""
    held: list[str] = []
    previous = ""
    for number, text in pieces:
        if not (text == "\n" and previous.endswith("\r")):  # a piece can end inside CR LF
            held.append(text)
        if held and (text.endswith(("\n", "\r")) or len(held) * PIECE_CHARACTERS > LINE_PIECE):
            yield Line(number, "".join(held))
            held = []
        previous = text
    if held:
        yield Line(number, "".join(held))


def _from_a_copy(pipe: Pipe, kind: str, source: TextSource) -> Iterator[Content]:
    """Recognising the kind has used up the pipe's opening, which these readers need."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "input")
        with copy.open("w", encoding="utf-8", newline="") as file:
            file.writelines(text for _, text in chain.from_iterable(pipe.bursts()))

        def renamed(error: UserError) -> UserError:
            fault = str(error).partition(": ")[2]
            return UserError(
                fault, source.path, error.line, cause=error.cause, choices=error.choices
            )

        options = replace(source.options, encoding="utf-8")
        try:
            for content in READERS[kind](source._replace(path=str(copy), options=options)):
                yield BadRow(renamed(content.error)) if isinstance(content, BadRow) else content
        except UserError as error:
            raise (renamed(error) if error.path else error) from None
