"""All of a model's embedders, side by side."""

from collections.abc import Mapping, Sequence
from itertools import compress

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError

from crossling_ner.corpus import Sentence
from crossling_ner.modules.embedders.base import Embedder, WordEmbedder
from crossling_ner.modules.sharing import PerLanguage, Sharing


class EmbedderStack(torch.nn.Module):
    """Joins the word embedders' outputs and then the context embedders', each in order of name."""

    def __init__(self, embedders: Mapping[str, Lazy[Embedder]], sharing: Sharing) -> None:
        super().__init__()
        if not embedders:
            raise ConfigurationError("expected at least one embedder, got none")

        def build(name: str) -> PerLanguage[Embedder]:
            spec = embedders[name]
            return sharing.build(
                name, lambda group: spec.construct(languages=group, sharing=sharing)
            )

        parts = {name: build(name) for name in sorted(embedders)}
        self.parts = torch.nn.ModuleDict(parts)
        self._of_words = [p for p in parts.values() if isinstance(p.copies[0], WordEmbedder)]
        self._of_context = [p for p in parts.values() if p not in self._of_words]
        self.columns: dict[str, range] = {}
        """Where each embedder's output lies."""
        for name in sorted(parts, key=lambda name: parts[name] in self._of_context):
            start = self.get_output_dim()
            self.columns[name] = range(start, start + parts[name].get_output_dim())

    @property
    def is_context_free(self) -> bool:
        return not self._of_context

    def get_output_dim(self) -> int:
        return sum(map(len, self.columns.values()))

    def embed_words(self, words: Sequence[str], language: str) -> torch.Tensor:
        return torch.cat([part[language](words, language) for part in self._of_words], dim=1)

    def forward(
        self, sentences: Sequence[Sentence], languages: Sequence[str], mask: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """
        Vectors, and each token's row among them, shaped like `mask`. Without a context embedder,
        a language's equal words share a row.
        """
        blocks: list[torch.Tensor] = []
        ids = torch.zeros_like(mask, dtype=torch.long)
        for language in dict.fromkeys(languages):
            own = [name == language for name in languages]
            vectors, rows = self._embed(list(compress(sentences, own)), language, mask.device)
            ids[mask & mask.new_tensor(own).unsqueeze(1)] = rows + sum(map(len, blocks))
            blocks.append(vectors)
        return (torch.cat(blocks) if len(blocks) > 1 else blocks[0]), ids

    def _embed(
        self, sentences: Sequence[Sentence], language: str, device: torch.device
    ) -> tuple[torch.Tensor, torch.Tensor]:
        distinct: dict[str, int] = {}
        numbers = [distinct.setdefault(t, len(distinct)) for s in sentences for t in s.tokens]
        rows = torch.tensor(numbers, device=device)
        if self.is_context_free:
            return self.embed_words(list(distinct), language), rows
        blocks = [part[language](sentences, language) for part in self._of_context]
        if self._of_words:
            blocks.insert(0, self.embed_words(list(distinct), language).index_select(0, rows))
        return torch.cat(blocks, dim=1), torch.arange(len(rows), device=device)
