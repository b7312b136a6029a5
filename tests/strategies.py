from hypothesis import strategies as st

from crossling_ner.corpus import Sentence, Span

TYPES = st.sampled_from(["PER", "LOC", "WORK-OF-ART"])
WORDS = st.sampled_from(
    ["Quellby", "kites", "#1", "#", '"', ",", ";", "O", "0", "7", "=A1", "ñ", "a|b"]
)


@st.composite
def spans(draw, length):
    found, position = [], 0
    while position < length:
        end = min(length, position + draw(st.integers(1, 3)))
        if draw(st.booleans()):
            found.append(Span(position, end, draw(TYPES)))
        position = end
    return found


@st.composite
def sentences(draw, words=WORDS, max_size=8):
    tokens = draw(st.lists(words, min_size=1, max_size=max_size))
    return Sentence(tuple(tokens), tuple(draw(spans(len(tokens)))))
