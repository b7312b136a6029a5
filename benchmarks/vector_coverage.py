"""
Where a model's misses lie: its recall on dev names, by whether training had the name and whether
a vector table has all of its words.

    python benchmarks/vector_coverage.py MODEL conll2003_en en.imported
"""

from argparse import ArgumentParser
from collections import Counter

import crossling_ner
from crossling_ner.corpus.source import Source
from crossling_ner.vectors.store import open_table

if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("corpus", help="a known corpus")
    parser.add_argument("table")
    arguments = parser.parse_args()
    train, dev = (Source(arguments.corpus, split=s).read().sentences for s in ("train", "dev"))
    seen = {sentence.name(span) for sentence in train for span in sentence.spans}
    table = open_table(arguments.table)
    predicted = crossling_ner.evaluate(arguments.model, dev).predicted
    total, missed = Counter[str](), Counter[str]()
    for sentence, found in zip(dev, predicted, strict=True):
        for span in sentence.spans:
            if sentence.name(span) in seen:
                group = "seen in training"
            elif all(word in table for word in sentence.tokens[span.start : span.end]):
                group = "new, with vectors"
            else:
                group = "new, with a word that has no vector"
            total[group] += 1
            missed[group] += span not in found
    for group, count in total.most_common():
        recall = 1 - missed[group] / count
        print(f"{group}: {count} names, {missed[group]} missed, recall {recall:.1%}")
