"""How a language's raw text is split, and how that is learned from a corpus's tokens."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import regex

from crossling_ner.text.abbreviations import key as abbreviation_key
from crossling_ner.text.abbreviations import learn_abbreviations
from crossling_ner.text.characters import LETTER, MARK, UNSPACED_SCRIPTS, kind_of
from crossling_ner.text.concealing import FEWEST_MENTIONS, HashedWords, may_be_kept, word_hash
from crossling_ner.text.name_edges import LONGEST_AFFIX, in_small_letters
from crossling_ner.text.normalising import normalise

EDGE = " "

# What happens to a mark: the characters show where the token boundaries fall.
INSIDE, JOINS_LEFT, JOINS_RIGHT, ALONE = "aa", "a|", "|a", "||"

LONGEST_UNSPACED_WORD = 20

_WORD_LISTS = (
    *("whole", "unspaced_words", "known_names"),
    *("abbreviations", "last_words", "first_words"),
)
_UNSPACED_WORD = regex.compile(rf"[{UNSPACED_SCRIPTS}]{{2,{LONGEST_UNSPACED_WORD}}}")
_DIGIT = regex.compile(r"\d")
_SAME_MARK = str.maketrans("’‐‑", "'--")
_TYPED_FOR_APOSTROPHES = "‘`´′"
# A mark that stands alone in a corpus may have had spaces around it, so it is weaker evidence.
_WEIGHT_OF_ALONE = 0.2
_DEFAULT_MARKS = dict.fromkeys(("a-a", "a-0", "0-a", "a'a", "0.0", "0,0", "0:0"), INSIDE)


def context(before: str, mark: str, after: str) -> str:
    """A mark between the kinds of its neighbours, as in `a-0`. Either neighbour may be empty."""
    left = kind_of(before) if before else EDGE
    right = kind_of(after) if after else EDGE
    if left == right == LETTER and mark in _TYPED_FOR_APOSTROPHES:
        mark = "'"
    return left + mark.translate(_SAME_MARK) + right


def shape(token: str) -> str:
    """Digits are interchangeable: a corpus that has `3.` for "third" also has `4.`."""
    return _DIGIT.sub("0", token).translate(_SAME_MARK)


@dataclass(frozen=True)
class SplittingRules:
    """All that was learned about splitting one language. The defaults suit any language."""

    marks: dict[str, str] = field(default_factory=lambda: dict(_DEFAULT_MARKS))
    """What happens to a mark in each `context`, where that is not `ALONE`."""
    whole: list[str] = field(default_factory=list)
    """The shapes of tokens that begin or end with a mark, such as `Mr.` and `'s`."""
    unspaced_words: list[str] = field(default_factory=list)
    """Words of scripts written without spaces; other characters of those are a token each."""
    units: dict[str, float] = field(default_factory=dict)
    """Failing such words, pieces of them and their log probabilities: see `text.units`."""
    prefixes: dict[str, float] = field(default_factory=dict)
    """What may stand before a name in its word, and its weight: see `text.name_edges`."""
    endings: dict[str, float] = field(default_factory=dict)
    """What may follow a name in its word, and its weight."""
    edge_weights: dict[str, float] = field(default_factory=dict)
    """The weights of the letters around such an edge. Empty if names are whole words."""
    known_names: list[str] = field(default_factory=list)
    """Frequent words of names, which are not cut however much they look like affixed ones."""
    abbreviations: list[str] = field(default_factory=list)
    """Words, as `abbreviations.key` spells them, whose full stop does not end a sentence."""
    last_words: list[str] = field(default_factory=list)
    """Words that look like abbreviations, yet end sentences."""
    first_words: list[str] = field(default_factory=list)
    """Words that often begin a sentence, and are no names."""
    hashed: bool = False
    """Whether the lists above hold each word's `word_hash` in place of the word."""

    def recogniser(self, words: Iterable[str]) -> Container[str]:
        """What tells whether a normalised word is among `words`, one of these rules' lists."""
        return HashedWords(words) if self.hashed else frozenset(map(normalise, words))

    def concealed(self, tokens: Iterable[str] | None = None) -> "SplittingRules":
        """
        The rules as a model that is passed on may keep them: with hashes in place of words.

        Args:
            tokens: Those that they were learned from. What is rare among them is left out.
        """
        if self.hashed:
            return self
        mentions = None if tokens is None else _mentions_of_forms(tokens)

        def is_common(word: str) -> bool:
            return may_be_kept(word, FEWEST_MENTIONS if mentions is None else mentions[word])

        lists: dict[str, Any] = {
            name: sorted(map(word_hash, filter(is_common, map(normalise, getattr(self, name)))))
            for name in _WORD_LISTS
        }
        return replace(
            self,
            prefixes={text: w for text, w in self.prefixes.items() if is_common(text + "|")},
            endings={text: w for text, w in self.endings.items() if is_common("|" + text)},
            hashed=True,
            **lists,
        )

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "SplittingRules":
        """The rules that `to_json` gave, in this release or an earlier one."""
        return cls(**stored)


