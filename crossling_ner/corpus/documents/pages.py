"""From the lines of printed pages, of a PDF or of OCR, to running text."""

from collections.abc import Iterator, Sequence

import regex

from crossling_ner.corpus.documents.building import PARAGRAPH_END, TextBuilder
from crossling_ner.corpus.documents.contents import Prose
from crossling_ner.corpus.documents.running_heads import Page, Paragraph, without_running_heads
from crossling_ner.text.characters import is_unspaced
from crossling_ner.text.divided_words import whole_words

MAX_PAGES = 20_000

_SMALLER_TYPE = 0.93
_WORD = regex.compile(r"[\p{L}\p{M}]+(?:-[\p{L}\p{M}]+)*")
_LAST_WORD = regex.compile(r"(?r)([\p{L}\p{M}]+)-$")
_ENDS_A_SENTENCE = regex.compile(r"(?r)\p{Sentence_Terminal}[\p{Pe}\p{Pf}\"'\d ]*$")


def page_of(paragraphs: Sequence[list[str]]) -> Page:
    """The page of these paragraphs' lines, of which only the order is known."""
    filled = [lines for lines in paragraphs if lines]
    return [Paragraph(lines, n < 2 or n >= len(filled) - 2) for n, lines in enumerate(filled)]


def prose_of_pages(pages: Sequence[Page], path: str, numbers: Sequence[int] | None = None) -> Prose:
    """
    The text of `pages` without running headers and page numbers, and with its words whole.
    Their `numbers` count from 1 unless they are given.
    """
    numbers = numbers or range(1, len(pages) + 1)
    pages = without_running_heads(pages, path)
    words = {w.lower() for page in pages for p in page for w in _WORD.findall("\n".join(p.lines))}
    builder = TextBuilder(path)
    held, held_joint, held_page = "", "", 0  # a line waits for the next to show how it ends
    for page, paragraph, runs_on in _in_reading_order(pages):
        for number, line in enumerate(paragraph.lines):
            joint = PARAGRAPH_END
            if held and (number or runs_on or (line[0].islower() and _is_divided(held, line))):
                held, joint = _joined(held, line, words)
            builder.add(held, held_joint, page=held_page)
            held, held_joint, held_page = line, joint, numbers[page]
    builder.add(held, held_joint, page=held_page)
    return builder.prose()


def _in_reading_order(pages: Sequence[Page]) -> Iterator[tuple[int, Paragraph, bool]]:
    """
    Each paragraph with its page's position, and whether it goes on from the page before.
    Footnotes wait for the end of the paragraph that they interrupt.
    """
    unfinished: Paragraph | None = None
    notes: list[tuple[int, Paragraph, bool]] = []
    for number, page in enumerate(pages):
        if not page:
            continue
        body = page[: _start_of_notes(page)]
        for place, paragraph in enumerate(body):
            runs_on = bool(not place and unfinished and _is_same_type(unfinished, paragraph))
            if not runs_on:
                yield from notes
                notes = []
            yield number, paragraph, runs_on
        notes += [(number, paragraph, False) for paragraph in page[len(body) :]]
        unfinished = None if _ENDS_A_SENTENCE.search(body[-1].lines[-1]) else body[-1]
    yield from notes


def _start_of_notes(page: Page) -> int:
    """Where the closing paragraphs begin whose type is smaller than that of the one above."""
    largest = 0.0
    for start in range(len(page) - 1, 0, -1):
        largest = max(largest, page[start].size)
        above = page[start - 1]
        is_heading = len(above.lines) == 1 and not above.lines[0].endswith("-")
        if largest < _SMALLER_TYPE * above.size and not is_heading:
            return start
    return len(page)


def _is_same_type(one: Paragraph, other: Paragraph) -> bool:
    return min(one.size, other.size) >= _SMALLER_TYPE * max(one.size, other.size)


def _is_divided(above: str, below: str) -> bool:
    return above.endswith("¬") or "\n" not in whole_words(f"{above[-8:]}\n{below[0]}")


def _joined(above: str, below: str, words: set[str]) -> tuple[str, str]:
    """The line `above` as it should end, and what stands between it and the one `below`."""
    if not _is_divided(above, below):
        return above, "" if is_unspaced(above[-1]) and is_unspaced(below[0]) else "\n"
    if above.endswith("¬"):
        return above[:-1], ""
    start, end = _LAST_WORD.search(above), _WORD.match(below)
    if start and end:
        # How the document spells the word elsewhere says best whether the hyphen is its own.
        is_compound = f"{start[1]}-{end[0]}".lower() in words
        if is_compound != (f"{start[1]}{end[0]}".lower() in words):
            return above if is_compound else above[:-1], ""
    return whole_words(f"{above}\n{below[0]}")[:-1], ""
