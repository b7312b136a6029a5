"""The Jsonnet file that `fit` writes and runs."""

import json
from collections.abc import Mapping
from typing import Any

# An epoch repeats a small target corpus up to this size, and samples as much from the sources.
_EPOCH_TOKENS = 20_000
_MAX_REPEATS = 20
_MAX_SOURCE_TOKENS = 30_000
_TOKENS_TO_TRAIN_ON = 2_000_000
_FEWEST_EPOCHS, _MOST_EPOCHS = 8, 20


def schedule(tokens: Mapping[str, int]) -> dict[str, Any]:
    """`repeats` and `epochs` for these languages' sizes, so that no source drowns the first."""
    target, *sources = tokens
    repeats: dict[str, float] = {
        target: min(_MAX_REPEATS, max(1, round(_EPOCH_TOKENS / tokens[target])))
    }
    source_tokens = min(repeats[target] * tokens[target], _MAX_SOURCE_TOKENS)
    for source in sources:
        share = source_tokens / len(sources) / tokens[source]
        repeats[source] = float(f"{min(share, repeats[target]):.2g}")
    epoch = sum(repeats[language] * count for language, count in tokens.items())
    epochs = min(_MOST_EPOCHS, max(_FEWEST_EPOCHS, round(_TOKENS_TO_TRAIN_ON / epoch)))
    return {"repeats": repeats, "epochs": epochs}


def as_jsonnet(arguments: Mapping[str, Any]) -> str:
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
            ")\n",
        ]
    )
