"""Paragraphs written into each format by a library that shares no code with our readers."""

import csv
import json
import logging
import unicodedata
from email.message import EmailMessage
from xml.etree.ElementTree import Element, ElementTree, SubElement

import pytest


def word(paragraphs, path):
    document = pytest.importorskip("docx").Document()
    for number, text in enumerate(paragraphs):
        holder = document.add_table(1, 1).cell(0, 0) if number % 3 == 2 else document
        paragraph = holder.add_paragraph()
        paragraph.add_run(text[:3]).bold = True
        paragraph.add_run(text[3:])
    document.save(path)


def open_document(paragraphs, path):
    odfdo = pytest.importorskip("odfdo")
    document = odfdo.Document("text")
    document.body.clear()
    for number, text in enumerate(paragraphs):
        document.body.append(odfdo.Paragraph(text) if number else odfdo.Header(1, text))
    document.save(path)


def pdf(paragraphs, path, **encryption):
    """Laid out by HarfBuzz, which puts glyphs in the order of drawing."""
    fpdf = pytest.importorskip("fpdf")
    pytest.importorskip("uharfbuzz")
    logging.getLogger("fontTools").setLevel(logging.ERROR)
    document = fpdf.FPDF()
    document.add_font("blank", fname=_blank_font("".join(paragraphs), path.with_suffix(".ttf")))
    document.set_font("blank", size=9)
    document.set_text_shaping(True)
    if encryption:
        document.set_encryption(
            "owner", encryption_method=fpdf.enums.EncryptionMethod.AES_128, **encryption
        )
    document.add_page()
    for text in paragraphs:
        document.cell(0, 20, text, new_x="LMARGIN", new_y="NEXT")
    document.output(path)


def _blank_font(text, path):
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    names = {ord(each): f"u{ord(each):05X}" for each in sorted({*text, " ", "."})}
    widths = {n: 0 if unicodedata.category(chr(c)) == "Mn" else 500 for c, n in names.items()}
    widths = {".notdef": 500, **widths, "u00020": 250}
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(widths))
    font.setupCharacterMap(names)
    font.setupGlyf({name: TTGlyphPen(None).glyph() for name in widths})
    font.setupHorizontalMetrics({name: (width, 0) for name, width in widths.items()})
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Blank", "styleName": "Regular", "fullName": "Blank"})
    font.setupOS2()
    font.setupPost()
    font.save(path)
    return path


def elan(paragraphs, path):
    transcript = pytest.importorskip("pympi").Eaf()
    transcript.add_linguistic_type("free", "Symbolic_Association", timealignable=False)
    for speaker in "AB":
        transcript.add_tier(f"tx@{speaker}", part=speaker)
        transcript.add_tier(f"ft@{speaker}", "free", f"tx@{speaker}")
    for number, text in enumerate(paragraphs):
        speaker, start = "AB"[number % 2], 3000 * number
        transcript.add_annotation(f"tx@{speaker}", start, start + 2000, text)
        transcript.add_ref_annotation(f"ft@{speaker}", f"tx@{speaker}", start + 1, "Not speech")
    path.unlink(missing_ok=True)
    transcript.to_file(str(path))


def text_grid(paragraphs, path):
    praat = pytest.importorskip("praatio.textgrid")
    grid = praat.Textgrid()
    intervals = [(3 * n, 3 * n + 2, text) for n, text in enumerate(paragraphs)]
    grid.addTier(praat.IntervalTier("Asha", intervals))
    grid.save(str(path), ("long", "short")[len(paragraphs) % 2] + "_textgrid", True)


def subtitles(paragraphs, path):
    webvtt = pytest.importorskip("webvtt")
    times = [f"00:{n // 600:02}:{n % 600 / 10:06.3f}" for n in range(len(paragraphs) + 1)]
    cues = webvtt.WebVTT(captions=list(map(webvtt.Caption, times, times[1:], paragraphs)))
    with path.open("w", encoding="utf-8") as file:
        cues.write(file, format=path.suffix[1:])


def mail(paragraphs, path):
    message = EmailMessage()
    message["Subject"] = paragraphs[0]
    transfer = ("quoted-printable", "base64", "8bit")[len(paragraphs) % 3]
    message.set_content("\n\n".join(paragraphs[1:]), cte=transfer)
    path.write_bytes(message.as_bytes())


def _tree(path, names, fill, paragraphs, method="xml"):
    root = parent = Element(names[0])
    for name in names[1:]:
        parent = SubElement(parent, name)
    for text in paragraphs:
        fill(parent, text)
    ElementTree(root).write(path, "utf-8", method=method)


def _nested(parent, *names, text=None, **attributes):
    for name in names:
        parent = SubElement(parent, name)
    parent.text, parent.attrib = text, attributes
    return parent


def web_page(paragraphs, path):
    _tree(path, ["html", "body"], lambda e, text: _nested(e, "p", text=text), paragraphs, "html")


def alto(paragraphs, path):
    def fill(space, text):
        line = _nested(space, "TextBlock", "TextLine")
        for each in text.split():
            _nested(line, "String", CONTENT=each)

    _tree(path, ["alto", "Layout", "Page", "PrintSpace"], fill, paragraphs)


def page_xml(paragraphs, path):
    names = ("TextRegion", "TextLine", "TextEquiv", "Unicode")
    _tree(path, ["PcGts", "Page"], lambda e, text: _nested(e, *names, text=text), paragraphs)


def flex(paragraphs, path):
    def fill(phrases, text):
        words = _nested(phrases, "phrase", "words")
        for each in text.split():
            own = _nested(words, "word")
            _nested(own, "item", text=each, type="txt", lang="x")
            _nested(own, "item", text="GLOSS", type="gls", lang="en")

    _tree(path, ["document", "interlinear-text", "paragraphs", "phrases"], fill, paragraphs)


def workbook(paragraphs, path):
    book = pytest.importorskip("openpyxl").Workbook()
    for sheet, texts in ((book.active, paragraphs[:1]), (book.create_sheet(), paragraphs[1:])):
        for row in [("id", "text"), *enumerate(texts)]:
            sheet.append(row)
    book.save(path)


def table(paragraphs, path):
    with path.open("w", encoding="utf-16", newline="") as file:
        csv.writer(file, delimiter=";").writerows([("id", "body"), *enumerate(paragraphs)])


def json_rows(paragraphs, path):
    path.write_text(json.dumps([{"text": text} for text in paragraphs]))


def plain(paragraphs, path):
    path.write_text("\r\n\r\n".join(paragraphs), "utf-16")


WRITERS = {
    "a.docx": word,
    "a.odt": open_document,
    "a.pdf": pdf,
    "a.eaf": elan,
    "a.flextext": flex,
    "a.TextGrid": text_grid,
    "a.srt": subtitles,
    "a.vtt": subtitles,
    "a.eml": mail,
    "a.html": web_page,
    "a.md": plain,
    "alto.xml": alto,
    "page.xml": page_xml,
    "a.xlsx": workbook,
    "a.csv": table,
    "a.json": json_rows,
    "a.txt": plain,
}
