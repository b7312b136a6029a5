"""What AllenNLP's vocabulary holds."""

from allennlp.data import Vocabulary

from crossling_ner.runtime.vocabulary import (
    CHARACTERS,
    LABELS,
    POS,
    escape,
    types_of,
    unescape,
    words_of,
)

__all__ = ["CHARACTERS", "LABELS", "POS", "entries", "escape", "types_of", "words_of"]


def entries(vocab: Vocabulary, namespace: str) -> list[str]:
    """A namespace's own tokens in order, unescaped, without padding or the unknown token."""
    if namespace not in vocab.get_namespaces():
        return []
    stored = vocab.get_index_to_token_vocabulary(namespace)
    start = 2 if vocab.is_padded(namespace) else 0
    return [unescape(stored[index]) for index in range(start, len(stored))]
