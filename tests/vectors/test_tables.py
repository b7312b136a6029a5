import json

import numpy as np
import pytest
import spacy

from crossling_ner import UserError
from crossling_ner.vectors.store import open_table
from crossling_ner.vectors.table import VectorTable, write_table
from tests.paths import INPUTS, cases

CASES = cases("vectors/expected.json")
pytestmark = pytest.mark.usefixtures("vectors_root")


@pytest.mark.parametrize("name", CASES)
def test_import_gives_the_vectors_or_the_line_at_fault(cli, name):
    case, path = CASES[name], INPUTS / "vectors" / name
    flags = [f"--{key}={value}" for key, value in case.get("options", {}).items()]
    run = cli("vectors", "import", path, "--language", "xx", *flags)
    if "error" in case:
        line = case["error"]["line"]
        assert run.status == 1
        assert run.err.startswith(f"{path}:" if line is None else f"{path}:{line}: ")
        return
    table = open_table("xx.imported")
    assert (
        dict(zip(table.words, table.lookup(table.words).tolist(), strict=True)) == case["vectors"]
    )
    lookups = case.get("lookup", {})
    assert {token: table.find(token) for token in lookups} == lookups


@pytest.mark.parametrize("installed", [False, True])
def test_a_spacy_model_keeps_words_that_share_a_row(cli, tmp_path, monkeypatch, installed):
    nlp = spacy.blank("xx")
    nlp.vocab.set_vector("kite", np.array([1, 2], "f"))
    nlp.vocab.set_vector("sail", np.array([3, 4], "f"))
    nlp.vocab.vectors.add(nlp.vocab.strings.add("kites"), row=0)
    package = tmp_path / "xx_tiny"
    package.mkdir()
    (package / "__init__.py").touch()
    nlp.to_disk(package / "xx_tiny-1.0")
    monkeypatch.syspath_prepend(tmp_path)
    source = package.name if installed else package / "xx_tiny-1.0"
    assert cli("vectors", "import", source, "--language", "xx").status == 0
    found = open_table("xx.imported").lookup(["sail", "kites", "absent"])
    assert found.tolist() == [[3, 4], [1, 2], [0, 0]]


@pytest.mark.parametrize(
    ("precision", "error"), [("int8", 1 / 254), ("float16", 2**-11), ("float32", 0)]
)
def test_each_precision_keeps_its_bound_at_any_scale(tmp_path, precision, error):
    vectors = np.random.default_rng(0).normal(size=(3, 50)).astype("f")
    vectors *= np.array([[1e-12], [1], [1e12]], "f")
    table = write_table(tmp_path / "t", list("abc"), vectors, precision=precision)
    gaps = np.abs(table.lookup(list("abc")) - vectors).max(1)
    assert (gaps <= 1.001 * error * np.abs(vectors).max(1)).all()


def test_export_and_import_round_trip(cli, write):
    exported = write(cli("vectors", "export", "de.imported").out)
    cli("vectors", "import", exported, "--language", "xx")
    before, after = open_table("de.imported"), open_table("xx.imported")
    assert after.words == before.words
    np.testing.assert_array_equal(after.lookup(after.words), before.lookup(before.words))


def test_a_table_is_never_overwritten_unasked(cli, write):
    command = ("vectors", "import", write("kite 1 2\n"), "--language", "de")
    assert "--force" in cli(*command).err
    assert open_table("de.imported").width == 16
    assert cli(*command, "--force").status == 0
    assert open_table("de.imported").words == ["kite"]


def test_a_missing_table_names_the_command_that_makes_it():
    with pytest.raises(UserError, match="`crossling-ner vectors bilbowa --languages nl es`"):
        open_table("es.bilbowa-nl-es")


def test_damaged_and_newer_tables(vectors_root):
    (vectors_root / "de.imported/table.json").write_text(json.dumps({"format": 99}))
    (vectors_root / "nl.imported/codes.npy").write_bytes(b"\x93NUMPY")
    with pytest.raises(UserError, match="newer release"):
        VectorTable(vectors_root / "de.imported")
    with pytest.raises(UserError, match="not a whole vector table"):
        VectorTable(vectors_root / "nl.imported")


def test_a_floret_model_gives_the_vectors_of_the_words_that_it_lists(cli, tmp_path):
    nlp = spacy.blank("xx")
    data = np.random.default_rng(0).normal(size=(50, 4)).astype(np.float32)
    settings = {"mode": "floret", "minn": 3, "maxn": 4, "hash_count": 2}
    nlp.vocab.vectors = spacy.vectors.Vectors(strings=nlp.vocab.strings, data=data, **settings)
    expected = nlp("Helsingissä")[0].vector
    nlp.to_disk(tmp_path / "model")
    run = cli("vectors", "import", tmp_path / "model", "--language", "xx")
    assert run.status == 0 and "has floret vectors" in run.err
    found = open_table("xx.imported").lookup(["Helsingissä"])[0]
    assert found == pytest.approx(expected, abs=0.01)


def test_a_word_cut_inside_a_character_is_left_out_with_a_warning(cli, write):
    words = ["Köln".encode(), "ኢትዮጵያ".encode()[:-1], b"in"]
    rows = [word + b" " + np.float32([n, 1]).tobytes() + b"\n" for n, word in enumerate(words)]
    run = cli("vectors", "import", write(b"3 2\n" + b"".join(rows), "cut.bin"), "--language", "xx")
    assert run.status == 0 and "the first being word 2" in run.err
    table = open_table("xx.imported")
    assert list(table.words) == ["Köln", "in"] and table.lookup(["in"]).tolist() == [[2, 1]]
