"""Which column of a table holds what."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from crossling_ner.corpus.labels import OUTSIDE_LABELS, is_bare_type, is_plain_tag, type_of
from crossling_ner.corpus.options import ReaderOptions
from crossling_ner.errors import UserError

_HEADINGS = {
    "token": r"(word|token|form|wordform)s?|text|wort|woord|palabra|mot",
    "tag": r"(ner|ne|bio|iob2?|entity|gold)?(tag|label)s?|ner|ne|entity|bio|iob2?|class|etiqueta",
    "pos": r"[ux]?pos(tags?)?",
    "sentence": r"(sentence|sent|satz)(id|no|nr|num|number|idx|index)?|sid",
    "document": r"(document|doc)(id|no|nr|num|number|idx|index)?",
}
_NUMBER = re.compile(r"\d+([-.]\d+)?")
_CHUNK_TYPES = {"", "NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP"}

Column = Sequence[str]


@dataclass(frozen=True)
class Roles:
    token: int
    tag: int | None
    pos: int | None
    document: int | None
    sentence_ids: tuple[int, ...]
    """Columns whose value changes when a sentence starts."""
    counters: tuple[int, ...]
    """Columns that count tokens."""
    ids_alone_divide: bool
    """A column headed "sentence" outranks empty rows."""


def heading_role(cell: str) -> str | None:
    letters = re.sub(r"[\W_]", "", cell.lower())
    return next((role for role, names in _HEADINGS.items() if re.fullmatch(names, letters)), None)


def assign_roles(
    columns: Sequence[Column],
    header: Sequence[str],
    options: ReaderOptions,
    is_tag: Callable[[str], bool],
    *,
    tagged: bool,
) -> Roles:
    """Options come first, then the header's names, then what the values look like."""
    width = len(columns)
    headed: dict[str | None, int] = {}
    for index, cell in enumerate(header[:width]):
        headed.setdefault(heading_role(cell), index)

    def given(name: str) -> int | None:
        index = getattr(options, name)
        if index is not None and not -width <= index < width:
            raise UserError(f"`{name}` is {index}, but the columns are 0 to {width - 1}")
        return None if index is None else index % width

    token, tag, pos = given("token_column"), given("tag_column"), given("pos_column")
    if token is not None and token == tag:
        raise UserError("`token_column` and `tag_column` are the same column; change one")
    if token is None and headed.get("token") != tag:
        token = headed.get("token")
    if tag is None:
        others = [i for i in range(width) if i not in (token, pos, headed.get("pos"))]
        tag = _find_tags(columns, others, is_tag, ask=tagged) if width > 1 else None
        if tag is None and headed.get("tag") != token:
            tag = headed.get("tag")
    if tag is None and tagged:
        raise UserError(
            "no column holds tags such as O and B-PER; add them, or name the column with "
            "`tag_column`"
        )

    ids = [headed[role] for role in ("document", "sentence") if role in headed]
    free = [i for i in range(width) if i != tag and i not in ids and any(columns[i])]
    if token is None:
        words = [i for i in free if not _is_numbering(columns[i]) and not _is_id(columns[i])]
        if not free and 0 in ids:
            raise UserError("no column holds the tokens; add them, or give `token_column`")
        token = words[0] if words else free[-1] if free else 0
    leading = [i for i in free if i < token]
    ids += [i for i in leading if _is_id(columns[i])]
    counters = [i for i in leading if i not in ids and _is_numbering(columns[i])]
    if pos is None:
        between = range(token + 1, width if tag is None else tag)
        guesses = (i for i in between if _is_pos(columns[i], columns[token]))
        pos = headed.get("pos", next(guesses, None))
    return Roles(
        token, tag, pos, headed.get("document"), tuple(ids), tuple(counters), "sentence" in headed
    )


def _find_tags(
    columns: Sequence[Column], among: list[int], is_tag: Callable[[str], bool], *, ask: bool
) -> int | None:
    counts = {index: Counter(columns[index]) for index in among}

    def share(index: int, test: Callable[[str], bool]) -> float:
        return sum(n for value, n in counts[index].items() if test(value)) / len(columns[index])

    def is_class_numbers(index: int) -> bool:
        return share(index, lambda value: value.isdigit() and not is_tag(value)) > 0 and (
            share(index, str.isdigit) == 1
        )

    # A few bad values do not disqualify a column: they deserve a message with their line.
    likely = [i for i in among if share(i, is_tag) >= 0.5 and not is_class_numbers(i)] or [
        i
        for i in among[1:] or among
        if share(i, is_tag) > 0 and share(i, lambda v: is_tag(v) or is_bare_type(v)) > 0.9
    ]
    likely = [i for i in likely if i > 0] or likely
    if not likely:
        return among[-1] if ask and among and is_class_numbers(among[-1]) else None
    types = {i: {type_of(value) for value in counts[i]} for i in likely}
    varied = [i for i in likely if len(counts[i]) > 1 and types[i] != {""}]
    if not varied or (types[varied[-1]] <= _CHUNK_TYPES and "O" in counts[likely[-1]]):
        return max(likely, key=lambda i: ("0" not in counts[i], i))
    for other in varied[:-1]:
        if ask and (shared := types[other] & types[varied[-1]] - {""}):
            raise UserError(
                f"columns {other} and {varied[-1]} (counting from 0) both tag {min(shared)}; "
                f"choose one with `tag_column` (--tag-column {other})"
            )
    return varied[-1]


def _is_numbering(column: Column) -> bool:
    return sum(1 for value in column if _NUMBER.fullmatch(value)) >= 0.9 * len(column)


def _is_id(column: Column) -> bool:
    """Whether a column names sentences: on each of their rows, or on the first row only."""
    if not any(character.isdigit() for character in column[0]):
        return False
    runs = [value for value, _ in groupby(filter(None, column))]
    repeats = sum(after in (before, "") for before, after in pairwise(column))
    return repeats >= 0.4 * len(column) and all(re.search(r"\d", value) for value in runs)


def _is_pos(column: Column, tokens: Column) -> bool:
    sample = list(zip(column[:2000], tokens, strict=False))
    lemmas = sum(
        value.isalpha() and value[:3].lower() == token[:3].lower() for value, token in sample
    )
    tags = sum(is_plain_tag(value) and value not in OUTSIDE_LABELS for value, _ in sample)
    named = sum(value[:1].isalpha() and value not in OUTSIDE_LABELS for value, _ in sample)
    return lemmas + tags < 0.3 * len(sample) < named
