"""Transcripts give their utterances, each with its speaker and time."""

import pytest

from crossling_ner.corpus.documents import read_documents
from crossling_ner.errors import UserError

SAID = ["Petro yuko Kisumu.", "Neema yuko Dodoma."]
ENGLISH = ["Peter is in Kisumu.", "Grace is in Dodoma."]


def elan(*tiers):
    """Each tier is its name, its parent's or `None`, and a text for each of two utterances."""
    xml = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{n}" TIME_VALUE="{n * 1500}"/>' for n in range(3))
    for name, parent, texts in tiers:
        xml += f'<TIER TIER_ID="{name}"' + (f' PARENT_REF="{parent}">' if parent else ">")
        for n, text in enumerate(texts):
            tag = "REF_ANNOTATION" if parent else "ALIGNABLE_ANNOTATION"
            times = f'TIME_SLOT_REF1="t{n}" TIME_SLOT_REF2="t{n + 1}"'
            place = f'ANNOTATION_REF="{parent}{n}"' if parent else times
            value = f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE>"
            xml += (
                f'<ANNOTATION><{tag} ANNOTATION_ID="{name}{n}" {place}>{value}</{tag}></ANNOTATION>'
            )
        xml += "</TIER>"
    return f"<ANNOTATION_DOCUMENT>{xml}</ANNOTATION_DOCUMENT>"


def utterances(path, **options):
    (document,) = read_documents(path, **options)
    marks = document.details.landmarks
    ends = [*(mark.start for mark in marks[1:]), None]
    texts = (document.text[mark.start : end].strip() for mark, end in zip(marks, ends, strict=True))
    return [(text, mark.speaker, mark.time) for text, mark in zip(texts, marks, strict=True)]


def test_an_interlinear_text_gives_neither_ids_nor_glosses(write):
    content = elan(
        ("ref@Asha", None, ["story.001", "story.002"]),
        ("tx@Asha", "ref@Asha", SAID),
        ("ge@Asha", "tx@Asha", ["Peter 3SG-be Kisumu", "Grace 3SG-be Dodoma"]),
        ("ft@Asha", "ref@Asha", ENGLISH),
    )
    assert utterances(write(content, "a.eaf")) == [
        (SAID[0], "Asha", "00:00:00.000"),
        (SAID[1], "Asha", "00:00:01.500"),
    ]


def test_tiers_that_leave_a_doubt_are_listed(write):
    path = write(elan(("Kiswahili", None, SAID), ("Kiingereza", None, ENGLISH)), "a.eaf")
    with pytest.raises(UserError, match=r"--tier.*Kiswahili \('Petro yuko") as refusal:
        utterances(path)
    assert (refusal.value.cause, refusal.value.choices) == ("tier", ("Kiswahili", "Kiingereza"))
    assert [text for text, *_ in utterances(path, tier="kiswahili")] == SAID
    assert [text for text, *_ in utterances(f"{path}:tier=Kiingereza")] == ENGLISH


def test_a_flex_phrase_is_put_together_from_its_words(write):
    items = [("punct", "“"), ("txt", "Petro"), ("txt", "yuko"), ("punct", "!”")]
    words = "".join(f'<word><item type="{k}" lang="sw">{text}</item></word>' for k, text in items)
    phrase = (
        f'<phrase speaker="Asha" begin-time-offset="61000"><words>{words}</words>'
        '<item type="gls" lang="en">Peter is here</item></phrase>'
    )
    path = write(f"<document><phrases>{phrase}</phrases></document>", "a.flextext")
    assert utterances(path) == [("“Petro yuko!”", "Asha", "00:01:01.000")]
    assert utterances(path, tier="gls")[0][0] == "Peter is here"


def test_subtitles_lose_their_numbers_and_styles_but_no_words(write):
    content = (
        "1\r\n00:00:01,000 --> 00:00:03,000\r\n{\\an8}<i>Tangu</i>\r\n1999\r\n\r\n"
        "2\r\n01:00:03,500 --> 01:00:05,000\r\n- Yuko wapi?\r\n- Dar &amp; Pwani.\r\n"
    )
    assert utterances(write(content, "a.srt")) == [
        ("Tangu\n1999", None, "00:00:01.000"),
        ("Yuko wapi?\n\nDar & Pwani.", None, "01:00:03.500"),
    ]
