"""The differences between two spellings that never make two names of them."""

from crossling_ner.text.normalising import UNSEEN, normalise

_APOSTROPHES_AND_HYPHENS = str.maketrans("’‘ʼ`´‐‑", "'''''--")


def folded(text: str) -> str:
    """`text` without its case, its invisible characters and its choice of apostrophe."""
    # Turkish İ folds to i and a second dot, which no one types.
    text = normalise(text).replace("İ", "i").casefold()
    return text if text.isascii() and "`" not in text else text.translate(_APOSTROPHES_AND_HYPHENS)


def as_one_line(text: str) -> str:
    """A name as a table shows it: with single spaces, and whole where a line's end divided it."""
    return " ".join(UNSEEN.sub("", text).split()) or text
