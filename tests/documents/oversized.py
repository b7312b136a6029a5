"""A small file past each reader's limit, by its name. `benchmarks/reading.py` times them too."""

import gzip
import io
import zipfile
import zlib

from tests.documents.makers import docx, pdf_drawn_by

_MEGABYTE = 1_000_000


def _nested(tag, depth):
    return f"<{tag}>" * depth + f"</{tag}>" * depth


def _zipped(name, megabytes):
    content = io.BytesIO()
    package = zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with package, package.open(name, "w") as part:
        for _ in range(megabytes):
            part.write(b" " * _MEGABYTE)
    return content.getvalue()


def _gzipped(start, filling, megabytes):
    block = gzip.compress(filling * (_MEGABYTE // len(filling)))
    return gzip.compress(start) + block * megabytes


def _flat_pdf(drawing, times):
    packer = zlib.compressobj(1)
    packed = b"".join(packer.compress(drawing) for _ in range(times)) + packer.flush()
    return pdf_drawn_by([packed], b"/Filter/FlateDecode")


OVERSIZED = {
    "unpacked.docx": lambda: _zipped("word/document.xml", 201),
    "unpacked.odt": lambda: _zipped("content.xml", 201),
    "unpacked.pdf": lambda: _flat_pdf(b" " * _MEGABYTE, 101),
    "unpacked.html.gz": lambda: _gzipped(b"<html>", b"<p>a", 2000),
    "unpacked.md.gz": lambda: _gzipped(b"# a", b"a\n", 2000),
    "unpacked.eml.gz": lambda: _gzipped(b"Subject: a\n\n", b"a\n", 2000),
    "unpacked.srt.gz": lambda: _gzipped(b"1\n", b"a\n", 2000),
    "unpacked.TextGrid.gz": lambda: _gzipped(b'"ooTextFile"', b"1\n", 2000),
    "unpacked.xml.gz": lambda: _gzipped(b"<alto><Page>", b"<String/>", 2000),
    "crowded.pdf": lambda: _flat_pdf(b"BT /F1 9 Tf (%s) Tj ET\n" % (b"a" * 500_000), 10),
    "nested.docx": lambda: docx(_nested("w:p", 100_000)),
    "nested.fodt": lambda: _nested("p", 100_000),
    "nested.eaf": lambda: _nested("TIER", 100_000),
    "nested.flextext": lambda: _nested("phrases", 100_000),
    "nested.xml": lambda: f"<PcGts><Page>{_nested('TextRegion', 100_000)}</Page></PcGts>",
    "nested.html": lambda: _nested("b", 100_001),
    "unfinished.html": lambda: "<a " * 100_000,
    "nested.md": lambda: ">" * 100_000 + " a",
    "nested.eml": lambda: "Content-Type: message/rfc822\n\n" * 100_000,
}
