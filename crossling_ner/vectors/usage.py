"""
How each word is used in untagged text: with a capital or without, beside numbers, and so on.

These counts mean the same in every language, so a base model can read those of a language that
it has never seen.
"""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crossling_ner.text.concealing import FEWEST_MENTIONS, may_be_kept, word_hash
from crossling_ner.text.normalising import case_says_nothing, normalise
from crossling_ner.text.word_shapes import romanised
from crossling_ner.vectors.table import FORMAT_VERSION, Entries, VectorTable, as_entry

MAX_WORDS = 20_000_000
MAX_TABLE_WORDS = 80_000

COLUMNS = (
    "mentions",
    "capitalised",
    "small",
    "all_capitals",
    "after_capital",
    "before_capital",
    "first",
    "after_number",
    "before_number",
    "after_punctuation",
    "before_punctuation",
    "after_uncommon",
    "before_uncommon",
)
CASE_COLUMNS = slice(COLUMNS.index("capitalised"), COLUMNS.index("first"))
FEATURES = len(COLUMNS) + 3

BOUNDARY = 0
"""The number of the empty spelling, which stands between sentences."""

Size = float | NDArray[Any]
"""Of a text in tokens, or of each word's text. shape: (words, 1)"""

_MAX_SPELLINGS = 1_000_000
_MAX_KEY_CHARACTERS = 40
_COMMON_WORDS = 200


def word_key(word: str) -> str:
    """What tables from untagged text file a word under: `oyo` for Ọ̀yọ́, Oyo and OYO."""
    return romanised(word[:_MAX_KEY_CHARACTERS]).lower() or word[:_MAX_KEY_CHARACTERS]


@dataclass(frozen=True)
class NumberedText:
    """A text as one array of numbers, which takes five bytes a word."""

    spellings: list[str]
    tokens: NDArray[np.int32]
    """Each token's place in `spellings`, with `BOUNDARY` before and after every sentence."""
    has_case: NDArray[np.bool_]
    """For each token, whether the letter case of its sentence says anything."""
    keys: list[str]
    """Each distinct `word_key`, the commonest first, after the empty key of `BOUNDARY`."""
    key_numbers: NDArray[np.int32]
    """Each token's place in `keys`."""
    is_whole: bool
    """False if the text went on past `MAX_WORDS`."""

    @property
    def size(self) -> int:
        return int(np.count_nonzero(self.tokens))


def number_text(sentences: Iterable[Sequence[str]]) -> NumberedText:
    """Reads the tokens of `sentences` once, up to `MAX_WORDS` of them."""
    numbers = {"": BOUNDARY}
    tokens, has_case = array("i", [BOUNDARY]), bytearray(1)
    size, is_whole = 0, True
    for sentence in sentences:
        if size >= MAX_WORDS:
            is_whole = False
            break
        if len(numbers) < _MAX_SPELLINGS:
            tokens.extend([numbers.setdefault(word, len(numbers)) for word in sentence])
        else:  # a word that first comes this late is too rare to miss
            tokens.extend([numbers.get(word, BOUNDARY) for word in sentence])
        tokens.append(BOUNDARY)
        has_case += bytes([not case_says_nothing(sentence)]) * (len(sentence) + 1)
        size += len(sentence)

    spellings = [normalise(word) for word in numbers]
    places: dict[str, int] = {}
    key_of = np.array([places.setdefault(word_key(word), len(places)) for word in spellings])
    token_numbers = np.frombuffer(tokens, dtype=np.int32)
    mentions = np.bincount(key_of, np.bincount(token_numbers, minlength=len(spellings)))
    mentions[BOUNDARY] = np.inf
    order, keys = np.argsort(-mentions, kind="stable"), list(places)
    return NumberedText(
        spellings,
        token_numbers,
        np.frombuffer(has_case, dtype=np.bool_),
        [keys[place] for place in order],
        order.argsort().astype(np.int32)[key_of][token_numbers],
        is_whole,
    )


class UsageCounts:
    """
    Args:
        hashes: The `word_hash` of each `word_key`.
        counts: For each of those, a row of `COLUMNS`.
        size: Of the text, in tokens.
    """

    def __init__(self, hashes: Sequence[str], counts: NDArray[np.float32], size: int) -> None:
        self.hashes, self.counts, self.size = hashes, counts, size
        self._rows = {hashed: row for row, hashed in enumerate(hashes)}

    @classmethod
    def of_keys(cls, keys: Sequence[str], counts: NDArray[np.float32], size: int) -> "UsageCounts":
        """The `counts` of those `keys` that a model may keep."""
        kept = [n for n, key in enumerate(keys) if may_be_kept(key, counts[n, 0])]
        kept = kept[:MAX_TABLE_WORDS]
        return cls([word_hash(keys[n]) for n in kept], counts[kept], size)

    @classmethod
    def from_table(cls, table: VectorTable) -> "UsageCounts":
        """A table of format 1 lists the keys themselves."""
        counts, size = table.decode(table.rows), table.facts["tokens"]
        if table.facts["format"] == 1:
            return _ListedUsageCounts(table.words, counts, size)
        return cls(table.words, counts, size)

    def concealed(self) -> "UsageCounts":
        """The counts as a new model may keep them."""
        return self

    def entries(self) -> Entries:
        """The files of a table of these counts, of which there must be some."""
        facts = {"format": FORMAT_VERSION, "method": "usage", "tokens": self.size}
        return {
            "table.json": as_entry(facts),
            "words.json": as_entry(list(self.hashes)),
            "codes.npy": self.counts,
            "scales.npy": np.ones(len(self.counts), np.float16),
        }

    def of(self, words: Sequence[str]) -> NDArray[np.float32]:
        """Each word's counts, which are zeros if the text lacks it. shape: (words, columns)"""
        counts = np.zeros((len(words), len(COLUMNS)), dtype=np.float32)
        if self._rows:
            row_of, filed = self._rows.get, self._filed_under
            rows = np.array([row_of(filed(word_key(word)), -1) for word in words], dtype=np.int64)
            counts[rows >= 0] = self.counts[rows[rows >= 0]]
        return counts

    _filed_under = staticmethod(word_hash)


