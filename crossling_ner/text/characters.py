"""What Unicode's properties say about characters, for every script alike."""

import re
from functools import lru_cache

import regex

UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Line_Break=Complex_Context}"
"""For a character class: Chinese, Japanese, and Thai, Lao, Khmer, Myanmar and their relatives."""
LETTERS = r"\p{L}\p{M}\p{Cf}\p{Word_Break=ALetter}"
"""For a character class: all that spells a word, such as the Hebrew geresh and vowel signs."""
GRAPHEME = r"\X\p{M}*"
"""A pattern: a character with all its marks. `\\X` alone leaves out some Myanmar vowel signs."""

LETTER, DIGIT, MARK = "a", "0", "*"

_LETTER = regex.compile(f"[{LETTERS}]")
_UNSPACED = regex.compile(f"[{UNSPACED_SCRIPTS}]")
# The stretches of Unicode that those scripts lie in, which are many times quicker to search for.
_PERHAPS_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u1aff\u2e80-\uabff\uf900-\U0003ffff]")
# No word starts or ends inside one of these: a consonant, a vowel written before it, and the
# vowels, stacked or silenced consonants and small kana after it.
_CLUSTER = regex.compile(
    r"\p{Logical_Order_Exception}*."
    r"(?:\p{InSC=Invisible_Stacker}\p{L}"
    r"|\p{L}\p{M}?(?:\p{InSC=Consonant_Killer}|\p{InSC=Pure_Killer})"
    r"|[\p{M}\p{InSC=Vowel_Dependent}\p{Line_Break=CJ}\u200c\u200d--\p{Logical_Order_Exception}])*",
    regex.V1,
)
# Unicode lists the Myanmar comma among the sentence terminals, and the Khmer stops only lately.
_STOP = regex.compile(r"[[\p{Sentence_Terminal}…។៕]--၊]+|፡{2,}", regex.V1)
_PAUSE = regex.compile(r"\p{Terminal_Punctuation}+")
_ATTACHED = regex.compile(r"[\p{M}\p{Grapheme_Cluster_Break=Extend}\u200d]")
_SMALL = regex.compile(r"\p{Changes_When_Titlecased}")


@lru_cache(maxsize=65536)
def kind_of(character: str) -> str:
    """`LETTER`, `DIGIT`, or `MARK` for punctuation and symbols."""
    return LETTER if _LETTER.match(character) else DIGIT if character.isnumeric() else MARK


@lru_cache(maxsize=65536)
def is_unspaced(character: str) -> bool:
    """Whether `character` is of a script written without spaces."""
    return _UNSPACED.match(character) is not None


@lru_cache(maxsize=65536)
def is_attached(character: str) -> bool:
    """Whether `character` belongs to the one before it, as an accent or a vowel sign does."""
    return _ATTACHED.match(character) is not None


def is_spaced(text: str) -> bool:
    """Whether `text` surely has no character of the `UNSPACED_SCRIPTS`."""
    return text.isascii() or not _PERHAPS_UNSPACED.search(text)


@lru_cache(maxsize=4096)
def is_small(character: str) -> bool:
    """Whether `character` would be a capital if it began a sentence. No Georgian letter would."""
    return character.islower() and _SMALL.match(character) is not None


@lru_cache(maxsize=4096)
def is_stop(token: str) -> bool:
    """Whether `token` is a full stop, question mark or exclamation mark of any script."""
    return _STOP.fullmatch(token) is not None


def is_pause(token: str) -> bool:
    """Whether `token` is a comma, colon or the like."""
    return _PAUSE.fullmatch(token) is not None


def clusters(run: str) -> list[str]:
    """A `run` of letters of an unspaced script, divided wherever a word could start."""
    return _CLUSTER.findall(run)


@lru_cache(maxsize=4096)
def is_vowel_sign(character: str) -> bool:
    """Of an Indic script, or of Arabic."""
    return bool(regex.match(r"[\p{InSC=Vowel_Dependent}\u064b-\u0650]", character))
