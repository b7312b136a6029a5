"""Our vector tables for AllenNLP's own models."""

from typing import Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.modules.token_embedders import Embedding, TokenEmbedder

from crossling_ner.errors import without_traceback
from crossling_ner.vectors.store import open_table


@TokenEmbedder.register("table_embedding")
class TableEmbedding(Embedding):
    """
    AllenNLP's "embedding", started from a table, which may be narrower than `embedding_dim`.
    The table's argument is called `pretrained_file` because archives then load without it.
    """

    def __init__(
        self, vocab: Vocabulary, embedding_dim: int, pretrained_file: Optional[str] = None
    ) -> None:
        super().__init__(embedding_dim, vocab=vocab)
        if pretrained_file is None:
            return
        with without_traceback():
            table = open_table(pretrained_file)
        if table.width > embedding_dim:
            raise ConfigurationError(
                f"expected an `embedding_dim` of {table.width} or more, got {embedding_dim}"
            )
        rows = {
            word: row
            for word, row in vocab.get_token_to_index_vocabulary().items()
            if word in table
        }
        self.weight.data[list(rows.values()), : table.width] = torch.from_numpy(
            table.lookup(list(rows))
        )
