"""Word, OpenDocument, HTML, Markdown and mail show their text once, and other markup is refused."""

import pytest

from crossling_ner.corpus.documents import read_documents
from crossling_ner.errors import UserError
from tests.documents.makers import docx, paragraph, run


def paragraphs(path):
    return [each for _, text in read_documents(path) for each in text.split("\n\n")]


def field(step):
    return f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>'


BOX = f"<w:txbxContent>{paragraph('Kigoma')}</w:txbxContent>"
MERGED = field("begin") + "<w:r><w:instrText>MERGEFIELD a</w:instrText></w:r>" + field("separate")
HIDDEN = "<w:r><w:rPr><w:vanish/></w:rPr><w:t>siri</w:t></w:r>"


@pytest.mark.parametrize(
    ("inner", "expected"),
    [
        (MERGED + run("Petro") + field("end"), ["Petro"]),
        (run("Pe") + HIDDEN + "<w:r><w:softHyphen/></w:r>" + run("tro"), ["Petro"]),
        (f"<w:sdt><w:sdtContent><w:bdo>{run('Petro')}</w:bdo></w:sdtContent></w:sdt>", ["Petro"]),
        (run("Petro") + "<w:r><w:br/></w:r>" + run("Neema"), ["Petro", "Neema"]),
        (
            f"{run('Pe')}<w:r><AlternateContent><Choice>{BOX}</Choice><Fallback><oval>{BOX}</oval>"
            f"</Fallback></AlternateContent></w:r>{run('tro')}",
            ["Petro", "Kigoma"],
        ),
    ],
    ids=["field", "hidden", "control", "break", "shape"],
)
def test_word(write, inner, expected):
    assert paragraphs(write(docx(f"<w:p>{inner}</w:p>"), "a.docx")) == expected


def test_a_document_of_pictures_is_named(write, caplog):
    assert paragraphs(write(docx("<w:p><w:r><w:drawing/></w:r></w:p>"), "a.docx")) == []
    assert "a.docx: has no text" in caplog.text


def test_open_document_has_its_notes_but_no_comments(write):
    note = "<note><note-citation>1</note-citation><note-body><p>Laut Uwe.</p></note-body></note>"
    body = f"<p>Petro{note}<s/>San<annotation><p>siri</p></annotation>gwa<line-break/>Neema</p>"
    content = f"<document><tracked-changes><p>Bonn</p></tracked-changes>{body}</document>"
    assert paragraphs(write(content, "a.fodt")) == ["Petro Sangwa", "Neema", "Laut Uwe."]


def test_hidden_elements_are_not_text(write):
    page = """<style>.off { display: none }</style><p hidden>a<p>Petro<span class=off>b</span>
    Sangwa<sup>2</sup><div style="DISPLAY:none"><div>c</div>d</div><template>e</template>Neema"""
    assert paragraphs(write(page, "a.html")) == ["Petro Sangwa 2", "Neema"]


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("latin1", "cp1252", "Šárka’s"),
        ("shift_jis", "cp932", "髙橋"),
        ("tis-620", "cp874", "สมชาย…"),
    ],
)
def test_a_label_means_what_it_means_to_a_browser(write, label, codec, text):
    assert paragraphs(write(f"<meta charset={label}>{text}".encode(codec), "a.html")) == [text]


MAIL = """From: =?utf-8?q?A=C3=AFssa?= <a@example.org>
Date: Tue, 3 Mar 2020 10:00:00 +0300
Subject: Visite
Content-Type: multipart/alternative; boundary=b

--b
Content-Type: text/plain

See the other part.
--b
Content-Type: text/html; charset=iso-8859-1
Content-Transfer-Encoding: quoted-printable

<p>K=E9b=E9dou =E0 Tamba=
counda</p>
--b--
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "  \n"])
def test_mail_gives_one_of_its_versions_and_its_own_columns(write, line_end):
    content = line_end.join(MAIL.split("\n")).replace("\n  \n", "\n\n")
    (document,) = read_documents(write(content, "a.eml"))
    assert document.text == "Visite\n\nKébédou à Tambacounda"
    assert document.details.columns == {
        "date": "2020-03-03",
        "from": "Aïssa <a@example.org>",
        "subject": "Visite",
    }


def test_markdown_shows_its_title_links_and_notes(write):
    content = "---\ntitle: Ziara\n---\n[Petro](http://a.example)[^1] *yuko*\n\n[^1]: Laut Uwe.\n"
    assert paragraphs(write(content, "a.md")) == ["Ziara", "Petro yuko", "Laut Uwe."]


def test_a_headed_text_file_loses_none_of_its_prose(write):
    content = "note\ttext\nBaraka Lusinga akaondoka\tPetro alifika Kisumu\n"
    assert paragraphs(write(content)) == [content]


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.txt", "{\\rtf1 Rais}", "save it as .docx"),
        ("a.txt", "\\documentclass{article}", "make a PDF"),
        ("a.txt", "\\ref 1\n\\tx Rais yuko\n\\ft He is here\n", "import it into ELAN"),
        ("a.txt", '<?xml version="1.0"?><rss><item>Rais</item></rss>', "<rss>"),
        ("a.txt", docx(paragraph("Rais")), "is not text"),
        ("a.tex", "Rais", "make a PDF"),
        ("a.wav", "RIFF", "transcribe it"),
    ],
    ids=range(7),
)
def test_other_markup_is_never_taken_for_prose(write, name, content, advice):
    with pytest.raises(UserError, match=advice):
        paragraphs(write(content, name))


def symbol(font, code):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


def test_a_letter_that_was_inserted_as_a_symbol_is_read_or_said_to_be_missing(write, caplog):
    bullet, letter = symbol("Wingdings", "F0A8"), symbol("Charis SIL", "014B")
    assert paragraphs(
        write(docx(f"<w:p>{bullet}{run('Ma')}{letter}{run('u')}</w:p>"), "a.docx")
    ) == ["Maŋu"]
    assert not caplog.messages
    unknown = symbol("SILDoulos IPA93", "F04E") * 2
    paragraphs(write(docx(f"<w:p>{run('Ma')}{unknown}{run('u')}</w:p>"), "b.docx"))
    (warning,) = caplog.messages
    assert "SILDoulos IPA93" in warning
