"""
The time and memory that a table of a million mentions takes, beside the time to tag them.

    python benchmarks/grouping_speed.py MODEL DATA/same_entity/pol.jsonl.gz

The mentions are made up: inflected people, places and organisations, with surnames and acronyms, a
few of them common and most rare, 25 in a document. Each size runs in a process of its own. Tagging
is timed on real articles, and scaled to a million of the mentions that the model finds there.
Times are processor seconds.
"""

import gzip
import json
import random
import resource
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import accumulate, islice

from record import record

import crossling_ner
from crossling_ner import Entity, TaggedText
from crossling_ner.stack import collect_garbage_seldom
from crossling_ner.tagging.names import NameTable

MENTIONS = 1_000_000
MENTIONS_OF_AN_ENTITY = 34  # which gives a spelling for every ten mentions
IN_A_DOCUMENT = 25
SYLLABLES = [first + vowel for first in [*"bcdgklłmnprstwz", "sz", "kr"] for vowel in "aeiouyó"]
ENDINGS = [("", "", "a", "owi", "em"), ("a", "a", "y", "ie", "ą")]
BETWEEN = " Tu stoi kilka zwykłych słów, takich jak w gazecie, a po nich do "


def made_up_entity(chance: random.Random, given_names: list[str]) -> tuple[str, list[str]]:
    """Its type and its spellings."""
    endings, entity_type = chance.choice(ENDINGS), chance.choice(["PER", "LOC", "ORG"])
    last = [word + ending for word in [made_up_word(chance)] for ending in endings]
    if entity_type == "LOC":
        return entity_type, last
    first = chance.choice(given_names)
    full = [f"{first}{ending} {word}" for ending, word in zip(endings, last, strict=True)]
    if entity_type == "PER":
        return entity_type, full + last[1:3]
    third = made_up_word(chance)
    return entity_type, [*(f"{name} {third}" for name in full), first[0] + last[0][0] + third[0]]


def made_up_word(chance: random.Random) -> str:
    syllables = chance.choices(SYLLABLES, k=chance.randint(2, 3))
    return "".join([*syllables, chance.choice("knrstw")]).capitalize()


def documents(mentions: int) -> Iterator[TaggedText]:
    chance = random.Random(0)
    given_names = [made_up_word(chance) for _ in range(500)]
    count = mentions // MENTIONS_OF_AN_ENTITY
    known = [made_up_entity(chance, given_names) for _ in range(count)]
    weights = list(accumulate(1 / rank for rank in range(10, 10 + count)))
    for _ in range(mentions // IN_A_DOCUMENT):
        text, entities = "", []
        cast = chance.choices(known, cum_weights=weights, k=IN_A_DOCUMENT // 2)
        for entity_type, spellings in chance.choices(cast, k=IN_A_DOCUMENT):
            text += BETWEEN
            name = chance.choice(spellings)
            entities.append(Entity(name, entity_type, len(text), len(text) + len(name), 0.9))
            text += name
        yield TaggedText(text, entities, [])


def table_figures(mentions: int) -> dict[str, float]:
    collect_garbage_seldom()  # as every command does
    table, adding = NameTable(), 0.0
    for number, document in enumerate(documents(mentions)):
        adding -= time.process_time()
        table.add(f"{number}.txt", document)
        adding += time.process_time()
    started = time.process_time()
    names = table.names()
    grouping = time.process_time() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "mentions": sum(name.count for name in names),
        "spellings": len({text for name in names for text in name.spellings}),
        "rows": len(names),
        "adding_seconds": round(adding, 2),
        "grouping_seconds": round(grouping, 2),
        "peak_megabytes": round(peak / (1e6 if sys.platform == "darwin" else 1e3)),
    }


def tagging_seconds(model: str, articles: str) -> float:
    with gzip.open(articles, "rt", encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in islice(lines, 300)]
    tagger = crossling_ner.load(model)
    for text in texts[::2]:  # in a large collection most words have been seen
        tagger.tag(text)
    started = time.process_time()
    found = sum(len(result.entities) for result in tagger.tag(texts[1::2]))
    return (time.process_time() - started) * MENTIONS / found


def main() -> None:
    runs = []
    for mentions in (MENTIONS // 10, MENTIONS):
        with ProcessPoolExecutor(1) as process:
            runs.append(process.submit(table_figures, mentions).result())
    small, large = (run["adding_seconds"] + run["grouping_seconds"] for run in runs)
    tagging = tagging_seconds(*sys.argv[1:])
    figures = {
        "a_tenth": runs[0],
        "a_million": runs[1],
        "times_as_long": round(large / small, 1),
        "tagging_seconds": round(tagging),
        "share_of_tagging": round(large / tagging, 3),
    }
    print(json.dumps(figures, indent=2))
    record("grouping_speed", figures)


if __name__ == "__main__":
    main()
