"""
Linking perfect mentions to a register of the 200 commonest gold entities of each collection.

    python benchmarks/linking.py DATA/same_entity/*.jsonl.gz

An entry's name is its commonest base form, or where the gold has none its commonest spelling. It is
tried with that name alone, and with up to three other names, which are its next commonest forms.
Doubtful links count as missed. A link from a mention with no gold identity is not scored.
"""

import gzip
import json
import sys
import time
from collections import Counter, defaultdict

from record import record

from crossling_ner import Entity, TaggedText
from crossling_ner.tagging.names import NameTable
from crossling_ner.tagging.names.linking import Entry, Linker, Register

TYPES = {"PER": "PER", "PERS": "PER", "LOC": "LOC", "ORG": "ORG"}
ENTRIES = 200


def read(path: str) -> tuple[NameTable, dict[tuple[str, int], str], dict[str, Counter[str]]]:
    """The table, each mention's identity, and each identity's forms."""
    table, gold, forms = NameTable(), {}, defaultdict(Counter)
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for number, row in enumerate(map(json.loads, lines)):
            entities: list[Entity] = []
            lemmas = row.get("lemmas") or [None] * len(row["label"])
            marks = zip(row["label"], row["ids"], lemmas, strict=True)
            for (start, end, kind), identity, lemma in sorted(
                marks, key=lambda m: (m[0][0], -m[0][1])
            ):
                if kind.upper() in TYPES and not (entities and start < entities[-1].end):
                    text = row["text"][start:end]
                    entities.append(Entity(text, TYPES[kind.upper()], start, end, 1.0))
                    if identity:
                        gold[str(number), start] = identity
                        forms[identity][lemma or text] += 1
            table.add(str(number), TaggedText(row["text"], entities, []))
    return table, gold, forms


def score(table: NameTable, gold: dict[tuple[str, int], str], entries: list[Entry]) -> list[float]:
    """Precision, recall, and recall once the right candidate of each doubtful link is chosen."""
    register = Register("link", entries)
    linker, made, right, offered = Linker(table, register), 0, 0, 0
    for name in table.names():
        link = linker.link(name)
        for mention in table.mentions(name):
            if identity := gold.get((mention.file, mention.start)):
                made += bool(link.id)
                right += link.id == identity
                offered += not link.id and any(each.id == identity for each in link.candidates)
    wanted = sum(identity in register.by_id for identity in gold.values())
    return [100 * right / made, 100 * right / wanted, 100 * (right + offered) / wanted]


def main() -> None:
    scores = defaultdict(list)
    for path in sys.argv[1:]:
        table, gold, forms = read(path)
        table.names()
        for others in (0, 3):
            entries = []
            for identity, _ in Counter(gold.values()).most_common(ENTRIES):
                name, *other_names = (form for form, _ in forms[identity].most_common(1 + others))
                entries.append(Entry(identity, name, other_names, "", {}))
            started = time.process_time()
            scores[others].append(figures := score(table, gold, entries))
            report(f"{path[-12:]}, {others} other names", figures, time.process_time() - started)
    means = {}
    for others, rows in scores.items():
        figures = [round(sum(each) / len(rows), 1) for each in zip(*rows, strict=True)]
        report(f"mean, {others} other names", figures)
        keys = ("precision", "linked", "reviewed")
        means[f"{others} other names"] = dict(zip(keys, figures, strict=True))
    record("linking", means)


def report(label: str, figures: list[float], seconds: float = 0) -> None:
    precision, recall, reviewed = figures
    taken = f"  {seconds:.1f} s" if seconds else ""
    print(
        f"{label:30} precision {precision:.1f}  linked {recall:.1f}  reviewed {reviewed:.1f}{taken}"
    )


if __name__ == "__main__":
    main()