def _mentions_of_forms(tokens: Iterable[str]) -> Counter[str]:
    """How many `tokens` have each form that rules may list, or begin `thus|` or end `|thus`."""
    mentions: Counter[str] = Counter()
    for token, count in Counter(map(normalise, tokens)).items():
        small = in_small_letters(token)
        sizes = range(1, min(len(small), LONGEST_AFFIX) + 1)
        affixes = [form for size in sizes for form in (small[:size] + "|", "|" + small[-size:])]
        for form in {token, small, shape(token), abbreviation_key(token), *affixes}:
            mentions[form] += count
    return mentions


def learn_rules(sentences: Iterable[Sequence[str]]) -> SplittingRules:
    """The rules that split raw text as `sentences`, each a list of tokens, were split."""
    normalised = [tuple(map(normalise, tokens)) for tokens in sentences]
    votes: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    marked: Counter[str] = Counter()
    split_apart: Counter[str] = Counter()
    unspaced: set[str] = set()
    for tokens in normalised:
        for position, token in enumerate(tokens):
            if token.isalnum():
                if not token.isascii() and _UNSPACED_WORD.fullmatch(token):
                    unspaced.add(token)
                continue
            if _UNSPACED_WORD.fullmatch(token):
                unspaced.add(token)
            before = tokens[position - 1] if position else ""
            after = tokens[position + 1] if position + 1 < len(tokens) else ""
            _vote(votes, before[-1:], token, after[:1])
            if len(token) == 1:
                split_apart.update((shape(before + token), shape(token + after)))
            elif MARK in (kind_of(token[0]), kind_of(token[-1])):
                marked[shape(token)] += 1

    marks = dict(_DEFAULT_MARKS)
    for key, counts in votes.items():
        if max(counts.values()) >= 2:
            marks[key] = max(counts, key=lambda outcome: counts[outcome])
    return SplittingRules(
        marks={key: outcome for key, outcome in sorted(marks.items()) if outcome != ALONE},
        whole=sorted(token for token, count in marked.items() if count > split_apart[token]),
        unspaced_words=sorted(unspaced),
        **learn_abbreviations(normalised)._asdict(),
    )


def _vote(votes: dict[str, dict[str, float]], before: str, token: str, after: str) -> None:
    last = len(token) - 1
    for position, character in enumerate(token):
        if kind_of(character) != MARK:
            continue
        left = token[position - 1] if position else before
        right = token[position + 1] if position < last else after
        outcome = ("a" if position else "|") + ("a" if position < last else "|")
        votes[context(left, character, right)][outcome] += (
            _WEIGHT_OF_ALONE if outcome == ALONE else 1
        )
        # The same evidence serves for a mark with a space on the side where the token ends.
        if outcome in (JOINS_LEFT, ALONE):
            votes[context(left, character, "")][outcome] += 1
        if outcome in (JOINS_RIGHT, ALONE):
            votes[context("", character, right)][outcome] += 1
