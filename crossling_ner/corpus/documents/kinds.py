"""What kind of input a file is, from its name and its opening lines."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

import webencodings

from crossling_ner.corpus import tables
from crossling_ner.corpus.documents import refusals
from crossling_ner.corpus.documents.contents import TextSource
from crossling_ner.corpus.documents.pipes import PIECE_CHARACTERS
from crossling_ner.corpus.documents.row_texts import TEXT_HEADINGS, is_headline
from crossling_ner.corpus.documents.table_rows import (
    LONGEST_LABEL,
    SAMPLE_ROWS,
    Cells,
    prose_columns,
    sample_of,
)
from crossling_ner.corpus.labels import is_plain_tag
from crossling_ner.errors import UserError
from crossling_ner.files import Line, content_suffix, open_bytes, read_pieces

_NEVER_PLAIN_TEXT = {
    **dict.fromkeys((".docx", ".docm", ".dotx"), "docx"),
    **dict.fromkeys((".odt", ".ott", ".fodt"), "odt"),
    ".pdf": "pdf",
}
_KIND_BY_SUFFIX = {
    **dict.fromkeys((".html", ".htm", ".xhtml", ".hocr"), "html"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".conll", ".conllu", ".iob", ".iob2", ".bio"), "conll"),
    **dict.fromkeys((".ann", ".spacy", ".xmi", ".tei"), "conll"),
    **dict.fromkeys((".srt", ".vtt"), "subtitles"),
    **dict.fromkeys((".xml", ".alto"), "xml"),
    ".eaf": "elan",
    ".flextext": "flex",
    ".textgrid": "textgrid",
    ".eml": "mail",
}
_KNOWN_SUFFIXES = {*_NEVER_PLAIN_TEXT, *_KIND_BY_SUFFIX, *tables.TABLE_SUFFIXES}
_KIND_BY_ROOT = {
    **dict.fromkeys(("TEI", "teiCorpus", "TEI.2", "tei", "XMI"), "conll"),
    "alto": "alto",
    "PcGts": "page-xml",
    "ANNOTATION_DOCUMENT": "elan",
    "html": "html",
}
# What follows a dot is no suffix in a name such as "Dr. Zorvik" or "news.2020".
_PLAIN_TEXT_SUFFIX = re.compile(r"|\.(txt|text|rst|\d+|.*[^a-z\d].*|.{9,})")
_OPENING_BYTES = 16_384
# Zip files, Office's old formats, JPEG, PNG and gzip, decoded as UTF-8.
_BINARY_STARTS = ("PK\3\4", "\ufffd\ufffd\x11", "\ufffd" * 4 + "\0", "\ufffdPNG", "\x1f\ufffd\x08")
_TOKEN_HEADINGS = {"token", "tokens", "word", "words", "form"}

_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:|\s*\[\s*"[^"]*"\s*(,\s*"|\]\s*$)')
# spaCy's pairs, and the exports of GLiNER and UIMA, have no field for their text.
_TAGGED_JSON = re.compile(
    r'\s*(\[\s*){1,2}"(\\.|[^"\\])*"\s*,\s*\{|\s*[\[{].*"(tokenized_text|%TYPES|%HEADER|_views)"\s*:',
    re.S,
)
_PAGE_START = re.compile(r"\s*(<\?xml[^>]*>\s*|<!--.*?-->\s*){0,3}<(!doctype )?html", re.I | re.S)
_TAGGED_START = re.compile(r"#FORMAT=WebAnno|<(?:b_)?(?:ENAMEX|TIMEX|NUMEX)\s", re.I)
_ROOT = re.compile(r"\s*(?:<[?!][^>]*>[^<]*)*<(?:[\w.-]+:)?([A-Za-z][\w.-]*)[\s>/]")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_HTML_PIECE = re.compile(r"</(?:p|div|span|a|h[1-6]|li|td|b|i|body)>|<br ?/?>|<p>", re.I)
_TEXT_GRID_START = re.compile(r'\s*(File type = )?"ooTextFile')
_SUBTITLES_START = re.compile(r"\s*(WEBVTT\b|(\d+\s+)?[\d:]{5,}[.,]\d+ *-->)")
_MAIL_HEADER = re.compile(r"^(message-id|mime-version|received|content-type):", re.I | re.M)
_MAIL_START = re.compile(r"[\w-]+: .*\s+[\w-]*:? ")
_IDENTIFIER = re.compile(r"\S*\d[\S ]{0,12}|[A-Z_$.,:-]*")
_WORD_WITH_TAG = re.compile(r".+[|/](O|[BIESLUM]-\w+|[A-Z]{3,})")
_NO_HEADING = re.compile(r"( [^ ]+){3}|[.!?]$")


def kind_of_file(source: TextSource, *, in_folder: bool = False) -> str:
    """
    The kind of the file at `source`. A file that the user did not name, but which lies `in_folder`,
    is refused if its name says that it is no document.
    """
    path, suffix = source.path, content_suffix(source.path)
    if suffix in _NEVER_PLAIN_TEXT:
        return _NEVER_PLAIN_TEXT[suffix]
    if (in_folder or not source.kind) and (fault := refusal_by_name(source, in_folder=in_folder)):
        raise UserError(fault, path)
    is_binary_table = suffix in (".parquet", *tables.SHEET_SUFFIXES)
    if source.kind and (source.kind == "conll" or not is_binary_table):
        return source.kind
    if source.options.token_column is not None and not (source.text_column or in_folder):
        return "conll"
    kind = _KIND_BY_SUFFIX.get(suffix)
    if kind == "jsonl":
        return _kind_of_json(_opening(source))
    if kind == "xml":
        return _kind_of_xml(_rough_opening(path), path)
    if kind:
        return kind
    if suffix in tables.TABLE_SUFFIXES:
        if source.text_column is not None:
            return "table"
        if suffix == ".tsv" and _holds_tagged_words(_opening(source)):
            return "conll"
        sample = sample_of(tables.first_rows(path, source.options.encoding, SAMPLE_ROWS))
        return _kind_of_table(sample) or ("conll" if suffix == ".tsv" else "table")
    # Markup states its own encoding, so it is recognised before the file is decoded.
    return _kind_of_markup(_rough_opening(path), path) or kind_of_opening(
        _opening(source), source.text_column is not None and not in_folder, path
    )


def refusal_by_name(source: TextSource, *, in_folder: bool) -> str | None:
    """Why the name of the file at `source` shows that it cannot be read, if it does."""
    suffix = content_suffix(source.path)
    if suffix in _KNOWN_SUFFIXES:
        return None
    is_unknown = in_folder and not source.kind and not _PLAIN_TEXT_SUFFIX.fullmatch(suffix)
    return refusals.refusal_of_suffix(suffix) or (
        refusals.UNKNOWN_IN_A_FOLDER if is_unknown else None
    )


def kind_of_opening(lines: Sequence[str], has_text_column: bool = False, path: str = "") -> str:
    """The kind of text that begins with `lines`, which still have their ends."""
    opening = "".join(line[:200] for line in lines)
    if _JSON_START.match(opening) or _TAGGED_JSON.match(opening):
        return _kind_of_json(lines)
    if kind := _kind_of_markup("".join(lines)[:_OPENING_BYTES], path):
        return kind
    if has_text_column:
        return "table"
    if _holds_tagged_words(lines):
        return "conll"
    tabbed = [line.rstrip("\r\n").split("\t") for line in lines if line.strip()]
    if len({len(cells) for cells in tabbed}) == 1 and all(c[0] and c[1:] for c in tabbed):
        return _kind_of_tabbed_lines(tabbed)
    # Prose has commas too, so with them only a header makes a table.
    first = "".join(lines[:1])
    header = {cell.strip('" \r\n').lower() for cell in re.split("[,;]", first)}
    is_header = len(header) > 1 and not any(_NO_HEADING.search(cell) for cell in header)
    if is_header and header & {*TEXT_HEADINGS, *_TOKEN_HEADINGS} and not re.search("[,;] ", first):
        rows = []
        with suppress(UserError):  # the opening may end inside a quoted cell
            for row in tables.delimited_rows(map(Line._make, enumerate(lines)), ""):
                rows.append(row)
        return _kind_of_headed_lines(sample_of(rows))
    return "text"


def _kind_of_headed_lines(rows: Sequence[Cells]) -> str:
    """A file that is not named as a table is none, if that would leave prose unread."""
    kind = _kind_of_table(rows) or "text"
    headings = dict(enumerate(rows[0] if rows else ()))
    prose = prose_columns(rows[1:], LONGEST_LABEL)
    bodies = [n for n in prose if not is_headline(headings.get(n, ""), True)]
    return "text" if kind == "table" and len(bodies) > 1 else kind


def _kind_of_tabbed_lines(rows: Sequence[Cells]) -> str:
    """A table only with a header, or if what would go unread beside the text is ids or tags."""
    if {cell.strip().lower() for cell in rows[0]} & {*TEXT_HEADINGS, *_TOKEN_HEADINGS}:
        return _kind_of_headed_lines(rows)
    kind = _kind_of_table(rows)
    columns = list(zip(*(rows[1:] or rows), strict=True))
    worded = [n for n, cells in enumerate(columns) if not all(map(_IDENTIFIER.fullmatch, cells))]
    if kind:
        return kind if kind == "conll" or len(worded) <= 1 else "text"
    return "conll" if len(rows) > 2 and worded == [0] else "text"


def _kind_of_markup(opening: str, path: str) -> str | None:
    """`None` if `opening` is none. Markup that is not read is refused."""
    opening = opening.lstrip().replace("\r\n", "\n").replace("\r", "\n")
    if opening.startswith("%PDF-"):
        return "pdf"
    if _TEXT_GRID_START.match(opening):
        return "textgrid"
    if _SUBTITLES_START.match(opening):
        return "subtitles"
    if _MAIL_START.match(opening) and _MAIL_HEADER.search(opening.partition("\n\n")[0]):
        return "mail"
    if _PAGE_START.match(opening):
        return "html"
    if root := _ROOT.match(_COMMENT.sub("", opening)):
        if root[1] not in _KIND_BY_ROOT and _HTML_PIECE.search(opening):
            return "conll" if _TAGGED_START.search(opening) else "html"
        # A line may begin with a speaker or a noise in angle brackets.
        if opening.startswith("<?xml") or root[1] in _KIND_BY_ROOT or opening.count("</") > 2:
            return _kind_of_xml(opening, path)
    if fault := refusals.refusal_of_opening(opening):
        raise UserError(fault, path)
    return None


def _kind_of_xml(opening: str, path: str) -> str:
    root = _ROOT.match(_COMMENT.sub("", opening))
    if root and root[1] in _KIND_BY_ROOT:
        return _KIND_BY_ROOT[root[1]]
    if not root or _TAGGED_START.search(opening):
        return "conll"
    if "<interlinear-text" in opening:
        return "flex"
    if "opendocument.text" in opening:
        return "odt"
    raise UserError(refusals.UNKNOWN_XML.format(root[1]), path)


def _kind_of_json(lines: Sequence[str]) -> str:
    return "conll" if _TAGGED_JSON.match("".join(lines[:20])) else "jsonl"


def _opening(source: TextSource) -> list[str]:
    if _is_binary(source):
        raise UserError(refusals.BINARY, source.path)
    pieces = read_pieces(source.path, source.options.encoding, PIECE_CHARACTERS)
    return [text for _, text in islice(pieces, SAMPLE_ROWS)]


def _rough_opening(path: str) -> str:
    with open_bytes(path) as stream:
        return str(webencodings.decode(stream.read(_OPENING_BYTES), "utf-8")[0])


def _is_binary(source: TextSource) -> bool:
    """UTF-16 with no mark has zero bytes too, and for that the advice to name it is right."""
    head = _rough_opening(source.path)[:1024]
    may_be_wide = source.options.encoding or content_suffix(source.path) in (".txt", ".tsv")
    return head.startswith(_BINARY_STARTS) or ("\0" in head and not may_be_wide)


def _holds_tagged_words(lines: Sequence[str]) -> bool:
    """Tagged files are often called .txt, and their tags must not be taken for words."""
    rows = [line.split() for line in lines if line.strip() and not line.startswith("# ")]
    items = [item for row in rows for item in row]
    divided = (item for item in items if "|" in item or "/" in item)
    return (
        _has_tag_column([row if len(row) < 12 else [] for row in rows])
        or sum(bool(_WORD_WITH_TAG.fullmatch(item[-50:])) for item in divided) > 0.7 * len(items)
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
