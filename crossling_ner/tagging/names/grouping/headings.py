"""
Which of a name's forms is its base form. That one has the fewest letters added, and stands where
subjects do: it opens a sentence or a clause, where the others follow a preposition or end one.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import permutations
from typing import NamedTuple

import numpy as np

from crossling_ner.tagging.names.grouping.affixes import shared_length
from crossling_ner.tagging.names.grouping.forms import Found, Words, without_accents
from crossling_ner.tagging.names.grouping.kinds import Named
from crossling_ner.tagging.names.mentions import MentionStore
from crossling_ner.text.characters import is_stop

_LONGEST_PREPOSITION = 3
_MOST_FORMS = 8
_MOST_TIMES_RARER = 10

# How much a place is like a subject's, where the start of a sentence is 1 and a preposition 0.
_AFTER_A_MARK = 0.7
_AFTER_A_WORD = 0.3
_BEFORE_A_WORD = 0.3
# On the same scale, what else speaks for a form.
_FOR_LACKING_AN_ENDING = 0.3
_FOR_A_SHORTER_ENDING = 0.05
_FOR_BEING_COMMONER = 0.03  # times the logarithm of the ratio
_AGAINST_A_RARITY = 0.25  # times the logarithm of the ratio, where that is over this:
_USUAL_RATIO = 16
_ENOUGH_MENTIONS = 12  # as many of a name's own weigh as much as what all the others show
_MOST_VOTES = 4  # that one name has in that


class _Use(NamedTuple):
    mentions: int
    freedom: float
    """The mean over its mentions of how much their place is like a subject's."""


class Headings:
    """
    Args:
        names: What each pair of endings shows over all of them makes up for few mentions.
        store: Their mentions.
        inflects: Whether names inflect much. If not, a form with no ending is the base wherever
            it stands.
    """

    def __init__(self, names: Iterable[Named], store: MentionStore, inflects: bool) -> None:
        after = np.array([_freedom_after(word) for word in store.preceding_words], float)
        self._freedom = after[np.array(store.preceding, np.intp)]
        self._freedom += _BEFORE_A_WORD * np.array(store.is_followed)
        self._inflects = inflects
        self._lead: dict[tuple[str, str], float] = defaultdict(float)
        self._weight: dict[tuple[str, str], float] = defaultdict(float)
        for name in names:
            uses = self._uses(name) if len(name.found) > 1 else {}
            for one, other in permutations(uses, 2):
                weight = min(uses[one].mentions, uses[other].mentions, _MOST_VOTES)
                endings = _endings(one, other)
                self._lead[endings] += weight * (uses[one].freedom - uses[other].freedom)
                self._weight[endings] += weight

    def of(self, name: Named) -> str:
        if len(name.found) == 1:
            return name.commonest.spelling.text
        uses = self._uses(name)

        def worst_lead(form: Words) -> float:
            return min(
                (self._lead_of(form, other, uses) for other in uses if other != form), default=0
            )

        best = max(uses, key=worst_lead)
        return _neatest([found for found in name.found if found.words == best])

    def _lead_of(self, form: Words, other: Words, uses: dict[Words, _Use]) -> float:
        """How much likelier `form` is to be the base form than `other` is."""
        use, other_use = uses[form], uses[other]
        commoner = math.log(use.mentions / other_use.mentions)
        text, other_text = "".join(form), "".join(other)
        if without_accents(text)[:2] != without_accents(other_text)[:2]:
            return len(other_text) - len(text) or commoner  # one has a prefix
        if text in other_text or other_text in text:
            if not self._inflects:
                return len(other_text) - len(text) or commoner
            shortness = _FOR_LACKING_AN_ENDING
        elif without_accents(text) == without_accents(other_text) and not self._inflects:
            return commoner or len(text.encode()) - len(other_text.encode())
        elif [word[-2:] for word in form] == [word[-2:] for word in other]:
            return commoner  # they differ inside: one is a slip
        else:
            shortness = _FOR_A_SHORTER_ENDING
        endings = _endings(form, other)
        usual = self._lead.get(endings, 0) / (self._weight.get(endings, 0) + 1)
        weight = min(use.mentions, other_use.mentions)
        own = use.freedom - other_use.freedom
        freer = (weight * own + _ENOUGH_MENTIONS * usual) / (weight + _ENOUGH_MENTIONS)
        shorter = (len(text) < len(other_text)) - (len(text) > len(other_text))
        far_commoner = math.copysign(max(0, abs(commoner) - math.log(_USUAL_RATIO)), commoner)
        by_counts = _FOR_BEING_COMMONER * commoner + _AGAINST_A_RARITY * far_commoner
        return freer + shortness * shorter + by_counts

    def _uses(self, name: Named) -> dict[Words, _Use]:
        """Of its commonest forms."""
        totals: dict[Words, tuple[int, float]] = {}
        for found in name.found:
            if found.words in totals or len(totals) < _MOST_FORMS:
                count, freedom = totals.get(found.words, (0, 0))
                own = float(self._freedom[found.mentions].sum())
                totals[found.words] = count + found.count, freedom + own
        return {
            form: _Use(count, round(total / count, 9)) for form, (count, total) in totals.items()
        }


def _neatest(spellings: list[Found]) -> str:
    """Of the usual ways to write one form, that with no stray marks, and in mixed case."""
    counts: Counter[str] = Counter()
    for found in spellings:
        counts[found.spelling.text] += found.count
    is_plain = {found.spelling.text: found.is_plain for found in spellings}
    usual = [text for text in counts if _MOST_TIMES_RARER * counts[text] >= max(counts.values())]
    return max(usual, key=lambda t: (is_plain[t], not t.islower(), not t.isupper(), counts[t]))


def _freedom_after(word: str) -> float:
    if not word or is_stop(word):
        return 1
    if not word[-1].isalnum():
        return _AFTER_A_MARK
    return 0 if word.islower() and len(word) <= _LONGEST_PREPOSITION else _AFTER_A_WORD


def _endings(one: Words, other: Words) -> tuple[str, str]:
    """Of the first word in which they differ."""
    for word, their in zip(one, other, strict=False):
        if word != their:
            common = shared_length(word, their)
            return word[common:], their[common:]
    return "", ""
