"""Carrying a decoder's weights over to other types and tags."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from crossling_ner.corpus import Sentence
from crossling_ner.corpus.schemes import OUTSIDE, Scheme, Tag
from crossling_ner.corpus.sentence import ANY_LANGUAGE
from crossling_ner.learning.examples import Example
from crossling_ner.runtime.opening import network_of
from crossling_ner.runtime.packing import Floats
from crossling_ner.runtime.stored import StoredModel
from crossling_ner.runtime.tag_set import TagSet
from crossling_ner.runtime.vocabulary import types_of

Likenesses = Mapping[str, Mapping[str, float]]
"""For each new type, its share of each old one, where "" is no entity."""

_DECODER = "decoder.copies.0."
_SENTENCES_A_TYPE = 40
# A type that the old model takes for no entity starts this far under O, rather than tied with it.
_UNKNOWN_TYPE_PENALTY = 4.0
_ROLES = ("first", "inner", "last", "single")


def tags_for(types: Collection[str], scheme: Scheme) -> list[Tag]:
    """The tags of a new model with these `types`."""
    return [OUTSIDE, *(tag for name in sorted(types) for tag in scheme.tags_of(name))]


def decoder_weights(
    old: StoredModel, tags: TagSet, examples: Sequence[Example]
) -> dict[str, Floats]:
    """
    The weights of a decoder for `tags` that tags as the `old` model does. A type that it lacks
    starts as whatever it makes of that type's mentions in `examples`.
    """
    old_tags = old.tag_set(old.config["tag_scheme"])
    known = {tag.type for tag in old_tags.tags}
    likenesses = {name: {name: 1.0} for name in known}
    if new_types := {tag.type for tag in tags.tags} - known:
        likenesses |= _likenesses(old, new_types, examples)
    mixtures = _tag_mixtures(tags, old_tags, likenesses)
    weights = {key: mixtures @ w for key, w in old.weights.items() if key.startswith(_DECODER)}
    weights[_DECODER + "transitions"] = weights[_DECODER + "transitions"] @ mixtures.T
    unknown_shares = mixtures[:, old_tags.outside] * [tag != OUTSIDE for tag in tags.tags]
    weights[_DECODER + "emission.bias"] -= _UNKNOWN_TYPE_PENALTY * unknown_shares
    return weights


def _likenesses(
    old: StoredModel, types: Collection[str], examples: Sequence[Example]
) -> dict[str, dict[str, float]]:
    # A base knows more types than it gives.
    hidden = f"vocabulary/{types_of(ANY_LANGUAGE)}.txt"
    network = network_of(old.changed(files={k: v for k, v in old.files.items() if k != hidden}))
    likenesses = {}
    for name in types:
        own = [e for e in examples if any(s.type == name for s in e.spans)][:_SENTENCES_A_TYPE]
        results = network.find([Sentence(e.tokens) for e in own], old.languages[0]) if own else []
        votes: Counter[str] = Counter()
        for example, found in zip(own, results, strict=True):
            given = {n: other for start, end, other in found.spans for n in range(start, end)}
            for start, end, _ in (span for span in example.spans if span.type == name):
                votes.update(given.get(n, "") for n in range(start, end))
        # Squared, so that the old model's plain mistakes do not blur a type that it knows.
        total = sum(count**2 for count in votes.values())
        likenesses[name] = {other: count**2 / total for other, count in votes.items()} or {"": 1.0}
    return likenesses


def _tag_mixtures(tags: TagSet, old_tags: TagSet, likenesses: Likenesses) -> Floats:
    """Each tag as a mixture of the old ones. shape: (tags, old tags)"""
    mixtures = np.zeros((len(tags), len(old_tags)), np.float32)
    for row, tag in enumerate(tags.tags):
        roles = [role for role in _ROLES if getattr(tags.scheme, role) == tag.prefix] or ["first"]
        for name, share in likenesses[tag.type].items():
            for role in roles:
                old_tag = Tag(getattr(old_tags.scheme, role), name) if name else OUTSIDE
                mixtures[row, old_tags.tags.index(old_tag)] += share / len(roles)
    return mixtures
