"""BilBOWA's inner loops, compiled. They release the GIL, so threads share the vectors unlocked."""

import numpy as np
from numpy.typing import NDArray

from crossling_ner.vectors.compiling import compiled

Floats = NDArray[np.float32]
Ids = NDArray[np.int32]


@compiled
def _next(state: NDArray[np.uint64]) -> int:
    """31 random bits from Knuth's MMIX generator; one state for each job keeps threads apart."""
    state[0] = state[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return np.int64(state[0] >> np.uint64(33))  # type: ignore[return-value]


@compiled
def _thin_out(ids: Ids, keep: Floats, state: NDArray[np.uint64], kept: Ids) -> int:
    """Copy to `kept` the words that survive subsampling, and return their number."""
    count = 0
    for word in ids:
        if word >= 0 and _next(state) < keep[word] * 2147483648.0:
            kept[count] = word
            count += 1
    return count


@compiled
def skip_gram_step(
    vectors: Floats, contexts: Floats, word: int, targets: Ids, rate: float, change: Floats
) -> None:
    """One SGD step of negative sampling: `targets[0]` is a true neighbour, the rest noise."""
    width = vectors.shape[1]
    vector = vectors[word]
    change[:] = 0
    for n in range(len(targets)):
        if n and targets[n] == targets[0]:
            continue
        context = contexts[targets[n]]
        score = np.float32(0)
        for i in range(width):
            score += vector[i] * context[i]
        probability = np.float32(1) / (np.float32(1) + np.exp(-max(score, np.float32(-30))))
        step = np.float32(rate) * (np.float32(n == 0) - probability)
        for i in range(width):
            change[i] += step * context[i]
        for i in range(width):
            context[i] += step * vector[i]
    for i in range(width):
        vector[i] += change[i]


@compiled
def train_text(
    vectors: Floats,
    contexts: Floats,
    ids: Ids,
    keep: Floats,
    noise: Ids,
    window: int,
    negatives: int,
    rate: float,
    state: NDArray[np.uint64],
) -> None:
    """Skip-gram over `ids`, in which -1 ends a line. `noise` has a power of two of entries."""
    line = np.empty(len(ids), np.int32)
    targets = np.empty(negatives + 1, np.int32)
    change = np.empty(vectors.shape[1], np.float32)
    start = 0
    for end in range(len(ids) + 1):
        if end < len(ids) and ids[end] != -1:
            continue
        length = _thin_out(ids[start:end], keep, state, line)
        start = end + 1
        for centre in range(length):
            reach = 1 + _next(state) % window
            targets[0] = line[centre]
            # One draw of noise serves the whole window, so those rows stay in the cache.
            for n in range(negatives):
                targets[n + 1] = noise[_next(state) & (len(noise) - 1)]
            for other in range(max(0, centre - reach), min(length, centre + reach + 1)):
                if other != centre:
                    skip_gram_step(vectors, contexts, line[other], targets, rate, change)


@compiled
def alignment_step(
    left_vectors: Floats, left: Ids, right_vectors: Floats, right: Ids, rate: float, clip: float
) -> None:
    """One SGD step on the squared distance between two sentences' mean vectors."""
    width = left_vectors.shape[1]
    gap = np.zeros(width, np.float32)
    sides = (
        (left_vectors, left, np.float32(1 / len(left))),
        (right_vectors, right, np.float32(-1 / len(right))),
    )
    for vectors, words, share in sides:
        for word in words:
            vector = vectors[word]
            for i in range(width):
                gap[i] += share * vector[i]
    bound = np.float32(clip)
    for vectors, words, share in sides:
        step = np.minimum(np.maximum(np.float32(2 * rate) * share * gap, -bound), bound)
        for word in words:
            vector = vectors[word]
            for i in range(width):
                vector[i] -= step[i]


@compiled
def train_pairs(
    left: tuple[Floats, Ids, NDArray[np.int64], Floats],
    right: tuple[Floats, Ids, NDArray[np.int64], Floats],
    count: int,
    rate: float,
    clip: float,
    state: NDArray[np.uint64],
) -> None:
    """Align `count` random line pairs. A side is its vectors, ids, line starts and keep rates."""
    left_vectors, left_ids, left_starts, left_keep = left
    right_vectors, right_ids, right_starts, right_keep = right
    for _ in range(count):
        line = _next(state) % (len(left_starts) - 1)
        one = left_ids[left_starts[line] : left_starts[line + 1]].copy()
        other = right_ids[right_starts[line] : right_starts[line + 1]].copy()
        one = one[: _thin_out(one, left_keep, state, one)]
        other = other[: _thin_out(other, right_keep, state, other)]
        if len(one) and len(other):
            alignment_step(left_vectors, one, right_vectors, other, rate, clip)
