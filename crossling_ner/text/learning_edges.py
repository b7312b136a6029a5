"""Learning `name_edges` from words in which names are marked."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from crossling_ner.text.characters import is_vowel_sign
from crossling_ner.text.marked_words import MarkedWord
from crossling_ner.text.name_edges import (
    BEFORE_SIGNS,
    LONGEST_AFFIX,
    NameEdges,
    features,
    in_small_letters,
)

_FEWEST_WORDS = 3  # with an edge inside; fewer are slips of the mouse
_SHORTEST_STEM = 3
_FEWEST_STEMS = 3
_MOST_EXAMPLES = 30_000
_PASSES = 10
_RATE = 0.3
_PENALTY = 0.01
_SMALLEST_WEIGHT = 0.02

_Example = tuple[Sequence[str], bool]


class EdgeModel(NamedTuple):
    """See the fields of `SplittingRules`."""

    prefixes: dict[str, float]
    endings: dict[str, float]
    edge_weights: dict[str, float]
    known_names: list[str]


def learn_name_edges(words: Iterable[MarkedWord]) -> EdgeModel:
    """A model from all the training text's `words`. It is empty if names are whole words."""
    counts = Counter(words)
    distinct = sorted(counts)
    if sum(bool(word.edges()) for word in distinct) < _FEWEST_WORDS:
        return EdgeModel({}, {}, {}, [])
    named = [word for word in distinct if word.names]
    vocabulary = {in_small_letters(word.text) for word in distinct}
    endings = _grade_endings(
        [in_small_letters(word.text)[end:] for word in named for _, end in word.names], vocabulary
    )
    # A prefix is an ending, read backwards.
    backwards = _grade_endings(
        [in_small_letters(word.text)[:start][::-1] for word in named for start, _ in word.names],
        {word[::-1] for word in vocabulary},
    )
    prefixes = {prefix[::-1]: grade for prefix, grade in backwards.items()}

    def of_affix(side: str, grades: dict[str, int], affix: str) -> list[str]:
        return [f"{side} {affix}", f"{side} of grade {grades[affix]}"] if affix in grades else []

    before_signs = sum(is_vowel_sign(word.text[edge]) for word in named for edge in word.edges())
    allowed = {BEFORE_SIGNS: 1.0} if before_signs >= _FEWEST_WORDS else {}
    finder = NameEdges(prefixes, endings, allowed)
    examples: list[_Example] = []
    for word in named:
        small = in_small_letters(word.text)
        for place in sorted(finder.candidates(word.text)):
            # A cut inside an affix harms no name, so it is no example either way.
            if any(start <= place <= end for start, end in word.names):
                own = of_affix("prefix", prefixes, small[:place])
                own += of_affix("ending", endings, small[place:])
                examples.append(([*own, *features(word.text, small, place)], place in word.edges()))
    weights = _fit(examples)

    def weigh(side: str, grades: dict[str, int]) -> dict[str, float]:
        return {
            affix: round(sum(weights.get(name, 0.0) for name in of_affix(side, grades, affix)), 2)
            for affix in sorted(grades)
        }

    others = {
        name: round(weight, 2)
        for name, weight in sorted(weights.items())
        if abs(weight) >= _SMALLEST_WEIGHT and not name.startswith(("prefix ", "ending "))
    }
    return EdgeModel(
        weigh("prefix", prefixes),
        weigh("ending", endings),
        others | allowed,
        _frequent_names(counts),
    )


def _frequent_names(words: Counter[MarkedWord]) -> list[str]:
    """Words of names that were marked whole twice or more, and seldom with an edge inside."""
    whole: Counter[str] = Counter()
    divided: Counter[str] = Counter()
    for word, count in words.items():
        small = in_small_letters(word.text)
        divided[small] += count * bool(word.edges())
        for start, end in word.names:
            whole[small[start:end]] += count
    return sorted(name for name, count in whole.items() if count >= max(2, 2 * divided[name]))


def _grade_endings(after_names: Iterable[str], vocabulary: Collection[str]) -> dict[str, int]:
    """
    The endings that followed a name, and those that the `vocabulary` suggests, graded from 0 to 4.

    The grade is how often a word with the ending is also found without it or with another. It lets
    an ending that no marked name has yet be judged by those that some have.
    """
    marked = Counter(ending for ending in after_names if 0 < len(ending) <= LONGEST_AFFIX)
    if marked.total() < _FEWEST_WORDS:
        return {}
    splits = [
        (word[:place], word[place:])
        for word in vocabulary
        for place in range(max(_SHORTEST_STEM, len(word) - LONGEST_AFFIX), len(word) + 1)
    ]
    sure = {"", *(ending for ending, count in marked.items() if count > 1)}
    forms = Counter(stem for stem, ending in splits if ending in sure)
    seen = Counter(ending for _, ending in splits)
    alternating = Counter(ending for stem, ending in splits if forms[stem] > (ending in sure))
    suggested = {
        ending
        for ending, count in alternating.items()
        if count >= max(_FEWEST_STEMS, seen[ending] / 3)
        # Endings stack, so the last of several may be one that is known.
        or any(ending[:cut] in sure and ending[cut:] in sure for cut in range(len(ending)))
    }
    return {
        ending: 5 * alternating[ending] // (seen[ending] + 1)
        for ending in (suggested | set(marked)) - {""}
    }


def _fit(examples: list[_Example]) -> dict[str, float]:
    """Logistic regression by Adagrad, which at this size is quicker than importing a library."""
    generator = random.Random(0)
    generator.shuffle(examples)
    counts = Counter(name for names, _ in examples[:_MOST_EXAMPLES] for name in names)
    # A feature seen once could only learn its word by heart, and the tagger should meet in
    # training the kind of needless cut that it will meet in new words.
    examples = [
        ([name for name in names if counts[name] > 1], is_edge)
        for names, is_edge in examples[:_MOST_EXAMPLES]
    ]
    weights: dict[str, float] = defaultdict(float)
    squares: dict[str, float] = defaultdict(lambda: 0.1)
    for _ in range(_PASSES):
        generator.shuffle(examples)
        for names, is_edge in examples:
            log_odds = sum(map(weights.__getitem__, names))
            error = (1 + math.tanh(log_odds / 2)) / 2 - is_edge
            for name in names:
                slope = error + _PENALTY * weights[name]
                squares[name] += slope * slope
                weights[name] -= _RATE * slope / math.sqrt(squares[name])
    return weights
