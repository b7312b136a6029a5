"""What a file's O teaches, and the warnings when types do not agree."""

import pytest

from crossling_ner import PartlyMarked, UserError
from crossling_ner.corpus.source import Source
from crossling_ner.fitting.data import read_data
from crossling_ner.fitting.request import FitJob

TRAIN = "Ada B-PER\nleft O\nAcme B-ORG\n\nin O\nKano B-LOC\n"
CORRECTED = "Mvua O\nhit O\nKano B-LOC\n"


def test_a_continued_model_learns_from_corrections_alone(quick_fit, lessons, write, tmp_path):
    wrong = write("Mvua B-ORG\nhit O\nKano B-LOC\n\nAda B-PER\nleft O\n", "wrong")
    first = quick_fit(wrong, out=tmp_path / "first", dev=False, epochs=12)
    assert [e.type for e in first.tagger.tag("Mvua hit Kano").entities] == ["ORG", "LOC"]
    second = quick_fit(write(CORRECTED), start_from=first.model, dev=False, epochs=12)
    assert {example.types for example in lessons[-1].examples} == {frozenset(["LOC", "ORG", "PER"])}
    assert [e.type for e in second.tagger.tag("Mvua hit Kano").entities] == ["LOC"]


def test_what_a_partly_marked_text_leaves_open_teaches_nothing(quick_fit):
    def types_found(*more):
        marked = [("Ada left Kano", [(0, 3, "PER"), (9, 13, "LOC")]), *more]
        tagger = quick_fit(marked, dev=False, epochs=8, force=True).tagger
        return [entity.type for entity in tagger.tag("Ben saw Lagos").entities]

    text, marks = "Ben saw Lagos", [(0, 3, "PER")]
    assert types_found(PartlyMarked(text, marks, types=["PER"])) == ["PER", "LOC"]
    assert types_found(PartlyMarked(text, marks, not_names=[(8, 13)])) == ["PER"]
    assert types_found((text, marks)) == ["PER"]


def test_a_subset_keeps_the_types_of_its_corpus(quick_fit):
    subset = Source("europarl_de", count=2)
    assert len({span.type for s in subset.read().sentences for span in s.spans}) < 4
    assert quick_fit(subset, dev=False).tagger.types() == ["LOC", "MISC", "ORG", "PER"]


@pytest.fixture
def read(write):
    def read(*target, dev=None, **fields):
        files = [Source(str(write(text, f"train{n}"))) for n, text in enumerate(target)]
        dev = dev and Source(str(write(dev, "dev")))
        return read_data(FitJob(language="xx", target=files, dev=dev, **fields))

    return read


def test_fit_gives_the_targets_files_the_same_types(read):
    assert [d.types for d in read(TRAIN, CORRECTED).target] == 2 * [{"LOC", "ORG", "PER"}]


def test_a_dev_file_that_shares_no_type_is_refused_with_a_map_that_works(read):
    with pytest.raises(UserError, match=r"""dev: has PERSON.*'{"PERSON": "PER"}'"""):
        read(TRAIN, dev="Ada B-PERSON\n")


@pytest.mark.parametrize(
    ("more", "fields", "warning"),
    [
        ((), {"dev": "Ada B-PERSON\nKano B-LOC\n"}, "training lacks its PERSON"),
        ((), {"dev": "Kano B-LOC\n"}, "has no ORG, PER, so each that the model finds"),
        ((), {"dev": "rain O\n"}, "dev: has no entities"),
        ((), {"gazetteers": [("RIVER", "rivers")]}, "rivers: the model will never give RIVER"),
        ((), {"types": ["CLAN", "LOC", "ORG", "PER"]}, "No sentence has a CLAN"),
        (("Luo B-CLAN\nKano B-LOC\n",), {}, "Too few examples to be found often: CLAN (1). Tag"),
        (("Monday B-DATE\n",), {}, "train1: has only DATE"),
    ],
)
def test_differences_are_warned_of(read, caplog, more, fields, warning):
    read(TRAIN, *more, **fields)
    assert warning in caplog.text


def test_agreeing_files_bring_no_warning(read, caplog):
    read(TRAIN, CORRECTED, dev=TRAIN, gazetteers=[("LOC", "places")])
    assert not [record for record in caplog.records if record.levelname == "WARNING"]
