"""
Makes the subword table that ships in the package, by product quantisation of the one that
`crossling-ner vectors subwords` builds from XLM-R. The bases must be trained again after it.

    ./run python tools/make_subword_table.py
"""

import json

import numpy as np
from numpy.typing import NDArray

from crossling_ner.locations import BUNDLED_SUBWORDS
from crossling_ner.vectors.pretrained import DEFAULT_MODEL, TOKENIZER_FILE
from crossling_ner.vectors.subwords import cached_subword_table
from crossling_ner.vectors.table import FORMAT_VERSION
from crossling_ner.vectors.table_pieces import quick_tokenizer_files

STRETCHES, CHOICES = 64, 256
SAMPLE, ROUNDS = 30_000, 15
ROWS_AT_A_TIME = 1000

Floats = NDArray[np.float32]


def nearest(points: Floats, centroids: Floats) -> NDArray[np.int64]:
    offsets = (centroids**2).sum(axis=1) / 2
    blocks = np.array_split(points, len(points) // ROWS_AT_A_TIME)
    return np.concatenate([(block @ centroids.T - offsets).argmax(axis=1) for block in blocks])


def k_means(points: Floats, random: np.random.Generator) -> Floats:
    points = random.choice(points, SAMPLE, replace=False)
    centroids = points[:CHOICES].copy()
    for _ in range(ROUNDS):
        choices = nearest(points, centroids)
        counts = np.bincount(choices, minlength=CHOICES)[:, None]
        sums = np.stack([np.bincount(choices, column, CHOICES) for column in points.T], axis=1)
        np.divide(sums, counts, out=centroids, where=counts > 0)
    return centroids


def balanced_axes(width: int) -> NDArray[np.int64]:
    """The principal axes dealt out back and forth, so that each stretch varies about as much."""
    dealt = np.arange(width).reshape(-1, STRETCHES)
    dealt[1::2] = dealt[1::2, ::-1].copy()
    return dealt.T.ravel()


def main() -> None:
    exact = cached_subword_table(DEFAULT_MODEL)
    axes = balanced_axes(exact.width)
    vectors = exact.decode(exact.rows)[:, axes]
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    stretches = (vectors / lengths).reshape(len(vectors), STRETCHES, -1).transpose(1, 0, 2).copy()
    random = np.random.default_rng(0)
    centroids = np.stack([k_means(points, random) for points in stretches])
    codes = np.stack(list(map(nearest, stretches, centroids)), axis=1).astype(np.uint8)
    decoded = centroids[np.arange(STRETCHES), codes].reshape(vectors.shape)
    decoded_lengths = np.linalg.norm(decoded, axis=1, keepdims=True)
    cosine = ((decoded / decoded_lengths) * (vectors / lengths)).sum(axis=1).mean()

    quick = quick_tokenizer_files(exact)
    facts = exact.facts | {"format": FORMAT_VERSION, "axes": axes.tolist()}
    folder = BUNDLED_SUBWORDS
    folder.mkdir(exist_ok=True)
    np.save(folder / "codes.npy", codes)
    np.save(folder / "centroids.npy", centroids)
    np.save(folder / "scales.npy", (lengths / decoded_lengths).ravel().astype(np.float16))
    np.save(folder / "piece_scores.npy", quick["piece_scores.npy"])
    (folder / TOKENIZER_FILE).write_bytes(quick[TOKENIZER_FILE].tobytes())
    for name, value in (("table.json", facts), ("words.json", exact.words)):
        text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
        (folder / name).write_text(text, encoding="utf-8")
    print(f"Mean cosine with the exact vectors: {cosine:.3f}")


if __name__ == "__main__":
    main()
