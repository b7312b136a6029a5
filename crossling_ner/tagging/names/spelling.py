"""The differences between two spellings that never make two names of them."""

import unicodedata
from functools import lru_cache

import regex

from crossling_ner.text.divided_words import whole_words
from crossling_ner.text.normalising import UNSEEN, normalise

# Each letter, and those that another keyboard or habit gives for it.
_TYPED_FOR = {
    "'": "’‘ʼʻ`´′׳",
    '"': "“”„«»״",
    "-": "‐‑‒–־",
    "i": "ıİ",  # Turkish: in capitals, I stands for ı, and other keyboards have neither
    "ş": "șȘ",
    "ţ": "țȚ",
    "е": "ёЁ",
    "ی": "يى",
    "ک": "ك",
    "ه": "ہۀ",
    "ا": "أإآٱ",
    "\u0323": "\u0329",  # Yoruba's dot below, or its stroke
    "": "\u0640\u200c\u200d",  # Arabic's stretching stroke, and the joiners
    # Malayalam's final consonants, which older text spells with a joiner.
    **{f"{plain}\u0d4d": final for plain, final in zip("ണനരലളക", "ൺൻർൽൾൿ", strict=True)},
    # The rows of the Ethiopic script that sound alike, in each of the seven vowels.
    **{
        chr(ord(plain) + vowel): "".join(chr(ord(other) + vowel) for other in others)
        for plain, others in {"ሀ": "ሐኀ", "ሰ": "ሠ", "አ": "ዐ", "ጸ": "ፀ"}.items()
        for vowel in range(7)
    },
    **{str(digit): chr(0x660 + digit) + chr(0x6F0 + digit) for digit in range(10)},
}
_ONE_WAY = {ord(typed): plain for plain, others in _TYPED_FOR.items() for typed in others}
_GREEK = regex.compile(r"\p{Greek}[\p{Greek}\p{M}]*")
_MARK = regex.compile(r"\p{M}")
# Hebrew's and Arabic's vowel points, a dictionary's stress on Cyrillic, and the dot that is left
# when a program makes İ small.
_OPTIONAL_MARKS = regex.compile(
    r"[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u0652\u0670]|(?<=\p{Cyrillic})\u0301|(?<=i)\u0307"
)


def folded(text: str) -> str:
    """`text` without its letter case, and with one spelling for each way to type a letter."""
    if text.isascii() and text.isprintable():
        return text.lower().replace("`", "'")
    return _folded(text)


@lru_cache(maxsize=1 << 16)
def _folded(text: str) -> str:
    text = unicodedata.normalize("NFKC", normalise(text).translate(_ONE_WAY)).casefold()
    text = _GREEK.sub(_without_marks, _OPTIONAL_MARKS.sub("", text))
    return unicodedata.normalize("NFC", text).translate(_ONE_WAY)


def _without_marks(greek: regex.Match[str]) -> str:
    """Greek capitals are written without accents."""
    return _MARK.sub("", unicodedata.normalize("NFD", greek[0]))


def as_one_line(text: str) -> str:
    """A name as a table shows it: with single spaces, and whole where a line's end divided it."""
    if not text.isprintable():
        text = UNSEEN.sub("", whole_words(text)) or text
    return " ".join(text.split()) or text
