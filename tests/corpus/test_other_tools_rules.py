"""What spaCy, brat and Label Studio mean by their files, and can read of ours."""

import json
import re

import pytest

from crossling_ner import UserError
from crossling_ner.corpus import ReaderOptions, Sentence, Span, read_corpus
from crossling_ner.corpus.writing import write_sentences


@pytest.fixture
def docbin(tmp_path):
    spacy = pytest.importorskip("spacy")

    def docbin(*tagged_texts, spaces=True, change=lambda docs: None):
        docs = []
        for text in tagged_texts:
            words, tags = zip(*(item.split("/") for item in text.split()), strict=True)
            docs.append(
                spacy.tokens.Doc(
                    spacy.vocab.Vocab(),
                    list(words),
                    [True] * len(words) if spaces else None,
                    sent_starts=[word == "." for word in (".", *words[:-1])],
                    ents=[None if tag == "?" else tag for tag in tags],
                )
            )
        change(docs)
        spacy.tokens.DocBin(docs=docs).to_disk(tmp_path / "a.spacy")
        return tmp_path / "a.spacy"

    return docbin


def read(path, **options):
    sentences = read_corpus(path, ReaderOptions(**options)).sentences
    return [(" ".join(s.tokens), [s.name(span) for span in s.spans]) for s in sentences]


@pytest.mark.parametrize("spaces", [True, False])
def test_missing_annotation_is_not_read_as_no_name(docbin, caplog, spaces):
    path = docbin(
        "Ada/B-PER left/O ./O Kano/? is/O far/O ./O So/O is/O Jos/B-LOC",
        "Bola/? came/?",
        "It/O rained/O",
        spaces=spaces,
    )
    assert read(path) == [("Ada left .", ["Ada"]), ("So is Jos", ["Jos"]), ("It rained", [])]
    assert "left out 2 passages whose annotation is missing, such as 'Kano is far .'" in caplog.text


def test_a_docbin_that_nobody_annotated_is_refused(docbin):
    with pytest.raises(UserError, match="no sentence is wholly annotated"):
        read(docbin("Bola/? came/?"))


@pytest.mark.parametrize("layer", [None, "sc"])
def test_an_empty_group_of_spans_is_annotation_and_an_absent_one_is_not(docbin, layer):
    def add_groups(docs):
        docs[0].spans["sc"] = [docs[0].char_span(0, 3, "PER")]
        docs[1].spans["sc"] = []

    path = docbin("Ada/? left/?", "It/? rained/?", "Bola/? came/?", change=add_groups)
    assert read(path, layer=layer) == [("Ada left", ["Ada"]), ("It rained", [])]


def test_brat_gets_types_that_it_can_store_and_they_come_back(tmp_path):
    types = ["Städte", "Stadte", "व्यक्ति", "work of art", "loc.adm", "!x", "#y", "--", "PER"]
    spans = tuple(Span(n, n + 1, name) for n, name in enumerate(types))
    write_sentences([Sentence(("a",) * len(types), spans, document="x/y")], "brat", tmp_path)
    stored = [line.split()[1] for line in (tmp_path / "x/y.ann").read_text("utf-8").splitlines()]
    assert all(re.fullmatch("[A-Za-z0-9_-]+", name) and name.strip("-") for name in stored)
    listed = (tmp_path / "annotation.conf").read_text("utf-8").split()
    assert len(set(stored)) == len(types) and set(stored) <= set(listed) and "PER" in stored
    assert "work_of_art | work of art\n" in (tmp_path / "visual.conf").read_text("utf-8")
    assert read_corpus(tmp_path).sentences[0].spans == spans


def test_a_label_studio_task_whose_text_is_a_number_is_read(write):
    def task(text, quote, label):
        value = {"start": 0, "end": len(quote), "text": quote, "labels": [label]}
        result = [{"type": "labels", "value": value}]
        return {"id": quote, "data": {"text": text}, "annotations": [{"result": result}]}

    tasks = [task(1984, "1984", "DATE"), task("Ada left", "Ada", "PER")]
    assert read(write(json.dumps(tasks), "a.json")) == [("1984", ["1984"]), ("Ada left", ["Ada"])]


def test_no_file_for_brat_has_a_name_that_windows_keeps_for_a_device(tmp_path):
    documents = ["aux", "Con.2/nul.txt", "contract"]
    write_sentences([Sentence(("Kano",), document=name) for name in documents], "brat", tmp_path)
    written = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.txt")}
    assert written == {"_aux.txt", "_Con.2/_nul.txt", "contract.txt"}
