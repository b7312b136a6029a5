"""Scoring one tagged file against another."""

import logging
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from crossling_ner.corpus import Corpus, Span
from crossling_ner.corpus.schemes import SCHEMES, Scheme, Tag
from crossling_ner.errors import UserError, locate, shorten
from crossling_ner.scoring.spans import SpanScores

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Comparison:
    scores: SpanScores
    tokens: int
    accuracy: float
    strict: bool

    def to_json(self) -> dict[str, Any]:
        mode = "strict" if self.strict else "lenient"
        return {
            "mode": mode,
            "tokens": self.tokens,
            "accuracy": self.accuracy,
            **self.scores.to_json(),
        }

    def __str__(self) -> str:
        mode = (
            "Strict: ill-formed entities are not counted."
            if self.strict
            else "Lenient: ill-formed entities are read as conlleval reads them."
        )
        size = f"{self.tokens} tokens, accuracy {100 * self.accuracy:.2f}"
        return f"{mode}\n{size}\n\n{self.scores.table()}"


def compare(
    gold: Corpus, predicted: Corpus, *, strict: bool = False, scheme: Scheme | None = None
) -> Comparison:
    """`scheme` is that of `predicted`, if the user named it."""
    check_aligned(gold, predicted)
    scheme = scheme or _scheme_of_predictions(gold.scheme, predicted.scheme)
    scores = SpanScores.of(_spans(gold, gold.scheme, strict), _spans(predicted, scheme, strict))
    as_written = scheme == gold.scheme
    pairs = zip(_all_tags(gold, as_written), _all_tags(predicted, as_written), strict=True)
    tokens = gold.token_count()
    if gold.types and predicted.types and not gold.types & predicted.types:
        message = (
            f"its types {sorted(predicted.types)} are none of {sorted(gold.types)}; see `type_map`"
        )
        logger.warning(locate(message, predicted.path))
    return Comparison(scores, tokens, sum(left == right for left, right in pairs) / tokens, strict)


def check_aligned(gold: Corpus, predicted: Corpus) -> None:
    """Raise at the first line where the two files' tokens or sentence ends differ."""
    for left, right in zip_longest(gold.sentences, predicted.sentences):
        if left and right and left.tokens == right.tokens:
            continue
        pairs = zip_longest(left.tokens if left else (), right.tokens if right else ())
        position = next(n for n, (one, other) in enumerate(pairs) if one != other)
        sides = []
        for corpus, sentence in ((gold, left), (predicted, right)):
            if sentence is None:
                sides.append((corpus.sentences[-1].lines[-1], "the end of the file"))
            elif position < len(sentence.tokens):
                sides.append((sentence.lines[position], shorten(sentence.tokens[position])))
            else:
                # In a column file that is the empty line after the last token.
                in_columns = corpus.layout.startswith("columns")
                sides.append((sentence.lines[-1] + in_columns, "the end of a sentence"))
        (gold_line, wanted), (line, found) = sides
        raise UserError(
            f"has {found} where {gold.path}:{gold_line} has {wanted}; both files need the same "
            "tokens and sentences (an option for one file goes after it, as FILE:encoding=latin-1)",
            predicted.path,
            line,
        )


def _scheme_of_predictions(gold: Scheme | None, recognised: Scheme | None) -> Scheme | None:
    """Faulty predictions can look like a simpler scheme, so the gold file's is preferred."""
    if gold is None or recognised is None or not set(recognised.prefixes) <= set(gold.prefixes):
        return recognised
    return recognised if gold.first != recognised.first == "B" else gold


def _spans(corpus: Corpus, scheme: Scheme | None, strict: bool) -> list[list[Span]]:
    spans = [
        scheme.well_formed_spans(tags) if strict and scheme and tags else list(sentence.spans)
        for sentence, tags in zip(corpus.sentences, corpus.tags, strict=True)
    ]
    dropped = corpus.type_counts().total() - sum(map(len, spans))
    if dropped > 0 and scheme:
        message = f"{dropped} entities are ill-formed in {scheme.name.upper()} and not counted"
        logger.warning(locate(f"{message}; FILE:scheme=NAME names another scheme", corpus.path))
    return spans


def _all_tags(corpus: Corpus, as_written: bool) -> list[Tag]:
    return [
        tag
        for sentence, tags in zip(corpus.sentences, corpus.tags, strict=True)
        for tag in (as_written and tags)
        or SCHEMES["iob2"].encode(sentence.spans, len(sentence.tokens))
    ]
