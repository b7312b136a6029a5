"""
Tagging speed on German against spaCy's NER and allennlp-models' crf_tagger, with latency,
start-up time and archive size.

Every system is warmed on the training sentences, and then each round times text that it has not
seen: one of three parts of the dev and test sets. We and spaCy start from raw text; crf_tagger is
given tokens.
"""

import argparse
import gc
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median

import spacy
from allennlp.common.util import import_module_and_submodules
from allennlp.models import load_archive
from common import as_written, describe_machine, race, report_speeds, seconds

import crossling_ner
from crossling_ner.corpus import Sentence
from crossling_ner.corpus.source import Source

ROUNDS = 3

System = Callable[[Sequence[Sentence], Sequence[str]], object]


def spacy_system(folder: Path) -> System:
    nlp = spacy.load(folder, enable=["ner"])
    return lambda _, texts: [doc.ents for doc in nlp.pipe(texts, batch_size=256)]


def crf_tagger_system(path: Path) -> System:
    import_module_and_submodules("allennlp_models.tagging")
    archive = load_archive(path)
    reader, model = archive.dataset_reader, archive.model.eval()

    def tag(sentences: Sequence[Sentence], _: Sequence[str]) -> None:
        instances = [
            reader.text_to_instance(s) for s in sorted(sentences, key=lambda s: len(s.tokens))
        ]
        for instance in instances:
            reader.apply_token_indexers(instance)
        for start in range(0, len(instances), 64):
            model.forward_on_instances(instances[start : start + 64])

    return tag


def python(program: str) -> Callable[[], object]:
    return lambda: subprocess.run([sys.executable, "-W", "ignore", "-c", program], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("model", "crf_tagger", "spacy_model"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    import_module_and_submodules("crossling_ner")
    tagger = crossling_ner.load(arguments.model)
    systems: dict[str, System] = {
        "crossling_ner": lambda _, texts: tagger.tag(texts, "de"),
        "spaCy, NER alone": spacy_system(arguments.spacy_model),
        "crf_tagger": crf_tagger_system(arguments.crf_tagger),
    }
    warming, dev, test = (
        Source("europarl_de", split=s).read().sentences for s in ("train", "dev", "test")
    )
    for system in systems.values():
        system(warming, list(map(as_written, warming)))
    gc.freeze()  # or whichever system sets off a full collection pays for all three
    unseen = dev + test
    totals = dict.fromkeys(systems, 0.0)
    for part in range(ROUNDS):
        sentences = unseen[part * len(unseen) // ROUNDS : (part + 1) * len(unseen) // ROUNDS]
        texts = list(map(as_written, sentences))
        for name, system in systems.items():
            totals[name] += seconds(partial(system, sentences, texts))
    print(describe_machine())
    report_speeds(totals, sum(len(sentence.tokens) for sentence in unseen))

    latency = median(seconds(partial(tagger.tag, as_written(s), "de")) for s in test)
    print(f"one sentence at a time: median {1000 * latency:.1f} ms")
    first_result = f"import crossling_ner; crossling_ner.load({str(arguments.model)!r}).tag('Ja.')"
    times = race({"import": python("import allennlp.models"), "start": python(first_result)})
    print(
        f"start-up to the first result: {times['start']:.1f} s, "
        f"{times['start'] - times['import']:.1f} s beyond importing AllenNLP"
    )
    print(f"archive: {arguments.model.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
