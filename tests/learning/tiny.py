"""A tiny random model with every part that a base's descendants have, and sentences for it."""

import json
import string

import numpy as np
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers

from crossling_ner.corpus import Span
from crossling_ner.learning.examples import Example
from crossling_ner.learning.starting import Outfit, fitted_out
from crossling_ner.learning.untrained import BASE_EMBEDDERS, untrained_base
from crossling_ner.vectors.pretrained import for_both_stacks
from crossling_ner.vectors.table import as_entry
from crossling_ner.vectors.usage import count_usage, number_text

TYPES = {"swa": {"PER", "LOC", "DATE"}, "en": {"PER", "ORG"}}
WORDS = ["Rais", "Samia", "alizuru", "Dodoma", "DODOMA", "ኢትዮጵያ", "a", "2024", ",", "aaaaaaa"]
SIZES = {
    "capitals": {"size": 2},
    "filters": {"max_width": 5, "filters": 2},
    "ngrams": {"size": 3, "buckets": 50},
    "subwords": {"size": 4},
    "usage": {"size": 3},
}


def table_of(words, width, **files):
    vectors = np.random.default_rng(0).normal(size=(len(words), width)).astype(np.float32)
    arrays = {"codes.npy": vectors, "scales.npy": np.ones(len(words), np.float32)}
    return {"table.json": as_entry({"format": 2}), "words.json": as_entry(words), **arrays, **files}


def subword_table():
    pieces = ["<unk>", "▁", "▁Do", "doma", *string.ascii_letters]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 0))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    rules = json.loads(for_both_stacks(tokenizer.to_str()))
    return table_of(pieces, 5, **{"tokenizer.json": as_entry(rules)})


def usage():
    return {"swa": count_usage(number_text([WORDS[:7], WORDS[3:], WORDS[::2]] * 4))}


def tiny_base():
    embedders = {name: BASE_EMBEDDERS[name] | sizes for name, sizes in SIZES.items()}
    return shaken(untrained_base({"PER", "LOC", "ORG"}, subword_table(), 0, embedders, 4))


def tiny_model(scheme="iobes", *, with_lists=True, **settings):
    outfit = Outfit(
        languages=list(TYPES),
        types=TYPES,
        tag_scheme=scheme,
        settings={"dropout": 0.3, "output_dropout": 0.3} | settings,
        usage=usage(),
        marks_languages=True,
        word_tables={"swa": table_of(WORDS[:4], 3)} if with_lists else {},
        names={"PER": ["Rais Samia"], "LOC": ["Dodoma"]} if with_lists else {},
    )
    return shaken(fitted_out(tiny_base(), outfit, [], 0))


def shaken(model):
    """Weights of zero would hide mistakes in the gradients of those before them."""
    random = np.random.default_rng(1)
    weights = {
        key: weight + random.normal(0, 0.3, weight.shape).astype(np.float32)
        for key, weight in model.weights.items()
    }
    for key, weight in weights.items():
        if ".marks." in key or ".vectors." in key:
            weight[0] = 0  # the row for no match, and for no word
    return model.changed(weights=weights)


@st.composite
def examples(draw):
    language = draw(st.sampled_from(list(TYPES)))
    types = draw(st.sets(st.sampled_from(sorted(TYPES[language])), min_size=1))
    tokens, spans = [], []
    for words in draw(
        st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=3), min_size=1, max_size=4)
    ):
        if name := draw(st.sampled_from([None, *sorted(types)])):
            spans.append(Span(len(tokens), len(tokens) + len(words), name))
        tokens += words
    return Example(language, tuple(tokens), tuple(spans), frozenset(types))


batches = st.lists(examples(), min_size=1, max_size=4)
