import pytest

from crossling_ner.corpus import ReaderOptions, read_corpus
from crossling_ner.corpus.catalogue import CORPORA, SPLITS, checksum
from crossling_ner.corpus.source import Source

LATIN_1, OUTER_TAGS = {"encoding": "latin-1"}, {"tag_column": 2}


@pytest.mark.parametrize(
    ("name", "options", "counts"),
    [
        ("conll2003/eng.testb", {}, (3453, 46435, 5648, 1617)),
        ("conll2002/esp.testb", LATIN_1, (1517, 51533, 3559, 735)),
        ("conll2002/ned.testb", LATIN_1, (5195, 68875, 3941, 1098)),
        ("europarl_de/test.txt", {}, (858, 20697, 531, 75)),
        ("masakhaner/swa/test.txt", {}, (604, 15409, 1179, 333)),
        ("uner/da_ddt-ud-test.iob2", {}, (565, 10023, 447, 185)),
        ("uner/de_pud-ud-test.iob2", {}, (1000, 21331, 1039, 418)),
        ("germeval2014/NER-de-dev.tsv", OUTER_TAGS, (2200, 41653, 2674, 711)),
        ("wikigold/wikigold.conll.txt", {}, (1696, 39007, 3558, 934)),
    ],
)
def test_sentences_tokens_entities_and_people(real_data, name, options, counts):
    corpus = read_corpus(real_data / name, ReaderOptions(**options))
    types = corpus.type_counts()
    assert (len(corpus.sentences), corpus.token_count(), types.total(), types["PER"]) == counts


@pytest.mark.parametrize(
    ("name", "train", "test"),
    [
        ("conll2003_en", 204_567, 46_666),
        ("conll2002_es", 264_715, 51_533),
        ("conll2002_nl", 202_931, 68_994),
        ("europarl_de", 74_907, 20_697),  # the paper has 20,696
    ],
)
def test_table_1_which_counts_document_starts_as_tokens(real_data, name, train, test):
    for split, expected in (("train", train), ("test", test)):
        corpus = Source(name, split=split).read()
        starts = CORPORA[name].path(split).read_bytes().count(b"-DOCSTART- -")
        assert corpus.token_count() + starts == expected


@pytest.mark.parametrize("name", CORPORA)
def test_the_catalogue_has_what_downloads_are_checked_by(real_data, name):
    splits = {split: Source(name, split=split).read() for split in SPLITS}
    assert {split: each.token_count() for split, each in splits.items()} == CORPORA[name].tokens
    for split, expected in CORPORA[name].checksums.items():
        assert checksum(splits[split].sentences) == expected


def test_conllevals_own_sample(real_data, cli):
    last_row = cli("score", real_data / "conlleval/output.txt").out.splitlines()[-1]
    assert last_row.split() == ["all", "68.83", "80.83", "74.35", "459", "539", "371"]
