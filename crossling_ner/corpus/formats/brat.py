"""brat's standoff format: `NAME.txt` has the text, and `NAME.ann` a line for each entity."""

import codecs
import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from pathlib import PurePath

from crossling_ner.corpus.formats.tagged_file import Contents, TaggedFile
from crossling_ner.corpus.offsets import CODE_POINTS_FIRST, visible
from crossling_ner.corpus.shapes import Mark, MarkedText
from crossling_ner.errors import UserError, shorten

SETTINGS_FILE = "tools.conf"
ALREADY_SPLIT = "# The texts are split already: a sentence a line, and a space between tokens."
"""A line that `convert` puts in the settings, so that what it writes keeps its tokens."""
LABELS_FILE = "visual.conf"
RESPELLED = "# Types that brat cannot store are respelled, and each label is the type's own name."
"""A line that `convert` puts before the labels, so that those types come back as they were."""

_ENTITY = re.compile(r"T\S*\s+(\S+)\s+(\d{1,18}\s\d{1,18}(?: ?; ?\d{1,18} \d{1,18})*)(?:\s(.*))?")
_OTHER_ANNOTATION = re.compile(r"[REAMN]\d\S*\s|[#*]")  # relations, events, attributes, notes


def fits(file: TaggedFile) -> bool:
    return file.suffix == ".ann" or (file.suffix == ".txt" and _beside(file, ".ann") is not None)


def read(file: TaggedFile) -> Contents:
    annotations = file if file.suffix == ".ann" else _beside(file, ".ann") or file
    source = _beside(annotations, ".txt")
    name = PurePath(file.path).stem
    if source is None:
        raise UserError(f"its text is missing; put {name}.txt beside it", annotations.path)
    text = source.text()
    marks = list(_marks(annotations, text)) if file.tagged else []
    if file.tagged and not annotations.opening.strip():
        message = (
            "read {count} texts whose .ann is empty as having no entities; if they are only not "
            "marked yet, move them away"
        )
        file.warnings.add(message, annotations.place())
    if _counts_byte_order_mark(source, text, marks):
        text = "\ufeff" + text
    marked = MarkedText(text, marks, annotations.place(), units=CODE_POINTS_FIRST)
    marked.document = None if file.name else name
    settings = file.neighbour(SETTINGS_FILE)
    if settings and ALREADY_SPLIT in settings.opening:
        marked.tokens = [match.span() for match in re.finditer(r"[^ \r\n]+", text)]
        marked.sentences = [match.span() for match in re.finditer(r"[^\r\n]+", text)]
    else:
        marked.lines_are_sentences = True
    return Contents("brat", [marked])


def _beside(file: TaggedFile, suffix: str) -> TaggedFile | None:
    stem = PurePath(file.path).stem
    return file.neighbour(stem + suffix) or file.neighbour(stem + suffix.upper())


def _marks(file: TaggedFile, text: str) -> Iterator[Mark]:
    without_spaces = cache(lambda: visible(text))
    own_names = _respelled_types(file)
    for number, line in file.lines():
        line = line.strip()
        if not line or _OTHER_ANNOTATION.match(line):
            continue
        entity = _ENTITY.fullmatch(line)
        if not entity:
            raise file.place(number).error(
                f"{shorten(line)} is not a line of brat's; write T1, a tab, the type, start and "
                "end with spaces between, a tab, and the name"
            )
        name, quote = own_names.get(entity[1], entity[1]), entity[3]
        parts = sorted(tuple(map(int, part.split())) for part in entity[2].split(";"))
        mark = Mark(parts[0][0], parts[-1][1], name, quote, number)
        if len(parts) == 1 or _is_one_stretch(parts, quote, text, without_spaces):
            yield mark
        elif file.options.nested:
            message = "dropped {count} entities with words between their parts, such as {example}"
            file.warnings.add(message, file.place(number), quote or name)
        elif (file.options.type_map or {}).get(name, name):
            raise file.place(number).error(
                f"words lie between the parts of {shorten(quote or name)}, which tags cannot "
                "show; mark it as one stretch, or drop such entities with `nested` (--nested outer)"
            )


def _respelled_types(file: TaggedFile) -> dict[str, str]:
    labels = file.neighbour(LABELS_FILE)
    if not labels or RESPELLED not in labels.opening:
        return {}
    return dict(re.findall(r"(?m)^(\S+) \| ([^|\r\n]*[^|\s])", labels.text()))


def _is_one_stretch(
    parts: list[tuple[int, ...]], quote: str | None, text: str, without_spaces: Callable[[], str]
) -> bool:
    """Whether only white space lies between a name's parts, as when brat cuts it at a line end."""
    gaps = [(before[1], after[0]) for before, after in pairwise(parts)]
    if not any(text[start:end].strip() for start, end in gaps):
        return True
    # The offsets may not count code points. Then a short gap will do, if the text has the name.
    are_short = all(end - start <= len("\r\n") for start, end in gaps)
    return are_short and quote is not None and visible(quote) in without_spaces()


def _counts_byte_order_mark(source: TaggedFile, text: str, marks: list[Mark]) -> bool:
    """Decoding drops the mark that Notepad puts first, but brat counts it as a character."""
    with source.open() as stream:
        if not marks or stream.read(3) != codecs.BOM_UTF8:
            return False
    first = min(marks, key=lambda mark: mark.start)
    versions = (text, text.replace("\r\n", "\n"))
    return not any(each[first.start : first.end] == first.quote for each in versions) and any(
        visible(each[max(0, first.start - 1) : first.end - 1]) == visible(first.quote or "")
        for each in versions
    )
