"""Batches of like lengths, with each language's share of an epoch under control."""

import math
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Optional

from allennlp.common.checks import ConfigurationError
from allennlp.data import BatchSampler, Instance
from allennlp.data.samplers import BucketBatchSampler


@BatchSampler.register("languages")
class LanguageBatchSampler(BucketBatchSampler):
    """
    Merges and shuffles the languages. `repeats` says how often an epoch holds each sentence of a
    language: 1 by default, 3 for three times, 0.25 for a fresh quarter in every epoch.
    """

    def __init__(
        self,
        batch_size: int,
        repeats: Optional[dict[str, float]] = None,
        padding_noise: float = 0.1,
    ) -> None:
        super().__init__(batch_size, sorting_keys=["tokens"], padding_noise=padding_noise)
        self._repeats = repeats or {}
        if any(times < 0 for times in self._repeats.values()):
            raise ConfigurationError(f"expected repeats of 0 or more, got {self._repeats}")

    def get_batch_indices(self, instances: Sequence[Instance]) -> Iterator[list[int]]:
        epoch: list[int] = []
        for positions, size in self._shares(instances):
            whole, rest = divmod(size, len(positions))
            epoch += positions * whole + random.sample(positions, rest)
        for batch in super().get_batch_indices([instances[position] for position in epoch]):
            yield [epoch[index] for index in batch]

    def get_num_batches(self, instances: Sequence[Instance]) -> int:
        return math.ceil(sum(size for _, size in self._shares(instances)) / self.batch_size)

    def _shares(self, instances: Sequence[Instance]) -> Iterator[tuple[list[int], int]]:
        by_language = defaultdict(list)
        for position, instance in enumerate(instances):
            by_language[instance["language"].metadata].append(position)
        for language, positions in by_language.items():
            yield positions, math.ceil(len(positions) * self._repeats.get(language, 1))
