"""Files past a limit are refused, and XML opens nothing else and expands nothing."""

import pytest

from crossling_ner.corpus.documents import read_documents
from crossling_ner.errors import UserError
from tests.documents.oversized import OVERSIZED


@pytest.mark.parametrize("name", OVERSIZED)
def test_a_file_past_a_limit_is_refused(write, name):
    with pytest.raises(UserError, match="over the limit of"):
        list(read_documents(write(OVERSIZED[name](), name)))


@pytest.mark.parametrize(
    ("name", "root", "part"),
    [
        ("a.xml", "alto", "Page"),
        ("a.xml", "PcGts", "Page"),
        ("a.eaf", "ANNOTATION_DOCUMENT", "TIER"),
        ("a.flextext", "document", "phrases"),
        ("a.fodt", "document", "p"),
    ],
)
def test_no_entity_is_expanded_or_fetched(write, name, root, part):
    other = write('<!ENTITY e "Petro">', "other.dtd").as_uri()
    for declared in (
        '[<!ENTITY e "Petro">]',
        f'[<!ENTITY e SYSTEM "{other}">]',
        f'SYSTEM "{other}"',
    ):
        content = f"<!DOCTYPE {root} {declared}><{root}><{part}>&e;</{part}></{root}>"
        with pytest.raises(UserError, match="entity &e;, which is not expanded"):
            list(read_documents(write(content, name)))
