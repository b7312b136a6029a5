"""`read_documents`: each kind of file gives the text that a person sees in it."""

import csv
import gzip
import io
import json
import os
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crossling_ner.corpus.documents import TextSource, read_documents, whole_files
from crossling_ner.corpus.documents.html_text import ShownText
from crossling_ner.corpus.documents.kinds import kind_of_file, kind_of_opening
from crossling_ner.errors import UserError
from tests.documents.makers import docx, paragraph, pdf, run

TEXTS = ['Rais "Samia", yuko Dodoma; leo.', "Adé lọ sí Èkó 🙂.", "Mvua inanyesha Mombasa"]


def texts(path, **options):
    return [document.text for document in read_documents(path, **options)]


def table(rows, **dialect):
    content = io.StringIO()
    csv.writer(content, **dialect).writerows(rows)
    return content.getvalue()


def test_a_folder_is_read_in_order_without_what_is_not_the_users(tmp_path, write):
    for folder in ("b", ".git", "__MACOSX"):
        (tmp_path / folder).mkdir()
    for name in (
        "z.txt",
        "Dr. A",
        "b/c.md",
        ".DS_Store",
        ".git/x",
        "__MACOSX/y",
        "~$a.docx",
        "z.ann",
    ):
        write(f"in {name}", name)
    write(gzip.compress(b"packed"), "b/d.txt.gz")
    (tmp_path / "b/circle").symlink_to(tmp_path)
    found = [(os.path.relpath(name, tmp_path), text) for name, text in read_documents(tmp_path)]
    assert found == [
        ("Dr. A", "in Dr. A"),
        ("z.txt", "in z.txt"),
        ("b/c.md", "in b/c.md"),
        ("b/d.txt.gz", "packed"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "fault"),
    [
        ("a.jpg", b"\xff\xd8", "run OCR"),
        ("a.doc", b"\xd0\xcf", "save it as .docx"),
        ("a.rtf", b"{\\rtf1 Rais}", "save it as .docx"),
        ("a.css", b"p { font-family: serif }", "a .css file is not read"),
        ("a.docx", b"not a zip", "not a Word document"),
        ("a.docx", docx("<w:p>"), "not a Word document"),
        ("a.txt", b"K\xf6ln", "byte 0xF6"),
        ("a", b"\0\1\2", "is not text"),
        ("a.xyz", b"plain words", "not a kind of document"),
        ("a.json", b'[{"text": "a b"', "not JSON"),
        ("a.csv", b"year,rain\n2020,4\n", "no column seems to hold text"),
    ],
)
def test_an_unreadable_file_is_named_and_counted(tmp_path, write, caplog, name, content, fault):
    write(content, name)
    with pytest.raises(UserError, match="1 of 1 files could not be read"):
        texts(tmp_path)
    write("good", "z.txt")
    assert texts(tmp_path) == ["good"]
    assert caplog.messages[-2].startswith(str(tmp_path / name)) and fault in caplog.messages[-2]
    assert caplog.messages[-1] == "1 of 2 files could not be read"
    faults = []
    assert texts(tmp_path, on_unreadable=faults.append) == ["good"]
    assert [error.path for error in faults] == [str(tmp_path / name)]


def test_an_empty_folder_is_a_mistake(tmp_path):
    with pytest.raises(UserError, match="no files in the folder"):
        texts(tmp_path)


def test_a_page_is_read_as_a_browser_shows_it(write):
    page = """<!DOCTYPE html><html><head><title>Site</title><meta charset="ISO-8859-1">
    <style>p { font-family: Arial }</style><script>var Nairobi = "<p>";</script></head>
    <body><h1>K&ouml;ln  heute</h1><!-- Bonn --><p>Frau <b>M</b>üller
    sagt “ja”.<br>Zeile<p>Zwei<table><tr><td>Kiel<td>Ulm</table><pre>a
    b</pre><svg><title>Logo</title></svg><ruby>東<rt>とう</ruby>"""
    path = write(page.encode("cp1252", "xmlcharrefreplace"), "a.html")
    expected = "Köln heute\n\nFrau Müller sagt “ja”.\n\nZeile\n\nZwei\n\nKiel\n\nUlm\n\na\nb\n\n東"
    assert texts(path) == [expected]
    assert texts(write(page.encode("utf-16"), "b.htm")) == [expected]


