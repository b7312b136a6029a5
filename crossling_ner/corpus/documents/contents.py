"""What a source of untagged text is, and the shapes that its contents take."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from crossling_ner.corpus.documents.details import NO_DETAILS, Details
from crossling_ner.corpus.options import ReaderOptions
from crossling_ner.corpus.sentence import Sentence
from crossling_ner.corpus.source import Source, split_settings
from crossling_ner.errors import UserError

_OWN_SETTING = re.compile(r"(text[_-]column|tier)=(.*)", re.DOTALL)
_SAMPLING = "leave it out, or first write that part of a tagged file with `convert`"
_NEVER_USED = {
    **dict.fromkeys(("count", "fraction", "seed"), _SAMPLING),
    "language": "leave it out, and give the language for the whole command",
}


class TextSource(NamedTuple):
    """A file or folder of text to tag, and how to read it."""

    path: str
    kind: str | None = None
    """A key of `READERS`, or `None` to have it recognised."""
    options: ReaderOptions = ReaderOptions()
    text_column: str | None = None
    """In a table or in JSON rows: the text's heading, or its column counting from 0."""
    tier: str | None = None
    """In a transcript: the tiers that hold the utterances, with commas between them."""
    own_settings: tuple[str, ...] = ()
    """The names of the settings that were given for this path alone, and so must apply to it."""


AnySource = str | os.PathLike[str] | tuple[Any, ...]
"""A path, which may end in `:encoding=NAME` and the like, a `TextSource`, or its first fields."""


def as_text_source(source: AnySource) -> TextSource:
    if not isinstance(source, str):
        return TextSource(*source) if isinstance(source, tuple) else TextSource(str(source))
    spec, own = without_own_settings(source)
    parsed = Source.parse(spec)
    return TextSource(parsed.path, options=parsed.options)._replace(**own)


def without_own_settings(spec: str) -> tuple[str, dict[str, Any]]:
    """
    `PATH:name=value:...` less the settings that only text has, and the fields of a `TextSource`
    that it fills. A setting that no text uses is refused.
    """
    path, *settings = split_settings(spec)
    names = tuple(each.partition("=")[0].replace("-", "_") for each in settings)
    if unused := next((name for name in names if name in _NEVER_USED), None):
        raise UserError(f"`{unused}` does not apply to text; {_NEVER_USED[unused]}", path)
    own: dict[str, Any] = {"own_settings": names}
    others = []
    for setting in settings:
        if match := _OWN_SETTING.fullmatch(setting):
            own[match[1].replace("-", "_")] = match[2]
        else:
            others.append(setting)
    return ":".join([path, *others]), own


class Prose(NamedTuple):
    """Running text, which arrives in pieces."""

    pieces: Iterable[str]
    details: Details = NO_DETAILS


class Row(NamedTuple):
    """A line of text, a JSON object or a table's row."""

    line: int
    fields: Mapping[str, Any]
    """All that the row holds, to be given back with its entities."""
    request: Mapping[str, Any]
    """What to tag, as `Tagger.passage_from_json` takes it."""
    is_one_sentence: bool = False
    details: Details = NO_DETAILS
    sheet: str | None = None
    """Set for a workbook's sheets after the first, whose rows are numbered anew."""

    def file_name(self, path: str) -> str:
        """What outputs call the file at `path` that this row is from."""
        return path if self.sheet is None else f"{path}[{self.sheet}]"


class BadRow(NamedTuple):
    """A row that cannot be read, after which the file can still be read on."""

    error: UserError


class Pause:
    """A pipe has no more for now, so what has been read should be answered."""


Content = Prose | Row | BadRow | Sentence | Pause
