"""Named-entity recognition for languages with little tagged data, as an AllenNLP plugin."""

from os import PathLike
from typing import TYPE_CHECKING

from crossling_ner.errors import UserError
from crossling_ner.stack import import_allennlp

if TYPE_CHECKING:
    from crossling_ner.tagging.tagger import Tagger

__version__ = "0.1.0"
__all__ = ["UserError", "load"]


def load(path: str | PathLike[str], *, device: str = "cpu") -> "Tagger":
    """Open a `model.tar.gz`, or the folder that holds one, without running anything in it."""
    import_allennlp()
    from crossling_ner.tagging.archive import load_model
    from crossling_ner.tagging.tagger import Tagger

    return Tagger(load_model(path, device))
