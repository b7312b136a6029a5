"""What the character-level embedders share: words as rows of character ids."""

import string
from collections.abc import Sequence

import numpy as np
import torch
from allennlp.data import Vocabulary
from allennlp.modules.token_embedders import TokenCharactersEncoder

from crossling_ner.data import namespaces
from crossling_ner.modules.embedders.base import WordEmbedder
from crossling_ner.text.word_shapes import romanised

PADDING, UNKNOWN, WORD_START, WORD_END = range(4)

_WORDS_AT_A_TIME = 256


class SpellingEmbedder(WordEmbedder):
    """
    Case is kept. A word over `max_characters` loses its middle, since its ends matter most.
    With `romanise`, every script is read in plain Latin letters, so languages share an alphabet.
    """

    encoder: TokenCharactersEncoder

    def __init__(self, vocab: Vocabulary, max_characters: int, romanise: bool = False) -> None:
        super().__init__()
        self._romanise = romanise
        characters = (
            string.printable if romanise else namespaces.entries(vocab, namespaces.CHARACTERS)
        )
        self._ids = {character: n for n, character in enumerate(characters, WORD_END + 1)}
        self._max_characters = max_characters
        self.alphabet_size = WORD_END + 1 + len(characters)

    def get_output_dim(self) -> int:
        return self.encoder.get_output_dim()

    def spell(self, word: str) -> list[int]:
        if self._romanise:
            word = romanised(word)
        if len(word) > self._max_characters:
            half = self._max_characters // 2
            word = word[:half] + word[-half:]
        get = self._ids.get
        return [WORD_START, *[get(character, UNKNOWN) for character in word], WORD_END]

    def forward(self, words: Sequence[str], language: str) -> torch.Tensor:
        # Most words are short, so groups of like length hold far less padding than one block.
        order = sorted(range(len(words)), key=lambda position: len(words[position]))
        groups = np.array_split(order, 1 + len(words) // _WORDS_AT_A_TIME)
        vectors = [self._encode([words[n] for n in group]) for group in groups if len(group)]
        return torch.cat(vectors).index_select(0, self.ids(order).argsort())

    def _encode(self, words: Sequence[str]) -> torch.Tensor:
        spellings = [self.spell(word) for word in words]
        ids = np.zeros((1, len(words), max(map(len, spellings))), dtype=np.int64)
        for row, spelling in zip(ids[0], spellings, strict=True):
            row[: len(spelling)] = spelling
        return self.encoder(torch.from_numpy(ids).to(self.device))[0]
