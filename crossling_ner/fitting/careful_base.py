"""What a program needs to know to offer the careful base: its size, its speed and its use."""

from collections.abc import Collection, Sequence
from pathlib import Path

from crossling_ner.corpus import Sentence
from crossling_ner.downloading import OnProgress
from crossling_ner.runtime.careful_bases import CAREFUL, its_transformer, pretrained_half
from crossling_ner.runtime.transformer.fetching import Published, copy_layers, download_layers
from crossling_ner.runtime.transformer.speed import pieces_a_second
from crossling_ner.text.normalising import normalise
from crossling_ner.vectors.store import open_table
from crossling_ner.vectors.table_pieces import DEFAULT_TABLE, TablePieces

__all__ = ["CAREFUL", "download", "download_size", "is_here", "reading_seconds", "reason_to_try"]

_MANY_TYPES = 7
_LOW_F1 = 0.6


def transformer() -> Published:
    """The one that the careful base reads."""
    return its_transformer(pretrained_half())


def is_here() -> bool:
    """Whether this machine has the transformer's layers."""
    return transformer().is_here


def download_size() -> int:
    """In bytes. Under half of that is kept."""
    return transformer().size


def download(
    on_progress: OnProgress = lambda here, total: None,
    *,
    source: Path | None = None,
    offline: bool = False,
) -> None:
    """
    Get the transformer's layers, unless they are here. A download that broke off goes on.

    Args:
        on_progress: Is told the bytes that have arrived, and their total.
        source: A folder of the transformer's files, or another machine's file of its layers.
        offline: Take them from the hub's cache, or not at all.
    """
    published = transformer()
    if source:
        copy_layers(published, source)
    elif not published.is_here:
        download_layers(published, on_progress, offline)


def reading_seconds(words: Sequence[str]) -> float:
    """About how long this machine would take to read `words`, even before the download."""
    pieces, _ = TablePieces(open_table(DEFAULT_TABLE)).rows(list(map(normalise, words)))
    return len(pieces) / pieces_a_second(transformer().layers)


def reason_to_try(
    sentences: Sequence[Sentence], types: Collection[str], f1: float | None
) -> str | None:
    """
    Why the careful base would probably help much, as a clause; `None` if nothing says so.

    Args:
        sentences: The tagged ones.
        types: Of their entities.
        f1: The quick model's, from 0 to 1, if it was scored.
    """
    names = [s.tokens[span.start] for s in sentences for span in s.spans]
    if 4 * sum(name != name.lower() for name in names) < len(names):
        return "capitals do not pick out your names"
    if len(types) >= _MANY_TYPES:
        return f"you have {len(types)} types"
    if f1 is not None and f1 < _LOW_F1:
        return "the score is low"
    return None
