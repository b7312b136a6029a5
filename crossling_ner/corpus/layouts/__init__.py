"""File layouts. Each turns lines into `Record`s and leaves the meaning of tags to the caller."""

from collections.abc import Sequence

from crossling_ner.corpus.layouts.annotation_tools import DoccanoLayout, LabelStudioLayout
from crossling_ner.corpus.layouts.columns import ColumnLayout
from crossling_ner.corpus.layouts.inline import InlineLayout
from crossling_ner.corpus.layouts.json_lines import JsonLinesLayout
from crossling_ner.corpus.layouts.record import Layout, Record
from crossling_ner.corpus.options import ReaderOptions
from crossling_ner.files import Line

__all__ = ["Layout", "Record", "recognise_layout"]


def recognise_layout(
    path: str, lines: Sequence[Line], options: ReaderOptions, *, tagged: bool = True
) -> Layout:
    """Choose a layout from a file's lines. Unless `tagged`, tags are neither needed nor read."""
    if tagged and LabelStudioLayout.fits(lines):
        return LabelStudioLayout(path)
    if tagged and DoccanoLayout.fits(lines):
        return DoccanoLayout(path)
    if JsonLinesLayout.fits(path, lines):
        return JsonLinesLayout(path, tagged=tagged)
    if InlineLayout.fits(lines):
        return InlineLayout(path, lines)
    return ColumnLayout(path, lines, options, tagged=tagged)
