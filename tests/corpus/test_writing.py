import zipfile
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crossling_ner import UserError
from crossling_ner.corpus import Sentence, Span, read_corpus, sentences_from_marks
from crossling_ner.corpus.tables import csv_lines, read_rows
from crossling_ner.corpus.workbooks import write_xlsx
from crossling_ner.corpus.writing import OUTPUT_FORMATS, write_sentences
from tests import strategies

HARD_WORDS = [
    "🪁",
    "👩🏽‍🌾",
    "Ọ̀gbẹ́ni",
    "𞤀𞤣𞤤𞤢𞤥",
    "007",
    "1/2",
    "'=x",
    "_x0041_",
    "#N/A",
    "[]",
    "U.S.",
]
WORDS = strategies.WORDS | st.sampled_from(HARD_WORDS)
FIRST = Sentence(("Zorvik", "left", "Quellby"), (Span(0, 1, "PER"), Span(2, 3, "LOC")))
SUFFIXES = {"xlsx": ".xlsx", "docbin": ".spacy", "brat": ""}


def written(tmp_path_factory, sentences, to):
    if to == "docbin":
        pytest.importorskip("spacy")
    path = tmp_path_factory.mktemp(to) / f"out{SUFFIXES.get(to, '.txt')}"
    write_sentences(sentences, to, path)
    return path


@pytest.mark.parametrize("to", [name for name in OUTPUT_FORMATS if name != "io"])
@settings(max_examples=25)
@given(drawn=st.lists(strategies.sentences(WORDS), max_size=4), cut=st.integers(1, 4))
def test_tokens_entities_and_documents_read_back(tmp_path_factory, to, drawn, cut):
    sentences = [
        replace(sentence, document="news/a day" if number < cut else "ọ̀sẹ̀ 2")
        for number, sentence in enumerate([FIRST, *drawn])
    ]
    assert read_corpus(written(tmp_path_factory, sentences, to)).sentences == sentences


@st.composite
def marked_texts(draw):
    words = draw(st.lists(WORDS | st.sampled_from([".", "Kano."]), min_size=1, max_size=12))
    gaps = st.sampled_from([" ", " ", "  ", "\r\n", "\n", "\r\n\r\n", "\t", "\xa0"])
    text, extents = draw(st.just("") | gaps), []
    for word in words:
        extents.append((len(text), len(text) + len(word)))
        text += word + draw(gaps)
    spans = draw(strategies.spans(len(words)))
    return text, [(extents[a][0], extents[b - 1][1], name) for a, b, name in spans]


@pytest.mark.parametrize("to", ["brat", "docbin"])
@settings(max_examples=60)
@given(marked=marked_texts())
def test_a_raw_text_and_its_marks_read_back(tmp_path_factory, to, marked):
    text, marks = marked
    read = read_corpus(written(tmp_path_factory, sentences_from_marks(text, marks), to)).sentences
    assert {sentence.raw.text for sentence in read} == {text}
    assert marks == [
        (s.raw.starts[a], s.raw.starts[b - 1] + len(s.tokens[b - 1]), name)
        for s in read
        for a, b, name in s.spans
    ]


def test_brat_is_written_as_brat_would(tmp_path):
    text = "🪁 Zorvik\r\nTelmane left Quellby."
    write_sentences(
        sentences_from_marks(text, [(2, 17, "PER"), (23, 30, "LOC")], "a"), "brat", tmp_path
    )
    assert (tmp_path / "a.txt").read_bytes() == text.encode()
    expected = "T1\tPER 2 8;10 17\tZorvik Telmane\nT2\tLOC 23 30\tQuellby\n"
    assert (tmp_path / "a.ann").read_text() == expected
    assert "[entities]\nLOC\nPER\n" in (tmp_path / "annotation.conf").read_text()


