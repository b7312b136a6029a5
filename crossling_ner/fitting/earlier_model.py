"""What a `fit` needs to know of the model that it goes on from, besides its weights."""

from collections.abc import Sequence
from pathlib import Path

from crossling_ner.corpus import Sentence
from crossling_ner.errors import UserError
from crossling_ner.locations import ARCHIVE, MODEL_FILE
from crossling_ner.runtime.bases import is_base
from crossling_ner.runtime.opening import open_model
from crossling_ner.text.rules import SplittingRules


class EarlierModel:
    def __init__(self, path: Path) -> None:
        stored = open_model(path)
        if is_base(stored):
            raise UserError("is a base model; give it as --base, not --from", path)
        self.stored = stored
        self.card = stored.card
        self._rules = stored.manifest.splitting
        path = Path(path).resolve()
        self.name = path.parent.name if path.name in (ARCHIVE, MODEL_FILE) else path.name

    def types(self, language: str) -> list[str]:
        """Empty if the language is new to it."""
        return list(self.card.types.get(language, ()))

    def rules_to_keep(self, language: str, sentences: Sequence[Sentence]) -> SplittingRules | None:
        """
        Its rules for `language`, unless the new training `sentences` can teach better ones. A few
        corrections cannot: they would replace all that it knows of names inside words.
        """
        learned_from = sum(c.sentences or 0 for c in self.card.corpora if c.language == language)
        if sum(sentence.raw is not None for sentence in sentences) > learned_from / 2:
            return None
        return self._rules.get(language)