WORDS = st.text(st.characters(categories=("L", "N", "P", "S", "M")), min_size=1, max_size=6)


@given(st.lists(st.lists(WORDS, min_size=1, max_size=4).map(" ".join), max_size=4))
def test_any_paragraphs_come_out_of_their_markup(paragraphs):
    page = "".join(f"<p class='a>b'>\n{escape(text)}</p>" for text in paragraphs)
    assert ShownText("a.html").read(page) == paragraphs


def test_word_gives_tables_and_notes_with_changes_accepted(write):
    deleted = "<w:del><w:r><w:delText>Bonn</w:delText></w:r></w:del>"
    note = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    body = (
        f"<w:p>{run('In Kö')}{deleted}<w:ins>{run('ln')}</w:ins>{note}{run(' <b> & so')}</w:p>"
        f"<w:tbl><w:tr><w:tc>{paragraph('Kiel')}</w:tc><w:tc>{paragraph('Ulm')}</w:tc></w:tr></w:tbl>"
    )
    content = docx(body, f'<w:footnote w:id="2">{paragraph("Laut Uwe.")}</w:footnote>')
    assert texts(write(content, "a.DOCX")) == ["In Köln <b> & so\n\nKiel\n\nUlm\n\nLaut Uwe."]


def test_documents_past_the_limits_are_refused(write, monkeypatch):
    monkeypatch.setattr(whole_files, "MAX_MARKUP_BYTES", 1000)
    monkeypatch.setattr(whole_files, "MAX_DOCUMENT_CHARACTERS", 1000)
    for path in (write(docx(paragraph("a" * 1001)), "a.docx"), write("a" * 1001, "a.html")):
        with pytest.raises(UserError, match="over the limit"):
            texts(path)


def test_a_pdf_gives_paragraphs_and_whole_words(write):
    first = [
        (720, 18, "Schnee in Köln"),
        (700, 11, "Am Montag kam Frau Heike Wald-"),
        (686, 11, "mann mit dem Zug aus Nord-"),
        (672, 11, "Holland und blieb eine Woche"),
        (658, 11, "bei uns"),
        (630, 11, "Dann ging Uwe"),
    ]
    whole = pdf(first, [], [(700, 11, "Rehberg.")])
    assert texts(write(whole, "a.pdf")) == [
        "Schnee in Köln\n\nAm Montag kam Frau Heike Waldmann mit dem Zug aus Nord-Holland und "
        "blieb eine Woche\nbei uns\n\nDann ging Uwe\nRehberg."
    ]
    for content, fault in ((pdf([]), "no text layer"), (whole[:600], "damaged"), (b"%%EOF", "dam")):
        with pytest.raises(UserError, match=fault):
            texts(write(content, "b.pdf"))


