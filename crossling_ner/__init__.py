"""Named-entity recognition for languages with little tagged data, as an AllenNLP plugin."""

from importlib import import_module
from os import PathLike
from typing import TYPE_CHECKING, Any

from crossling_ner.errors import UserError

if TYPE_CHECKING:
    from crossling_ner.corpus import Sentence, Span, read_corpus
    from crossling_ner.fitting.api import fit
    from crossling_ner.fitting.inputs import PartlyMarked
    from crossling_ner.fitting.progress import Progress
    from crossling_ner.fitting.result import FitResult
    from crossling_ner.runtime.card import ModelCard
    from crossling_ner.tagging.evaluation import Evaluation, evaluate
    from crossling_ner.tagging.passages import Entity, TaggedText
    from crossling_ner.tagging.tagger import Tagger

__version__ = "0.3.0"
__all__ = [
    "Entity",
    "Evaluation",
    "FitResult",
    "ModelCard",
    "PartlyMarked",
    "Progress",
    "Sentence",
    "Span",
    "TaggedText",
    "Tagger",
    "UserError",
    "evaluate",
    "fit",
    "load",
    "read_corpus",
]

# Each is imported when it is first used, so that every command starts quickly.
_HOMES = {
    "Entity": "tagging.passages",
    "Evaluation": "tagging.evaluation",
    "FitResult": "fitting.result",
    "ModelCard": "runtime.card",
    "PartlyMarked": "fitting.inputs",
    "Progress": "fitting.progress",
    "Sentence": "corpus",
    "Span": "corpus",
    "TaggedText": "tagging.passages",
    "Tagger": "tagging.tagger",
    "evaluate": "tagging.evaluation",
    "fit": "fitting.api",
    "read_corpus": "corpus",
}


def load(path: str | PathLike[str], *, device: str = "cpu") -> "Tagger":
    """
    Open a model, without running anything in it.

    Args:
        path: The folder that training wrote, its `model.xner` or `model.tar.gz`, a base model's
            name, or `hf://OWNER/NAME[@REVISION]` on the Hugging Face hub.
        device: Any but "cpu" needs PyTorch, as in "cuda:0".
    """
    from crossling_ner.runtime.opening import open_model
    from crossling_ner.tagging.tagger import Tagger

    return Tagger(open_model(path), device=device)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
