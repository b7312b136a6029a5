"""
Tagging speed against a transformer's, on a known corpus's test sentences.

We go from raw text to entities with confidences, on one core: once just loaded, with an empty
cache of words, and once warmed on the training sentences. The transformer has every core, is given
tokens, in batches of like length, and only finds each piece's best tag; its head is untrained,
which costs the same. It runs in 32-bit PyTorch, and in ONNX Runtime with int8 weights.
"""

import argparse
import gc
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import onnxruntime
import torch
from common import as_written, describe_machine, report_speeds, seconds
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from record import record
from transformers import AutoModelForTokenClassification, AutoTokenizer

import crossling_ner
from crossling_ner.corpus import Sentence
from crossling_ner.corpus.source import Source
from crossling_ner.vectors.subwords import DEFAULT_MODEL

ROUNDS = 5
BATCH_SIZE = 32
INPUTS = ["input_ids", "attention_mask"]

Network = Callable[[dict[str, torch.Tensor]], Any]


def quantised(model: Any, path: Path) -> Network:
    """`model` in ONNX Runtime, with its operators fused and int8 weights, kept at `path`."""
    if not path.exists():
        with tempfile.TemporaryDirectory() as folder:
            exported, fused = f"{folder}/exported.onnx", f"{folder}/fused.onnx"
            example = torch.ones(2, 8, dtype=torch.long)
            axes = {name: {0: "batch", 1: "length"} for name in INPUTS}
            options = {"input_names": INPUTS, "dynamic_axes": axes, "dynamo": False}
            torch.onnx.export(model, (example, example), exported, opset_version=17, **options)
            optimize_model(exported, "bert", opt_level=0).save_model_to_file(fused)
            floats = {"DefaultTensorType": 1}  # shape inference knows no fused operator
            quantize_dynamic(fused, path, weight_type=QuantType.QInt8, extra_options=floats)
    session = onnxruntime.InferenceSession(path)
    return lambda batch: session.run(None, {name: batch[name].numpy() for name in INPUTS})[0]


@torch.inference_mode()
def tag_with(network: Network, tokenizer: Any, sentences: Sequence[Sentence]) -> None:
    words = [list(sentence.tokens) for sentence in sentences]
    pieces = sorted(tokenizer(words, is_split_into_words=True).input_ids, key=len)
    for start in range(0, len(pieces), BATCH_SIZE):
        batch = {"input_ids": pieces[start : start + BATCH_SIZE]}
        network(tokenizer.pad(batch, return_tensors="pt")).argmax(2).tolist()


def our_seconds(model: Path, warming: Sequence[Sentence], test: Sequence[Sentence]) -> float:
    tagger = crossling_ner.load(model)
    tagger.tag(list(map(as_written, warming)))
    return seconds(partial(tagger.tag, list(map(as_written, test))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("corpus", help="such as masakhaner_swa")
    parser.add_argument("--transformer", default=DEFAULT_MODEL)
    parser.add_argument("--onnx", type=Path, required=True, help="where to keep the int8 model")
    arguments = parser.parse_args()
    tokenizer = AutoTokenizer.from_pretrained(arguments.transformer, add_prefix_space=True)
    # The exporter's fusion knows plain attention, and PyTorch is quicker with its own.
    plain, own = (
        AutoModelForTokenClassification.from_pretrained(
            arguments.transformer, num_labels=9, **options
        ).eval()
        for options in ({"attn_implementation": "eager"}, {})
    )
    networks: dict[str, Network] = {
        "int8 in ONNX Runtime": quantised(plain, arguments.onnx),
        "32-bit PyTorch": lambda batch: own(**batch).logits,
    }
    train, test = (Source(arguments.corpus, split=s).read().sentences for s in ("train", "test"))
    gc.freeze()  # or whichever system sets off a full collection pays for all

    theirs = {}
    for name, network in networks.items():
        tag_with(network, tokenizer, train[:BATCH_SIZE])  # it has no cache to fill
        theirs[name] = seconds(partial(tag_with, network, tokenizer, test))
    print(describe_machine())
    figures = {}
    for name, warming in (("cold", []), ("warm", train)):
        ours = median(our_seconds(arguments.model, warming, test) for _ in range(ROUNDS))
        tokens = sum(len(sentence.tokens) for sentence in test)
        figures[name] = report_speeds({f"crossling_ner, {name}": ours, **theirs}, tokens)
    record("against_transformer", figures)


if __name__ == "__main__":
    main()
