"""
`suggest` against random choice, with a corpus's own tags standing in for the person who tags.

Both start from the same random sentences. Each round adds as many tokens to both, since tagging
costs by the token, and fits again with no sources. Scores are F1 on the test set.
"""

import argparse
import json
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from record import record

import crossling_ner
from crossling_ner.corpus import Sentence
from crossling_ner.corpus.source import Source, shuffled_positions
from crossling_ner.tagging.suggesting import suggest
from crossling_ner.tagging.tagger import Tagger

LANGUAGE = "target"


def first_tokens(sentences: Iterable[Sentence], tokens: int) -> list[Sentence]:
    taken = []
    for sentence in sentences:
        if tokens <= 0:
            break
        taken.append(sentence)
        tokens -= len(sentence.tokens)
    return taken


def fitted(sentences: Sequence[Sentence], arguments: argparse.Namespace, folder: Path) -> Tagger:
    return crossling_ner.fit(
        sentences,
        out=folder / "model",
        language=LANGUAGE,
        dev=False,
        seed=arguments.seed,
        force=True,
    ).tagger


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="such as masakhaner_swa")
    parser.add_argument("--start", type=int, default=50, help="sentences")
    parser.add_argument("--step", type=int, default=2000, help="tokens")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    corpus, test = (Source(arguments.corpus, split=s).read().sentences for s in ("train", "test"))
    shuffled = [corpus[n] for n in shuffled_positions(corpus, arguments.seed)]

    figures: dict[str, list[dict[str, float]]] = {}

    def report(method: str, tagged: Sequence[Sentence], tagger: Tagger) -> None:
        f1 = crossling_ner.evaluate(tagger, test).f1
        sizes = {
            "sentences": len(tagged),
            "tokens": sum(len(sentence.tokens) for sentence in tagged),
            "entities": sum(len(sentence.spans) for sentence in tagged),
        }
        figures.setdefault(method, []).append({**sizes, "f1": round(100 * f1, 1)})
        print(method, json.dumps(figures[method][-1]), flush=True)

    with tempfile.TemporaryDirectory() as folder:
        start = shuffled[: arguments.start]
        first = fitted(start, arguments, Path(folder))
        report("start", start, first)
        for method in ("random", "suggest"):
            tagged, tagger = list(start), first
            for _ in range(arguments.rounds):
                seen = {sentence.tokens for sentence in tagged}
                pool = [sentence for sentence in shuffled if sentence.tokens not in seen]
                if method == "suggest":
                    untagged = [Sentence(sentence.tokens) for sentence in pool]
                    pool = [pool[n] for n in suggest(tagger, untagged, LANGUAGE, len(pool))]
                tagged += first_tokens(pool, arguments.step)
                tagger = fitted(tagged, arguments, Path(folder))
                report(method, tagged, tagger)
    record("suggesting", figures)


if __name__ == "__main__":
    main()
