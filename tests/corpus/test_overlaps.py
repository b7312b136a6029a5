from hypothesis import given
from hypothesis import strategies as st

from crossling_ner.corpus import Span
from crossling_ner.corpus.overlaps import first_that_fit, longest_that_fit

SPANS = st.builds(
    lambda start, length, name: Span(start, start + length, name),
    st.integers(5, 25),
    st.integers(1, 6),
    st.sampled_from("AB"),
)


@given(st.lists(SPANS))
def test_a_span_is_kept_unless_it_meets_one_kept_before(spans):
    kept = []
    for span in spans:
        if all(span.end <= other.start or other.end <= span.start for other in kept):
            kept.append(span)
    assert first_that_fit(iter(spans)) == sorted(kept)


def test_the_longer_wins_and_then_the_one_given_first():
    short, first, second = Span(0, 1, "A"), Span(1, 3, "A"), Span(0, 2, "B")
    assert longest_that_fit([short, first, second]) == [short, first]
    assert longest_that_fit([short, second, first]) == [second]
