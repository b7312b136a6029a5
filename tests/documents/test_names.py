"""Name lists, and the table of names."""

import csv
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crossling_ner.corpus import Sentence
from crossling_ner.errors import UserError
from crossling_ner.tagging.names import NameList, NameTable, read_name_list, write_names
from crossling_ner.tagging.passages import Entity, TaggedText


def marked(markup, offset=0):
    """`[Nairobi LOC]` is an entity, a space ends a token, and ` / ` a sentence."""
    text, entities = "", []
    for part, name, kind in re.findall(r"([^[]+)|\[(.+?) (\w+)\]", markup.replace(" / ", " ")):
        if name:
            start = offset + len(text)
            entities.append(Entity(name, kind, start, start + len(name), 0.5))
        text += part or name
    plain = re.sub(r"\[(.+?) \w+\]", r"\1", markup)
    sentences = [Sentence(tuple(sentence.split())) for sentence in plain.split(" / ")]
    return TaggedText(text, entities, sentences, offset)


def found(result):
    return [f"{entity.text} {entity.type}" for entity in result.entities]


LISTED = NameList(
    [
        ("Tana", "RIVER"),
        ("Tana Delta", "LOC"),
        ("St. Mary's", "ORG"),
        ("Èkó", None),
        ("เชียงใหม่", "LOC"),
    ]
)


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("Mto [Tana PER] na [Uwe PER]", ["Tana RIVER", "Uwe PER"]),
        ("Huko Tana\nDelta, TANA", ["Tana\nDelta LOC", "TANA RIVER"]),
        ("Huko Tana\n\nDelta", ["Tana RIVER"]),
        ("Tanasha na Matana", []),
        ("Yeye atataka tana moja", []),
        ("mto tana", ["tana RIVER"]),
        ("Huko Tana-Mombasa", ["Tana RIVER"]),
        ("[Chuo cha Tana ORG]", ["Chuo cha Tana ORG"]),
        ("At St . / Mary’s now", ["St . Mary’s ORG"]),
        ("E\u0300ko\u0301 [Èkó LOC] Eko", ["E\u0300ko\u0301 NAME", "Èkó LOC"]),
        ("ไปเชียง ใหม่วันนี้", ["เชียง ใหม่ LOC"]),
    ],
)
def test_listed_names_are_found(markup, expected):
    assert found(LISTED.apply(marked(markup, offset=7))) == expected


@pytest.mark.parametrize(
    ("listed", "written"),
    [
        ("Diyarbakır", "DİYARBAKIR"),
        ("İzmir", "IZMIR"),
        ("Αθήνα", "ΑΘΗΝΑ"),
        ("Άργος", "ΑΡΓΟΣ"),
        ("كريم", "کریم"),
        ("محمد", "محـــمد"),
        ("Timișoara", "Timişoara"),
        ("Sangwa, Petro", "Petro Sangwa"),
    ],
)
def test_a_name_matches_however_its_letters_were_typed(listed, written):
    result = NameList([(listed, "loc")]).apply(marked(f"Huko {written} leo"))
    assert found(result) == [f"{written} LOC"]


@pytest.mark.parametrize(
    ("confidence", "expected"), [(0.6, "Sudan Kusini LOC"), (0.2, "Sudan LOC")]
)
def test_a_listed_name_breaks_only_a_doubtful_longer_one(confidence, expected):
    result = marked("Yuko [Sudan Kusini LOC] leo")
    result = replace(result, entities=[replace(result.entities[0], confidence=confidence)])
    assert found(NameList([("Sudan", "LOC")]).apply(result)) == [expected]


def test_a_users_own_tokens_are_not_divided():
    result = LISTED.apply(marked("Tana-Mombasa na Tana"), keep_tokens=True)
    assert result.sentences == [Sentence(("Tana-Mombasa", "na", "Tana"), ((2, 3, "RIVER"),))]


