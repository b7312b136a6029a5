"""What to ask the user about a file that was refused, in plain words and with a preview."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from crossling_ner.errors import UserError

_MOST_CHOICES = 30
_PREVIEW_CHARACTERS = 110

_ENCODINGS = {
    "cp1252": "Western European",
    "mac-roman": "Western European, from an old Mac",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1254": "Turkish",
    "cp1251": "Cyrillic",
    "koi8-r": "Russian, from an old Unix",
    "cp1253": "Greek",
    "cp1255": "Hebrew",
    "cp1256": "Arabic, Persian or Urdu",
    "cp874": "Thai",
    "cp1258": "Vietnamese",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
    "cp850": "Western European, from DOS",
    "iso8859-2": "Central European, from an old Unix",
}
_ENCODINGS_WITH_ZEROS = {"utf-16-le": "Unicode", "utf-16-be": "Unicode, in the other byte order"}

_PROMPTS = {
    "encoding": "Its letters are saved in an older way. Which of these reads right?",
    "text_column": "Which column holds the text?",
    "tier": "Which tiers hold what was said?",
    "type": "What type are the names that have none?",
    "nested": "Some of its names lie inside others. Which should be kept?",
    "tag_column": "Which column holds the tags?",
    "layer": "Which layer holds the names?",
    "annotator": "Its annotators disagree. Whose marks count?",
}
_NESTED = {"outer": "The longer ones", "inner": "The shorter ones"}

# The readers of tagged files list the choices in their messages.
_CHOICES_IN_MESSAGES = {
    "tag_column": re.compile(r"columns? (\d+(?: and \d+)?) .*--tag-column"),
    "layer": re.compile(r"(?:may be in|has tags under) (.*); choose.*--layer"),
    "annotator": re.compile(r"say who counts, (.*), with `annotator`"),
}


class Choice(NamedTuple):
    value: str
    label: str
    preview: str


class Unclear(UserError):
    """A refusal that the user can lift by giving the `option` the value of one of the `choices`."""

    def __init__(self, message: str, option: str, choices: Sequence[Choice]) -> None:
        super().__init__(message)
        self.question: dict[str, Any] = {
            "option": option,
            "prompt": _PROMPTS[option],
            "choices": [choice._asdict() for choice in choices],
        }


def question_for(
    error: UserError, content: bytes, preview: Callable[[Mapping[str, str]], str]
) -> tuple[str, list[Choice]] | None:
    """
    The option that would lift a reader's refusal and its choices, if there is one.

    :param content: the file's.
    :param preview: gives the start of the file as it is read with those options.
    """
    option, values = _cause(error)
    if option == "encoding":
        choices = list(_readings_of(content))
    elif option == "nested":
        choices = [Choice(value, label, "") for value, label in _NESTED.items()]
    else:
        choices = []
        for value in values[:_MOST_CHOICES]:
            shown = ""
            with suppress(UserError):  # it may lead to a second question
                shown = preview({option: value})
            label = (
                f"Column {int(value) + 1}"
                if re.fullmatch(r"\d{1,3}", value) and option.endswith("column")
                else value
            )
            choices.append(Choice(value, label, _one_line(shown)))
    return (option, choices) if choices else None


def _cause(error: UserError) -> tuple[str, Sequence[str]]:
    if error.cause in _PROMPTS:
        return error.cause, error.choices
    if "--nested " in str(error):
        return "nested", ()
    for option, pattern in _CHOICES_IN_MESSAGES.items():
        if listed := pattern.search(str(error)):
            return option, re.split(" or | and ", listed[1])
    return "", ()


def _readings_of(content: bytes) -> Iterator[Choice]:
    """Each different way to read `content`, shown where they differ. Nothing is guessed."""
    seen = set()
    for encoding, label in (_ENCODINGS_WITH_ZEROS if b"\0" in content else _ENCODINGS).items():
        with suppress(UnicodeDecodeError):
            text = content.decode(encoding)
            if hash(text) not in seen:
                seen.add(hash(text))
                yield Choice(encoding, label, _beyond_ascii(text))


def _beyond_ascii(text: str) -> str:
    """The first few different words that are not plain ASCII, each with the word after it."""
    first = re.search(r"[^\0-\x7f]", text)
    start = max(0, first.start() - 30) if first else 0
    passages = re.findall(
        r"(?<!\S)\S{0,30}?[^\0-\x7f]\S{0,30}(?: \S{1,30})?", text[start : start + 20_000]
    )
    return _one_line(" … ".join(dict.fromkeys(passages)) or text[start:])


def _one_line(text: str) -> str:
    line = " ".join(text[: 4 * _PREVIEW_CHARACTERS].split())
    return line if len(line) <= _PREVIEW_CHARACTERS else line[:_PREVIEW_CHARACTERS] + "…"
