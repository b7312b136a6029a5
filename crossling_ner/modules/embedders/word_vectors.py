"""Pretrained word vectors, fine-tuned, with the paper's linear projector."""

from collections.abc import Sequence
from functools import cached_property
from typing import Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary

from crossling_ner.data import namespaces
from crossling_ner.modules.embedders.base import Embedder, WordEmbedder
from crossling_ner.modules.sharing import PerLanguage, Sharing
from crossling_ner.modules.word_table import WordTable
from crossling_ner.runtime.embedders.word_vectors import (
    CorrectionRows,
    lookup_forms,
    pretrained_vectors,
)
from crossling_ner.runtime.packing import Floats
from crossling_ner.vectors.table import VectorTable


class FineTunedVectors(torch.nn.Module):
    """
    One language's frozen table plus a learned correction for each training word. That is
    fine-tuning, but the optimizer and checkpoints never touch the words that training lacks.
    """

    def __init__(
        self,
        table: VectorTable | None,
        width: int,
        training_words: Sequence[str],
        norm: float | None,
    ) -> None:
        super().__init__()
        self.table = table
        self.width = width
        self._norm = norm
        self.rows_of = CorrectionRows(table, training_words)
        self.corrections = WordTable(len(self.rows_of.of_entry) + 1, width, padding_idx=0)

    def forward(self, words: Sequence[str], dropout: float) -> torch.Tensor:
        device = self.corrections.weight.device
        own_rows = self.rows_of(words)
        rows = torch.tensor(own_rows, device=device)
        if self.training and dropout:
            rows = rows * (torch.rand(len(words), device=device) >= dropout)
        corrections = self.corrections(rows)
        if self.table is None:
            return corrections
        if self.training and all(own_rows):
            vectors = self._pretrained_by_row[own_rows]
        else:
            vectors = pretrained_vectors(self.table, words, self._norm)
        return corrections + torch.from_numpy(vectors).to(device)

    @cached_property
    def _pretrained_by_row(self) -> Floats:
        """The training words' vectors, which are slow to look up and decode for every batch."""
        assert self.table is not None
        return pretrained_vectors(self.table, ["", *self.rows_of.of_entry], self._norm)


@Embedder.register("word_vectors")
class WordVectors(WordEmbedder):
    """
    `tables` names each language's table; a language given null learns vectors of `width` from
    nothing. With `projector_size`, a linear map follows, whose sharing is the part "projector";
    without it the tables must lie in one space. Pretrained vectors are scaled to length `norm`.
    `word_dropout` hides a word's learned part, as it is hidden for every new word. `lowercase` and
    `digits_as_zero` change a word before it is looked up.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        languages: list[str],
        sharing: Sharing,
        tables: dict[str, Optional[str]],
        projector_size: Optional[int] = None,
        width: int = 100,
        lowercase: bool = False,
        digits_as_zero: bool = False,
        fine_tune: bool = True,
        norm: Optional[float] = 8.0,
        word_dropout: float = 0.0,
    ) -> None:
        super().__init__()
        self._lowercase = lowercase
        self._digits_as_zero = digits_as_zero
        self._word_dropout = word_dropout
        if missing := set(languages) - set(tables):
            raise ConfigurationError(f"expected a table or null for {sorted(missing)} in `tables`")
        opened = {k: self.attach_table(name) for k in languages if (name := tables[k])}
        width = next((table.width for table in opened.values()), width)

        def fine_tuned(group: list[str]) -> FineTunedVectors:
            table = opened.get(group[0])
            words = namespaces.entries(vocab, namespaces.words_of(group[0]))
            learned = self._normalise(words) if fine_tune or table is None else []
            return FineTunedVectors(table, table.width if table else width, learned, norm)

        self.vectors = PerLanguage([[language] for language in languages], fine_tuned)

        def common_width(group: list[str]) -> int:
            widths = {k: self.vectors[k].width for k in group if k in languages}
            if len(set(widths.values())) > 1:
                raise ConfigurationError(
                    f"expected tables of one width, got {widths}; give each a private projector"
                )
            return max(widths.values(), default=width)

        self._size = projector_size or common_width(languages)
        self.projector = None
        if projector_size:
            self.projector = sharing.build(
                "projector", lambda group: torch.nn.Linear(common_width(group), self._size)
            )

    def get_output_dim(self) -> int:
        return self._size

    def forward(self, words: Sequence[str], language: str) -> torch.Tensor:
        vectors = self.vectors[language](self._normalise(words), self._word_dropout)
        return vectors if self.projector is None else self.projector[language](vectors)

    def _normalise(self, words: Sequence[str]) -> Sequence[str]:
        return lookup_forms(words, self._lowercase, self._digits_as_zero)
