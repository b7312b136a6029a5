"""Names that differ by one letter: a slip of pen or scanner, or two ways to spell a sound."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from crossling_ner.tagging.names.grouping.affixes import shared_length
from crossling_ner.tagging.names.grouping.clusters import Clusters
from crossling_ner.tagging.names.grouping.forms import Form, without_accents

NEARLY_THE_SAME = "nearly the same spelling"

_SHORTEST = 5
_LONGEST = 40
_SAFE_LENGTH = 8  # of the word that differs; Iceland and Ireland have seven letters
_TIMES_RARER = 4
_MOST_SLIPS = 2
_FEWEST_PAIRS = 3
_LEAST_SHARE = 0.03
_MOST_ALIKE = 6


def join_near_spellings(forms: Sequence[Form], clusters: Clusters[Form]) -> list[tuple[Form, Form]]:
    """Join those that are surely one, and return the other pairs."""
    texts = {form: without_accents(" ".join(form.words)) for form in forms}
    texts = {form: text for form, text in texts.items() if _SHORTEST <= len(text) <= _LONGEST}
    pairs = [
        (one, other, *difference)
        for one, other in _one_letter_apart(texts)
        if one.type == other.type and (difference := _difference(texts[one], texts[other]))
    ]
    # Letters that many names are spelled with either way, as v and w in old Finnish.
    having = Counter(letter for text in texts.values() for letter in set(text))
    exchanges = Counter(letters for _, _, letters, _ in pairs if len(letters) == 2)
    habits = {
        letters
        for letters, count in exchanges.items()
        if count >= max(_FEWEST_PAIRS, _LEAST_SHARE * min(map(having.__getitem__, letters)))
    }
    counts = {root: sum(f.count for f in own) for root, own in clusters.sets(forms).items()}
    sure: list[tuple[Form, Form]] = []
    doubtful: list[tuple[Form, Form]] = []
    for one, other, letters, length in pairs:
        rare, common = sorted(counts[clusters.root(form)] for form in (one, other))
        is_a_slip = length >= _SAFE_LENGTH and rare <= min(_MOST_SLIPS, common / _TIMES_RARER)
        is_a_slip = is_a_slip and texts[one][:2] == texts[other][:2]  # Irlandii, Islandii
        is_a_habit = letters in habits and length >= _SHORTEST
        (sure if is_a_slip or is_a_habit else doubtful).append((one, other))
    slips = set()
    for one, other in sure:
        rare_root = min(map(clusters.root, (one, other)), key=counts.__getitem__)
        if rare_root not in slips:  # a slip is of one name, and no bridge between two
            slips.add(rare_root)
            clusters.join(rare_root, one if clusters.root(one) is not rare_root else other)
    return doubtful


def _one_letter_apart(texts: dict[Form, str]) -> Iterator[tuple[Form, Form]]:
    """Taken one position at a time, so that little is held at once."""
    whole = {text: form for form, text in texts.items()}
    for position in range(_LONGEST):
        texts = {form: text for form, text in texts.items() if len(text) > position}
        first: dict[str, Form] = {}
        alike: dict[str, list[Form]] = defaultdict(list)
        for form, text in texts.items():
            rest = text[:position] + text[position + 1 :]
            if first.setdefault(rest, form) is not form:
                alike[rest].append(form)
            if rest in whole and text[position] != text[position + 1 : position + 2]:
                yield whole[rest], form
        for rest, others in alike.items():
            if len(others) < _MOST_ALIKE:
                yield from combinations([first[rest], *others], 2)


def _difference(text: str, other: str) -> tuple[str, int] | None:
    """The letters that differ and the length of their word, unless they end it or are digits."""
    position = shared_length(text, other)
    longer = max(text, other, key=len)
    letters = {each[position : position + 1] for each in (text, other) if len(each) == len(longer)}
    before, after = longer[:position].rpartition(" ")[2], longer[position:].partition(" ")[0]
    if len(after) < 2 or len(before + after) < 3 or not "".join(letters).isalpha():
        return None
    return "".join(sorted(letters)), len(before + after)
