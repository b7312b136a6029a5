"""
Dev F1 with and without a list of the training data's names, as `tag --names` applies it.

    python benchmarks/listed_names.py DATA/masakhaner/*

Each model learns from 200 random training sentences. One list has the names of those sentences, and
one those of the whole training set; a name has every type that it was given, the commonest first.
"""

import random
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import mean

from record import record

import crossling_ner
from crossling_ner import TaggedText
from crossling_ner.corpus import Sentence, read_corpus
from crossling_ner.tagging.names import NameList

SENTENCES = 200
SEED = 1


def list_of(sentences: Iterable[Sentence]) -> NameList:
    counts = Counter((s.name(span), span.type) for s in sentences for span in s.spans)
    return NameList(pair for pair, _ in counts.most_common())


def f1(gold: Sequence[Sentence], results: Sequence[TaggedText], names: NameList) -> float:
    right = total = 0
    for sentence, result in zip(gold, results, strict=True):
        (tagged,) = names.apply(result, keep_tokens=True).sentences
        right += len(set(sentence.spans) & set(tagged.spans))
        total += len(sentence.spans) + len(tagged.spans)
    return round(200 * right / total, 1)


def main() -> None:
    figures: dict[str, dict[str, float]] = {}
    for folder in map(Path, sys.argv[1:]):
        train, dev = (read_corpus(folder / name).sentences for name in ("train.txt", "dev.txt"))
        few = random.Random(SEED).sample(list(train), SENTENCES)
        with tempfile.TemporaryDirectory() as out:
            tagger = crossling_ner.fit(few, out=out, dev=False, seed=SEED).tagger
            results = list(tagger.tag([list(sentence.tokens) for sentence in dev]))
        lists = {"no_list": [], "its_own_names": few, "all_training_names": train}
        figures[folder.name] = {key: f1(dev, results, list_of(own)) for key, own in lists.items()}
        print(folder.name, figures[folder.name])
    figures["mean"] = {key: round(mean(row[key] for row in figures.values()), 1) for key in lists}
    print("mean", figures["mean"])
    record("listed_names", figures)


if __name__ == "__main__":
    main()
