"""The bases that come with the package."""

import pytest

import crossling_ner
from crossling_ner.runtime.bases import BUNDLED_BASES, BaseModel, bundled_base
from crossling_ner.runtime.opening import open_model


@pytest.mark.parametrize("name", BUNDLED_BASES)
def test_a_bundled_base_is_small_and_holds_no_words_and_says_its_terms(name):
    stored = open_model(name)
    assert bundled_base(name).stat().st_size <= 12_000_000
    assert BaseModel(stored).name == f"{name} 2"
    assert not [file for file in stored.files if "tables" in file or "_words" in file]
    assert stored.manifest.splitting == {}
    corpora = stored.card.corpora
    assert all(corpus.credit and corpus.terms for corpus in corpora)
    assert any("-NC" in corpus.terms for corpus in corpora) == (name == "africa")
    held_out = {"amh", "ibo", "kin", "swa", "swh", "tha", "yor"}
    assert not {corpus.language[:3] for corpus in corpora} & held_out


@pytest.mark.parametrize("name", BUNDLED_BASES)
def test_a_bundled_base_finds_names_in_several_scripts_with_no_training(name):
    expected = {
        "Peter Mwangi alifika mjini Nairobi.": [("Peter Mwangi", "PER"), ("Nairobi", "LOC")],
        "Анна Петрова приехала в Казань.": [("Анна Петрова", "PER"), ("Казань", "LOC")],
        "रमेश शर्मा कल दिल्ली गए।": [("रमेश शर्मा", "PER"), ("दिल्ली", "LOC")],
        "She joined the World Bank in March 2019.": [("World Bank", "ORG"), ("March 2019", "DATE")],
    }
    tagger = crossling_ner.load(name)
    found = {text: [(e.text, e.type) for e in tagger.tag(text).entities] for text in expected}
    assert found == expected


def test_a_folder_of_that_name_hides_a_base_only_if_it_holds_a_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "open").mkdir()
    assert open_model("open").path == bundled_base("open")
    (tmp_path / "open/model.xner").write_bytes(bundled_base("open").read_bytes())
    assert open_model("open").path != bundled_base("open")
