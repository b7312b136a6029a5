"""PDF and OCR: running heads, divided words, and pages that cannot be read."""

import pytest

from crossling_ner.corpus.documents import read_documents
from crossling_ner.errors import UserError
from tests.documents import writers
from tests.documents.makers import pdf
from tests.paths import FIXTURES

TOWNS = ["Kigoma", "Tabora", "Mbeya", "Iringa", "Songea", "Lindi", "Tanga", "Moshi", "Arusha"]


def read(path):
    (document,) = read_documents(path)
    return document


def test_headers_and_numbers_go_but_a_repeated_first_line_stays(write):
    pages = []
    for number, town in enumerate(TOWNS, 1):
        chapter = "Safari ya Pwani" if number < 8 else "Mwisho"
        opening = "Petro alisema:" if number % 3 == 0 else f"Habari za {town}."
        body = [(720, 11, opening), (500, 11, f"Tulifika {town}.")]
        pages.append([(760, 9, chapter), *body, (40, 9, f"- {number} -")])
    document = read(write(pdf(*pages), "a.pdf"))
    assert document.text.split("\n\n") == [line[2] for page in pages for line in page[1:3]]
    assert [document.details.at(document.text.index(t))["page"] for t in TOWNS] == [*range(1, 10)]


def test_a_name_runs_on_over_double_spacing_and_past_a_footnote(write):
    long = "Wajumbe wa kamati ya kilimo na mifugo walikaa siku tatu na Bibi Zawadi"
    first = [(600, 12, long), (572, 12, "Mrembwa, kisha wakaondoka kwa basi hadi mji wa Moro-")]
    first.append((200, 8, "Tazama ripoti."))
    document = read(write(pdf(first, [(600, 12, "goro jioni.")]), "a.pdf"))
    assert "Zawadi\nMrembwa" in document.text
    assert document.text.endswith("Morogoro jioni.\n\nTazama ripoti.")


def test_a_pdf_that_only_forbids_editing_is_read(tmp_path):
    writers.pdf(["Petro yuko Kisumu."], tmp_path / "a.pdf", user_password="")
    assert read(tmp_path / "a.pdf").text == "Petro yuko Kisumu."
    writers.pdf(["Petro yuko Kisumu."], tmp_path / "a.pdf", user_password="siri")
    with pytest.raises(UserError, match="without the password"):
        read(tmp_path / "a.pdf")


def region(name, *lines, kind="paragraph"):
    texts = (f"<TextLine><TextEquiv><Unicode>{x}</Unicode></TextEquiv></TextLine>" for x in lines)
    return f'<TextRegion id="{name}" type="{kind}">{"".join(texts)}</TextRegion>'


def test_page_xml_is_read_in_its_reading_order(write):
    order = '<RegionRefIndexed index="1" regionRef="b"/><RegionRefIndexed index="0" regionRef="a"/>'
    regions = region("n", "17", kind="page-number") + region("b", "Dann Köln.")
    regions += region("a", "Frau Brück¬", "mann aus Guinea-", "Bissau.")
    page = f"<ReadingOrder><OrderedGroup>{order}</OrderedGroup></ReadingOrder>{regions}"
    document = read(write(f"<PcGts><Page>{page}</Page></PcGts>", "a.xml"))
    assert document.text == "Frau Brückmann aus Guinea-Bissau.\n\nDann Köln."


def test_hocr_has_pages(write):
    def page(*lines):
        words = ("".join(f"<span class='ocrx_word'>{w}</span>" for w in x.split()) for x in lines)
        inner = "".join(f"<span class='ocr_line'>{each}</span>" for each in words)
        return f"<div class='ocr_page'><p class='ocr_par'>{inner}</p></div>"

    document = read(
        write(page("Chifu Sai-", "di alifika Baga-") + page("moyo na Kilwa."), "a.hocr")
    )
    assert document.text == "Chifu Saidi alifika Bagamoyo na Kilwa."
    assert [document.details.at(document.text.index(w))["page"] for w in ("Baga", "Kil")] == [1, 2]


def test_a_vowel_that_is_drawn_in_two_parts_is_not_taken_for_a_missing_letter(caplog):
    text = read(FIXTURES / "documents/pdf_vowels_in_two_parts.pdf").text
    assert "মোহাম্মদ সোহেল" in text and "மோகன் போனார்" in text
    assert not caplog.messages
