"""How `fit` trains a model. `fitting.plan` decides it, and the model keeps it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

_EMBEDDERS_OF_A_BASE = {"capitalisation", "character_cnn", "ngrams", "usage"}
_EMBEDDERS_BESIDE_THEM = {"gazetteer", "language", "neighbours", "subwords", "word_vectors"}


@dataclass(frozen=True, kw_only=True)
class Recipe:
    from_base: bool
    """The network began as a base's, and NumPy trains it. Any other takes AllenNLP."""
    is_ample: bool = False
    """Word vectors replace the base, the subwords and the n-grams."""
    has_transformer: bool = False
    tag_scheme: str = "iobes"
    epochs: int = 0
    keep_from_epoch: int = 0
    """The first epoch that dev sentences may choose."""
    repeats: Mapping[str, float] = field(default_factory=dict)
    """How often an epoch holds each sentence, by language."""
    pace: float = 1.0
    """Multiplies the usual rates of learning from a base."""
    dropout: float = 0.3
    """Of the embedders' output, in a network from a base."""
    gold_copies: int = 1
    """How many times over the tagged sentences count beside a teacher's."""
    self_labelled_share: float = 0.0
    """Of the target's sentences, how many make room for text that the model has labelled."""

    @property
    def mentions_agree(self) -> bool:
        """Whether a name's earlier mentions in its document inform it."""
        return self.from_base or self.is_ample

    @classmethod
    def of_unrecorded(cls, config: Mapping[str, Any]) -> "Recipe":
        """What the `config` of a model that keeps no recipe, as in archive format 2, shows."""
        kinds = set(map(_kind_of, config.get("embedders", {}).values()))
        reads_caseless = bool(config.get("caseless_rate"))
        from_base = (
            reads_caseless
            and _EMBEDDERS_OF_A_BASE <= kinds <= _EMBEDDERS_OF_A_BASE | _EMBEDDERS_BESIDE_THEM
            and (_kind_of(config["encoder"]), config["decoder"]) == ("bilstm", {"type": "crf"})
            and set(config.get("sharing") or ()) <= {"projector"}
        )
        return cls(
            from_base=from_base,
            is_ample=reads_caseless and not from_base,
            has_transformer="transformer" in kinds,
            tag_scheme=config.get("tag_scheme", "iobes"),
        )


def _kind_of(part: Any) -> str:
    return part["type"] if isinstance(part, Mapping) else part
