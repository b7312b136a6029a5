import numpy as np
import pytest
import torch
from scipy.stats import ortho_group
from sklearn.decomposition import PCA
from transformers import AutoModel

from crossling_ner.modules.embedders.subwords import Subwords
from crossling_ner.vectors.store import open_table
from crossling_ner.vectors.subwords import cached_subword_table
from crossling_ner.vectors.table import write_table


@pytest.mark.parametrize("by_word_list", [False, True])
def test_align_undoes_a_rotation(cli, write, vectors_root, by_word_list):
    vectors = np.random.default_rng(0).normal(size=(60, 8))
    ours = [f"a{n}" for n in range(60)]
    theirs = [f"a{n}" if n < 20 and not by_word_list else f"b{n}" for n in range(60)]
    write_table(vectors_root / "aa.imported", ours, vectors)
    write_table(vectors_root / "bb.imported", theirs, vectors @ ortho_group.rvs(8, random_state=0))
    pairs = [f"{b} {a}\n" for a, b in zip(ours, theirs, strict=True)]
    flags = ["--word-list", f"bb={write(''.join(pairs[:20]), 'seen')}"] * by_word_list
    assert cli("vectors", "align", "--languages", "aa", "bb", *flags).status == 0

    tables = ("bb.aligned-aa-bb", "aa.aligned-aa-bb")
    report = cli("vectors", "evaluate", *tables, write("".join(pairs[20:]) + "absent a1\n")).out
    assert report.startswith("coverage 97.6% (40 of 41 words)\nprecision at 1: 100.0%")
    assert cli(
        "vectors", "neighbours", tables[0], "b30", "--among", tables[1], "--count", 1
    ).out == ("b30: a30 1.00\n")


def test_join_gives_each_word_what_each_table_would(cli, vectors_root):
    cased = np.array([[3, 4], [0, 2]], "f")
    write_table(vectors_root / "xx.cased", ["Lagos", "Kano", "Abuja"], cased, rows=[0, 1, 1])
    write_table(vectors_root / "xx.small", ["lagos", "river"], np.array([[-5], [7]], "f"))
    assert cli("vectors", "join", "xx.cased", "xx.small", "--language", "xx").status == 0

    joined = open_table("xx.joined")
    expected = {
        "Lagos": [0.6, 0.8, -1],
        "LAGOS": [0, 0, -1],
        "Kano": [0, 1, 0],
        "River": [0, 0, 1],
        "absent": [0, 0, 0],
    }
    np.testing.assert_allclose(joined.lookup(list(expected)), list(expected.values()), atol=1e-3)
    assert joined.row_of("Kano") == joined.row_of("Abuja")


def test_neighbours_leave_out_the_word_itself(cli, vectors_root):
    write_table(vectors_root / "xx.tiny", list("abc"), np.array([[1, 0], [3, 4], [0, 1]], "f"))
    run = cli("vectors", "neighbours", "xx.tiny", "A", "z")
    assert run.out == "A: b 0.60, c 0.00\nz: has no vector\n"


def test_the_subword_table_is_the_embeddings_principal_components(cli, transformer, vectors_root):
    assert cli("vectors", "subwords", transformer, "--width", 4, "--kind", "tiny").status == 0
    embeddings = AutoModel.from_pretrained(transformer).get_input_embeddings().weight.detach()
    expected = PCA(4).fit_transform(embeddings.numpy())
    found = open_table("multi.tiny").decode(slice(None))
    found *= np.sign((found * expected).sum(0))
    np.testing.assert_allclose(found, expected / expected.std(), atol=0.02)


def test_a_word_is_its_pieces_sum_over_the_root_of_their_number(transformer, vectors_root):
    table = cached_subword_table(str(transformer))
    expected = table.lookup(["▁Ham", "burg"]).sum(0) / 2**0.5 / 2
    pooled = Subwords(table.folder.name).pooled(["Hamburg", "\u200b"])
    torch.testing.assert_close(pooled[0], torch.from_numpy(expected))
    assert pooled.isfinite().all()


def test_the_subword_table_is_built_once(transformer, vectors_root, monkeypatch):
    folder = cached_subword_table(str(transformer)).folder
    monkeypatch.delattr("crossling_ner.vectors.subwords.build_subword_table")
    assert cached_subword_table(str(transformer)).folder == folder


def test_a_transformer_that_cannot_be_loaded(cli, tmp_path, vectors_root):
    run = cli("vectors", "subwords", tmp_path)
    assert run.status == 1 and "cannot load the transformer" in run.err
