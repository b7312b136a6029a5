import csv
import re

from tests.paths import ROOT


def test_notice_names_every_repository_that_a_base_credits():
    with (ROOT / "tools" / "base_credits.tsv").open(encoding="utf-8", newline="") as file:
        credited = {row["repository"] for row in csv.DictReader(file, delimiter="\t")}
    named = set(re.findall(r"github\.com/(\S+)", (ROOT / "NOTICE").read_text(encoding="utf-8")))

    assert credited
    assert credited - named == set()
