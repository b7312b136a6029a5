"""The subword table: a multilingual transformer's input embeddings, reduced, with its tokenizer."""

import logging
import re
from pathlib import Path

import numpy as np

from crossling_ner.vectors.pretrained import (
    DEFAULT_MODEL,
    TOKENIZER_FILE,
    load_default_embeddings,
    load_pretrained,
)
from crossling_ner.vectors.store import table_folder
from crossling_ner.vectors.table import VectorTable, refuse_to_overwrite, write_table

logger = logging.getLogger(__name__)


def subword_table_name(model: str) -> str:
    if model == DEFAULT_MODEL:
        return "multi.subwords"
    source = str(Path(model).resolve()) if Path(model).is_dir() else model
    return "multi.subwords-" + re.sub(r"[^\w.]+", "-", source).strip("-")[-100:]


def cached_subword_table(model: str, *, offline: bool = False) -> VectorTable:
    """The table under the vectors root, which `build_subword_table` makes on the first call."""
    folder = table_folder(subword_table_name(model))
    if folder.exists():
        return VectorTable(folder)
    return build_subword_table(model, folder, offline=offline)


def build_subword_table(
    model: str,
    folder: Path,
    *,
    width: int = 256,
    overwrite: bool = False,
    offline: bool = False,
) -> VectorTable:
    """
    `model` is a Hugging Face name or folder. Its embeddings are centred and reduced by PCA to
    `width`.
    """
    refuse_to_overwrite(folder, overwrite)
    if not offline:
        logger.info("Building the subword table from %s; this is done once", model)
    if model == DEFAULT_MODEL:
        pretrained = load_default_embeddings(offline=offline)
    else:
        pretrained = load_pretrained(model, offline=offline)
    embeddings = pretrained.embeddings
    embeddings -= embeddings.mean(axis=0)
    _, axes = np.linalg.eigh((embeddings.T @ embeddings).astype(np.float64))
    reduced = embeddings @ axes[:, ::-1][:, :width].astype(np.float32)
    # An axis may come out pointing either way, so each is turned to have its longer tail positive.
    skews = np.einsum("ij,ij,ij->j", reduced, reduced, reduced, dtype=np.float64)
    reduced /= np.where(skews < 0, -1, 1).astype(np.float32) * reduced.std()
    return write_table(
        folder,
        pretrained.pieces,
        reduced,
        precision="int8",
        facts={"method": "subwords", "model": Path(model).name, "revision": pretrained.revision},
        files={TOKENIZER_FILE: pretrained.tokenizer},
        overwrite=overwrite,
    )
