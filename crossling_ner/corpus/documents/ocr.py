"""OCR output in ALTO and in PAGE XML. hOCR is read as the web page that it is."""

from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

import regex

from crossling_ner.corpus.documents.contents import Prose, TextSource
from crossling_ner.corpus.documents.pages import MAX_PAGES, page_of, prose_of_pages
from crossling_ner.corpus.documents.running_heads import Page
from crossling_ner.corpus.documents.whole_files import check_limit
from crossling_ner.corpus.documents.xml_parts import parts_of_file
from crossling_ner.errors import UserError

_IDEOGRAPH = r"[\p{Han}\p{Hiragana}\p{Katakana}ー、。，]"
_SPACE_IN_A_WORD = regex.compile(rf"(?<={_IDEOGRAPH}) (?={_IDEOGRAPH})")
_PAGE_FURNITURE = ("header", "footer", "page-number", "catch-word", "signature-mark")
_MOST_LINES_OF_FURNITURE = 2


def without_spaces_in_words(line: str) -> str:
    """OCR takes each Chinese or Japanese character for a word."""
    return _SPACE_IN_A_WORD.sub("", line)


def read_alto(source: TextSource) -> Prose:
    return _read_pages(source.path, _alto_paragraphs)


def read_page_xml(source: TextSource) -> Prose:
    return _read_pages(source.path, _page_xml_paragraphs)


def _read_pages(path: str, paragraphs_of: Callable[[Element], Iterator[list[str]]]) -> Prose:
    pages: list[Page] = []
    numbers: list[int] = []
    for page in parts_of_file(path, ["Page"]):
        paragraphs = ([" ".join(line.split()) for line in lines] for lines in paragraphs_of(page))
        pages.append(page_of([list(filter(None, lines)) for lines in paragraphs]))
        numbers.append(_number(page.get("PHYSICAL_IMG_NR")))
        check_limit(len(pages), MAX_PAGES, "pages", path)
    if not any(pages):
        raise UserError("has a layout but no text; run the text recognition, and export it", path)
    # A file often holds one page of a volume, and says which. Some programs count from 0.
    is_numbered = min(numbers) > 0 and len(set(numbers)) == len(numbers)
    return prose_of_pages(pages, path, numbers if is_numbered else None)


def _number(text: str | None) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else 0


def _alto_paragraphs(page: Element) -> Iterator[list[str]]:
    for space in page:
        is_short = len(space.findall(".//TextLine")) <= _MOST_LINES_OF_FURNITURE
        if not (space.tag in ("TopMargin", "BottomMargin") and is_short):
            for block in space.iter("TextBlock"):
                yield list(map(_alto_line, block.iter("TextLine")))


def _alto_line(line: Element) -> str:
    words: list[str] = []
    for element in line:
        if element.tag == "String":
            words.append(element.get("CONTENT", ""))
            whole = element.get("SUBS_CONTENT")
            if element.get("SUBS_TYPE") == "HypPart1" and whole:
                start = words[-1].rstrip("-¬\u00ad")
                # The whole word shows whether the hyphen is its own.
                words[-1] = start + ("-" if whole.startswith(start + "-") else "") + "¬"
                break
            if element.get("SUBS_TYPE") == "HypPart1" and words[-1][-1:].isalpha():
                words[-1] += "-"
        elif element.tag == "HYP" and words and words[-1][-1:] not in "-¬\u00ad":
            words[-1] += "-"
    return without_spaces_in_words(" ".join(words))


def _page_xml_paragraphs(page: Element) -> Iterator[list[str]]:
    order = {name: n for n, name in enumerate(_reading_order(page.find("ReadingOrder")))}
    for region in _regions(page, order):
        custom = regex.search(r"structure \{[^}]*?type:([\w-]+)", region.get("custom", ""))
        kind = region.get("type") or (custom and custom[1])
        lines = [_text(line) or _text_of_words(line) for line in region.iterfind("TextLine")]
        if not any(lines) and region.find("TextRegion") is None:
            lines = _text(region).split("\n")
        if kind not in _PAGE_FURNITURE or len(lines) > _MOST_LINES_OF_FURNITURE:
            yield lines


def _reading_order(group: Element | None) -> Iterator[str]:
    for member in sorted(() if group is None else group, key=lambda e: _number(e.get("index"))):
        yield member.get("regionRef", "")
        yield from _reading_order(member)


def _regions(parent: Element, order: dict[str, int]) -> Iterator[Element]:
    """Regions and the cells of tables. Those that the reading order leaves out come last."""
    own = (each for each in parent if each.tag.endswith("Region") or each.tag == "TableCell")
    for region in sorted(own, key=lambda each: order.get(each.get("id", "?"), len(order))):
        yield region
        yield from _regions(region, order)


def _text(element: Element) -> str:
    """Of several readings, the one with the lowest index is the main one."""
    readings = sorted(element.iterfind("TextEquiv"), key=lambda each: _number(each.get("index")))
    texts = (each.findtext("Unicode") or each.findtext("PlainText") for each in readings)
    return next(filter(None, texts), "")


def _text_of_words(line: Element) -> str:
    return without_spaces_in_words(" ".join(map(_text, line.iterfind("Word"))))