class _ListedUsageCounts(UsageCounts):
    _filed_under = staticmethod(str)  # type: ignore[assignment]

    def concealed(self) -> UsageCounts:
        return UsageCounts.of_keys(self.hashes, self.counts, self.size)


NO_USAGE = UsageCounts([], np.empty((0, len(COLUMNS)), dtype=np.float32), 0)


def count_usage(text: NumberedText) -> UsageCounts:
    """The counts of the text's commonest `MAX_TABLE_WORDS` keys, but for the rare ones."""

    def where(of_spellings: Iterable[bool]) -> NDArray[np.bool_]:
        return np.fromiter(of_spellings, dtype=np.bool_)[text.tokens]

    def after(holds: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.roll(holds, 1)

    def before(holds: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.roll(holds, -1)

    words = text.spellings
    is_token = text.tokens != BOUNDARY
    is_punctuation = is_token & where(not any(map(str.isalnum, word)) for word in words)
    is_number = where(word[:1].isdigit() for word in words)
    # A capital proves nothing at the start of a sentence, or after a quotation mark or a colon.
    case_tells = text.has_case & after(is_token & ~is_punctuation | where(w == "," for w in words))
    is_capitalised = case_tells & where(word[:1].isupper() for word in words)
    is_uncommon = text.key_numbers > _COMMON_WORDS
    columns = {
        "mentions": is_token,
        "capitalised": is_capitalised,
        "small": case_tells & where(word[:1].islower() for word in words),
        "all_capitals": text.has_case & where(len(word) > 1 and word.isupper() for word in words),
        "after_capital": after(is_capitalised),
        "before_capital": before(is_capitalised),
        "first": after(~is_token),
        "after_number": after(is_number),
        "before_number": before(is_number),
        "after_punctuation": after(is_punctuation),
        "before_punctuation": before(is_punctuation),
        "after_uncommon": after(is_uncommon),
        "before_uncommon": before(is_uncommon),
    }
    kept = slice(BOUNDARY + 1, None)
    counts = [
        np.bincount(text.key_numbers[columns[name]], minlength=len(text.keys))[kept]
        for name in COLUMNS
    ]
    table = np.stack(counts, axis=1).astype(np.float32)
    return UsageCounts.of_keys(text.keys[kept], table, text.size)


def as_in_new_text(
    counts: NDArray[np.float32], size: Size, thinning_rate: float, random: np.random.Generator
) -> tuple[NDArray[np.float32], Size]:
    """
    Training words' `counts`, and the `size` of their text, as words of new text would have them:
    less one mention, since a training word is always in the text and a new one is not.

    At the `thinning_rate`, they are of a smaller text, or of none, or of one without letter case.
    """
    mentions = counts[:, :1].astype(np.int64)
    kept = np.maximum(mentions - 1, 0)
    hides_case = False
    if random.random() < thinning_rate:
        share = 0.0 if random.random() < 0.25 else 50 ** -random.random()
        kept, size = random.binomial(kept, share), size * share
        hides_case = random.random() < 0.2
    kept[kept < FEWEST_MENTIONS] = 0
    drawn = random.binomial(kept, np.minimum(counts / np.maximum(mentions, 1), 1))
    if hides_case:
        drawn[:, CASE_COLUMNS] = 0
    return drawn.astype(np.float32), size


def usage_features(counts: NDArray[np.float32], size: Size) -> NDArray[np.float32]:
    """
    What a model reads of the `counts` from a text of `size` tokens: shares, drawn towards zero
    where there are few mentions. An unseen word has only zeros. shape: (words, FEATURES)
    """
    mentions, capitalised, small = counts[:, :1], counts[:, 1:2], counts[:, 2:3]
    features = [
        counts / (mentions + 0.5),
        (capitalised - small) / (capitalised + small + 0.5),
        np.log1p(mentions) / 5,
        np.log1p(np.maximum(mentions - 1, 0) * 10_000 / np.maximum(size, 1)) / 3,
    ]
    return np.concatenate(features, axis=1, dtype=np.float32)
