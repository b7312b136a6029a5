"""`nlp.add_pipe("crossling_ner", config={"model": ...})`, found by spaCy through an entry point."""

import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Optional

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch

import crossling_ner
from crossling_ner.corpus.overlaps import first_that_fit
from crossling_ner.errors import UserError
from crossling_ner.locations import MODEL_FILE
from crossling_ner.runtime.model_file import parse_model_file
from crossling_ner.tagging.passages import Entity
from crossling_ner.tagging.tagger import Tagger


class EntityRecognizer:
    """
    Adds to `doc.ents`, with each one's probability as `ent._.confidence`. The text is split as the
    model's corpus was, and a spaCy token that an entity only partly covers is included whole.

    Args:
        model: As for `crossling_ner.load`.
        language: By default the model's target.
        device: As for `crossling_ner.load`.
        overwrite_ents: Replace the entities that earlier components set. Otherwise they stay, and
            one of ours that overlaps them is left out.
    """

    def __init__(
        self, model: str, language: str | None, device: str, overwrite_ents: bool = False
    ) -> None:
        self._language = language
        self._device = device
        self._overwrite_ents = overwrite_ents
        _add_extension()
        try:
            self._tagger: Tagger | UserError = crossling_ner.load(model, device=device)
        except UserError as error:
            # This may be a saved pipeline, whose own copy of the model is about to be given.
            self._tagger = error
        else:
            self._tagger.choose_language(language)

    @property
    def tagger(self) -> Tagger:
        if isinstance(self._tagger, UserError):
            raise self._tagger
        return self._tagger

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        _add_extension()  # a spawned process has not run the constructor
        for batch in minibatch(docs, batch_size):
            results = self.tagger.tag([doc.text for doc in batch], self._language)
            for doc, result in zip(batch, results, strict=True):
                self._set_entities(doc, result.entities)
                yield doc

    def to_disk(self, path: str | Path, *, exclude: Any = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        self.tagger.save(Path(path, MODEL_FILE))

    def from_disk(self, path: str | Path, *, exclude: Any = ()) -> "EntityRecognizer":
        if Path(path, MODEL_FILE).exists():  # a stored pipeline may only name its model
            self._tagger = crossling_ner.load(Path(path, MODEL_FILE), device=self._device)
        return self

    def to_bytes(self, *, exclude: Any = ()) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.to_disk(folder)
            return Path(folder, MODEL_FILE).read_bytes()

    def from_bytes(self, content: bytes, *, exclude: Any = ()) -> "EntityRecognizer":
        self._tagger = Tagger(parse_model_file(content), device=self._device)
        return self

    def _set_entities(self, doc: Doc, entities: Iterable[Entity]) -> None:
        earlier = [] if self._overwrite_ents else list(doc.ents)
        confidences: dict[Span, float] = {}
        for entity in entities:
            span = doc.char_span(entity.start, entity.end, entity.type, alignment_mode="expand")
            if span:
                confidences.setdefault(span, entity.confidence)
        kept = first_that_fit([*earlier, *confidences])
        for span in set(kept).difference(earlier):
            span._.confidence = confidences[span]
        doc.ents = kept


def _add_extension() -> None:
    if not Span.has_extension("confidence"):
        Span.set_extension("confidence", default=None)


@Language.factory(
    "crossling_ner",
    default_config={"language": None, "device": "cpu", "overwrite_ents": False},
    assigns=["doc.ents"],
)
def make_entity_recognizer(
    nlp: Language,
    name: str,
    model: str,
    language: Optional[str],
    device: str,
    overwrite_ents: bool = False,
) -> EntityRecognizer:
    return EntityRecognizer(model, language, device, overwrite_ents)
