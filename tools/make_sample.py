"""
Rebuilds the bundled toy sample from the frames and names in tools/sample:

    ./run python tools/make_sample.py

Dev and test hold frames and names that training lacks. The plain text, and so the vectors, know
only half of the names, as pretrained vectors would.
"""

import gzip
import json
import os
import random
import re
import shutil
from pathlib import Path

from crossling_ner.commands.main import main
from crossling_ner.corpus import Sentence, Span
from crossling_ner.corpus.catalogue import CORPORA
from crossling_ner.corpus.schemes import SCHEMES
from crossling_ner.locations import DATA_VARIABLE, SAMPLE, VECTORS_VARIABLE

SOURCE = Path(__file__).parent / "sample"
LANGUAGES = ("en", "de", "nl", "es")
CORPUS_OF = {"en": "conll2003_en", "de": "europarl_de", "nl": "conll2002_nl", "es": "conll2002_es"}
SIZES = {"train": 300, "dev": 60, "test": 60}
PLAIN_LINES, PARALLEL_LINES = 1500, 300
SENTENCES_PER_DOCUMENT = 10

FILLERS = json.loads((SOURCE / "fillers.json").read_text(encoding="utf-8"))
FRAMES = [
    dict(zip(LANGUAGES, line.split(" | "), strict=True))
    for line in (SOURCE / "frames.txt").read_text(encoding="utf-8").splitlines()
    if not line.startswith("#")
]


def visible(items: list, split: str | None) -> list:
    """The last eighth is for test alone and the one before for dev; both also see some others."""
    eighth = len(items) // 8
    common, dev, test = items[: -2 * eighth], items[-2 * eighth : -eighth], items[-eighth:]
    return {"train": common, "dev": common + 3 * dev, "test": common + 3 * test, None: items}[split]


def filler(slot: str, language: str, split: str | None, chance: random.Random) -> str:
    def pick(kind: str, separator: str = ",") -> str:
        names = FILLERS[kind][language].split(separator)
        return chance.choice(visible(names, split) if split else names[::2])

    if slot == "N":
        return str(chance.choice([3, 5, 8, 12, 20, 35, 40, 75]))
    if slot in FILLERS["untagged"]:
        translations = chance.choice(FILLERS["untagged"][slot].split(","))
        return translations.split()[LANGUAGES.index(language)]
    if slot == "PER":
        given, family = pick("given", " "), pick("family")
        return f"{given} {family}" if chance.random() < 0.7 else family[0].upper() + family[1:]
    if slot == "LOC":
        return pick("LOC")
    return chance.choice(FILLERS[slot][language].split(",")).format(pick("stem", " "))


def sentence(language: str, split: str | None, seed: str) -> Sentence:
    """One seed gives translations of one sentence."""
    tokens: list[str] = []
    spans = []
    frame = random.Random(seed).choice(visible(FRAMES, split))[language].split()
    for position, word in enumerate(frame):
        if not (slot := re.fullmatch(r"\{(\w+)\}", word)):
            tokens.append(word)
            continue
        chance = random.Random(f"{seed} {word} {frame[:position].count(word)}")
        words = filler(slot[1], language, split, chance).split()
        if slot[1] in ("PER", "LOC", "ORG", "MISC"):
            spans.append(Span(len(tokens), len(tokens) + len(words), slot[1]))
        tokens += words
    return Sentence(tuple(tokens), tuple(spans))


def rough_pos(token: str) -> str:
    if token[0].isalpha():
        return "NNP" if token[0].isupper() else "IN" if len(token) < 4 else "NN"
    return "CD" if token.isdigit() else "."


def rows(language: str, tagged: Sentence) -> list[str]:
    """In the layout of the language's real corpus."""
    tags = SCHEMES["iob1" if language == "en" else "iob2"].encode(tagged.spans, len(tagged.tokens))
    layouts = {"en": "{0} {1} O {2}", "de": "{0}\t{3}", "nl": "{0} {1} {2}", "es": "{0} {2}"}
    return [
        layouts[language].format(token, rough_pos(token), tag, tag.type or "O")
        for token, tag in zip(tagged.tokens, tags, strict=True)
    ]


def write_corpus(language: str) -> None:
    corpus = CORPORA[CORPUS_OF[language]]
    document_start = {"en": ["-DOCSTART- -X- O O", ""], "nl": ["-DOCSTART- -DOCSTART- O"]}
    seen = set()
    for split, size in SIZES.items():
        lines = []
        drawn = (sentence(language, split, f"{language} {split} {n}") for n in range(10 * size))
        fresh = list(dict.fromkeys(tagged for tagged in drawn if tagged not in seen))[:size]
        seen.update(fresh)
        for number, tagged in enumerate(fresh):
            if number % SENTENCES_PER_DOCUMENT == 0:
                lines += document_start.get(language, [])
            lines += [*rows(language, tagged), ""]
        corpus.path(split).parent.mkdir(parents=True, exist_ok=True)
        corpus.path(split).write_bytes("\n".join(lines).encode(corpus.options.encoding or "utf-8"))


def write_text(name: str, language: str, seed: str, count: int) -> None:
    lines = (" ".join(sentence(language, None, f"{seed} {n}").tokens) + "\n" for n in range(count))
    path = SAMPLE / "data" / f"{name}.gz"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress("".join(lines).encode(), mtime=0))


def make_vectors(*arguments: str) -> None:
    if main(["vectors", *arguments, "--width", "16", "--min-count", "1"]):
        raise SystemExit(1)


if __name__ == "__main__":
    for variable, folder in ((DATA_VARIABLE, "data"), (VECTORS_VARIABLE, "vectors")):
        os.environ[variable] = str(SAMPLE / folder)
        shutil.rmtree(SAMPLE / folder, ignore_errors=True)
    for language in LANGUAGES:
        write_corpus(language)
        write_text(f"text/{language}.txt", language, language, PLAIN_LINES)
        make_vectors("spectral", "--language", language, "--kind", "imported")
    for pair in ("de-en", "de-nl", "de-es", "es-en"):
        for side in pair.split("-"):
            write_text(f"parallel/{pair}.{side}", side, pair, PARALLEL_LINES)
        make_vectors(
            "bilbowa", "--languages", *pair.split("-"), "--threads", "1", "--epochs", "200"
        )
