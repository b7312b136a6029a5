"""The subword table: a multilingual transformer's input embeddings, reduced, with its tokenizer."""

import logging
import re
from pathlib import Path

import numpy as np

from crossling_ner.errors import UserError, shorten
from crossling_ner.vectors.store import table_folder
from crossling_ner.vectors.table import VectorTable, refuse_to_overwrite, write_table

logger = logging.getLogger(__name__)

DEFAULT_MODEL = "FacebookAI/xlm-roberta-base"
TOKENIZER_FILE = "tokenizer.json"


def subword_table_name(model: str) -> str:
    if model == DEFAULT_MODEL:
        return "multi.subwords"
    source = str(Path(model).resolve()) if Path(model).is_dir() else model
    return "multi.subwords-" + re.sub(r"[^\w.]+", "-", source).strip("-")[-100:]


def cached_subword_table(model: str = DEFAULT_MODEL) -> VectorTable:
    folder = table_folder(subword_table_name(model))
    return VectorTable(folder) if folder.exists() else build_subword_table(model, folder)


def build_subword_table(
    model: str, folder: Path, *, width: int = 256, overwrite: bool = False
) -> VectorTable:
    """`model` is a Hugging Face name or folder. Its embeddings are centred and reduced by PCA."""
    from tokenizers import Tokenizer
    from transformers import AutoModel, AutoTokenizer
    from transformers.utils import logging as transformers_logging

    refuse_to_overwrite(folder, overwrite)
    logger.info("Building the subword table from %s; this is done once", model)
    transformers_logging.set_verbosity_error()
    try:
        rules = AutoTokenizer.from_pretrained(model).backend_tokenizer.to_str()
        embeddings = (
            AutoModel.from_pretrained(model).get_input_embeddings().weight.detach().float().numpy()
        )
    except (OSError, ValueError, AttributeError) as error:
        raise UserError(
            f"cannot load the transformer {model} ({shorten(str(error), 120)}); check the name and "
            "the connection, and use Python 3.11 or 3.12, whose transformers reads safetensors"
        ) from None

    tokenizer = Tokenizer.from_str(rules)
    pieces = [
        tokenizer.id_to_token(n) or f"<unused {n}>" for n in range(tokenizer.get_vocab_size())
    ]
    embeddings = embeddings[: len(pieces)]
    embeddings -= embeddings.mean(axis=0)
    _, axes = np.linalg.eigh((embeddings.T @ embeddings).astype(np.float64))
    reduced = embeddings @ axes[:, ::-1][:, :width].astype(np.float32)
    reduced /= reduced.std()
    return write_table(
        folder,
        pieces,
        reduced,
        precision="int8",
        facts={"method": "subwords", "model": Path(model).name},
        files={TOKENIZER_FILE: _for_both_stacks(rules).encode()},
        overwrite=overwrite,
    )


def _for_both_stacks(rules: str) -> str:
    """Spell the tokenizer's settings so that tokenizers 0.12, on the stock stack, reads them."""
    rules = rules.replace(',"byte_fallback":false', "").replace(',"ignore_merges":false', "")
    return rules.replace('"prepend_scheme":"always","split":true', '"add_prefix_space":true')
