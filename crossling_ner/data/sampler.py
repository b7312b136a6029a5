"""Batches of like lengths, with each language's share of an epoch under control."""

import math
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Optional

from allennlp.common.checks import ConfigurationError
from allennlp.common.util import is_distributed
from allennlp.data import BatchSampler, Instance
from allennlp.data.samplers import BucketBatchSampler
from torch import distributed


@BatchSampler.register("languages")
class LanguageBatchSampler(BucketBatchSampler):
    """
    Merges and shuffles the languages. `repeats` says how often an epoch holds each sentence of a
    language: 1 by default, 3 for three times, 0.25 for a fresh quarter in every epoch.

    In distributed training the reader gives every worker all the data. With `shard`, each worker
    then takes an equal number of one epoch's batches; without it, each sees them all.
    """

    def __init__(
        self,
        batch_size: int,
        repeats: Optional[dict[str, float]] = None,
        padding_noise: float = 0.1,
        shard: bool = True,
    ) -> None:
        super().__init__(batch_size, sorting_keys=["tokens"], padding_noise=padding_noise)
        self._repeats = repeats or {}
        self._workers = distributed.get_world_size() if shard and is_distributed() else 1
        if any(times < 0 for times in self._repeats.values()):
            raise ConfigurationError(f"expected repeats of 0 or more, got {self._repeats}")

    def get_batch_indices(self, instances: Sequence[Instance]) -> Iterator[list[int]]:
        epoch: list[int] = []
        for positions, size in self._shares(instances):
            whole, rest = divmod(size, len(positions))
            epoch += positions * whole + random.sample(positions, rest)
        drawn = super().get_batch_indices([instances[position] for position in epoch])
        batches = [[epoch[index] for index in batch] for batch in drawn]
        yield from self._own_share(batches) if self._workers > 1 else batches

    def get_num_batches(self, instances: Sequence[Instance]) -> int:
        sentences = sum(size for _, size in self._shares(instances))
        return math.ceil(sentences / self.batch_size) // self._workers

    def _own_share(self, batches: list[list[int]]) -> list[list[int]]:
        if len(batches) < self._workers:
            raise ConfigurationError(
                f"expected a batch for each of {self._workers} workers, got {len(batches)}"
            )
        # The trainer stops all workers when one runs out, so spare batches join others.
        for position in range(len(batches) % self._workers):
            batches[position].extend(batches.pop())
        distributed.broadcast_object_list(batches)
        return batches[distributed.get_rank() :: self._workers]

    def _shares(self, instances: Sequence[Instance]) -> Iterator[tuple[list[int], int]]:
        by_language = defaultdict(list)
        for position, instance in enumerate(instances):
            by_language[instance["language"].metadata].append(position)
        for language, positions in by_language.items():
            yield positions, math.ceil(len(positions) * self._repeats.get(language, 1))
