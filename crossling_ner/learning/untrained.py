"""The network of a base, with random weights."""

from collections.abc import Collection
from typing import Any

import numpy as np

from crossling_ner.corpus.schemes import scheme_named
from crossling_ner.corpus.sentence import ANY_LANGUAGE
from crossling_ner.learning.retyping import tags_for
from crossling_ner.locations import CONFIG, MANIFEST
from crossling_ner.runtime.manifest import ARCHIVE_FORMAT
from crossling_ner.runtime.packing import Floats
from crossling_ner.runtime.stored import IN_MEMORY, StoredModel, table_files
from crossling_ner.runtime.vocabulary import LABELS, NOT_PADDED, namespace_file
from crossling_ner.text.spelling import Speller
from crossling_ner.text.word_shapes import CASES
from crossling_ner.vectors.table import Entries, VectorTable, as_entry
from crossling_ner.vectors.table_pieces import DEFAULT_TABLE
from crossling_ner.vectors.usage import FEATURES

# None of these has a list of words or letters, so a base keeps none of its corpora's.
BASE_EMBEDDERS: dict[str, dict[str, Any]] = {
    "capitals": {"type": "capitalisation", "size": 8},
    "filters": {"type": "character_cnn", "max_width": 5, "filters": 30, "romanise": True},
    "ngrams": {"type": "ngrams", "size": 64, "buckets": 25_000, "word_dropout": 0.5},
    "subwords": {"type": "subwords", "table": DEFAULT_TABLE, "size": 200, "pooling": "max"},
    "usage": {"type": "usage", "size": 32},
}
BASE_HIDDEN_SIZE = 128


def untrained_base(
    types: Collection[str],
    subword_table: Entries | None,
    seed: int,
    embedders: dict[str, dict[str, Any]] = BASE_EMBEDDERS,
    hidden_size: int = BASE_HIDDEN_SIZE,
) -> StoredModel:
    """
    Args:
        types: Of its entities.
        subword_table: With `None`, it has no `subwords` embedder.
        seed: Of the weights, which are drawn as the plugin draws them.
        embedders: Their settings.
        hidden_size: Of each direction of the LSTM.
    """
    random = np.random.default_rng(seed)

    def uniform(inputs: int, **shapes: tuple[int, ...]) -> dict[str, Floats]:
        return {key: random.uniform(-1, 1, shape) / inputs**0.5 for key, shape in shapes.items()}

    def linear(inputs: int, outputs: int) -> dict[str, Floats]:
        return uniform(inputs, weight=(outputs, inputs), bias=(outputs,))

    embedders = {k: each for k, each in embedders.items() if k != "subwords" or subword_table}
    sizes = {name: settings.get("size", 0) for name, settings in embedders.items()}
    max_width, filters = embedders["filters"]["max_width"], embedders["filters"]["filters"]
    widths = np.arange(1, max_width + 1).repeat(filters)
    shape = (Speller((), 0, romanise=True).alphabet_size, max_width, len(widths))
    parts: dict[str, dict[str, Any]] = {
        "capitals.copies.0.embedding": {
            "weight": random.normal(size=(len(CASES), sizes["capitals"]))
        },
        "filters.copies.0.encoder._encoder._module": {
            "weight": random.uniform(-0.3, 0.3, shape) / np.sqrt(widths),
            "bias": np.zeros(len(widths)),
        },
        "ngrams.copies.0.corrections": {
            "weight": np.zeros((embedders["ngrams"]["buckets"], sizes["ngrams"]))
        },
        "usage.copies.0.linear": linear(FEATURES, sizes["usage"]),
    }
    if subword_table:
        width = VectorTable(DEFAULT_TABLE, subword_table).width
        parts["subwords.copies.0.linear"] = linear(width, sizes["subwords"])

    inputs, gates = sum(sizes.values()) + len(widths), 4 * hidden_size
    tags = tags_for(types, scheme_named("iobes"))
    modules = {f"embedders.parts.{name}": own for name, own in parts.items()}
    modules["embedders"] = {"caseless": np.zeros(inputs)}
    for direction in ("rightward", "leftward"):
        modules[f"encoder.copies.0.{direction}"] = uniform(
            hidden_size,
            weight_ih_l0=(gates, inputs),
            weight_hh_l0=(gates, hidden_size),
            bias_ih_l0=(gates,),
            bias_hh_l0=(gates,),
        )
    modules["decoder.copies.0.emission"] = linear(2 * hidden_size, len(tags))
    modules["decoder.copies.0"] = {
        "start": np.zeros(len(tags)),
        "transitions": np.zeros((len(tags), len(tags))),
        "end": np.zeros(len(tags)),
    }
    config = {
        "type": "crossling_tagger",
        "languages": [ANY_LANGUAGE],
        "tag_scheme": "iobes",
        "embedders": embedders,
        "encoder": {"type": "bilstm", "hidden_size": hidden_size},
        "decoder": {"type": "crf"},
        "fold_foreign_types": True,
        "caseless_rate": 0.1,
    }
    files = {
        CONFIG: as_entry({"model": config}),
        MANIFEST: as_entry({"format": ARCHIVE_FORMAT, "splitting": {}}),
        **namespace_file(LABELS, map(str, tags)),
        **namespace_file(NOT_PADDED, ["*tags", "*labels"]),
        **table_files(DEFAULT_TABLE, subword_table or {}),
    }
    weights = {
        f"{module}.{key}": weight.astype(np.float32)
        for module, own in modules.items()
        for key, weight in own.items()
    }
    return StoredModel(IN_MEMORY, files, weights)
