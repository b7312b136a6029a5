"""
How far a model's confidence can be trusted, and what it loses by splitting raw text itself.

Raw text is the file's tokens rejoined as people write, ten sentences to a paragraph. Entities are
compared by their characters, so a wrong token or sentence boundary counts against the model.
"""

import argparse
from bisect import bisect
from collections import Counter
from collections.abc import Sequence

import crossling_ner
from crossling_ner.corpus import Sentence, Span
from crossling_ner.corpus.source import Source
from crossling_ner.scoring.spans import SpanScores

_BOUNDS = (0, 0.5, 0.7, 0.9, 0.99, 1)
_NO_SPACE_BEFORE, _NO_SPACE_AFTER = set(".,;:!?)]”%።፣"), set("([“")


def as_paragraph(sentences: Sequence[Sentence]) -> tuple[str, list[Span]]:
    text, spans, joins = "", [], True
    for sentence in sentences:
        starts, quoted = [], False
        for token in sentence.tokens:
            closes = token in _NO_SPACE_BEFORE or (token == '"' and quoted)
            text += "" if joins or closes else " "
            starts.append(len(text))
            text += token
            quoted ^= token == '"'
            joins = token in _NO_SPACE_AFTER or (token == '"' and quoted)
        for start, end, name in sentence.spans:
            spans.append(Span(starts[start], starts[end - 1] + len(sentence.tokens[end - 1]), name))
    return text, spans


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("gold", help="a tagged file, or a known corpus such as masakhaner_swa:dev")
    arguments = parser.parse_args()
    tagger, gold = (
        crossling_ner.load(arguments.model),
        Source.parse(arguments.gold).read().sentences,
    )

    results = tagger.tag(gold)
    own = SpanScores.of((s.spans for s in gold), (result.sentences[0].spans for result in results))
    texts, spans = zip(
        *(as_paragraph(gold[n : n + 10]) for n in range(0, len(gold), 10)), strict=True
    )
    raw = SpanScores.of(
        spans, ([Span(e.start, e.end, e.type) for e in r.entities] for r in tagger.tag(texts))
    )
    print(f"F1 on the file's own tokens {100 * own.overall().f1:.1f}")
    print(f"F1 from raw text {100 * raw.overall().f1:.1f}")

    count, confidence, correct = Counter[int](), Counter[int](), Counter[int]()
    for sentence, result in zip(gold, results, strict=True):
        for span, entity in zip(result.sentences[0].spans, result.entities, strict=True):
            band = bisect(_BOUNDS[1:-1], entity.confidence)
            count[band] += 1
            confidence[band] += entity.confidence
            correct[band] += span in sentence.spans
    print("| confidence | entities | mean confidence | precision |\n|---|---|---|---|")
    for band, size in sorted(count.items()):
        means = f"{confidence[band] / size:.2f} | {correct[band] / size:.2f}"
        print(f"| {_BOUNDS[band]} to {_BOUNDS[band + 1]} | {size} | {means} |")


if __name__ == "__main__":
    main()
