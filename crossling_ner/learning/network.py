"""The whole network's loss on a batch, with the gradient of every weight."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count

import numpy as np

from crossling_ner.corpus import Sentence
from crossling_ner.learning.arrays import Backward, Gradients, Noise, kept_scales, summed_by_row
from crossling_ner.learning.bilstm import bilstm
from crossling_ner.learning.context_embedders import LEARNING_CONTEXT_EMBEDDERS
from crossling_ner.learning.crf import Crf
from crossling_ner.learning.embedders import (
    LEARNING_EMBEDDERS,
    Embedder,
    Fixed,
    Lexicon,
    linear_gradients,
)
from crossling_ner.learning.examples import Example, allowed_tags
from crossling_ner.runtime.embedders.kinds import EMBEDDERS
from crossling_ner.runtime.neural import build_embedders, embedder_part
from crossling_ner.runtime.packing import Floats, Indices, Packing
from crossling_ner.runtime.parts import Part, build
from crossling_ner.runtime.stored import StoredModel
from crossling_ner.text.normalising import case_says_nothing, without_case
from crossling_ner.vectors.usage import UsageCounts

_CASELESS = "embedders.caseless"


class LearningNetwork:
    """
    The twin of the plugin's `CrosslingTagger`, whose config says what is dropped and how the loss
    is averaged. It reads the weights of `model` anew for each batch, so they may change in place.

    Args:
        model: One that began as a base.
        words: By language, every word that batches will hold.
        usage: By language, the counts that training reads.
    """

    def __init__(
        self,
        model: StoredModel,
        words: Mapping[str, Iterable[str]],
        usage: Mapping[str, UsageCounts],
    ) -> None:
        self._config = config = model.config
        self._whole = whole = Part(model, model.languages[0], model.languages)
        self._tags = model.tag_set(config["tag_scheme"])
        self._own_tags = {language: self._tags.own(language) for language in words}
        lexicon = Lexicon({name: _in_both_readings(own) for name, own in words.items()}, usage)
        numbers = count()
        self._numbers = {
            language: dict(zip(own, numbers, strict=False))
            for language, own in lexicon.words.items()
        }
        of_words, of_context, _ = build_embedders(whole)
        self._of_words = [self._word_embedder(name, lexicon) for name in of_words]
        self._of_context = [
            build(LEARNING_CONTEXT_EMBEDDERS, config["embedders"][name], embedder_part(whole, name))
            for name in of_context
        ]
        self._encoder = whole.shared("encoder", "encoder")
        self._decoder = whole.shared("decoder", "decoder")
        self._crf = Crf(self._decoder, self._tags)

    def loss(self, batch: Sequence[Example], noise: Noise) -> tuple[float, Gradients]:
        """The mean loss of `batch` and its gradients, with what `noise` hides from the network."""
        packing = Packing([len(example.tokens) for example in batch])
        inputs, rows, back_to_embedders = self._embed(batch, noise)
        kept_inputs = kept_scales(inputs.shape, self._config["dropout"], noise)
        states, back_to_inputs = bilstm(self._encoder, inputs * kept_inputs, rows, packing)
        kept_states = kept_scales(states.shape, self._config["output_dropout"], noise)
        states *= kept_states
        scores = self._decoder.linear("emission")(states)

        own = np.repeat([self._own_tags[e.language] for e in batch], packing.lengths, axis=0)
        allowed = allowed_tags(batch, self._tags)
        loss, of_scores, of_crf = self._crf.loss(scores, packing.lengths, own, allowed)
        share = 1 / (len(packing) if self._config.get("loss_per") == "token" else len(batch))
        of_scores *= share

        emission = self._decoder.child("emission")
        of_inputs, of_encoder = back_to_inputs(of_scores @ emission.weight("weight") * kept_states)
        return loss * share, {
            **{key: gradient * share for key, gradient in of_crf.items()},
            **linear_gradients(emission, states, of_scores),
            **of_encoder,
            **back_to_embedders(of_inputs * kept_inputs),
        }

    def _word_embedder(self, name: str, lexicon: Lexicon) -> Embedder:
        settings, part = self._config["embedders"][name], embedder_part(self._whole, name)
        if settings["type"] in LEARNING_EMBEDDERS:
            return build(LEARNING_EMBEDDERS, settings, part, lexicon)
        forward = {k: build(EMBEDDERS, settings, part.in_language(k)) for k in lexicon.words}
        return Fixed(forward, lexicon)  # type: ignore[arg-type]

    def _embed(self, batch: Sequence[Example], noise: Noise) -> tuple[Floats, Indices, Backward]:
        """Vectors and each token's row of them. Without context embedders, words share a row."""
        words, is_caseless, rows = self._readings(batch, noise)
        vectors, back_to_words = _side_by_side([embed(words, noise) for embed in self._of_words])
        vectors[is_caseless] += self._whole.weight(_CASELESS)

        def backward(slope: Floats) -> Gradients:
            return back_to_words(slope) | {_CASELESS: slope[is_caseless].sum(axis=0)}

        if not self._of_context:
            return vectors, rows, backward
        sentences, tokens = [Sentence(example.tokens) for example in batch], np.arange(len(rows))
        by_token = vectors[rows], lambda slope: backward(summed_by_row(slope, tokens, rows).values)
        outputs = [by_token, *(embed(sentences, noise) for embed in self._of_context)]
        vectors, back_to_all = _side_by_side(outputs)
        return vectors, tokens, back_to_all

    def _readings(self, batch: Sequence[Example], noise: Noise) -> tuple[Indices, Indices, Indices]:
        """The distinct words, which of them are read without case, and each token's among them."""
        readings: list[int] = []
        for language, tokens, _, _ in batch:
            numbers = self._numbers[language]
            is_drawn = noise is not None and noise.random() < self._config["caseless_rate"]
            if is_drawn or case_says_nothing(tokens):
                readings += [2 * numbers[without_case(token)] + 1 for token in tokens]
            else:
                readings += [2 * numbers[token] for token in tokens]
        distinct, rows = np.unique(readings, return_inverse=True)
        return distinct // 2, np.flatnonzero(distinct % 2), rows


def _in_both_readings(words: Iterable[str]) -> list[str]:
    distinct = dict.fromkeys(words)
    return list(distinct | dict.fromkeys(map(without_case, distinct)))


def _side_by_side(outputs: Sequence[tuple[Floats, Backward]]) -> tuple[Floats, Backward]:
    def backward(slope: Floats) -> Gradients:
        gradients: Gradients = {}
        start = 0
        for vectors, own_backward in outputs:
            gradients |= own_backward(slope[:, start : start + vectors.shape[1]].copy())
            start += vectors.shape[1]
        return gradients

    return np.hstack([vectors for vectors, _ in outputs]), backward
