"""From the order in which letters are drawn, left to right, to the order of typing."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

import regex

_RIGHT_TO_LEFT = regex.compile(r"[[\p{Bidi_Class=AL}\p{Bidi_Class=R}]&&\p{L}]", regex.V1)
_LEFT_TO_RIGHT = regex.compile(r"[\p{Bidi_Class=L}&&\p{L}]", regex.V1)
# These match a line spelled with a letter for each glyph: see `_kind`.
_NUMBER = r"0+(?:[,%]0+)*%?"
_KEPT_FORWARD = regex.compile(rf"(?:0+[,%]?)*L(?:[^R]*L)?(?:[ ,%]?{_NUMBER})?|{_NUMBER}")
_BACKWARD = regex.compile(r"R(?:[^L]*R)?")
_NUMBERS = regex.compile(_NUMBER)
_OPENING, _CLOSING = "([{", ")]}"
_BRACKET = regex.compile(r"(?<!\S)([)\]}])(?=\w)|(?<=[\w.])([(\[{])(?!\w)")
_ALEF_LAM = regex.compile("^([اأإآ])ل$")

_FORMS = regex.compile("[\ufb00-\ufdf9\ufe76-\ufefc]+")
# The Thai and Lao AM is drawn as a ring and an AA, with any tone mark between them.
_DRAWN_AM = regex.compile("\u0e4d([\u0e48-\u0e4b]?)\u0e32|\u0e33([\u0e48-\u0e4b]?)\u0e32")
_DRAWN_LAO_AM = regex.compile("\u0ecd([\u0ec8-\u0ecb]?)\u0eb2|\u0eb3([\u0ec8-\u0ecb]?)\u0eb2")

_LEFT_VOWEL = r"[\p{InPC=Left}&&\p{M}]"
_CONSONANT = r"\p{InSC=Consonant}\p{InSC=Nukta}?"
_JOINER = r"[\p{InSC=Virama}\p{InSC=Invisible_Stacker}--\p{Tamil}]"
_STRAY_VOWEL = regex.compile(
    rf"(?<![\p{{L}}\p{{InSC=Nukta}}\p{{InSC=Consonant_Medial}}]){_LEFT_VOWEL}", regex.V1
)
_VOWEL_IN_PARTS = regex.compile(
    r"[\p{InPC=Left_And_Right}\p{InPC=Top_And_Left}\p{InPC=Top_And_Left_And_Right}]"
)
_ANY_LEFT_VOWEL = regex.compile(_LEFT_VOWEL, regex.V1)
_DRAWN_SYLLABLE = regex.compile(
    rf"({_LEFT_VOWEL})({_CONSONANT}(?:{_JOINER}{_CONSONANT})*\p{{InSC=Consonant_Medial}}*)",
    regex.V1,
)


def direction_of(text: str) -> int:
    """-1 if most of the letters of `text` are written from the right, else 1."""
    if text.isascii() or not _RIGHT_TO_LEFT.search(text):
        return 1
    return -1 if len(_RIGHT_TO_LEFT.findall(text)) > len(_LEFT_TO_RIGHT.findall(text)) else 1


def as_typed(glyphs: Sequence[str], page_direction: int) -> str:
    """
    The line whose `glyphs` are given from left to right.

    Glyphs change places whole, so a ligature's letters, and a letter's marks, keep their order.
    """
    text = "".join(glyphs)
    if text.isascii() or not _RIGHT_TO_LEFT.search(text):
        return text
    ordered = [_ALEF_LAM.sub(r"ل\1", glyph) for glyph in glyphs]  # no ligature has the alef first
    if page_direction < 0 or not _LEFT_TO_RIGHT.search(text):
        forward = _turned(ordered, _KEPT_FORWARD)
        return _BRACKET.sub(_mirrored, "".join(reversed(forward)))
    for stretch in _BACKWARD.finditer("".join(map(_kind, ordered))):
        own = slice(*stretch.span())
        ordered[own] = reversed(_turned(ordered[own], _NUMBERS))
    return "".join(ordered)


def _turned(glyphs: list[str], stretches: regex.Pattern[str]) -> list[str]:
    for stretch in stretches.finditer("".join(map(_kind, glyphs))):
        own = slice(*stretch.span())
        glyphs[own] = reversed(glyphs[own])
    return glyphs


@lru_cache(maxsize=4096)
def _kind(glyph: str) -> str:
    """R or L for a letter by its direction, 0 for a digit, `,` or `%` for a number's signs."""
    classes = set(map(unicodedata.bidirectional, glyph))
    kinds = {"R": "R", "AL": "R", "L": "L", "EN": "0", "AN": "0", "CS": ",", "ES": ",", "ET": "%"}
    return next((kind for name, kind in kinds.items() if name in classes), " ")


def _mirrored(bracket: regex.Match[str]) -> str:
    """Some programs name a bracket by its shape and some by its meaning, so its place decides."""
    return (
        _OPENING[_CLOSING.index(bracket[1])] if bracket[1] else _CLOSING[_OPENING.index(bracket[2])]
    )


def tidied(line: str) -> str:
    """`line` with plain letters for their drawn forms and parts."""
    if line.isascii():
        return line
    line = _FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), line)
    line = _DRAWN_AM.sub("\\1\\2\u0e33", _DRAWN_LAO_AM.sub("\\1\\2\u0eb3", line))
    return unicodedata.normalize("NFC", " ".join(line.split()))


def has_drawn_vowels(lines: Iterable[str]) -> bool:
    """Whether vowel signs that are drawn before their consonants, such as ि, also come first."""
    stray = total = 0
    for line in lines:
        if not line.isascii():
            stray += len(_STRAY_VOWEL.findall(line))
            total += len(_ANY_LEFT_VOWEL.findall(line))
    return 5 * stray > total


def starts_with_vowel_in_parts(text: str) -> bool:
    """Whether its first character is drawn on two sides of a consonant, as ো and ொ are."""
    return bool(_VOWEL_IN_PARTS.match(text))


def with_vowels_as_typed(line: str) -> str:
    return unicodedata.normalize("NFC", _DRAWN_SYLLABLE.sub(r"\2\1", line))