def test_brat_keeps_to_its_folder_and_writes_over_nothing(tmp_path):
    out = tmp_path / "out"
    sentences = [replace(FIRST, document=name) for name in ("../up", "UP", "C:\\a?b", ".hidden")]
    write_sentences(sentences, "brat", out)
    assert list(tmp_path.iterdir()) == [out]
    assert len(read_corpus(out).sentences) == 4
    with pytest.raises(UserError, match=r"has \.ann files already"):
        write_sentences(sentences, "brat", out)
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "UP.txt").write_text("mine")
    with pytest.raises(UserError, match="would be written over"):
        write_sentences(sentences[1:], "brat", tmp_path / "own")
    assert [path.read_text() for path in (tmp_path / "own").iterdir()] == ["mine"]


def test_the_names_of_sentences_left_out_are_not_written_unmarked(tmp_path):
    text = "Ada sang. Bello ran. Kano slept."
    first, _, third = sentences_from_marks(text, [(0, 3, "P"), (10, 15, "P"), (21, 25, "L")], "a")
    write_sentences([first, third], "brat", tmp_path)
    assert read_corpus(tmp_path).sentences == [first, third]


def test_spacy_reads_what_is_written_for_it(tmp_path):
    spacy = pytest.importorskip("spacy")
    text = "Ada  sang.\nKano slept."
    write_sentences(sentences_from_marks(text, [(11, 15, "LOC")]), "docbin", tmp_path / "a.spacy")
    (doc,) = spacy.tokens.DocBin().from_disk(tmp_path / "a.spacy").get_docs(spacy.vocab.Vocab())
    assert (doc.text, [(e.text, e.label_) for e in doc.ents]) == (text, [("Kano", "LOC")])
    assert [sentence.text.strip() for sentence in doc.sents] == ["Ada  sang.", "Kano slept."]


def test_in_a_sheet_text_stays_text(tmp_path):
    write_xlsx(tmp_path / "a.xlsx", {"names": [["name", "count"], ["=1+1", 3], ["007", 4]]})
    with zipfile.ZipFile(tmp_path / "a.xlsx") as archive:
        assert b"<f>" not in archive.read("xl/worksheets/sheet1.xml")
    assert [row.cells for row in read_rows(tmp_path / "a.xlsx")][1:] == [["=1+1", 3], ["007", 4]]
    assert list(csv_lines([["=1+1", -3, "@x"]])) == ["\ufeff'=1+1,-3,'@x\n"]


@settings(max_examples=30)
@given(st.lists(st.lists(st.text("a='\"\r\n\t,;\x01_x0🪁 ", min_size=1), min_size=2, max_size=2)))
def test_any_cells_read_back_from_a_table(tmp_path_factory, rows):
    rows = [["id", "text"], *(row for row in rows if all(map(str.strip, row)))]
    folder = tmp_path_factory.mktemp("tables")
    write_xlsx(folder / "a.xlsx", {"rows": rows})
    (folder / "a.csv").write_bytes("".join(csv_lines(rows)).encode())
    for name in ("a.xlsx", "a.csv"):
        assert [row.cells for row in read_rows(folder / name)] == rows


def test_convert_takes_the_format_from_out_and_leaves_no_half_file(cli, write, tmp_path):
    source = write('{"tokens": ["a"], "spans": []}\n{"tokens": ["b\\nc"], "spans": []}', "a.jsonl")
    run = cli("convert", source, "--out", tmp_path / "a.xlsx")
    assert run.status == 1 and "a.jsonl:2: a table cannot hold" in run.err
    assert list(tmp_path.iterdir()) == [source]
    assert "give --out FOLDER" in cli("convert", source, "--to", "brat").err
    assert cli("convert", write("Kano B-LOC\n"), "--out", tmp_path / "a.csv").status == 0
    assert (tmp_path / "a.csv").read_text("utf-8-sig") == "sentence,token,tag\n1,Kano,B-LOC\n"


@pytest.mark.parametrize("to", ["iob2", "csv", "xlsx", "brat"])
def test_half_an_emoji_shifts_no_entity(tmp_path_factory, to):
    sentence = Sentence(("\ud83d", "Kano"), (Span(1, 2, "LOC"),))
    (read,) = read_corpus(written(tmp_path_factory, [sentence], to)).sentences
    assert (read.tokens[1], read.spans) == ("Kano", sentence.spans)
