"""Choosing the sentences that are most worth tagging next."""

import heapq
import logging
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

import torch

from crossling_ner.corpus import Sentence
from crossling_ner.errors import UserError
from crossling_ner.models.base import SpanTagger
from crossling_ner.models.crossling_tagger import CrosslingTagger
from crossling_ner.modules.decoders import lattice
from crossling_ner.tagging.batching import batches_by_length
from crossling_ner.text.splitter import LONGEST_SENTENCE

logger = logging.getLogger(__name__)

_BATCH_EDGES = 1_000_000
_LEFT_AFTER_A_CHOICE = 0.3  # of a word's worth, once a chosen sentence has it
_SENTENCE_COST = 10  # tokens' worth of effort in turning to a sentence at all


def suggest(
    model: SpanTagger, sentences: Sequence[Sentence], language: str, count: int
) -> list[int]:
    """Positions in `sentences`, the most useful first."""
    if not isinstance(model, CrosslingTagger):
        raise UserError("`suggest` needs a neural model, such as `fit` makes")
    positions = [n for n, s in enumerate(sentences) if len(s.tokens) <= LONGEST_SENTENCE]
    if passed := len(sentences) - len(positions):
        logger.warning("Passed over %d sentences of over %d tokens", passed, LONGEST_SENTENCE)
    short = [sentences[n] for n in positions]
    return [positions[n] for n in choose(short, token_doubts(model, short, language), count)]


@torch.inference_mode()
def token_doubts(
    model: CrosslingTagger, sentences: Sequence[Sentence], language: str
) -> list[list[float]]:
    """For each token, the probability that its likeliest tag is wrong."""
    tags, own = model.tags.tags, model.tags.types[language]
    # Another language's type is shown to the user as O, so doubt between the two is no doubt.
    shown = [n if tag.type in own else model.tags.outside for n, tag in enumerate(tags)]
    doubts: dict[int, list[float]] = {}
    for positions in batches_by_length(sentences, _BATCH_EDGES // max(len(tags) ** 2, 200)):
        batch = [sentences[n] for n in positions]
        mask = model.mask_of(batch)
        edges = model.edges(batch, [language] * len(batch), mask)
        edges = model.decoder[language].for_search(edges, mask)
        chances = lattice.edge_marginals(edges, mask).sum(2).cpu()
        chances = torch.zeros_like(chances).index_add_(2, torch.tensor(shown), chances)
        for n, row in zip(positions, (1 - chances.amax(2)).tolist(), strict=True):
            doubts[n] = row[: len(sentences[n].tokens)]
    return [doubts[n] for n in range(len(sentences))]


def choose(
    sentences: Sequence[Sentence], doubts: Sequence[Sequence[float]], count: int
) -> list[int]:
    """
    Greedily, by doubt for the effort. A word counts for more if it is often doubtful in the text,
    and for less each time that a chosen sentence has it, which keeps the choice varied.
    """
    words: list[dict[str, float]] = []
    totals: dict[str, float] = defaultdict(float)
    for sentence, own in zip(sentences, doubts, strict=True):
        words.append({})
        for token, doubt in zip(sentence.tokens, own, strict=True):
            totals[token] += doubt
            words[-1][token] = max(doubt, words[-1].get(token, 0))
    worth = {word: 1 + math.log1p(total) for word, total in totals.items()}

    def loss(n: int) -> float:
        return -_gain(words[n], worth) / (len(sentences[n].tokens) + _SENTENCE_COST)

    # Gains only fall, so a sentence whose renewed gain still leads is the best.
    heap = [(loss(n), n) for n in range(len(sentences))]
    heapq.heapify(heap)
    chosen: list[int] = []
    while heap and len(chosen) < count:
        n = heapq.heappop(heap)[1]
        if heap and (loss(n), n) > heap[0]:
            heapq.heappush(heap, (loss(n), n))
            continue
        chosen.append(n)
        for word, doubt in words[n].items():
            worth[word] *= _LEFT_AFTER_A_CHOICE ** min(1, 5 * doubt)
    return chosen


def _gain(doubts: Mapping[str, float], worth: Mapping[str, float]) -> float:
    return sum(doubt * worth[word] for word, doubt in doubts.items())
