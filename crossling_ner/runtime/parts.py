"""Finding each part's settings and weights in a stored model."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from crossling_ner.runtime.packing import Floats
from crossling_ner.runtime.stored import StoredModel

T = TypeVar("T")

_ACTIVATIONS: dict[str, Callable[[Floats], Floats]] = {
    "linear": lambda values: values,
    "relu": lambda values: np.maximum(values, 0),
    "tanh": np.tanh,
    "sigmoid": lambda values: (np.tanh(values / 2) + 1) / 2,
    "hardtanh": lambda values: values.clip(-1, 1),
}


class NeedsTorch(Exception):
    """A model has a part, or a setting of one, that the runtime does not know."""


def sharing_groups(mode: Any, languages: Sequence[str]) -> list[list[str]]:
    """
    The languages that each copy of a part serves.

    Args:
        mode: "shared", "private", or groups of languages, where one in no group is private.
        languages: All of the model's.
    """
    groups = [list(languages)] if mode == "shared" else [] if mode == "private" else mode
    grouped = {language for group in groups for language in group}
    return groups + [[language] for language in languages if language not in grouped]


@dataclass(frozen=True)
class Part:
    """One language's view of a part: the weights whose keys start with `prefix`."""

    model: StoredModel
    language: str
    group: Sequence[str]
    """The languages that share this copy of the part."""
    prefix: str = ""

    def weight(self, key: str) -> Floats:
        return self.model.weights[self.prefix + key].astype(np.float32, copy=False)

    def linear(self, key: str) -> Callable[[Floats], Floats]:
        """The `torch.nn.Linear` at `key`."""
        weight, bias = self.weight(f"{key}.weight"), self.weight(f"{key}.bias")
        return lambda inputs: inputs @ weight.T + bias

    def in_language(self, language: str) -> "Part":
        """Another of the `group`'s view of the same part."""
        return replace(self, language=language)

    def child(self, key: str) -> "Part":
        return replace(self, prefix=f"{self.prefix}{key}.")

    def shared(self, key: str, name: str) -> "Part":
        """This language's copy of the module at `key`, which the model's `sharing` calls `name`."""
        mode = (self.model.config.get("sharing") or {}).get(name, "shared")
        return self._own_copy(key, sharing_groups(mode, self.model.languages))

    def private(self, key: str) -> "Part":
        """This language's copy of the module at `key`, which each of the `group` has one of."""
        return self._own_copy(key, sharing_groups("private", self.group))

    def _own_copy(self, key: str, groups: list[list[str]]) -> "Part":
        number = next(n for n, group in enumerate(groups) if self.language in group)
        return replace(self.child(f"{key}.copies.{number}"), group=groups[number])


def build(kinds: Mapping[str, Callable[..., T]], config: Any, *arguments: Any) -> T:
    """
    Build a part as AllenNLP would, or raise `NeedsTorch`: no setting is ever passed over.

    Args:
        kinds: Constructors by registered name.
        config: A registered name, or an object of `type` and the part's settings.
        arguments: For the constructor, before the settings.
    """
    settings = dict(config) if isinstance(config, Mapping) else {"type": config}
    name = settings.pop("type", None)
    if name not in kinds:
        raise NeedsTorch(f"the part {name!r}")
    try:
        inspect.signature(kinds[name]).bind(*arguments, **settings)
    except TypeError:
        raise NeedsTorch(f"a setting of the part {name!r}") from None
    return kinds[name](*arguments, **settings)


def activation_named(config: Any) -> Callable[[Floats], Floats]:
    """The activation that `config` names."""
    name = config.get("type") if isinstance(config, Mapping) and len(config) == 1 else config
    if not isinstance(name, str) or name not in _ACTIVATIONS:
        raise NeedsTorch(f"the activation {name!r}")
    return _ACTIVATIONS[name]
