"""`names --link`, and the exports of `--out`."""

import csv
import json

import pytest

from crossling_ner.corpus.tables import read_sheets
from crossling_ner.tagging.names.exports import EXPORTS
from crossling_ner.tagging.names.linking.geonames import CREDIT, has_geonames
from tests.paths import FIXTURES

MODEL = FIXTURES / "formats/archive-1-recipe.tar.gz"
LETTER = "Heike Waldmann wohnt in Bremen.\n\nEs schneit."
REGISTER = "id,name,latitude,longitude\n007,Bremen,53.1,8.8\n"


@pytest.fixture
def names(cli, write, tmp_path):
    """The register lies among the documents."""
    folder = tmp_path / "letters"
    folder.mkdir()
    write(LETTER, "letters/first.txt")
    register = write(REGISTER, "letters/places.csv")
    listed = write("name,type\nHeike Waldmann,PER\nBremen,LOC\n", "list.csv")
    return lambda out, *more: cli(
        "names",
        MODEL,
        folder,
        "--names",
        listed,
        "--link",
        register,
        "--out",
        tmp_path / out,
        *more,
    )


def test_the_table_has_the_registers_id_and_columns(names, tmp_path):
    assert names("names.csv").status == 0
    with (tmp_path / "names.csv").open(encoding="utf-8-sig") as file:
        rows = {row["name"]: row for row in csv.DictReader(file)}
    linked = [rows["Bremen"][key] for key in ("count", "link", "link_latitude")]
    assert (linked, rows["Heike Waldmann"]["link"]) == (["1", "007", "53.1"], "")


@pytest.mark.parametrize("suffix", EXPORTS)
def test_each_export_is_an_out(names, tmp_path, suffix):
    assert names(f"names{suffix}").status == 0
    content = (tmp_path / f"names{suffix}").read_text("utf-8")
    assert "Bremen" in content
    if suffix == ".xml":
        assert "Es schneit." in content
    if suffix == ".geojson":
        assert json.loads(content)["features"][0]["geometry"]["coordinates"] == [8.8, 53.1]


def test_the_register_is_never_written_over(names, tmp_path):
    assert names("letters/places.csv").status == 1
    assert (tmp_path / "letters/places.csv").read_text() == REGISTER


@pytest.mark.skipif(not has_geonames(), reason="needs the geonames extra")
def test_a_table_with_data_from_geonames_comes_with_its_credit(names, tmp_path):
    def sheets():
        named = read_sheets(tmp_path / "names.xlsx")
        return {name: [row.cells for row in rows] for name, rows in named}

    for out in ("names.csv", "names.xlsx"):
        assert CREDIT in names(out, "--link", "geonames").err
    assert sheets()["credit"][-1] == [CREDIT]
    run = names("names.xlsx")
    assert run.status == 0 and CREDIT not in run.err
    assert list(sheets()) == ["names", "mentions"]
