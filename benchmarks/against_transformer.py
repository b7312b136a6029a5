"""
Tagging speed against a transformer's, on a known corpus.

Both are warmed on the training sentences, and then each round times text that they have not seen:
one of three parts of the dev and test sets. We go from raw text to entities with confidences. The
transformer is given tokens, in batches of like length, and only finds each piece's best tag; its
head is untrained, which costs the same.
"""

import argparse
import gc
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import torch
from common import as_written, describe_machine, report_speeds, seconds
from transformers import AutoModelForTokenClassification, AutoTokenizer

import crossling_ner
from crossling_ner.corpus import Sentence
from crossling_ner.corpus.source import Source
from crossling_ner.vectors.subwords import DEFAULT_MODEL

ROUNDS = 3
BATCH_SIZE = 32


def transformer_system(name: str) -> Callable[[Sequence[Sentence]], None]:
    tokenizer = AutoTokenizer.from_pretrained(name, add_prefix_space=True)
    model = AutoModelForTokenClassification.from_pretrained(name, num_labels=9).eval()

    @torch.inference_mode()
    def tag(sentences: Sequence[Sentence]) -> None:
        words = [list(sentence.tokens) for sentence in sentences]
        pieces = sorted(tokenizer(words, is_split_into_words=True).input_ids, key=len)
        for start in range(0, len(pieces), BATCH_SIZE):
            batch = {"input_ids": pieces[start : start + BATCH_SIZE]}
            model(**tokenizer.pad(batch, return_tensors="pt")).logits.argmax(2).tolist()

    return tag


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("corpus", help="such as masakhaner_swa")
    parser.add_argument("--transformer", default=DEFAULT_MODEL)
    arguments = parser.parse_args()
    tagger, transformer = (
        crossling_ner.load(arguments.model),
        transformer_system(arguments.transformer),
    )
    warming, dev, test = (
        Source(arguments.corpus, split=split).read().sentences for split in ("train", "dev", "test")
    )
    tagger.tag(list(map(as_written, warming)))
    transformer(warming[:BATCH_SIZE])  # it has no cache to fill
    gc.freeze()  # or whichever system sets off a full collection pays for both
    unseen = dev + test
    ours = theirs = 0.0
    for part in range(ROUNDS):
        sentences = unseen[part * len(unseen) // ROUNDS : (part + 1) * len(unseen) // ROUNDS]
        ours += seconds(partial(tagger.tag, list(map(as_written, sentences))))
        theirs += seconds(partial(transformer, sentences))
    print(describe_machine())
    tokens = sum(len(sentence.tokens) for sentence in unseen)
    report_speeds({"crossling_ner": ours, arguments.transformer: theirs}, tokens)


if __name__ == "__main__":
    main()
