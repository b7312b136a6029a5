"""Random words in several scripts come back from every format as they were written."""

import random
import unicodedata

import pytest

from crossling_ner.corpus.documents import read_documents
from tests.documents.writers import WRITERS

# The letters of each script, and the marks or vowel signs that may follow one.
SCRIPTS = {
    "Latin": ("abdefgiklmnoprstuẹọṣŋɗüßAKNŁ", "\u0300\u0301"),
    "Cyrillic": ("абвгдежзийклмнопрсяҚЁ", ""),
    "Greek": ("αβγδεζηθλμόςΣΩ", ""),
    "Ethiopic": ("ሀለሐመሠረሰቀበተኀነአከወዐዘየደገ", ""),
    "Arabic": ("ابتجحدرسعقللماإهوي", "\u064e\u0650"),
    "Hebrew": ("אבגדהוזחטיכלמנסעפצקרשת", "\u05b8\u05b4"),
    "Devanagari": ("कखगचजतदनपबमयरलवशसह", "ािीुेो"),
    "Thai": ("กขคงจชดตทนบปมยรลวส", "ิีุ่้"),
    "Khmer": ("កខគងចជតទនបពមយរលស", "ាិុេំ"),
    "Hangul": ("가나다라마바사김박서울", ""),
}


def random_paragraphs(draws, letters, marks):
    def word():
        signs = [*marks, *[""] * (len(marks) + 1)]
        syllables = (
            draws.choice(letters) + draws.choice(signs) for _ in range(draws.randint(1, 6))
        )
        return str(draws.randint(10, 2030)) if draws.random() < 0.1 else "".join(syllables)

    lengths = [draws.randint(2, 8) for _ in range(draws.randint(2, 6))]
    return [" ".join([letters[:3], *(word() for _ in range(n))]) + "." for n in lengths]


def words_of(texts):
    return unicodedata.normalize("NFC", " ".join(texts)).split()


@pytest.mark.parametrize("name", WRITERS)
def test_random_words_come_back(tmp_path, name):
    draws = random.Random(name)
    for script, (letters, marks) in SCRIPTS.items():
        paragraphs = random_paragraphs(draws, letters, marks)
        WRITERS[name](paragraphs, tmp_path / name)
        read = [text for _, text in read_documents(tmp_path / name)]
        assert words_of(read) == words_of(paragraphs), script
