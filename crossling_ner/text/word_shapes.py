"""What a word looks like, apart from what it says."""

from itertools import groupby

from anyascii import anyascii

CASES = ("none", "lower", "upper", "title", "mixed")

_ALIKE_MARKS = {":": "-", "?": ".", "!": ".", ";": ","}


def case_of(word: str) -> str:
    if word.islower():
        return "lower"
    if word.isupper():
        return "upper"
    if word == word.lower():
        return "none"
    return "title" if word[1:] == word[1:].lower() else "mixed"


def word_type(word: str) -> str:
    """Curran and Clark's summary of a word: `Aa` for Moody, `A.A.` for U.S., `0,0` for 1,345."""
    kinds = (
        "A"
        if c.isupper()
        else "a"
        if c.isalpha()
        else "0"
        if c.isdigit()
        else _ALIKE_MARKS.get(c, c)
        for c in word
    )
    return "".join(kind for kind, _ in groupby(kinds))


def romanised(word: str) -> str:
    """In ASCII: `Oyo` for Ọ̀yọ́ and `Moskva` for Москва."""
    return word if word.isascii() else anyascii(word)
