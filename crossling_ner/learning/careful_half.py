"""The network of a careful half, with random weights."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from crossling_ner.learning.starting import input_weights
from crossling_ner.learning.untrained import BASE_EMBEDDERS, BASE_HIDDEN_SIZE, untrained_base
from crossling_ner.locations import CONFIG
from crossling_ner.runtime.stored import StoredModel
from crossling_ner.runtime.transformer.states import word_states
from crossling_ner.vectors.table import as_entry

_NAME = "states"
_PREFIX = f"embedders.parts.{_NAME}.copies.0."


def untrained_half(
    types: Collection[str],
    settings: Mapping[str, Any],
    sentences: Sequence[Sequence[str]],
    seed: int,
    hidden_size: int = BASE_HIDDEN_SIZE,
) -> StoredModel:
    """
    A base's network with a transformer's states in place of the subword table and the n-grams.

    Args:
        types: Of its entities.
        settings: Of the `frozen_transformer` embedder, with its `checksum`, `layers` and `size`.
        sentences: Their states are standardised.
        seed: Of the weights.
        hidden_size: Of each direction of the LSTM.
    """
    plain = untrained_base(types, None, seed, BASE_EMBEDDERS, hidden_size)
    states = word_states(settings["checksum"], settings["layers"])
    centre, spread = states.centre_and_spread(sentences)
    random, size = np.random.default_rng(seed), settings["size"]
    own = {
        "centre": centre,
        "spread": spread,
        "linear.weight": random.uniform(-1, 1, (size, len(centre))) / len(centre) ** 0.5,
        "linear.bias": np.zeros(size),
    }
    weights = {key: w for key, w in plain.weights.items() if ".ngrams." not in key}
    weights |= {_PREFIX + key: weight.astype(np.float32) for key, weight in own.items()}
    embedders = {name: each for name, each in plain.config["embedders"].items() if name != "ngrams"}
    embedders[_NAME] = {"type": "frozen_transformer", **settings}
    config = as_entry({"model": plain.config | {"embedders": embedders}})
    model = plain.changed(files={**plain.files, CONFIG: config}, weights=weights)
    for key, weight in input_weights(plain, model).items():
        if weight.ndim > 1:
            weight[:, -size:] = random.uniform(-1, 1, (len(weight), size)) / hidden_size**0.5
        weights[key] = weight
    return model.changed(weights=weights)
