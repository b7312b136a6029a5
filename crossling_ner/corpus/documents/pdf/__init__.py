"""
The text layer of a PDF: from glyphs, to lines in the order of typing, to paragraphs.

The libraries' own text extraction reverses ligatures, moves marks and puts spaces inside the words
of many scripts. So `playa` is asked only for the glyphs, as they are drawn.
"""

from crossling_ner.corpus.documents.pdf.reading import read_pdf

__all__ = ["read_pdf"]
