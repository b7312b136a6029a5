"""The Jsonnet file that `fit` writes and runs."""

import json
from collections.abc import Mapping
from typing import Any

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
_GOLD_SHARE = 0.25  # of a student's target tokens


def schedule(
    tokens: Mapping[str, int], target: str | None = None, *, with_encoder: bool = False
) -> dict[str, Any]:
    """
    `repeats` and `epochs` for these languages' sizes, so that no source drowns the target, which
    is by default the first. If it has no tokens, the sources fill the whole epoch.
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
    return {"repeats": repeats, "epochs": _ENCODER_EPOCHS if with_encoder else epochs}


def gold_copies(gold_tokens: int, model_labelled_tokens: int) -> int:
    """How often a student's epoch holds the tagged sentences, so that they still count."""
    wanted = model_labelled_tokens * _GOLD_SHARE / (1 - _GOLD_SHARE)
    return min(_MAX_REPEATS, max(1, round(wanted / gold_tokens)))


def as_jsonnet(arguments: Mapping[str, Any], changes: str | None = None) -> str:
    lines = [
        f"  {name}="
        + json.dumps(value, indent=2 if name == "start" else None).replace("\n", "\n  ")
        + ","
        for name, value in arguments.items()
        if value not in (None, {})
    ]
    return "\n".join(
        [
            "// Written by `crossling-ner fit`. To change it and train again:",
            "//   allennlp train THIS_FILE -s OUT --include-package crossling_ner",
            "local recipe = import 'lib/recipe.libsonnet';",
            "",
            "recipe.experiment(",
            *lines,
            f") + {changes}\n" if changes else ")\n",
        ]
    )
