"""From a page's lines to its paragraphs, so that no heading or cell runs into a sentence."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from crossling_ner.corpus.documents.pdf.lines import TextLine
from crossling_ner.corpus.documents.running_heads import Paragraph
from crossling_ner.text.characters import is_attached, is_stop

_WIDER_STEP = 1.3  # times the page's usual step from line to line
_OTHER_SIZE = 1.15
_SHORT_LINE = 0.65  # times the lines around it
_FULL_LINE = 0.85  # likewise
_SHORTEST_FULL_LINE = 20  # sizes of the type
_WIDEST_STEP = 2.7  # likewise; that of double spacing
_MARGIN = 0.15  # of the page's height
_WIDEST_LISTED_NAME = 15  # sizes of the type


def paragraphs_of(lines: Sequence[TextLine], height: float) -> list[Paragraph]:
    lines = list(_with_initials(lines))
    steps = sorted(step for pair in pairwise(lines) if 0.8 < (step := _step(*pair)) < _WIDEST_STEP)
    # With few lines, the steps between paragraphs may be all that there are.
    usual_step = steps[len(steps) // 3] if len(steps) > 2 else min([*steps, 1.7])
    groups: list[list[TextLine]] = []
    for number, line in enumerate(lines):
        if not groups or not _goes_on(groups[-1], lines[number : number + 2], usual_step):
            groups.append([])
        groups[-1].append(line)
    levels = sorted({round(group[0].baseline) for group in groups})
    edges = {level for level in levels[:2] if level < _MARGIN * height}
    edges |= {level for level in levels[-2:] if level > (1 - _MARGIN) * height}
    return [
        Paragraph(
            [line.text for line in group],
            # What is turned, in the margin or across the page, is a stamp if other pages have it.
            round(group[0].baseline) in edges or bool(group[0].angle),
            group[0].size,
            round(group[0].baseline),
        )
        for group in groups
    ]


def _with_initials(lines: Sequence[TextLine]) -> Iterator[TextLine]:
    """A large initial stands lower than the rest of its word."""
    initial = ""
    for line, following in pairwise([*lines, None]):
        assert line
        is_letter = len(line.text) == 1 and line.text.isupper()
        is_beside = following and abs(following.left - line.right) < following.size
        if is_letter and following and is_beside and line.size > 1.8 * following.size:
            initial = line.text
        else:
            yield line._replace(text=initial + line.text)
            initial = ""


def _step(above: TextLine, below: TextLine) -> float:
    return (above.baseline - below.baseline) / (max(above.size, below.size) or 1)


def _goes_on(
    paragraph: Sequence[TextLine], next_lines: Sequence[TextLine], usual_step: float
) -> bool:
    above, below = paragraph[-1], next_lines[0]
    step = _step(above, below)
    if above.angle != below.angle or abs(step) < 0.5:
        return False
    # The line after the next may be another paragraph's, so it counts only for a first line.
    around = (*paragraph[-3:], *next_lines[: 1 + (len(paragraph) == 1)])
    width, widest = above.right - above.left, max(line.right - line.left for line in around)
    is_full = width > max(_SHORTEST_FULL_LINE * above.size, _FULL_LINE * widest)
    is_unfinished = is_full and (above.text[-1].isalpha() or is_attached(above.text[-1]))
    if step > max(_WIDER_STEP * usual_step, _WIDEST_STEP * is_unfinished):
        return False
    if step < 0 and (len(paragraph) == 1 or is_stop(above.text[-1])):  # into the next column
        return False
    if below.text[0].islower() or above.text.endswith(("-", "\u00ad", "¬")):
        return max(above.size, below.size) <= 1.5 * min(above.size, below.size)
    if max(above.size, below.size) > _OTHER_SIZE * min(above.size, below.size):
        return False
    is_list = (
        widest < _WIDEST_LISTED_NAME * above.size and (above.text + " " + below.text).istitle()
    )
    return width >= _SHORT_LINE * widest and not is_list
