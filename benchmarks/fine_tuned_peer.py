"""
Another way to spend 200 tagged sentences: XLM-R base, fine-tuned on one core.

It learns from the MasakhaNER sample that the `bases` suite gives `fit`. It also gets 100 dev
sentences, which `fit` does not, to choose its rate and its epoch; the choice is scored on the whole
test set. Its input embeddings are frozen, which saves time. Seconds are of processor time, less
loading and scoring. A rate takes a quarter of an hour, so finished ones are kept in `--runs`.

    python benchmarks/fine_tuned_peer.py amh swa --runs out/peer
"""

import argparse
import copy
import json
import random
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from record import record

from crossling_ner.corpus import Sentence
from crossling_ner.corpus.schemes import OUTSIDE, Tag, decode, scheme_named
from crossling_ner.corpus.source import Source
from crossling_ner.scoring.spans import SpanScores
from crossling_ner.vectors.pretrained import DEFAULT_MODEL, DEFAULT_REVISION

SEED = 1
EPOCHS, FIRST_SCORED_EPOCH = 15, 5
BATCH_SENTENCES = 8
SCHEME = scheme_named("iob2")

Sentences = Sequence[Sentence]


class Peer:
    """XLM-R with a new layer for the tags of these `sentences`."""

    def __init__(self, sentences: Sentences) -> None:
        types = sorted({span.type for sentence in sentences for span in sentence.spans})
        self.tags: list[Tag] = [OUTSIDE, *(tag for name in types for tag in SCHEME.tags_of(name))]
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(
            DEFAULT_MODEL, revision=DEFAULT_REVISION
        )
        self.model = transformers.AutoModelForTokenClassification.from_pretrained(
            DEFAULT_MODEL, revision=DEFAULT_REVISION, num_labels=len(self.tags)
        )
        self.model.get_input_embeddings().requires_grad_(False)

    def loss(self, batch: Sentences) -> torch.Tensor:
        self.model.train()
        gold = [self.tags.index(t) for s in batch for t in SCHEME.encode(s.spans, len(s.tokens))]
        return torch.nn.functional.cross_entropy(torch.cat(self._scores(batch)), torch.tensor(gold))

    @torch.no_grad()
    def f1(self, sentences: Sentences) -> float:
        self.model.eval()
        gold, found = [], []
        for batch in batches(sentences, noise=0):
            gold += [sentence.spans for sentence in batch]
            found += [decode([self.tags[n] for n in own.argmax(1)]) for own in self._scores(batch)]
        return round(100 * SpanScores.of(gold, found).overall().f1, 1)

    def _scores(self, batch: Sentences) -> list[torch.Tensor]:
        """Each word's scores are those of its first piece."""
        words = [list(sentence.tokens) for sentence in batch]
        pieces = self.tokenizer(
            words, is_split_into_words=True, padding=True, truncation=True, return_tensors="pt"
        )
        scores = self.model(**pieces).logits
        return [
            scores[row, [(pieces.word_to_tokens(row, n) or [0])[0] for n in range(len(own))]]
            for row, own in enumerate(words)
        ]


def batches(sentences: Sentences, noise: float) -> list[Sentences]:
    """In random order, each of sentences whose lengths are alike but for the share `noise`."""

    def length(sentence: Sentence) -> float:
        return len(" ".join(sentence.tokens)) * random.uniform(1 - noise, 1 + noise)

    ordered = sorted(sentences, key=length)
    groups = [ordered[n : n + BATCH_SENTENCES] for n in range(0, len(ordered), BATCH_SENTENCES)]
    return random.sample(groups, len(groups))


def fine_tuned(language: str, rate: float) -> dict[str, Any]:
    corpus = f"masakhaner_{language}"
    train = Source(corpus, split="train", count=200, seed=SEED).read().sentences
    dev = Source(corpus, split="dev", count=100, seed=SEED).read().sentences
    transformers.set_seed(SEED)
    peer = Peer(train)
    steps = EPOCHS * len(batches(train, noise=0))
    optimizer = torch.optim.AdamW(peer.model.parameters(), lr=rate, fused=True)
    scheduler = transformers.get_linear_schedule_with_warmup(optimizer, steps // 10, steps)
    best: dict[str, Any] = {"dev_f1": -1}
    seconds, best_weights = 0.0, {}
    for epoch in range(1, EPOCHS + 1):
        start = time.process_time()
        for batch in batches(train, noise=0.2):
            peer.loss(batch).backward()
            torch.nn.utils.clip_grad_norm_(peer.model.parameters(), 1.0)
            optimizer.step()
            scheduler.step()
            optimizer.zero_grad()
        seconds += time.process_time() - start
        if epoch >= FIRST_SCORED_EPOCH and (dev_f1 := peer.f1(dev)) > best["dev_f1"]:
            best = {"rate": rate, "epoch": epoch, "dev_f1": dev_f1}
            best_weights = copy.deepcopy(peer.model.state_dict())
        print(f"{language}, rate {rate}, epoch {epoch}: {seconds:.0f} s, best {best}", flush=True)
    peer.model.load_state_dict(best_weights)
    test_f1 = peer.f1(Source(corpus, split="test").read().sentences)
    return best | {"test_f1": test_f1, "seconds": round(seconds)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="+")
    parser.add_argument("--rates", nargs="+", type=float, default=[5e-5, 1e-4])
    parser.add_argument("--runs", type=Path, required=True)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    arguments.runs.mkdir(parents=True, exist_ok=True)
    figures = {}
    for language in arguments.languages:
        runs = []
        for rate in arguments.rates:
            path = arguments.runs / f"{language}-{rate}.json"
            if not path.exists():
                path.write_text(json.dumps(fine_tuned(language, rate)))
            runs.append(json.loads(path.read_text()))
        dev_f1s = {str(run["rate"]): run["dev_f1"] for run in runs}
        figures[language] = max(runs, key=lambda run: run["dev_f1"]) | {"dev_f1_by_rate": dev_f1s}
    record("fine_tuned_peer", figures)


if __name__ == "__main__":
    main()
