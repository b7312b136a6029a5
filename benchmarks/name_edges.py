"""
How often the learned splitting cuts a name wrongly, in the last release and today.

    python benchmarks/name_edges.py DATA     # under a minute of one core

DATA is the corpora's folder. Rules are learned from random training sentences, and no tagger is
trained. Each figure is a share of the names in sentences that no setting was chosen on:

- missed: no token ends at one of the name's edges, so no tagger can find it;
- divided: its edges are right, but a word of it is cut, so the tagger must join the parts;
- bitten: of the divided, those whose first letter is cut off.

Nepali was marked without its endings by people. The Hebrew and Arabic corpora mark whole words, so
`Prefixes` takes the prefixes out of their names by rule, and errs on a few names in a hundred.
"""

import argparse
import gzip
import json
import random
import re
import tempfile
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from record import THIS_TREE, record, released_tree, run_python

from crossling_ner.corpus import Sentence, read_corpus
from crossling_ner.corpus.raw_texts import raw_texts
from crossling_ner.text.rules import SplittingRules
from crossling_ner.text.splitter import Splitter

SIZES = (50, 200)
SEEDS = (1, 2, 3, 4, 5)
ERRORS = ("missed", "divided", "bitten")
NAME_LISTS = ("cldr", "geonames_towns", "wikidata_name_words")

Marked = tuple[str, list[tuple[int, int, str]]]

# For each pair of training texts and texts to split, prints the tokens and where they start.
SPLIT = """
import json, sys
from crossling_ner.corpus import sentences_from_marks
from crossling_ner.corpus.retokenising import rules_for
from crossling_ner.text.splitter import Splitter
{setup}
for marked, texts in json.load(open(sys.argv[1])):
    sentences = [s for text, marks in marked for s in sentences_from_marks(text, marks)]
    splitter = Splitter({rules})
    print(json.dumps([splitter.tokens(text) for text in texts]))
"""
AS_RELEASED = SPLIT.format(setup="", rules="rules_for(sentences)")
AS_TODAY = SPLIT.format(
    setup="from crossling_ner.vectors.store import open_table\n"
    "from crossling_ner.vectors.table_pieces import DEFAULT_TABLE, scored_pieces\n"
    "pieces = list(scored_pieces(open_table(DEFAULT_TABLE)))",
    rules="rules_for(sentences, pieces).concealed(t for s in sentences for t in s.tokens)",
)


class Prefixes:
    """
    Args:
        pattern: Matches each run of prefixes, and the empty one.
        before_stems: What follows one of these in another word of the `corpora` is a stem.
        article: Matches where a definite article begins, which belongs to the name.
        corpora: Folders whose training words show which stems there are.
        listed: The words of known names.
    """

    def __init__(
        self,
        pattern: str,
        before_stems: Sequence[str],
        article: str,
        corpora: Sequence[Path],
        listed: set[str],
    ) -> None:
        self._pattern, self._article = re.compile(pattern), re.compile(article)
        self._before_stems, self._listed = before_stems, listed
        self._words = {word for c in corpora for s in sentences_of(c, "train") for word in s.tokens}

    def marked(self, sentence: Sentence) -> Marked:
        starts = [0, *accumulate(len(token) + 1 for token in sentence.tokens)]
        return " ".join(sentence.tokens), [
            (starts[first] + self._length(sentence.tokens[first]), starts[end] - 1, kind)
            for first, end, kind in sentence.spans
        ]

    def _length(self, word: str) -> int:
        places = [n for n in range(len(word) - 1) if self._pattern.fullmatch(word[:n])]
        for place in places:
            stem = word[place:]
            forms = {before + stem for before in self._before_stems} - {word}
            if stem in self._listed or forms & self._words or self._article.match(word, place):
                return place
        return next((place for place in places[1:] if word[place:] in self._words), 0)


def sentences_of(corpus: Path, split: str) -> Sequence[Sentence]:
    return read_corpus(corpus / f"{split}.txt.gz").sentences


def corpora_in(data: Path) -> dict[str, tuple[list[Marked], list[Marked]]]:
    """By language, the texts to learn from and those to measure on."""

    def nepali(split: str) -> list[Marked]:
        sentences = read_corpus(data / f"raw_text/nep/{split}.jsonl").sentences
        return [(text, list(spans)) for text, spans, _ in raw_texts(sentences)]

    lists = (gzip.decompress((data / f"names/{name}.tsv.gz").read_bytes()) for name in NAME_LISTS)
    listed = set(re.findall("[א-ת][א-ת'\"]*|[ء-ي]+", b"\n".join(lists).decode()))
    corpora = {"nep": (nepali("train"), nepali("test"))}
    for language, names, *grammar in (
        ("heb", ("heb_iahltwiki", "heb_knesset", "heb_ntrex"), "ו?(כ?ש)?[בלמכ]?", "בלמה", "(?!)"),
        ("ara", ("ara_wojood", "arb_ntrex"), "[وف]?[بلك]?", ("ب", "ل", "ال"), "ال|(?<=ل)ل"),
    ):
        folders = [data / "open_more" / name for name in names]
        prefixes = Prefixes(*grammar, folders, listed)
        train, dev = (map(prefixes.marked, sentences_of(folders[0], s)) for s in ("train", "dev"))
        corpora[language] = list(train), list(dev)
    return corpora


def edges_of(tokens: Sequence[str], starts: Sequence[int]) -> set[int]:
    return {*starts, *(start + len(token) for token, start in zip(tokens, starts, strict=True))}


def shares_of_errors(texts: Sequence[Marked], output: str) -> dict[str, float]:
    """Percentages of the names of `texts`, over all the lines of a `SPLIT` program's `output`."""
    unlearned = Splitter(SplittingRules())
    counts: Counter[str] = Counter()
    for line in output.splitlines():
        for (text, marks), tokens in zip(texts, json.loads(line), strict=True):
            edges = edges_of(*tokens)
            learned = edges - edges_of(*unlearned.tokens(text))
            counts["names"] += len(marks)
            for start, end, _ in marks:
                if not {start, end} <= edges:
                    counts["missed"] += 1
                elif inside := learned.intersection(range(start + 1, end)):
                    counts["divided"] += 1
                    counts["bitten"] += start + 1 in inside
    return {error: round(100 * counts[error] / counts["names"], 1) for error in ERRORS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    figures = {}
    with tempfile.TemporaryDirectory() as scratch, released_tree() as released:
        jobs = Path(scratch, "jobs.json")
        for language, (train, scored) in corpora_in(parser.parse_args().data).items():
            figures[language] = {"names": sum(len(marks) for _, marks in scored)}
            texts = [text for text, _ in scored]
            for size in SIZES:
                draws = [random.Random(seed).sample(train, size) for seed in SEEDS]
                jobs.write_text(json.dumps([(draw, texts) for draw in draws]))
                figures[language][f"from {size} sentences"] = row = {
                    name: shares_of_errors(scored, run_python(tree, "-c", program, jobs).output)
                    for name, tree, program in (
                        ("released", released, AS_RELEASED),
                        ("today", THIS_TREE, AS_TODAY),
                    )
                }
                print(language, size, row)
    record("name_edges", figures)


if __name__ == "__main__":
    main()
