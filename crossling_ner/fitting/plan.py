"""
Deciding a job's `Recipe`: what it starts from, how often each file is seen and for how long, in
which tag scheme, and which epochs may be kept. Nothing here reads or writes anything.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from crossling_ner.fitting.request import AUTOMATIC, FitJob
from crossling_ner.runtime.recipe import Recipe

# With this many tagged tokens and this many words' vectors, a base and subwords lower dev scores.
_AMPLE_TOKENS = 50_000
_AMPLE_WORDS = 100_000
# An epoch repeats a small target corpus up to this size, and samples twice that from the sources.
_EPOCH_TOKENS = 15_000
_MAX_REPEATS = 20
_MAX_SOURCE_TOKENS = 40_000
# Training is long enough to learn the sources, and longer for each token of the target.
_FEWEST_TOKENS, _MOST_TOKENS = 400_000, 3_200_000
_TOKENS_PER_TARGET_TOKEN = 30
_TOKENS_WITH_NO_TARGET = 700_000
_FEWEST_EPOCHS, _MOST_EPOCHS = 8, 25
# A transformer is slow and learns in few steps, so its epochs are smaller and fewer.
_ENCODER_EPOCH_TOKENS = 10_000
_ENCODER_EPOCHS = 6
# A pretrained network needs only a few passes over the target and the sources.
_PRETRAINED_FEWEST_TOKENS, _PRETRAINED_MOST_TOKENS = 20_000, 2_000_000
_PRETRAINED_TOKENS_PER_TARGET_TOKEN = 7
# Types that are many or rare are new to it, and take up to four times as many.
_USUAL_TYPES, _MOST_EFFORT, _MOST_EXTRA_TOKENS = 4, 4.0, 200_000
_MENTIONS_OF_A_RARE_TYPE = 15
_PRETRAINED_SOURCE_TOKENS = 40_000  # of each, while they are few
_MOST_FULL_SOURCES = 5
_PRETRAINED_EPOCHS = 5
_SELF_LABELLED_TOKENS = 18_000  # in an epoch
_CONTINUED_PACE = 0.5  # so that a model forgets less of what it knew
_GOLD_SHARE = 0.25  # of a student's target tokens
_MOST_TYPES_FOR_IOBES = 20  # beyond this, decoding four tags a type costs more than it gains
_FEWEST_ENTITIES_TO_CHOOSE = 25  # on fewer, a barely trained model can be best by luck


@dataclass(frozen=True, kw_only=True)
class Amounts:
    """All that a recipe depends on besides its job."""

    tokens: Mapping[str, int]
    """Of the tagged sentences in this training, by language."""
    all_target_tokens: int
    """With those that are held out of it, so that all of a job's trainings are of one kind."""
    types: int
    mentions: Mapping[str, int] = field(default_factory=dict)
    """Of each type that the target's sentences have."""
    target_vectors: int = 0
    """How many words the target's word table has."""
    untagged_tokens: int = 0
    """That the model could label for itself."""
    model_labelled_tokens: int = 0
    """That a teacher has labelled."""
    dev_entities: int = 0
    earlier: Recipe | None = None
    """That of a model that is being continued."""


class Schedule(NamedTuple):
    """See the fields of `Recipe`."""

    repeats: dict[str, float]
    epochs: int
    self_labelled_share: float = 0.0


def plan(job: FitJob, amounts: Amounts) -> Recipe:
    """The recipe for one training of a checked `job`."""
    kind = amounts.earlier or _new_kind(job, amounts)
    tokens, gold_copies = dict(amounts.tokens), 1
    if labelled := amounts.model_labelled_tokens:
        wanted = labelled * _GOLD_SHARE / (1 - _GOLD_SHARE)  # so that the gold still counts
        gold_copies = min(_MAX_REPEATS, max(1, round(wanted / tokens[job.language])))
        tokens[job.language] = gold_copies * tokens[job.language] + labelled
    if kind.from_base:
        # A teacher's labels are better than the model's own.
        untagged = 0 if labelled else amounts.untagged_tokens
        scheduled = pretrained_schedule(tokens, job.language, untagged, _effort(amounts.mentions))
    else:
        scheduled = schedule(tokens, job.language, with_encoder=kind.has_transformer)
    epochs = job.epochs or scheduled.epochs
    dev_chooses = amounts.dev_entities >= _FEWEST_ENTITIES_TO_CHOOSE
    return Recipe(
        from_base=kind.from_base,
        is_ample=kind.is_ample,
        has_transformer=kind.has_transformer,
        tag_scheme=kind.tag_scheme,
        epochs=epochs,
        keep_from_epoch=1 + epochs // 3 if dev_chooses else epochs,
        repeats=scheduled.repeats,
        pace=_CONTINUED_PACE if amounts.earlier else 1.0,
        gold_copies=gold_copies,
        self_labelled_share=scheduled.self_labelled_share,
    )


