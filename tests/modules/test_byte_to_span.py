import torch
from hypothesis import given
from hypothesis import strategies as st

from crossling_ner.corpus import Sentence, Span
from crossling_ner.modules.byte_segments import ByteText, Mention
from tests.training_tools import build, config, tensors

LENGTH = 60
words = st.text("aBé語😀 ", min_size=1, max_size=3)


@st.composite
def sentences(draw):
    """No name is over half a segment, so one segment or another holds it whole."""
    tokens, spans = [], []
    for piece in draw(st.lists(st.lists(words, min_size=1, max_size=2), min_size=1, max_size=30)):
        if name := draw(st.sampled_from(["", "LOC", "PER"])):
            spans.append(Span(len(tokens), len(tokens) + len(piece), name))
        tokens += piece
    return Sentence(tuple(tokens), tuple(spans))


@given(sentences())
def test_the_right_names_of_each_segment_merge_into_the_sentences_own(sentence):
    text = ByteText(sentence)
    found = [(s, [Mention(*name, 1.0) for name in s.names]) for s in text.overlapping(LENGTH)]
    assert text.merge(found).spans == list(sentence.spans)


@given(sentences(), st.floats(0, 0.999))
def test_training_segments_cover_every_byte_and_point_at_their_names(sentence, phase):
    whole = " ".join(sentence.tokens).encode()
    names = {(sentence.name(span).encode(), span.type) for span in sentence.spans}
    covered = set()
    for segment in ByteText(sentence).tiled(LENGTH, phase):
        assert segment.content == whole[segment.offset :][:LENGTH]
        assert {(segment.content[start:end], name) for start, end, name in segment.names} <= names
        covered.update(range(segment.offset, segment.offset + len(segment.content)))
    assert covered == set(range(len(whole)))


def test_of_two_names_that_overlap_the_likelier_stays():
    text = ByteText(Sentence(("New", "York", "Times")))
    (segment,) = text.overlapping(LENGTH)
    found = text.merge([(segment, [Mention(0, 8, "LOC", 0.4), Mention(4, 14, "ORG", 0.7)])])
    assert found == ([Span(1, 3, "ORG")], [0.7])


def test_it_learns_to_write_the_names_of_its_training_sentences():
    torch.manual_seed(0)
    settings = config("baselines/byte_to_span", sentences=2)
    settings["model"] |= {"hidden_size": 64, "byte_dropout": 0, "segment_length": 100}
    model, instances = build(settings)
    batch, optimizer = tensors(instances, model), torch.optim.Adam(model.parameters(), lr=0.02)
    for _ in range(150):
        optimizer.zero_grad()
        model(**batch)["loss"].backward()
        optimizer.step()
    gold = [list(sentence.spans) for sentence in batch["tokens"]]
    assert any(gold)
    assert model.eval()(**batch)["spans"] == gold
