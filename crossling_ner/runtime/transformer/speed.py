"""How fast this machine runs a transformer that it may not have yet."""

import time

import numpy as np

# XLM-R base has these, and multiplies each piece by twelve squares of its width in a layer.
_WIDTH, _SQUARES = 768, 12
_PIECES, _TRIES = 512, 3
_SHARE_IN_PRODUCTS = 0.85  # of its time


def pieces_a_second(layers: int) -> float:
    """Through this many `layers` of XLM-R base, by timing one of its products."""
    states = np.ones((_PIECES, _WIDTH), np.float32)
    weight = np.ones((4 * _WIDTH, _WIDTH), np.float32)
    seconds = []
    for _ in range(_TRIES):
        start = time.perf_counter()
        states @ weight.T
        seconds.append(time.perf_counter() - start)
    return _SHARE_IN_PRODUCTS * _PIECES / (float(np.median(seconds)) * layers * _SQUARES / 4)