def _effort(mentions: Mapping[str, int]) -> float:
    has_rare_type = any(count < _MENTIONS_OF_A_RARE_TYPE for count in mentions.values())
    return min(_MOST_EFFORT, max(len(mentions) / _USUAL_TYPES, 2 if has_rare_type else 1))


def _new_kind(job: FitJob, amounts: Amounts) -> Recipe:
    """The part of the recipe that a continued model keeps."""
    is_free = job.base == AUTOMATIC and not job.rules_out_a_base
    is_ample = (
        is_free
        and amounts.all_target_tokens >= _AMPLE_TOKENS
        and amounts.target_vectors >= _AMPLE_WORDS
    )
    return Recipe(
        from_base=job.names_a_base or (is_free and not is_ample),
        is_ample=is_ample,
        has_transformer=bool(job.encoder),
        tag_scheme="iobes" if amounts.types <= _MOST_TYPES_FOR_IOBES else "iob2",
    )


def schedule(
    tokens: Mapping[str, int], target: str | None = None, *, with_encoder: bool = False
) -> Schedule:
    """
    For a network that starts from nothing, with these languages' sizes. No source drowns the
    target, which is by default the first. If it has no tokens, the sources fill the whole epoch.
    """
    target = target or next(iter(tokens))
    sources = [language for language in tokens if language != target]
    wanted = _ENCODER_EPOCH_TOKENS if with_encoder else _EPOCH_TOKENS
    repeats: dict[str, float] = {}
    source_tokens, most = 3.0 * wanted, float(_MAX_REPEATS)
    budget = _TOKENS_WITH_NO_TARGET
    if target in tokens:
        most = repeats[target] = min(_MAX_REPEATS, max(1, round(wanted / tokens[target])))
        source_tokens = min(max(2 * wanted, tokens[target]), _MAX_SOURCE_TOKENS)
        budget = min(_MOST_TOKENS, _FEWEST_TOKENS + _TOKENS_PER_TARGET_TOKEN * tokens[target])
    for source in sources:
        share = source_tokens / len(sources) / tokens[source]
        repeats[source] = float(f"{min(share, most):.2g}")
    epoch = sum(repeats[language] * count for language, count in tokens.items())
    epochs = min(_MOST_EPOCHS, max(_FEWEST_EPOCHS, round(budget / epoch)))
    return Schedule(repeats, _ENCODER_EPOCHS if with_encoder else epochs)


def pretrained_schedule(
    tokens: Mapping[str, int], target: str, untagged_tokens: int = 0, effort: float = 1.0
) -> Schedule:
    """
    `schedule` for a network that starts from a base. With `untagged_tokens` to label, the target
    is repeated more, and a share of it makes room for them. `effort` multiplies its passes.
    """
    sources = [language for language in tokens if language != target]
    each = _PRETRAINED_SOURCE_TOKENS * _MOST_FULL_SOURCES / max(_MOST_FULL_SOURCES, len(sources))
    passes = {source: min(_MAX_REPEATS, each / tokens[source]) for source in sources}
    share = 0.0
    if target in tokens:
        usual = _PRETRAINED_TOKENS_PER_TARGET_TOKEN * tokens[target]
        budget = _PRETRAINED_FEWEST_TOKENS + usual + min(usual * (effort - 1), _MOST_EXTRA_TOKENS)
        tagged = min(budget, _PRETRAINED_MOST_TOKENS)
        labelled = _PRETRAINED_EPOCHS * min(_SELF_LABELLED_TOKENS, untagged_tokens / 3)
        passes[target] = (tagged + labelled) / tokens[target]
        share = round(labelled / (tagged + labelled), 2)
    repeats = {
        language: float(f"{min(_MAX_REPEATS, times / _PRETRAINED_EPOCHS):.2g}")
        for language, times in passes.items()
    }
    return Schedule(repeats, _PRETRAINED_EPOCHS, share)
