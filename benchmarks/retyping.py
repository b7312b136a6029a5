"""
How a model's results change when the same text is typed another way.

    python benchmarks/retyping.py MODEL GOLD

GOLD's tokens are joined by spaces, retyped, and tagged as raw text. It takes a few seconds.
"""

import argparse
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate

from record import record

import crossling_ner
from crossling_ner.corpus import Sentence, Span
from crossling_ner.corpus.source import Source
from crossling_ner.scoring.spans import SpanScores
from crossling_ner.tagging.tagger import Tagger


def with_soft_hyphens(word: str) -> str:
    return "\u00ad".join(word[start : start + 3] for start in range(0, len(word), 3))


# What becomes of each word, and what stands between words.
RETYPINGS: dict[str, tuple[Callable[[str], str], str]] = {
    "as published": (str, " "),
    "decomposed (NFD)": (lambda word: unicodedata.normalize("NFD", word), " "),
    "soft hyphens": (with_soft_hyphens, " "),
    "direction marks": (lambda word: f"\u2068{word}\u2069\u200f", " "),
    "Ethiopic word spaces": (str, "፡"),
    "capitals": (str.upper, " "),
    "small letters": (str.lower, " "),
}


def found_in(
    tagger: Tagger, sentences: Sequence[Sentence], retype: Callable[[str], str], space: str
) -> list[list[Span]]:
    """Each sentence's entities, as spans of the original tokens that they touch."""
    retyped = [list(map(retype, sentence.tokens)) for sentence in sentences]
    found = []
    for words, result in zip(retyped, tagger.tag(map(space.join, retyped)), strict=True):
        starts = list(accumulate((len(word) + 1 for word in words), initial=0))
        found.append(
            [
                Span(bisect_right(starts, e.start) - 1, bisect_right(starts, e.end - 1), e.type)
                for e in result.entities
            ]
        )
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("gold")
    arguments = parser.parse_args()
    tagger = crossling_ner.load(arguments.model)
    sentences = Source.parse(arguments.gold).read().sentences
    gold = [sentence.spans for sentence in sentences]
    published = found_in(tagger, sentences, str, " ")
    figures = {}
    for name, (retype, space) in RETYPINGS.items():
        found = found_in(tagger, sentences, retype, space)
        changed = sum(one != other for one, other in zip(found, published, strict=True))
        f1 = SpanScores.of(gold, found).overall().f1
        print(f"{name:22} F1 {100 * f1:5.1f}   {changed} of {len(sentences)} sentences change")
        figures[name] = {"f1": round(100 * f1, 1), "sentences_changed": changed}
    record("retyping", figures)


if __name__ == "__main__":
    main()
