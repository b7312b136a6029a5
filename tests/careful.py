"""A tiny random transformer and a careful half on it, which stand in for XLM-R and the real one."""

import json
import string
from dataclasses import asdict
from unittest import mock

import numpy as np
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, pre_tokenizers

from crossling_ner.learning.careful_half import untrained_half
from crossling_ner.locations import CAREFUL_HALF_VARIABLE, TRANSFORMERS_VARIABLE
from crossling_ner.runtime.bases import as_base
from crossling_ner.runtime.card import ModelCard, TrainingCorpus
from crossling_ner.runtime.careful_bases import PUBLISHED_ENTRY
from crossling_ner.runtime.model_file import write_model_file
from crossling_ner.runtime.transformer.fetching import Published
from crossling_ner.runtime.transformer.importing import import_layers
from crossling_ner.runtime.transformer.layers_file import layers_path

REPOSITORY, REVISION = "tests/tiny-xlm-r", "0" * 40
PIECES = ["<s>", "<pad>", "</s>", "<unk>", "▁", "▁Do", "doma", "▁in", "ก", *string.ascii_letters]
WIDTH, LAYERS, POSITIONS = 12, 2, 66


def write_transformer(folder, seed=0):
    """In Hugging Face's files, with one more layer than is kept."""
    folder.mkdir(parents=True)
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in PIECES], 3))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.save(str(folder / "tokenizer.json"))
    settings = {
        "model_type": "xlm-roberta",
        "hidden_act": "gelu",
        "layer_norm_eps": 1e-5,
        "bos_token_id": 0,
        "pad_token_id": 1,
        "eos_token_id": 2,
        "vocab_size": len(PIECES),
        "hidden_size": WIDTH,
        "intermediate_size": 20,
        "num_attention_heads": 3,
        "num_hidden_layers": LAYERS + 1,
        "max_position_embeddings": POSITIONS,
        "type_vocab_size": 1,
    }
    (folder / "config.json").write_text(json.dumps(settings))
    rows = {"word": len(PIECES), "position": POSITIONS, "token_type": 1}
    shapes = {f"embeddings.{kind}_embeddings.weight": (n, WIDTH) for kind, n in rows.items()}
    layer = {
        **{f"attention.self.{role}": (WIDTH, WIDTH) for role in ("query", "key", "value")},
        "attention.output.dense": (WIDTH, WIDTH),
        "attention.output.LayerNorm": (WIDTH,),
        "intermediate.dense": (20, WIDTH),
        "output.dense": (WIDTH, 20),
        "output.LayerNorm": (WIDTH,),
    }
    modules = {f"encoder.layer.{n}.{k}": v for n in range(LAYERS + 1) for k, v in layer.items()}
    for name, shape in {**modules, "embeddings.LayerNorm": (WIDTH,)}.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    random = np.random.default_rng(seed)
    # Like XLM-R's, they lose nothing in 16 bits.
    weights = {
        f"roberta.{name}": random.normal(0, 0.7, shape).astype(np.float16).astype(np.float32)
        for name, shape in shapes.items()
    }
    save_file(weights, str(folder / "model.safetensors"), {"format": "pt"})
    return folder


def stand_in(folder, hub=None):
    """
    The environment in which "careful" means the tiny pair. With the address of a `hub`, which is to
    serve `folder / "hub"`, the transformer is still to be downloaded. The hub's client reads its
    variables when it is imported.
    """
    environment = {
        TRANSFORMERS_VARIABLE: str(folder / "transformers"),
        CAREFUL_HALF_VARIABLE: str(folder / "half.xner"),
    }
    files = write_transformer(folder / "hub" / REPOSITORY / "resolve" / REVISION)
    with mock.patch.dict("os.environ", environment):
        checksum = import_layers(files, LAYERS)
        published = Published.of_folder(
            files, repository=REPOSITORY, revision=REVISION, layers=LAYERS, checksum=checksum
        )
        types, settings = ["DATE", "LOC", "ORG", "PER"], {"checksum": checksum, "layers": [1, 2]}
        half = untrained_half(types, settings | {"size": 6}, [["Do", "in", "a"]], 0, hidden_size=8)
        corpora = [TrainingCorpus("tiny corpus", "swa", 1, "nobody", "none")]
        card = ModelCard(languages=["und"], types={"und": types}, corpora=corpora)
        base = as_base(half, "tiny-half", "1", card.to_json())
        write_model_file(base.changed(**{PUBLISHED_ENTRY: asdict(published)}), folder / "half.xner")
        if hub:
            layers_path(checksum).unlink()
    return environment | ({"HF_ENDPOINT": hub, "HF_HUB_OFFLINE": "0"} if hub else {})
