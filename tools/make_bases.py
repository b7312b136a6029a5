"""
Trains a bundled base again, from the one that is there. The corpora lie under CROSSLING_NER_DATA:
`open` and `open_more`, each with a `corpora.tsv`, and `masakhaner2`. docs/models.md describes them.

    ./run python tools/make_bases.py open OUT.xner
    ./run python tools/make_bases.py africa OUT.xner
"""

import csv
import sys
import tempfile
from pathlib import Path

from crossling_ner.corpus import ReaderOptions
from crossling_ner.corpus.source import Source
from crossling_ner.fitting.progress import shown_on_stderr
from crossling_ner.locations import data_root
from crossling_ner.workflows.base_building import BaseJob, Credit, build_base

SCRATCH = tempfile.TemporaryDirectory()
VERSION = "2"
EPOCHS = {"open": 40, "africa": 7}
GIVEN_TYPES = ("DATE", "LOC", "ORG", "PER")
# The corpora's names for the other types that a base knows. Any further type is dropped.
OTHER_TYPES = {
    "EVENT": "EVENT",
    "LANGUAGE": "LANGUAGE",
    "NATIONALITY": "NATIONALITY NORP NAT_REL_POL",
    "PRODUCT": "PRODUCT PROD CAR OTHERPROD SOFTWARE VEHICLE ARTEFACT",
    "QUANTITY": "QUANTITY MONEY PERCENT PERCENTAGE DISTANCE",
    "SUBSTANCE": "DRINK FOOD MEDICATION/VACCINE",
    "DISEASE": "DISEASE SYMPTOM",
    "TIME": "TIME",
    "TITLE": "TITLE OCC POSITION ORG-POSITION",
    "WORK": "WORK_OF_ART ART ARTWORK MUSICALWORK VISUALWORK WRITTENWORK",
}
AFRICAN = ("bam", "ewe", "fon", "nya", "sna", "tsn", "xho")
MASAKHANER = Credit("MasakhaNER 2.0, Adelani et al. 2022", "CC BY-NC 4.0: no commercial use")
# So that `africa` does not forget scripts without capitals.
KEPT_BY_AFRICA = (
    *("hin_hiner", "nep_ebiquity", "tam_multiner", "urd_ilner", "fas_parstwiner", "eng_uner"),
    *("ind_news2k", "tir_ntrex", "tir_flores", "run_flores", "som_ntrex", "nde_ntrex"),
)


def rows_of(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def open_corpora() -> dict[str, dict[str, str]]:
    """Each corpus's row, with the `path` of its training sentences."""
    corpora = {}
    for folder, file in (("open", "train.txt"), ("open_more", "train.txt.gz")):
        for row in rows_of(data_root() / folder / "corpora.tsv"):
            corpora[row["corpus"]] = row | {
                "path": str(data_root() / folder / row["corpus"] / file)
            }
    return corpora


def source_of(row: dict[str, str]) -> Source:
    ours = {name: ours for ours, names in OTHER_TYPES.items() for name in names.split()}
    others = set(row["types"].split(",")) - set(GIVEN_TYPES)
    return Source(row["path"], ReaderOptions(type_map={k: ours.get(k) for k in others} or None))


def african_source(language: str) -> Source:
    """A copy without the few rows that have a tag and no word."""
    lines = (data_root() / "masakhaner2" / language / "train.txt").read_bytes().splitlines(True)
    copy = Path(SCRATCH.name, language, "train.txt")
    copy.parent.mkdir()
    copy.write_bytes(b"".join(line for line in lines if len(line.split()) != 1))
    return Source(str(copy))


def credits_of(corpora: dict[str, dict[str, str]]) -> dict[str, Credit]:
    makers = rows_of(Path(__file__).with_name("base_credits.tsv"))
    credits = {}
    for name, row in corpora.items():
        own = [each for each in makers if each["repository"] == row["repository"]]
        entry = next((each for each in own if name in each["corpora"].split(",")), own[0])
        where = f"github.com/{row['repository']} at {row['commit'][:10]}"
        credits[name] = Credit(f"{entry['title']}, {entry['makers']}; {where}", row["licence"])
    return credits


def job_for(base: str) -> BaseJob:
    corpora = open_corpora()
    african = {}
    if base == "africa":
        corpora = {name: corpora[name] for name in KEPT_BY_AFRICA}
        african = {k: african_source(k) for k in AFRICAN}
    return BaseJob(
        corpora=[*african.items(), *((name, source_of(row)) for name, row in corpora.items())],
        epochs=EPOCHS[base],
        credits=credits_of(corpora) | dict.fromkeys(african, MASAKHANER),
        model_labelled={name for name, row in corpora.items() if row.get("labels") == "automatic"},
        types=GIVEN_TYPES,
        start="open",
        version=VERSION,
    )


if __name__ == "__main__":
    with shown_on_stderr() as progress:
        build_base(job_for(sys.argv[1]), Path(sys.argv[2]), progress)