@given(st.lists(st.sampled_from(["Tana", "Delta", "x-Tana", "St", ".", "Mary's", "na", "/"])))
def test_spans_and_entities_always_say_the_same(words):
    before = marked(" ".join(["Huko", *words, "leo"]).replace("/ /", "/ na"), offset=3)
    result = LISTED.apply(before)
    spans = [(s.name(span), span.type) for s in result.sentences for span in s.spans]
    assert spans == [(entity.text, entity.type) for entity in result.entities]
    assert all(result.text[e.start - 3 : e.end - 3] == e.text for e in result.entities)
    assert sum("Tana" in entity.text for entity in result.entities) == result.text.count("Tana")
    letters = "".join(token for sentence in result.sentences for token in sentence.tokens)
    assert letters == result.text.replace(" ", "")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "name,type\nTana,RIVER\nAbagusii wa Kisii,CLAN\n"),
        ("a.csv", "\ufeffType;Notes;Name\r\n\r\nRIVER;long;Tana\r\nCLAN;;Abagusii wa Kisii \r\n;;"),
        ("a.csv", "My names,\nName,Label\nTana,RIVER\nAbagusii wa Kisii,CLAN\n"),
        ("a.csv", "Tana, RIVER\nAbagusii wa Kisii, CLAN"),
        ("a.tsv", "RIVER\tTana\nCLAN\tAbagusii wa Kisii\n"),
        ("a.txt", "Tana\tRIVER\n\nAbagusii wa Kisii\tCLAN\n"),
        ("a.csv", "Jina;Aina\nTana;RIVER\nAbagusii wa Kisii;CLAN\n"),
        ("a.csv", "id,Full name,Category\n01,Tana,RIVER\n02,Abagusii wa Kisii,CLAN\n"),
        ("a.txt", "Tana\tRIVER\r\nAbagusii wa Kisii\tCLAN\r\n".encode("utf-16")),
        ("a.json", '{"RIVER": ["Tana"], "CLAN": ["Abagusii wa Kisii"]}'),
        ("a.json", '{"Tana": "RIVER", "Abagusii wa Kisii": "CLAN"}'),
        (
            "a.jsonl",
            '{"label": "RIVER", "pattern": "Tana"}\n{"label": "CLAN", "pattern": '
            '[{"TEXT": "Abagusii"}, {"LOWER": "wa"}, {"ORTH": "Kisii"}]}\n',
        ),
        ("a.txt", "name,type\nTana,RIVER\nAbagusii wa Kisii,CLAN\n"),
    ],
)
def test_a_list_reads_alike_however_it_was_saved(write, name, content):
    assert read_name_list(write(content, name)) == [
        ("Tana", "RIVER"),
        ("Abagusii wa Kisii", "CLAN"),
    ]


def test_a_list_without_types_takes_the_default(write):
    names = read_name_list(write("Name\nTana\nOdinga, Raila\n"), "PER")
    assert names == [("Tana", "PER"), ("Odinga, Raila", "PER")]


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("Odinga,Raila\nRuto,William\n", "cannot tell the names from their types"),
        ("name,type\n,LOC\n", "a.csv:2: expected a name"),
        ("name\nTana\nOdinga,Raila\n", "a.csv:3: expected a name"),
        ("name,type\n", "no names"),
        ("a" * 301, "over the limit"),
    ],
)
def test_a_doubtful_list_is_refused(write, content, fault):
    with pytest.raises(UserError, match=fault):
        read_name_list(write(content, "a.csv"))


@pytest.fixture
def table():
    return NameTable(
        [
            ("a.txt", marked("Yuko\n[Nairobi LOC] na [=Uwe PER].", offset=100)),
            ("a.txt", marked("[NAIROBI LOC]")),
            ("b.txt", marked("neno " * 40 + "[Nairobi LOC]")),
        ]
    )


def test_the_table_counts_mentions_and_documents(table):
    nairobi, uwe = table.names()
    assert (nairobi.name, nairobi.count, nairobi.documents) == ("Nairobi", 3, 2)
    assert (nairobi.variants, uwe.variants) == ("NAIROBI (1)", "")
    assert [(m.file, m.start, m.end, m.context) for m in table.mentions(nairobi)] == [
        ("a.txt", 105, 112, "Yuko [Nairobi] na =Uwe."),
        ("a.txt", 0, 7, "[NAIROBI]"),
        ("b.txt", 200, 207, "… " + "neno " * 15 + "[Nairobi]"),
    ]
    for row in (1, 2):
        table.add("c.csv", marked("[=Uwe PER]"), row, own_document=True)
    assert [(name.name, name.documents) for name in table.names()] == [("=Uwe", 3), ("Nairobi", 2)]


def test_the_written_table_keeps_text_as_text_and_is_a_name_list(table, tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
    names, mentions = write_names(table, tmp_path / "names.csv")
    assert mentions.name == "names.mentions.csv"
    rows = list(csv.reader(names.read_text("utf-8-sig").splitlines()))
    assert [row[:3] for row in rows] == [
        ["name", "type", "count"],
        ["Nairobi", "LOC", "3"],
        ["'=Uwe", "PER", "1"],
    ]
    (sheets,) = write_names(table, tmp_path / "names.xlsx")
    workbook = openpyxl.load_workbook(sheets)
    assert (workbook["names"]["A3"].value, workbook["names"]["A3"].data_type) == ("=Uwe", "s")
    assert workbook["mentions"].max_row == len(mentions.read_text("utf-8").splitlines()) == 5
    for path in (names, sheets):
        assert read_name_list(path) == [("Nairobi", "LOC"), ("NAIROBI", "LOC"), ("=Uwe", "PER")]
