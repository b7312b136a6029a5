import gzip
import io
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crossling_ner import UserError
from crossling_ner.corpus import ReaderOptions, read_corpus
from crossling_ner.files import decode_pieces, read_lines

TEXTS = st.text(st.characters(exclude_categories=["Cs", "Cc", "Cf"]) | st.sampled_from("\r\n"))


def decoded(content, encoding=None):
    return "".join(text for _, text in decode_pieces(io.BytesIO(content), "f", encoding, 7))


@given(TEXTS, st.sampled_from(["cp1252", "latin-1", "gbk", "utf-16", "utf-16-le", "tis-620"]))
def test_no_named_encoding_garbles_utf_8(text, named):
    assert decoded(text.encode(), named) == decoded(text.encode("utf-8-sig"), named) == text


@given(TEXTS, st.sampled_from(["utf-16-le", "utf-16-be"]), st.sampled_from([None, "cp1252"]))
def test_a_byte_order_mark_is_believed(text, encoding, named):
    assert decoded(("\ufeff" + text).encode(encoding), named) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Jördis", "cp1252"),
        ("Ã¶ is not all of Jördis", "latin-1"),
        ("联通\n北京", "gbk"),
        ("Ada", "utf-16-le"),
        ("กรุงเทพ", "utf-16-be"),
        ("Jördis", "utf-32"),
        ("東京", "iso2022-jp"),
    ],
)
def test_any_other_file_is_read_as_named(text, encoding):
    assert decoded(text.encode(encoding), encoding) == text


def test_utf_8_is_noticed_however_late_and_under_compression(write):
    path = write(gzip.compress(b"a\n" * 600_000 + "Jördis".encode()), "a.txt.gz")
    *_, last = read_lines(path, "cp1252")
    assert last.text == "Jördis"


def test_a_folder_of_two_encodings_is_read_rightly(write, tmp_path):
    write("Jördis B-PER\n".encode(), "new.txt")
    write("Jördis B-PER\n".encode("cp1252"), "old.txt")
    write('{"tokens": ["Jördis"], "tags": ["B-PER"]}\n'.encode("utf-16"), "wide.txt")
    corpus = read_corpus(tmp_path, ReaderOptions(encoding="cp1252"))
    assert [sentence.tokens for sentence in corpus.sentences] == [("Jördis",)] * 3


def test_an_encoding_is_advised_unless_it_would_garble_the_rest():
    with pytest.raises(UserError, match=r"f:2: byte 0xF6.*--encoding") as refusal:
        decoded(b"a\nJ\xf6rdis")
    copy = pickle.loads(pickle.dumps(refusal.value))
    assert (str(copy), copy.cause, copy.line) == (str(refusal.value), "encoding", 2)
    with pytest.raises(UserError, match=r"f:3: .*type this line again"):
        decoded("Köln\nLeón\n".encode() + b"J\xf6rdis")
