"""A PDF's pages, and which of them have no text that can be read."""

import logging
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from crossling_ner.corpus.documents.contents import Prose, TextSource
from crossling_ner.corpus.documents.pages import MAX_PAGES, prose_of_pages
from crossling_ner.corpus.documents.pdf.glyphs import GlyphReader
from crossling_ner.corpus.documents.pdf.lines import lines_of
from crossling_ner.corpus.documents.pdf.paragraphs import paragraphs_of
from crossling_ner.corpus.documents.pdf.typing_order import has_drawn_vowels, with_vowels_as_typed
from crossling_ner.corpus.documents.running_heads import Paragraph
from crossling_ner.corpus.documents.whole_files import check_limit, check_size, read_bytes
from crossling_ner.errors import UserError, locate

logger = logging.getLogger(__name__)
# Its own complaints name no file, so they are shown only to a program that sets up logging.
logging.getLogger("playa").addHandler(logging.NullHandler())

MAX_PDF_BYTES = 500_000_000
MAX_STREAM_BYTES = 100_000_000
"""What one page's drawing, or one font, unpacks to. Pictures are never unpacked."""

_LONGEST_STAMP = 60  # characters, besides what stands on other pages too
_SHARE_WORTH_SAYING = 0.02  # of a page's glyphs
_NOT_WHOLE = "is damaged or not a PDF; download or export it again"
_PACKED_STREAM = re.compile(rb"stream\r?\n(?=[\x08\x18\x28\x38\x48\x58\x68\x78])")
_PICTURE = re.compile(rb"/Subtype\s*/Image")
_BLOCK_BYTES = 1 << 14


class _Page(NamedTuple):
    paragraphs: list[Paragraph]
    is_picture: bool
    """Whether a picture is most of it, with no recognised text laid over that."""
    share_unknown: float
    """Of its glyphs, those that their fonts give no letters for."""


def read_pdf(source: TextSource) -> Prose:
    path = source.path
    content = read_bytes(path, MAX_PDF_BYTES)
    if b"%%EOF" not in content[-100_000:]:  # what is left of a cut file may read as gibberish
        raise UserError(_NOT_WHOLE, path)
    _check_streams(content, path)
    pages = _read_pages(content, path)
    damaged = [n for n, page in enumerate(pages, 1) if page is None]
    if len(damaged) == len(pages):
        raise UserError(_NOT_WHOLE, path)
    whole = [page or _Page([], False, 0) for page in pages]
    texts = _readable_pages(whole, path)
    if damaged:
        logger.warning(locate(f"left out {_listed(damaged)}, where it is damaged", path))
    if has_drawn_vowels(line for page in texts for each in page for line in each.lines):
        texts = [
            [each._replace(lines=list(map(with_vowels_as_typed, each.lines))) for each in page]
            for page in texts
        ]
    return prose_of_pages(texts, path)


def _read_pages(content: bytes, path: str) -> list[_Page | None]:
    """`None` stands for a page that is damaged."""
    import playa
    from playa.exceptions import PDFPasswordIncorrect

    # The parser raises whatever it meets in a damaged file.
    try:
        document = playa.parse(content, space="page")
        count = len(document.pages)
    except PDFPasswordIncorrect:
        raise UserError("is locked; save a copy without the password", path) from None
    except Exception:
        raise UserError(_NOT_WHOLE, path) from None
    check_limit(count, MAX_PAGES, "pages", path)
    reader, size = GlyphReader(path), 0
    pages: list[_Page | None] = []
    for page in document.pages:
        try:
            drawn = reader.read(page)
        except UserError:
            raise
        except MemoryError:
            raise UserError("has a page that unpacks to more than memory holds", path) from None
        except Exception:
            pages.append(None)
            continue
        paragraphs = paragraphs_of(lines_of(drawn.glyphs), drawn.height)
        paragraphs += [Paragraph(lines) for lines in drawn.filled_in]
        pages.append(_Page(paragraphs, drawn.is_picture, drawn.share_unknown))
        size += len(drawn.glyphs)
        check_size(size, path)
    return pages


def _readable_pages(pages: Sequence[_Page], path: str) -> list[list[Paragraph]]:
    """Each page's paragraphs, without gibberish or a scanner's stamp. What is left out is said."""
    wordings = [[_wording(each) for each in page.paragraphs] for page in pages]
    counts = Counter(wording for own in wordings for wording in set(own))
    texts, scans, letterless, flawed = [], [], [], []
    has_text = False
    for number, (page, own) in enumerate(zip(pages, wordings, strict=True), 1):
        kept = page.paragraphs
        if page.share_unknown > 1 / 2:
            letterless.append(number)
            kept = []
        elif page.is_picture and sum(len(w) for w in own if counts[w] == 1) <= _LONGEST_STAMP:
            scans.append(number)  # or a photograph, so its caption is still read
            kept = [each for each, wording in zip(kept, own, strict=True) if counts[wording] == 1]
            has_text |= bool(kept) and len(pages) > 1
        else:
            has_text |= bool(kept)
            flawed += [number] * (page.share_unknown > _SHARE_WORTH_SAYING)
        texts.append(kept)
    no_letters = "fonts do not say which letters they draw"
    if not has_text:
        fault = f"its {no_letters}" if letterless else "has no text layer, as a scan has none"
        raise UserError(f"{fault}; run OCR on it first", path)
    for numbers, fault in (
        (scans, "could not read the pictures on {}; if they are scans, run OCR"),
        (letterless, f"left out {{}}, whose {no_letters}; run OCR"),
        (flawed, f"some characters are missing on {{}}, whose {no_letters}; OCR would read them"),
    ):
        if numbers:
            logger.warning(locate(fault.format(_listed(numbers)), path))
    return texts


def _wording(paragraph: Paragraph) -> str:
    return re.sub(r"\d+", "", " ".join(paragraph.lines))


def _listed(numbers: Iterable[int]) -> str:
    """As in `pages 2, 5-9`."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    listed = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"page {listed}" if listed.isdecimal() else f"pages {listed}"


def _check_streams(content: bytes, path: str) -> None:
    """The parser unpacks a stream whatever its size, and reads a broken one as far as it goes."""
    is_broken, position = False, 0
    while stream := _PACKED_STREAM.search(content, position):
        position = stream.end()
        dictionary = content[max(0, position - 2000) : position].rpartition(b" obj")[2]
        if _PICTURE.search(dictionary):
            continue
        unpacker, size = zlib.decompressobj(), 0
        try:
            while not unpacker.eof and position < len(content):
                size += len(unpacker.decompress(content[position : position + _BLOCK_BYTES]))
                position += _BLOCK_BYTES - len(unpacker.unused_data)
                check_limit(size, MAX_STREAM_BYTES, "unpacked bytes in one page or font", path)
        except zlib.error:
            is_broken |= b"/FlateDecode" in dictionary
    if is_broken and b"/Encrypt" not in content:
        logger.warning(locate("is damaged, so text may be missing; download it again", path))
