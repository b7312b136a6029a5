"""What kind of input a file is, from its name and its opening lines."""

import codecs
import mimetypes
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import islice

from crossling_ner.corpus import tables
from crossling_ner.corpus.documents.contents import TextSource
from crossling_ner.corpus.documents.pipes import PIECE_CHARACTERS
from crossling_ner.corpus.documents.table_rows import (
    SAMPLE_ROWS,
    TEXT_HEADINGS,
    Cells,
    prose_columns,
    sample_of,
)
from crossling_ner.corpus.labels import is_plain_tag
from crossling_ner.errors import UserError
from crossling_ner.files import Line, content_suffix, open_bytes, read_pieces

_NEVER_PLAIN_TEXT = {".docx": "docx", ".pdf": "pdf"}
_KIND_BY_SUFFIX = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".conll", ".conllu", ".iob", ".iob2", ".bio"), "conll"),
    **dict.fromkeys((".ann", ".spacy", ".xmi", ".xml", ".tei"), "conll"),
}
_SAVE_AS = {
    **dict.fromkeys((".doc", ".odt", ".rtf", ".pages", ".epub", ".mht", ".mhtml"), ".docx or .txt"),
    **dict.fromkeys((".xls", ".ods", ".numbers"), ".xlsx or .csv"),
    **dict.fromkeys((".ppt", ".pptx", ".odp"), ".pdf"),
}
# What follows a dot is no suffix in a name such as "Dr. Zorvik" or "news.2020".
_PLAIN_TEXT_SUFFIX = re.compile(r"|\.(txt|text|md|markdown|rst|\d+|.*[^a-z\d].*|.{9,})")
_TOKEN_HEADINGS = {"token", "tokens", "word", "words", "form"}

_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:|\s*\[\s*"[^"]*"\s*(,\s*"|\]\s*$)')
# spaCy's pairs, and the exports of GLiNER and UIMA, have no field for their text.
_TAGGED_JSON = re.compile(
    r'\s*(\[\s*){1,2}"(\\.|[^"\\])*"\s*,\s*\{|\s*[\[{].*"(tokenized_text|%TYPES|%HEADER|_views)"\s*:',
    re.S,
)
_PAGE_START = re.compile(r"\s*(<\?xml[^>]*>\s*|<!--.*?-->\s*){0,3}<(!doctype )?html", re.I | re.S)
_TAGGED_START = re.compile(r"#FORMAT=WebAnno|<ENAMEX ")
_WORD_WITH_TAG = re.compile(r".+[|/](O|[BIESLUM]-\w+|[A-Z]{3,})")
_NO_HEADING = re.compile(r"( [^ ]+){3}|[.!?]$")


def kind_of_file(source: TextSource, *, in_folder: bool = False) -> str:
    """
    The kind of the file at `source`. A file that the user did not name, but which lies `in_folder`,
    is refused if its name says that it is no document.
    """
    suffix = content_suffix(source.path)
    if suffix in _NEVER_PLAIN_TEXT:
        return _NEVER_PLAIN_TEXT[suffix]
    is_binary_table = suffix in (".parquet", *tables.SHEET_SUFFIXES)
    is_known = suffix in _KIND_BY_SUFFIX or suffix in tables.TABLE_SUFFIXES
    if not is_known and (in_folder or not source.kind):
        _refuse_other_types(source.path, suffix)
    if not is_known and in_folder and not source.kind and not _PLAIN_TEXT_SUFFIX.fullmatch(suffix):
        fault = "is not a kind of document that is read; if it is text, name it .txt"
        raise UserError(fault, source.path)
    if source.kind and (source.kind == "conll" or not is_binary_table):
        return source.kind
    if source.options.token_column is not None and not (source.text_column or in_folder):
        return "conll"
    if _KIND_BY_SUFFIX.get(suffix) == "jsonl":
        return _kind_of_json(_opening(source))
    if suffix in _KIND_BY_SUFFIX:
        return _KIND_BY_SUFFIX[suffix]
    if suffix in tables.TABLE_SUFFIXES:
        if source.text_column is not None:
            return "table"
        if suffix == ".tsv" and _holds_tagged_words(_opening(source)):
            return "conll"
        sample = sample_of(tables.read_rows(source.path, source.options.encoding))
        return _kind_of_table(sample) or ("conll" if suffix == ".tsv" else "table")
    return kind_of_opening(_opening(source), source.text_column is not None and not in_folder)


def refuse_by_name(path: str, *, in_folder: bool) -> None:
    suffix = content_suffix(path)
    if suffix in (*_NEVER_PLAIN_TEXT, *_KIND_BY_SUFFIX, *tables.TABLE_SUFFIXES):
        return
    _refuse_other_types(path, suffix)
    if in_folder and not _PLAIN_TEXT_SUFFIX.fullmatch(suffix):
        raise UserError("is not a kind of document that is read; if it is text, name it .txt", path)


