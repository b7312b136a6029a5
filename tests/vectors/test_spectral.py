import numpy as np
import pytest

from crossling_ner.vectors import spectral
from crossling_ner.vectors.plain_text import encode_text

WIDTH = 4


@pytest.fixture
def lines():
    generator = np.random.default_rng(0)
    following = generator.dirichlet(np.full(12, 0.2), size=12)
    lines = []
    for _ in range(400):
        line = [generator.integers(12)]
        while len(line) < 3 or generator.random() < 0.8:
            line.append(generator.choice(12, p=following[line[-1]]))
        lines.append([f"w{word}" for word in line])
    return lines


def one_hot(lines, words, offsets):
    """A dense row for each token."""
    return np.array(
        [
            [
                0 <= n + offset < len(line) and line[n + offset] == word
                for offset in offsets
                for word in words
            ]
            for line in lines
            for n in range(len(line))
        ],
        dtype=float,
    )


def dense_cca(xy, xx, yy):
    """Canonical directions from the textbook's generalised eigenproblem, with no SVD."""
    values, vectors = np.linalg.eig(np.linalg.pinv(xx) @ xy @ np.linalg.pinv(yy) @ xy.T)
    directions = vectors[:, np.argsort(-values.real)[:WIDTH]].real
    return directions / np.sqrt(np.diag(directions.T @ xx @ directions))


def covariance(x, y):
    return np.sqrt(x.T @ y)


def variance(x):
    return np.diag(np.diag(covariance(x, x)))


@pytest.mark.parametrize("method", ["oscca", "tscca"])
def test_equal_to_a_dense_cca(write, lines, method, monkeypatch):
    monkeypatch.setattr(spectral, "_IDS_AT_A_TIME", 500)
    text = encode_text([write("\n".join(map(" ".join, lines)))], min_count=1, max_words=100)
    word, left, right = (one_hot(lines, text.words, at) for at in ((0,), (-2, -1), (1, 2)))
    if method == "oscca":
        context = np.hstack([left, right])
        expected = dense_cca(covariance(word, context), variance(word), variance(context))
    else:
        state = [
            covariance(word, one)
            @ dense_cca(covariance(one, other), variance(one), variance(other))
            for one, other in ((left, right), (right, left))
        ]
        expected = dense_cca(np.hstack(state), variance(word), np.eye(2 * WIDTH))

    found = spectral.spectral_vectors(text, width=WIDTH, method=method)
    np.testing.assert_allclose(found * np.sign((found * expected).sum(0)), expected, atol=2e-4)


def test_too_little_text_is_explained(cli, write, vectors_root):
    run = cli("vectors", "spectral", write("a b c\n" * 5), "--language", "xx")
    assert run.status == 1 and "3 words are too few for width 200" in run.err
