"""The embedders that run without PyTorch, by registered name."""

from collections.abc import Callable

from crossling_ner.runtime.embedders.base import ContextEmbedder, WordEmbedder
from crossling_ner.runtime.embedders.character_cnn import CharacterCnn
from crossling_ner.runtime.embedders.characters import Characters
from crossling_ner.runtime.embedders.frozen_transformer import FrozenTransformer
from crossling_ner.runtime.embedders.gazetteer import GazetteerEmbedder
from crossling_ner.runtime.embedders.lookups import Capitalisation, LanguageMarker, Ngrams, Suffix
from crossling_ner.runtime.embedders.subwords import Subwords
from crossling_ner.runtime.embedders.untagged import Neighbours, Usage
from crossling_ner.runtime.embedders.word_vectors import WordVectors

EMBEDDERS: dict[str, Callable[..., WordEmbedder | ContextEmbedder]] = {
    "capitalisation": Capitalisation,
    "character_cnn": CharacterCnn,
    "characters": Characters,
    "frozen_transformer": FrozenTransformer,
    "gazetteer": GazetteerEmbedder,
    "language": LanguageMarker,
    "neighbours": Neighbours,
    "ngrams": Ngrams,
    "subwords": Subwords,
    "suffix": Suffix,
    "usage": Usage,
    "word_vectors": WordVectors,
}
