"""What a model sees of a word. Tokens and offsets always keep the caller's own spelling."""

import re
import unicodedata
from collections.abc import Sequence

from crossling_ner.text.divided_words import whole_words

INVISIBLE = "\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ufeff"
"""For a character class: soft hyphens, direction marks and the like. The joiners spell words."""
UNSEEN = re.compile(rf"\u00ad(?:\r\n?|\n)|[{INVISIBLE}]")
"""One of those, or the soft hyphen and line end that a typesetter put inside a word."""

# Ligatures and Arabic letters' positional shapes, which text from a PDF is full of.
_FORMS = "\ufb00-\ufdf9\ufe76-\ufefc"
_RUN_OF_FORMS = re.compile(f"[{_FORMS}]+")
_ETHIOPIC_STOP = re.compile("፡{2,}")
_ODD = re.compile(f"[{INVISIBLE}{_FORMS}፡]")

_FEWEST_TITLE_WORDS = 6  # fewer capitalised words in a row may be one name
_FEWEST_CAPITAL_WORDS = 4  # fewer may be acronyms


def normalise(word: str) -> str:
    """One spelling for all the ways to type `word`: whole, composed, and with nothing invisible."""
    if not word.isprintable():
        word = whole_words(word)
    if word.isascii():
        return word
    if _ODD.search(word):
        word = _ETHIOPIC_STOP.sub("።", UNSEEN.sub("", word)) or word
        word = _RUN_OF_FORMS.sub(_plain_letters, word)
    return unicodedata.normalize("NFC", word)


def is_normalised(word: str) -> bool:
    """Whether `word` holds nothing that `normalise` might change."""
    if not word.isprintable() and whole_words(word) != word:
        return False
    return word.isascii() or (unicodedata.is_normalized("NFC", word) and not _ODD.search(word))


def _plain_letters(forms: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", forms[0]).replace(" ", "")


def script_has_no_case(words: Sequence[str]) -> bool:
    """Whether most of a sentence's `words` are in a script without capitals."""
    lettered = [word for word in words if word[:1].isalpha()]
    return 2 * sum(word.lower() != word.upper() for word in lettered) < len(lettered)


def case_says_nothing(words: Sequence[str]) -> bool:
    """
    Whether capitals fail to pick out the names among a sentence's `words`.

    So it is in capitals, in small letters, in Title Case and in a script without case, even with
    an odd word: `McDONALD` in a headline, `I` or `BBC` in a transcript, `Facebook` in Amharic.
    """
    if words and words[0].istitle() and 3 * sum(map(str.islower, words)) > len(words):
        return False  # most sentences, decided quickly
    text = "".join(words)
    if text == text.lower() or text.isupper() or script_has_no_case(words):
        return True
    cased = [word for word in words if word[:1].isalpha() and word.lower() != word.upper()]
    small, capitals = sum(map(str.islower, cased)), sum(map(str.isupper, cased))
    in_capitals = capitals >= max(_FEWEST_CAPITAL_WORDS, 0.75 * len(cased))
    # A list of names has commas, where a title has few marks.
    capitalised = sum(word[0].isupper() for word in cased)
    in_title_case = capitalised >= max(_FEWEST_TITLE_WORDS, 0.9 * len(cased), 0.85 * len(words))
    in_small_letters = small >= max(1, 0.85 * len(cased)) and small + capitals == len(cased)
    return in_capitals or in_title_case or (in_small_letters and cased[0].islower())


def without_case(word: str) -> str:
    """How a model reads a normalised `word` in a sentence whose case says nothing."""
    return word.lower()
