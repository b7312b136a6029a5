from itertools import pairwise, product

import pytest
from hypothesis import assume, given

from crossling_ner.corpus import Span
from crossling_ner.corpus.schemes import OUTSIDE, SCHEMES, decode, recognise
from tests import strategies

every_scheme = pytest.mark.parametrize("scheme", SCHEMES.values(), ids=SCHEMES)


@every_scheme
@given(spans=strategies.spans(9))
def test_spans_round_trip(scheme, spans):
    touching = any(a.end == b.start and a.type == b.type for a, b in pairwise(spans))
    assume(scheme.name != "io" or not touching)
    tags = scheme.encode(spans, 9)
    assert decode(tags) == scheme.well_formed_spans(tags) == spans


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("io", "I I I I O I"),
        ("iob1", "I I I B O I"),
        ("iob2", "B I I B O B"),
        ("iobes", "B I E S O S"),
        ("bilou", "B I L U O U"),
        ("bmes", "B M E S O S"),
    ],
)
def test_each_scheme_is_written_and_recognised(name, expected):
    tags = SCHEMES[name].encode([Span(0, 3, "X"), Span(3, 4, "X"), Span(5, 6, "X")], 6)
    assert [tag.prefix for tag in tags] == expected.split()
    assert recognise([tags]).name == name


@every_scheme
def test_the_allowed_sequences_are_exactly_those_that_spans_encode_to(scheme):
    for tags in product([OUTSIDE, *scheme.tags_of("A"), *scheme.tags_of("B")], repeat=3):
        allowed = all(scheme.allows(*pair) for pair in pairwise([OUTSIDE, *tags, OUTSIDE]))
        assert allowed == (scheme.encode(decode(tags), 3) == list(tags)), tags
