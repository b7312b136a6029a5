import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crossling_ner.corpus.reading import read_corpus
from crossling_ner.errors import UserError
from crossling_ner.modules.decoders.search import Found
from crossling_ner.tagging.annotation_tasks import for_doccano, for_label_studio
from crossling_ner.tagging.passages import Passage, TaggedText
from tests.strategies import sentences

TEXT = "Dr. Amina Bello left Kano. It rained."
NAMES = [[("Amina Bello", "PER"), ("Kano", "LOC")], []]
WORDS = st.sampled_from(["Kano", "y'u", "U.S.", ".", "😀", "𞤀𞤣𞤤𞤢𞤥", "ọ̀", '"', "<b>"])


def names(path):
    return [[(s.name(span), span.type) for span in s.spans] for s in read_corpus(path).sentences]


def region(start, end, name, text=TEXT):
    value = {"start": start, "end": end, "text": text[start:end], "labels": [name]}
    return {"type": "labels", "from_name": "ner", "value": value}


def task(*results, text=TEXT, **flags):
    return {"data": {"text": text}, "annotations": [{"result": r, **flags} for r in results]}


REGIONS = [region(21, 25, "LOC"), region(4, 16, "PER")]
OFFSETS = [[4, 15, "PER"], [21, 25, "LOC"]]
WITH_RELATIONS = [
    dict(zip(("start_offset", "end_offset", "label"), o, strict=True)) for o in OFFSETS
]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "exported",
    [
        task([*REGIONS, {"type": "relation", "from_id": "a", "to_id": "b"}]),
        task(REGIONS, REGIONS[::-1]),
        {"data": {"story": TEXT}, "annotations": [{"result": REGIONS}]},
        {"text": TEXT, "ner": [r["value"] for r in REGIONS], "annotation_id": 1, "created_at": ""},
    ],
)
def test_label_studios_exports(write, exported, indent):
    found = names(write(json.dumps([exported], indent=indent), "project-1.json"))
    assert [name for sentence in found for name in sentence] == NAMES[0]


@pytest.mark.parametrize(
    "row",
    [
        {"text": TEXT[4:], "label": [[0, 11, "PER"], [17, 21, "LOC"]], "Comments": []},
        {"data": TEXT[4:], "labels": [[17, 21, "LOC"], [0, 12, "PER"], [0, 11, "PER"]]},
        {"text": "    " + TEXT[4:], "entities": WITH_RELATIONS, "relations": []},
        {"text": "    " + TEXT[4:], "label": OFFSETS, "tokens": ["Amina", "left"]},
    ],
)
def test_doccanos_exports_as_it_zips_them(tmp_path, row):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("admin.jsonl", json.dumps(row) + "\r\n\r\n")
    assert names(tmp_path / "export.zip") == NAMES


def test_unreviewed_predictions_are_never_read_as_tags(write, caplog):
    unreviewed = {**task(), "predictions": [{"result": REGIONS}]}
    tasks = [unreviewed, task(REGIONS, was_cancelled=True), task([], text="It rained")]
    assert names(write(json.dumps(tasks))) == [[]]
    assert "left out 2 of 3 tasks" in caplog.text


@pytest.mark.parametrize("start", [6, 8], ids=["code points", "UTF-16"])
def test_offsets_after_emoji_are_counted_either_way(write, start):
    row = {"text": "😀😀 in Kano today", "label": [[start, start + 4, "LOC"]]}
    assert names(write(json.dumps(row))) == [[("Kano", "LOC")]]


def test_an_entity_divides_a_word_and_joins_sentences(write, caplog):
    row = {"text": "Ari iKigali na Yahoo! News", "label": [[5, 11, "LOC"], [15, 26, "ORG"]]}
    assert names(write(json.dumps(row))) == [[("Kigali", "LOC"), ("Yahoo ! News", "ORG")]]
    assert "'iKigali'" in caplog.text


@given(st.lists(sentences(WORDS), min_size=1, max_size=3))
def test_accepted_suggestions_come_back_unchanged(tmp_path_factory, corpus):
    results = [
        TaggedText.of(Passage.of_tokens(s, "xx"), [Found(list(s.spans), [1.0] * len(s.spans))])
        for s in corpus
    ]
    tasks = json.loads("".join(for_label_studio(results)))
    accepted = json.dumps([{**each, "annotations": each["predictions"]} for each in tasks])
    path = tmp_path_factory.getbasetemp() / "export.txt"
    for export in (accepted, "".join(for_doccano(results))):
        path.write_text(export, encoding="utf-8")
        assert read_corpus(path).sentences == corpus


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ([task()], "no task has an annotation"),
        ([task(REGIONS, REGIONS[:1])], "task 1: the annotations of .* disagree"),
        ([task(REGIONS), task(REGIONS, text=" " * 2 + TEXT)], "task 2: the offsets do not fit"),
        ([task([region(4, 15, "PER"), region(10, 15, "LOC")])], "'Bello' overlap"),
        ([{"data": {"a": "x", "b": "y"}, "annotations": [{"result": []}]}], "which field"),
        ([{"data": {}, "annotations": [1]}], "task 1 is not as Label Studio writes"),
        ({"text": "Kano", "label": [[0, 9, "LOC"]]}, ":1: the offsets do not fit"),
        ({"text": "in Kano", "label": [[2, 3, "LOC"]]}, "covers no word"),
        ({"text": "Kano", "label": [[0, 4, 7]]}, "one type's name"),
    ],
)
def test_faults_are_named(write, content, fault):
    with pytest.raises(UserError, match=fault):
        read_corpus(write(json.dumps(content)))
