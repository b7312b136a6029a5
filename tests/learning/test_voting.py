from crossling_ner.corpus import Span
from crossling_ner.learning.voting import Votes


def marked(text, *spans, confidence=0.9):
    return tuple(text.split()), [Span(*span) for span in spans], [confidence] * len(spans), 1


def test_a_names_mentions_are_made_to_agree():
    votes = Votes(
        [
            *2 * [marked("in Kano today", (1, 2, "LOC"))],
            marked("Kano won", (0, 1, "ORG"), confidence=0.6),
            marked("today Kano slept"),
            marked("today it rained", (0, 1, "PER"), confidence=0.5),
            *5 * [marked("the Kano Pillars", (1, 3, "ORG"))],
        ]
    )
    assert votes.agreed(("today", "Kano", "slept"), []) == (Span(1, 2, "LOC"),)
    assert votes.agreed(("Kano", "won"), [Span(0, 1, "ORG")]) == (Span(0, 1, "LOC"),)
    assert votes.agreed(("today", "it", "rained"), [Span(0, 1, "PER")]) == ()
    assert votes.agreed(("the", "Kano", "Pillars"), []) == (Span(1, 3, "ORG"),)
    assert votes.names_by_type() == {"LOC": [("Kano",)], "ORG": [("Kano", "Pillars")]}