def kind_of_opening(lines: Sequence[str], has_text_column: bool = False) -> str:
    """The kind of text that begins with `lines`, which still have their ends."""
    opening = "".join(line[:200] for line in lines)
    if _JSON_START.match(opening) or _TAGGED_JSON.match(opening):
        return _kind_of_json(lines)
    if _PAGE_START.match(opening):
        return "html"
    if has_text_column:
        return "table"
    if _holds_tagged_words(lines):
        return "conll"
    tabbed = [line.rstrip("\r\n").split("\t") for line in lines if line.strip()]
    if len({len(cells) for cells in tabbed}) == 1 and all(c[0] and c[1:] for c in tabbed):
        return _kind_of_table(tabbed) or ("conll" if len(tabbed) > 2 else "text")
    # Prose has commas too, so with them only a header makes a table.
    header = {cell.strip('" \r\n').lower() for cell in re.split("[,;]", "".join(lines[:1]))}
    is_header = len(header) > 1 and not any(_NO_HEADING.search(cell) for cell in header)
    if is_header and header & {*TEXT_HEADINGS, *_TOKEN_HEADINGS}:
        rows = []
        with suppress(UserError):  # the opening may end inside a quoted cell
            for row in tables.delimited_rows(map(Line._make, enumerate(lines)), ""):
                rows.append(row)
        return _kind_of_table(sample_of(iter(rows))) or "text"
    return "text"


def _kind_of_json(lines: Sequence[str]) -> str:
    return "conll" if _TAGGED_JSON.match("".join(lines[:20])) else "jsonl"


def _opening(source: TextSource) -> list[str]:
    if source.options.encoding is None and _is_binary(source.path):
        raise UserError("is not text, nor a kind of document that is read", source.path)
    pieces = read_pieces(source.path, source.options.encoding, PIECE_CHARACTERS)
    return [text for _, text in islice(pieces, SAMPLE_ROWS)]


def _is_binary(path: str) -> bool:
    """UTF-16 has zero bytes too, and for that the advice to name an encoding is right."""
    if content_suffix(path) in (".txt", ".tsv"):
        return False
    with open_bytes(path) as stream:
        head = stream.read(1024)
    return b"\0" in head and not head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def _refuse_other_types(path: str, suffix: str) -> None:
    if suffix in _SAVE_AS:
        raise UserError(f"a {suffix} file is not read; save it as {_SAVE_AS[suffix]}", path)
    media_type = _media_types().get(suffix, "")
    if media_type.startswith("image/"):
        raise UserError("is a picture; if it is a scan, run OCR on it first", path)
    if media_type.startswith(("audio/", "video/")):
        raise UserError("is a recording; transcribe it first", path)


@cache
def _media_types() -> dict[str, str]:
    """Python's own table and not the machine's, so that all machines read a folder alike."""
    other, usual = mimetypes.MimeTypes().types_map
    return {**other, **usual, ".webp": "image/webp", ".m4a": "audio/mp4"}


def _holds_tagged_words(lines: Sequence[str]) -> bool:
    """Tagged files are often called .txt, and their tags must not be taken for words."""
    rows = [line.split() for line in lines if line.strip() and not line.startswith("# ")]
    items = [item for row in rows for item in row]
    return (
        _has_tag_column([row if len(row) < 12 else [] for row in rows])
        or sum(bool(_WORD_WITH_TAG.fullmatch(item[-50:])) for item in items) > 0.7 * len(items)
        or any(_TAGGED_START.search(line) for line in lines)
    )


def _has_tag_column(rows: Sequence[Cells]) -> bool:
    tagged = [cells for cells in rows if any(map(is_plain_tag, cells[1:]))]
    return len(tagged) > 0.7 * len(rows) and any("O" in cells for cells in tagged)


def _kind_of_table(sample: Sequence[Cells]) -> str | None:
    """Whether each row is a token ("conll") or a text ("table"); `None` if nothing tells."""
    header = [cell.lower() for cell in sample[0]] if sample else []
    prose = prose_columns(sample[1:] or sample)
    headed_text = [n for n, cell in enumerate(header) if cell in TEXT_HEADINGS]
    has_tokens = bool(_TOKEN_HEADINGS.intersection(header))
    if _has_tag_column(sample[1:] or sample) and (has_tokens or not prose):
        return "conll"
    if set(headed_text) & set(prose):
        return "table"
    if has_tokens:
        return "conll"
    return "table" if prose or headed_text else None
