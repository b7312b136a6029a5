"""Words that a line's end divides, as print and its OCR have them: `Frank-` above `reich`."""

import re

import regex

from crossling_ner.text.characters import UNSPACED_SCRIPTS

SOFT_HYPHEN = "\u00ad"

_HYPHENS = "\\-\u2010\u058a\u2e17"  # with the Armenian one, and Fraktur's double stroke
_ONLY_DIVIDING = f"¬{SOFT_HYPHEN}"
_LETTER = rf"[\p{{L}}--[{UNSPACED_SCRIPTS}]]"
_BLANKS = r"[ \t\u200e\u200f\u202a-\u202e\u2060-\u206f]{0,80}"
# An empty line ends a paragraph, unless it only leads up to the end of a page.
_LINE_END = r"(?:[\r\n]{0,6}\f[\r\n]{0,4}|\r\n?|\n)"
_AT_A_LINE_END = re.compile(rf"[{_HYPHENS}{_ONLY_DIVIDING}]{_BLANKS}[\r\n\f]")
_DIVISION = regex.compile(
    rf"(?<=(?P<last>{_LETTER})[\p{{M}}\p{{Cf}}]*)(?P<mark>[{_HYPHENS}{_ONLY_DIVIDING}])"
    rf"{_BLANKS}{_LINE_END}{_BLANKS}(?=(?P<next>{_LETTER}))",
    regex.V1,
)
_UNDECIDED = re.compile(rf"[{_HYPHENS}{_ONLY_DIVIDING}]{_BLANKS}[\r\n\f]{{0,11}}{_BLANKS}\Z")
_LONGEST_DIVISION = 200  # characters


def whole_words(text: str) -> str:
    """
    `text` with each divided word in one piece.

    A hyphen between a small letter and a capital is the word's own and stays, as in
    `Guinea-Bissau`. Any other goes, and `¬` always does.
    """
    return _DIVISION.sub(_own_hyphen, text) if _AT_A_LINE_END.search(text) else text


def with_divisions_hidden(text: str) -> str:
    """`text` with soft hyphens in place of what `whole_words` leaves out, so that offsets hold."""
    if not _AT_A_LINE_END.search(text):
        return text
    return _DIVISION.sub(lambda match: _own_hyphen(match).ljust(len(match[0]), SOFT_HYPHEN), text)


def decided_length(text: str) -> int:
    """The length of `text` less any ending that more text could turn into a division."""
    ending = _UNDECIDED.search(text, max(0, len(text) - _LONGEST_DIVISION))
    return ending.start() if ending else len(text)


def _own_hyphen(division: regex.Match[str]) -> str:
    is_compound = division["next"].isupper() and not division["last"].isupper()
    return division["mark"] if is_compound and division["mark"] not in _ONLY_DIVIDING else ""