NUMBERED = [[n, text] for n, text in enumerate(TEXTS, 1)]
OBJECTS = [{"id": n, "text": text} for n, text in NUMBERED]
JSON_LINES = "".join(json.dumps(row) + "\n" for row in OBJECTS)
ROWS_AS_SAVED = [
    ("a.csv", table([["id", "text"], *NUMBERED])),
    ("a.csv", "\ufeff" + table([["ID", " Text "], ["", ""], *NUMBERED], delimiter=";")),
    ("a.csv", table([["Habari za 2020", ""], [], ["id", "text"], *NUMBERED])),
    ("a.csv", table([["", "text"], *NUMBERED])),
    ("a.csv", table([["Nambari", "Habari"], *NUMBERED])),
    ("a.csv", table([["sentence", "body"], *NUMBERED])),
    ("a.csv", table([["author", "text", "words"], *[["Mvua kubwa", t, 0] for t in TEXTS]])),
    ("a.csv", table([["text"], *[[text] for text in TEXTS]])),
    ("a.csv", table(NUMBERED)),
    ("a.txt", table([["id", "text"], *NUMBERED])),
    ("a.tsv", table([["id", "text"], *NUMBERED], delimiter="\t")),
    ("a.tsv", "".join(f"doc{n}\t{text}\n" for n, text in NUMBERED)),
    ("a.txt", "".join(f"{n}\t{text}\r\n" for n, text in NUMBERED)),
    ("a.ndjson", JSON_LINES),
    ("a.json", JSON_LINES),
    ("a.txt", "\n" + JSON_LINES),
    ("a.json", json.dumps(OBJECTS)),
    ("a.json", "\ufeff" + json.dumps(OBJECTS, indent=2)),
    ("a.json", json.dumps(TEXTS)),
    ("a.json", "\n".join(json.dumps(row, indent=1) for row in OBJECTS)),
    ("a.json", json.dumps([{"id": 1, "data": row} for row in OBJECTS])),
]


@pytest.mark.parametrize(("name", "content"), ROWS_AS_SAVED, ids=range(len(ROWS_AS_SAVED)))
def test_rows_give_their_texts_however_they_were_saved(write, name, content):
    assert texts(write(content, name)) == TEXTS


def test_a_text_column_is_chosen_by_heading_or_number(write):
    path = write(table([["Kichwa", "Habari"], *[["Mvua kubwa", t] for t in TEXTS]]), "a.csv")
    for column in ("Habari", "habari", "1"):
        assert texts(path, text_column=column) == TEXTS
    for column, fault in ((None, "several columns hold text"), ("2", "no column '2'")):
        with pytest.raises(UserError, match=f"{fault}.*0 'Kichwa', 1 'Habari'"):
            texts(path, text_column=column)
    rows = write(json.dumps([{"text": "no", "Habari": text} for text in TEXTS]), "a.json")
    assert texts(rows, text_column="Habari") == TEXTS
    with pytest.raises(UserError, match="--text-column") as refusal:
        texts(write(json.dumps([{"id": 1, "Habari": text} for text in TEXTS]), "b.json"))
    assert (refusal.value.cause, refusal.value.choices) == ("text_column", ("Habari",))


def test_a_row_with_a_stray_separator_is_reported_and_not_shifted(write, caplog):
    assert texts(write("id,text\n1,Rais yuko\n2,Kenya, Uganda\n3,Mvua leo\n", "a.csv")) == [
        "Rais yuko",
        "Mvua leo",
    ]
    assert "a.csv:3: 3 cells, where the first row has 2" in caplog.text


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("Text, as they say, is hard.\nIt has commas, too.\n", "text"),
        ("\tIndented prose here.\n\tMore of it.\n", "text"),
        ("[Nairobi] Rais yuko hapa.\n", "text"),
        ("O Brasil e O Globo\nO tempo\n", "text"),
        ("Rais B-PER\nyuko O\n", "conll"),
        ("Rais|B-PER yuko|O\n", "conll"),
        ("Rais/PERSON Samia/PERSON yuko/O\n", "conll"),
        ('[["Rais yuko", {"entities": []}]]', "conll"),
        ('[{"ner": [], "tokenized_text": ["Rais"]}]', "conll"),
        ("sentence,token,tag\n1,Rais,B-PER\n1,yuko,O\n", "conll"),
        ("text,word,tag\nRais yuko,Rais,B-PER\nRais yuko,yuko,O\n", "conll"),
        ("Rais\tNOUN\nyuko\tVERB\n\nleo\tADV\n", "conll"),
        ("1\tนายกรัฐมนตรีเดินทางไปเชียงใหม่\n", "table"),
        ("<!doctype HTML><p>Rais", "html"),
    ],
)
def test_a_file_with_no_telling_name_is_known_by_its_opening(write, content, kind):
    assert kind_of_opening(content.splitlines(keepends=True)) == kind
    assert kind_of_file(TextSource(str(write(content)))) == kind
