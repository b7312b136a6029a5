"""`nlp.add_pipe("crossling_ner", config={"model": ...})`, found by spaCy through an entry point."""

from collections.abc import Iterable, Iterator
from typing import Optional

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch

import crossling_ner


class EntityRecognizer:
    """
    Sets `doc.ents`, with each one's probability as `ent._.confidence`. The text is split as the
    model's corpus was, and a spaCy token that an entity only partly covers is included whole.
    """

    def __init__(self, model: str, language: str | None, device: str) -> None:
        self._tagger = crossling_ner.load(model, device=device)
        self._language = self._tagger.choose_language(language)
        Span.set_extension("confidence", default=None, force=True)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            results = self._tagger.tag([doc.text for doc in batch], self._language)
            for doc, result in zip(batch, results, strict=True):
                spans: list[Span] = []
                for entity in result.entities:
                    span = doc.char_span(
                        entity.start, entity.end, entity.type, alignment_mode="expand"
                    )
                    if span and (not spans or spans[-1].end <= span.start):
                        span._.confidence = entity.confidence
                        spans.append(span)
                doc.ents = spans
                yield doc


@Language.factory(
    "crossling_ner", default_config={"language": None, "device": "cpu"}, assigns=["doc.ents"]
)
def make_entity_recognizer(
    nlp: Language, name: str, model: str, language: Optional[str], device: str
) -> EntityRecognizer:
    return EntityRecognizer(model, language, device)
