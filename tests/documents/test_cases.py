"""The stored documents, each of which stands for a way in which a reader can lose a name."""

import json

import pytest

from crossling_ner.corpus.documents import read_documents
from crossling_ner.errors import UserError
from crossling_ner.text.divided_words import whole_words
from tests.paths import FIXTURES

FOLDER = FIXTURES / "documents"
CASES = json.loads((FOLDER / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_the_text_is_what_a_reader_sees(case):
    documents = read_documents(FOLDER / case["file"])
    if "refused" in case:
        with pytest.raises(UserError, match=case["refused"]):
            list(documents)
        return
    text = " ".join(word for each in documents for word in whole_words(each.text).split())
    assert [words for words in case["contains"] if words not in text] == [], case["why"]
    assert [words for words in case["lacks"] if words in text] == [], case["why"]
